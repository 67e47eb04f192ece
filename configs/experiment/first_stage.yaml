# @package _global_
# The shipped model's first stage: UT's events, in front of COCO's pictures and of CCTV footage in which nobody fights.
defaults:
  - override /data: ut
  - override /model: samformer_slowfast

output: runs/first_stage
data:
  backdrops:
    - _target_: samformer.data.coco.read_coco
      annotations: ${oc.env:SAMFORMER_DATA,datasets}/coco_people/train2017.json
      images: ${oc.env:SAMFORMER_DATA,datasets}/coco_people/train2017
    - _target_: samformer.train.clip_dataset.read_clips
      folder: ${oc.env:SAMFORMER_DATA,datasets}/cctv_fights
      people: datasets/labels/cctv_fights.csv
      labels: []
