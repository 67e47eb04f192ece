"""What a model found in one video or stream. `docs/formats.md` and `docs/live.md` describe the JSON."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from samformer.boxes import Box
from samformer.errors import SamformerError
from samformer.files import whole_file

FORMAT = 1
LINE_FORMAT = 1


@dataclass(frozen=True)
class VideoInfo:
    path: str
    width: int
    height: int
    duration_s: float


@dataclass(frozen=True)
class ModelInfo:
    name: str
    actions: list[str]
    action_ids: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Person:
    id: int
    box: Box
    score: float
    actions: dict[str, float]


@dataclass(frozen=True)
class Group:
    members: list[int]
    box: Box
    score: float


@dataclass(frozen=True)
class Frame:
    time_s: float
    people: list[Person]
    groups: list[Group]


@dataclass(frozen=True)
class TimedBox:
    time_s: float
    box: Box


@dataclass(frozen=True)
class Interaction:
    """One group doing one thing over time. `doers` are those of `people` who have the action."""

    label: str
    score: float
    start_s: float
    end_s: float
    people: list[int]
    doers: list[int]
    boxes: list[TimedBox]


@dataclass(frozen=True)
class Result:
    format: int = field(default=FORMAT, kw_only=True)
    video: VideoInfo
    model: ModelInfo
    frames: list[Frame]
    interactions: list[Interaction]

    def save(self, path: str | Path) -> None:
        with whole_file(Path(path)) as scratch:
            scratch.write_text(json.dumps(asdict(self), allow_nan=False) + "\n")

    @staticmethod
    def load(path: str | Path) -> Result:
        try:
            result = TypeAdapter(Result).validate_python(json.loads(Path(path).read_bytes()))
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the file"
            raise SamformerError(f"{path}: not a samformer result ({where}: {first['msg']}).") from error
        except ValueError as error:
            raise SamformerError(f"{path}: not a samformer result (it is not JSON).") from error
        if result.format > FORMAT:
            raise SamformerError(f"{path}: has format {result.format}, from a newer samformer. Upgrade to read it.")
        return result


@dataclass(frozen=True)
class Connected:
    """A stream has opened, or come back. The boxes that follow are in a picture of this size."""

    time_s: float
    source: str
    width: int
    height: int
    model: ModelInfo


@dataclass(frozen=True)
class Disconnected:
    time_s: float
    cause: str


@dataclass(frozen=True)
class Dropped:
    """Keyframes that were left out to keep up with a stream."""

    start_s: float
    end_s: float
    keyframes: int


Event = Connected | Frame | Interaction | Dropped | Disconnected


def json_line(event: Event) -> str:
    return json.dumps({"format": LINE_FORMAT, "type": type(event).__name__.lower(), **asdict(event)}, allow_nan=False)
