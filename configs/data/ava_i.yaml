# AVA's 17 interaction classes, with groups: AVA-I's own files, or those that `samformer data link` writes.
defaults:
  - ava
  - _self_

label_map: ${.root}/ava_action_list_v2.2.pbtxt
classes: [64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80]
train_annotations: ${.root}/ava_i_train.csv
test_annotations: ${.root}/ava_i_val.csv
