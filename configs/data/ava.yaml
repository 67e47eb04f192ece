# AVA v2.2 with the challenge's 60 classes and no groups. Its validation set is our test split.
root: ${oc.env:SAMFORMER_DATA,datasets}/ava
footage: ${.root}/videos  # <video>.mp4, .mkv or .webm, or frames in <video>/
start_s: null  # 0 for whole films, 900 for cuts; null lets each video's length settle it
frame_rate: 30  # of extracted frames
decoder: pyav  # or decord
label_map: ${.root}/ava_action_list_v2.2_for_activitynet_2019.pbtxt
classes: null
train_annotations: ${.root}/ava_train_v2.2.csv
train_exclusions: ${.root}/ava_train_excluded_timestamps_v2.2.csv
test_annotations: ${.root}/ava_val_v2.2.csv
test_exclusions: ${.root}/ava_val_excluded_timestamps_v2.2.csv
tune_share: 0.05

train_and_tune: &ava
  _target_: samformer.data.ava.read_ava
  annotations: ${..train_annotations}
  exclusions: ${..train_exclusions}
  label_map: ${..label_map}
  classes: ${..classes}
  footage: ${..footage}
  start_s: ${..start_s}
  frame_rate: ${..frame_rate}
  decoder: ${..decoder}
train:
  _target_: samformer.data.splits.without_held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
tune:
  _target_: samformer.data.splits.held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
test:
  <<: *ava
  annotations: ${..test_annotations}
  exclusions: ${..test_exclusions}
