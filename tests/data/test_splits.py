from pathlib import Path

import pytest

from samformer.data.annotations import Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.data.splits import held_out, without_held_out
from samformer.errors import AnnotationError


def dataset_of(numbers):
    sources = {f"video{number}": Source(Path(f"{number}.mp4")) for number in numbers}
    return Dataset({1: "hug"}, [Keyframe(video, time_s) for video in sources for time_s in (1.0, 2.0)], sources)


@pytest.mark.parametrize(("videos", "share", "held"), [(100, 0.07, 7), (2, 0.05, 1), (3, 0, 0)])
def test_each_video_is_wholly_on_one_side(videos, share, held):
    whole = dataset_of(range(videos))
    train, tune = without_held_out(whole, share), held_out(whole, share)
    assert (len(tune.keyframes), len(train.keyframes)) == (2 * held, 2 * (videos - held))
    assert sorted(train.videos + tune.videos) == sorted(whole.videos)
    assert list(tune.sources) == tune.videos


def test_the_order_of_the_file_does_not_matter():
    assert held_out(dataset_of(range(50)), 0.1).sources == held_out(dataset_of(range(49, -1, -1)), 0.1).sources


def test_holding_out_everything_is_an_error():
    with pytest.raises(AnnotationError, match="from 1 training video"):
        without_held_out(dataset_of([1]), 0.05)
