# COCO's person boxes, without actions or groups. The base model was trained on train2017, so only val2017 tests.
root: ${oc.env:SAMFORMER_DATA,datasets}/coco_people
tune_share: 0.1

train_and_tune:
  _target_: samformer.data.coco.read_coco
  annotations: ${..root}/train2017.json
  images: ${..root}/train2017
train:
  _target_: samformer.data.splits.without_held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
tune:
  _target_: samformer.data.splits.held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
test:
  _target_: samformer.data.coco.read_coco
  annotations: ${..root}/val2017.json
  images: ${..root}/val2017
