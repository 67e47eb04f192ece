# Clips without boxes: ROOT/<label>/*.mp4, or those that ROOT/clips.csv lists. See docs/training.md.
root: ???
people: ${.root}/people.csv  # model-labelled boxes; written on first use
labels: null  # all of them, in alphabetical order
solo_labels: []  # one person's actions, which make no group
margin_s: 0.0  # calm time at each end of every clip
scenes: 1200
tune_scenes: 40
tune_keyframes: 60
backdrops: []

train: &clips
  _target_: samformer.train.clip_dataset.read_clips
  folder: ${..root}
  people: ${..people}
  labels: ${..labels}
  solo_labels: ${..solo_labels}
  margin_s: ${..margin_s}
  split: train
tune:
  <<: *clips
  split: tune
test:
  <<: *clips
  split: test
