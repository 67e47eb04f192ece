# @package _global_
# The paper's architecture, with every weight trained. It needs GPUs.
cache: null
batch_size: 2  # for each device
workers: 6

fast_frames_of: {slowonly: 0, slowfast: 32}
model:
  architecture:
    per_frame: false
    encode_all_frames: true
    adapter_rank: 0
    dropout: 0.1
    group_query_kind: learned
  sampling:
    slow_frames: 8
    slow_step_s: 0.2666667
    fast_frames: ${fast_frames_of.${model.architecture.backbone}}
    fast_step_s: 0.0666667

schedule:
  backbone: 1e-5
  transformer: 5e-5
  bridges: 5e-5
  adapters: 1e-4
  new: 2e-4
  weight_decay: 1e-4

trainer:
  devices: auto
  max_epochs: 40
  limit_train_batches: null
  gradient_clip_val: 0.1
