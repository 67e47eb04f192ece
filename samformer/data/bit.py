"""BIT-Interaction, with the per-person labels and extracted frames that CAGNet's authors distribute."""

from pathlib import Path

from samformer.data.dataset import Dataset
from samformer.data.labelled_frames import Block, Clip, Role, look_up_action
from samformer.errors import AnnotationError

SIZE = (320, 240)
LABELS = {1: "bend", 2: "box", 3: "handshake", 4: "hifive", 5: "hug", 6: "kick", 7: "pat", 8: "push"}
_IDS = {name: action for action, name in LABELS.items()} | {"highfive": 4}
_RECEIVERS = {"be_bended": "bend", "be_boxed": "box", "be_kicked": "kick", "be_pated": "pat", "be_pushed": "push"}

# The files name no partners: those who do or receive one action are one group.
ROLES = {
    **{word: Role(action, group_id=action) for word, action in _IDS.items()},
    **{word: Role(group_id=_IDS[done]) for word, done in _RECEIVERS.items()},
    "no_action": Role(),
    "others": Role(),
}


def read_bit(
    annotations: str | Path, frames: str | Path, first: int = 1, last: int = 50, step: int = 1, frame_rate: float = 30.0
) -> Dataset:
    """Clips `first` to `last` of each class: `<annotations>/<class>/<clip>.txt` and `<frames>/<class>/<clip>/`."""
    files = sorted(Path(annotations).glob("*/[!.]*_[0-9][0-9][0-9][0-9].txt"))
    clips = [
        Clip(file.stem, file, Path(frames, file.parent.name, file.stem), frame_rate)
        for file in files
        if first <= int(file.stem[-4:]) <= last
    ]
    if not clips:
        raise AnnotationError(f"{annotations}: has no <class>/<class>_<nnnn>.txt with nnnn from {first} to {last}.")
    keyframes = [keyframe for clip in clips for keyframe in clip.keyframes(_roles, step, SIZE)]
    return Dataset(dict(LABELS), keyframes, {clip.name: clip.source for clip in clips})


def _roles(block: Block) -> list[Role]:
    return [look_up_action(person, ROLES) for person in block.people]
