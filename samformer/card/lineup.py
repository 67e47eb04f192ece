"""Who is compared in the model card."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice

from samformer.baselines.distance import grouped_by_distance
from samformer.baselines.peer import peer
from samformer.card.contestants import Contestant
from samformer.data.clips import LabelledClip
from samformer.detect.finding import searches_for
from samformer.model.checkpoint import Model
from samformer.model.xclip import XClip
from samformer.train.few_clips import learn

CLIPS_A_LABEL = 5
FIND = {
    "handshake": "shaking hands",
    "hug": "hugging",
    "kick": "kicking someone",
    "hit": "punching someone",
    "push": "pushing someone",
    "dance": "dancing together",
}
"""As a user might type them. Nobody dances in this footage."""


def lineup(model: Model, xclip: XClip, examples: Sequence[LabelledClip]) -> dict[str, Contestant]:
    """`learn` gets five `examples` a label. It starts from plain DETR, which has seen no label, as `--find` does."""
    rival = peer(xclip, model.network.spec.sampling.pixels)
    plain = replace(rival, learned=None)
    by_label = groupby(sorted(examples, key=lambda clip: clip.label), lambda clip: clip.label)
    few = [clip for _, clips in by_label for clip in islice(clips, 0, 2 * CLIPS_A_LABEL, 2)]
    searches = searches_for(list(FIND.values()), xclip)
    return {
        "Default": Contestant(model),
        "`--pure`": Contestant(replace(model, check=None)),
        "By distance": Contestant(model, regroup=grouped_by_distance),
        "By distance, pure": Contestant(replace(model, check=None), regroup=grouped_by_distance),
        "Peer": Contestant(rival),
        "`learn`": Contestant(learn(few, plain, False, xclip.engine).model),
        "`--find`": Contestant(plain, [replace(s, labels=(label,)) for label, s in zip(FIND, searches, strict=True)]),
    }
