# @package _global_
defaults:
  - full
  - override /data: bit

output: runs/bit
model:
  sampling:  # A clip lasts about two seconds.
    slow_step_s: 0.1333333
    fast_step_s: 0.0333333
