# It takes the overrides of the training run. Of `trainer` it reads accelerator, devices and num_nodes.
defaults:
  - _self_
  - train

checkpoint: ${output}/best.safetensors  # or `default`, the shipped model
split: test
results: ${output}/${split}
precision: auto  # bfloat16 where the hardware has it, else float32; int8 is what detect uses on a CPU
plain: false  # true writes the eight columns that AVA's own tools read
