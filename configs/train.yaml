# The defaults suit two cores: the ResNet is frozen and its features are cached. With a GPU, add experiment=full.
defaults:
  - _self_
  - data: ut
  - model: samformer_slowfast
  - trainer: default
  - experiment: null

output: runs/latest
cache: cache/features  # null draws every example afresh
kinetics: null  # a file of pytorchvideo's weights for the backbone, in place of DETR's
init: null  # a model's file, or default, to start from in place of DETR
seed: 0
batch_size: 6
workers: 0
compile: false  # true uses torch.compile, which pays on a GPU in a long run

material:
  scenes: ${oc.select:data.scenes,0}
  tune_scenes: ${oc.select:data.tune_scenes,0}
  tune_keyframes: ${oc.select:data.tune_keyframes,null}
further: null  # a list of more scenes to train on, as in experiment/default.yaml

schedule:
  _target_: samformer.train.optimizer.Schedule
  backbone: 0
  transformer: 0
  bridges: 2e-5
  adapters: 2e-4
  new: 6e-4
  weight_decay: 0.05
  warmup_share: 0.04
