# Social-CAD's labels, without footage. The test sequences are those usual for the Collective Activity set.
root: ${oc.env:SAMFORMER_DATA,datasets}/social_cad
test_sequences: [5, 6, 7, 8, 9, 10, 11, 15, 16, 25, 28, 29]
tune_share: 0.1

train_and_tune:
  _target_: samformer.data.social_cad.read_social_cad
  folder: ${..root}
  without: ${..test_sequences}
train:
  _target_: samformer.data.splits.without_held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
tune:
  _target_: samformer.data.splits.held_out
  dataset: ${..train_and_tune}
  share: ${..tune_share}
test:
  _target_: samformer.data.social_cad.read_social_cad
  folder: ${..root}
  sequences: ${..test_sequences}
