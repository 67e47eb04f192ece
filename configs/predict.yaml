# It takes the overrides of the training run. Of `trainer` it reads accelerator, devices and num_nodes.
defaults:
  - _self_
  - train

checkpoint: ${output}/best.safetensors  # or `default`, the shipped model
split: test
results: ${output}/${split}
plain: false  # true writes the eight columns that AVA's own tools read
