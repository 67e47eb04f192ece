"""What a user can assemble without us: DETR for people, and X-CLIP on each close pair, with no training."""

from dataclasses import replace

from samformer.model.checkpoint import Model
from samformer.model.classifier import Classifier
from samformer.model.spec import ModelSpec, Sampling
from samformer.model.weights import plain_detr
from samformer.model.xclip import LOGIT_SCALE, XClip
from samformer.train.check import TEXTS


def peer(xclip: XClip, pixels: int) -> Model:
    """For the default labels, on pictures of `pixels`. It has our tracker, our texts and our linking."""
    network = plain_detr(ModelSpec({1: "unused"}, sampling=Sampling(pixels, slow_frames=1)))
    classifier = Classifier.of_texts(xclip, TEXTS | {"point": ["a person pointing"]}, LOGIT_SCALE)
    return Model(network, learned=replace(classifier, solo_labels=("point",)), hidden_labels=("unused",))
