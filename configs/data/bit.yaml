# BIT-Interaction. Of each class, clips 1 to 34 are the usual training set; its last four choose checkpoints.
root: ${oc.env:SAMFORMER_DATA,datasets}/BIT
step: 1  # every nth labelled frame is a keyframe
frame_rate: 30

train: &bit
  _target_: samformer.data.bit.read_bit
  annotations: ${..root}/BIT-anno/tidy_anno
  frames: ${..root}/Bit-frames
  step: ${..step}
  frame_rate: ${..frame_rate}
  first: 1
  last: 30
tune:
  <<: *bit
  first: 31
  last: 34
test:
  <<: *bit
  first: 35
  last: 50
