"""What BIT's and UT's per-person labels share: a file of frame blocks and a folder of frames for each clip."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Source
from samformer.data.pixel_boxes import as_fractions
from samformer.data.word_lines import Line, read_lines
from samformer.errors import AnnotationError, SamformerError
from samformer.video.frames import Frames
from samformer.video.reader import Size


@dataclass(frozen=True)
class Role:
    """What a person line says besides its box."""

    action: int | None = None
    group_id: int | None = None


@dataclass(frozen=True)
class Block:
    """A frame's header line, and its `id x1 y1 x2 y2 action` lines."""

    header: Line
    people: list[Line]

    @property
    def frame(self) -> int:
        return self.header.integer(1, "the frame number")


@dataclass(frozen=True)
class Clip:
    name: str
    labels: Path
    frames: Path
    rate: float

    @property
    def source(self) -> Source:
        # With frame n at n ÷ rate, a label meets the file of its number, whether the count starts at 0 or at 1.
        return Source(self.frames, reader=partial(Frames, rate=self.rate, first_number=0))

    def keyframes(self, roles: Callable[[Block], list[Role]], step: int, size: Size | None = None) -> list[Keyframe]:
        """Every `step`th labelled frame that has a picture. Boxes are in pixels of `size`, or else of the frames."""
        if step < 1:
            raise SamformerError(f"step is {step}, and must be at least 1.")
        blocks = _read_blocks(self.labels)
        if size is None or self.frames.exists():
            frames = Frames(self.frames)
            size, blocks = size or frames.size, self._pictured(blocks, set(frames.numbers))
        return [
            Keyframe(self.name, block.frame / self.rate, tuple(_actors(block, roles(block), size)))
            for block in blocks[::step]
        ]

    def _pictured(self, blocks: list[Block], numbers: set[int]) -> list[Block]:
        if pictured := [block for block in blocks if block.frame in numbers]:
            return pictured
        raise AnnotationError(f"{self.labels}: none of its frame numbers has a picture in {self.frames}.")


def look_up_action[T](person: Line, meanings: Mapping[str, T]) -> T:
    if (word := person.words[5]) not in meanings:
        raise person.error(f"unknown action {word!r}. Known are: {', '.join(meanings)}.")
    return meanings[word]


def _actors(block: Block, roles: list[Role], size: Size) -> Iterator[Actor]:
    for person, role in zip(block.people, roles, strict=True):
        if box := as_fractions(person.box(1), size):
            actions = frozenset() if role.action is None else frozenset({role.action})
            yield Actor(box, actions, person.integer(0, "the person's id"), role.group_id)


def _read_blocks(path: Path) -> list[Block]:
    blocks: list[Block] = []
    for line in read_lines(path):
        if line.words[0] == "#frame:" or len(line.words) == 4:
            blocks.append(Block(line, []))
        elif not blocks:
            raise line.error("expected a frame's header, with its number as word 2 and its count of people as word 4.")
        else:
            line.expect("id x1 y1 x2 y2 action")
            blocks[-1].people.append(line)
    if not blocks:
        raise AnnotationError(f"{path}: the file is empty.")
    return _checked(blocks)


def _checked(blocks: list[Block]) -> list[Block]:
    by_frame: dict[int, Block] = {}
    for block in blocks:
        if (count := block.header.integer(3, "the number of people")) != len(block.people):
            raise block.header.error(f"announces {count} people, but {len(block.people)} follow.")
        if (first := by_frame.setdefault(block.frame, block)) is not block:
            raise block.header.error(f"frame {block.frame} was labelled before, on line {first.header.number}.")
    return [by_frame[frame] for frame in sorted(by_frame)]
