# UT-Interaction's segmented clips.
defaults:
  - clips
  - _self_

root: ${oc.env:SAMFORMER_DATA,datasets}/ut_interaction
people: datasets/labels/ut_interaction.csv
labels: [handshake, hug, kick, point, hit, push]
solo_labels: [point]
margin_s: 0.5
