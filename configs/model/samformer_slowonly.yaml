# samformer/model/spec.py describes each key.
architecture:
  backbone: slowonly
  per_frame: true
  encode_all_frames: false
  base: detr
  dropout: 0.0
  adapter_rank: 8
  group_queries: 20
  group_query_kind: pairs  # or learned, as in the paper
  semantic_merging: inner_product  # or concatenation, difference
  alpha: 0.6  # 0 is spatial merging alone, 1 semantic alone
  learn_alpha: false
sampling:
  pixels: 163840
  slow_frames: 3
  slow_step_s: 0.5
  fast_frames: 0
  fast_step_s: 0.125
thresholds:
  person: 0.7
  group: 0.3
  member: 0.65
  interaction: 0.6
