"""Holding out whole videos of a training set, so that no checkpoint is chosen on the test set."""

import math
from dataclasses import replace
from zlib import crc32

from samformer.data.dataset import Dataset
from samformer.errors import AnnotationError


def held_out(dataset: Dataset, share: float) -> Dataset:
    """`share` of the videos, rounded up. Their names alone decide which, so every run picks the same."""
    return _only(dataset, _held_out_videos(dataset, share))


def without_held_out(dataset: Dataset, share: float) -> Dataset:
    """The videos that `held_out` leaves."""
    return _only(dataset, set(dataset.videos) - _held_out_videos(dataset, share))


def _held_out_videos(dataset: Dataset, share: float) -> set[str]:
    videos = sorted(dataset.videos, key=lambda video: (crc32(video.encode()), video))
    count = math.ceil(round(share * len(videos), 6))
    if not 0 <= count < len(videos):
        raise AnnotationError(
            f"Cannot hold out a share of {share:g} from {len(videos)} training video(s) and still train."
            " Lower data.tune_share, or set data.tune_share=0 data.tune=null."
        )
    return set(videos[:count])


def _only(dataset: Dataset, videos: set[str]) -> Dataset:
    keyframes = [keyframe for keyframe in dataset.keyframes if keyframe.video in videos]
    sources = {video: source for video, source in dataset.sources.items() if video in videos}
    return replace(dataset, keyframes=keyframes, sources=sources)
