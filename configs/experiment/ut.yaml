# @package _global_
# With a label for each person on each frame, add data=ut_anno.
defaults:
  - full
  - override /data: ut

output: runs/ut
