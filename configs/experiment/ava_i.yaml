# @package _global_
defaults:
  - full
  - override /data: ava_i

output: runs/ava_i
material:
  tune_keyframes: 2000
trainer:
  accumulate_grad_batches: 2
  limit_train_batches: 2000  # A run validates and saves after each epoch, and a pass over AVA takes hours.
  max_epochs: 100
