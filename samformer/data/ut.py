"""UT-Interaction, with the per-person `.anno` labels and extracted frames that CAGNet reads."""

from pathlib import Path

from samformer.data.dataset import Dataset, require_on_disk
from samformer.data.labelled_frames import Block, Clip, Role, look_up_action
from samformer.data.word_lines import Line, read_lines
from samformer.errors import AnnotationError, SamformerError

# The default model's ids and names. These files do not label its class 4, `point`.
LABELS = {1: "handshake", 2: "hug", 3: "kick", 5: "hit", 6: "push"}
ACTIONS = {
    **{"hand_shake": 1, "hug": 2, "kick": 3, "punch": 5, "push": 6},
    **dict.fromkeys(["be_kicked", "be_punched", "be_pushed", "no_action"]),
}


def read_ut(root: str | Path, split: str, step: int = 1, frame_rate: float = 30.0) -> Dataset:
    """The `train` or `test` clips of `<root>/train_test_split.txt`, from `anno/<clip>.anno` and `frm/<clip>/`."""
    names = _clip_names(Path(root, "train_test_split.txt"), split)
    clips = [Clip(name, Path(root, "anno", f"{name}.anno"), Path(root, "frm", name), frame_rate) for name in names]
    sources = {clip.name: clip.source for clip in clips}
    require_on_disk(sources.values())  # Each clip has its own size, which only its pictures give.
    return Dataset(dict(LABELS), [keyframe for clip in clips for keyframe in clip.keyframes(_roles, step)], sources)


def _clip_names(path: Path, split: str) -> list[str]:
    if split not in ("train", "test"):
        raise SamformerError(f"split is {split!r}, and must be train or test.")
    splits: dict[str, str] = {}
    for line in read_lines(path):
        if line.words[0] in splits:
            raise line.error(f"{line.words[0]} is listed twice.")
        splits[line.words[0]] = "train" if line.integer(1, "the split") == 1 else "test"
    if split not in splits.values():
        raise AnnotationError(f"{path}: lists no {split} clip. Lines are `<clip>, 1` for train, `<clip>, 0` for test.")
    return [name for name, its_split in splits.items() if its_split == split]


def _roles(block: Block) -> list[Role]:
    ids = [person.integer(0, "the person's id") for person in block.people]
    pair = _pair(block.header) if len(ids) > 1 else set()
    if strangers := pair.difference(ids):
        raise block.header.error(f"person {min(strangers)} is said to interact, but is not in this frame.")
    return [
        Role(look_up_action(person, ACTIONS), 0 if person_id in pair else None)
        for person, person_id in zip(block.people, ids, strict=True)
    ]


def _pair(header: Line) -> set[int]:
    if header.words[4:5] != ["#interacting:"]:
        return set()
    pair = {header.integer(5, "the first of the pair"), header.integer(7, "the second of the pair")}
    return set() if -1 in pair else pair
