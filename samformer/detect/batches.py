"""Many inputs: which videos they hold, and where each one's result goes."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from samformer.errors import SamformerError
from samformer.result import Result
from samformer.video.folders import videos_in


@dataclass(frozen=True)
class Job:
    video: Path
    output: Path


def videos_of(path: Path, is_output: Callable[[Path], bool]) -> list[Path]:
    """The file itself, or a folder's videos without those that an earlier run wrote."""
    return [video for video in videos_in(path) if not is_output(video)] if path.is_dir() else [path]


def plan(found: Iterable[Path], folder: Path) -> list[Job]:
    """A job for each distinct video. It writes `<stem>.json`, unless that name is another video's."""
    videos = list({video.resolve(): video.absolute() for video in found}.values())
    stems = Counter(video.stem.casefold() for video in videos)
    jobs = []
    for video in videos:
        plain = folder / f"{video.stem}.json"
        tag = hashlib.sha256(bytes(video.resolve())).hexdigest()[:8]
        tagged = folder / f"{video.stem}-{tag}.json"
        clashes = stems[video.stem.casefold()] > 1 or (plain.exists() and not _is_result_of(plain, video))
        jobs.append(Job(video, tagged if clashes or tagged.exists() else plain))
    return jobs


def _is_result_of(path: Path, video: Path) -> bool:
    try:
        return Path(Result.load(path).video.path).resolve() == video.resolve()
    except SamformerError, OSError:
        return False
