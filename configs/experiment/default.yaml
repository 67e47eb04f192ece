# @package _global_
# The shipped network: the first stage's scenes, and real fights, calm CCTV, trios and small people through a moving camera.
# tools/build_default.py starts it from the first stage's weights.
defaults:
  - first_stage
  - _self_

output: runs/default
trainer:
  max_epochs: 7
  check_val_every_n_epoch: ${.max_epochs}  # Validation sees UT alone, and would pick an epoch that knows no fights yet.
schedule:
  new: 5e-4

further:
  - _target_: samformer.train.filming.Filmed
    seed: 1
    scenes:
      _target_: samformer.train.filming.Excerpts
      count: 220
      clips:
        _target_: samformer.train.teaching.read_fights
        folder: ${oc.env:SAMFORMER_DATA,datasets}/cctv_fights
        people: datasets/labels/cctv_fights.csv
        groups: datasets/labels/cctv_fights_groups.csv
        labels: ${data.labels}
        one_of: [kick, hit, push]
  - _target_: samformer.train.filming.Filmed
    seed: 2
    scenes:
      _target_: samformer.train.filming.Excerpts
      count: 178
      clips: ${data.backdrops[1]}
  - _target_: samformer.train.filming.Filmed
    seed: 3
    scenes:
      _target_: samformer.train.filming.Excerpts
      count: 180
      clips: ${data.train}
  - _target_: samformer.train.filming.Filmed
    seed: 4
    scenes:
      _target_: samformer.train.composing.ComposedScenes
      clips: ${data.train}
      backdrops: ${data.backdrops}
      count: 240
      seed: 4
      heights: [0.13, 0.5]
      trio_share: 0.4
