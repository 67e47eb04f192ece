"""Labelling, augmentation, losses and the training run."""
