# UT-Interaction with a label for each person on each frame.
root: ${oc.env:SAMFORMER_DATA,datasets}/ut120
step: 1  # every nth labelled frame is a keyframe
frame_rate: 30
tune_share: 0.15

train_and_tune: &ut
  _target_: samformer.data.ut.read_ut
  root: ${..root}
  split: train
  step: ${..step}
  frame_rate: ${..frame_rate}
train:
  _target_: samformer.data.splits.without_held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
tune:
  _target_: samformer.data.splits.held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
test:
  <<: *ut
  split: test
