defaults:
  - samformer_slowonly
  - _self_

architecture:
  backbone: slowfast
sampling:
  fast_frames: 9
