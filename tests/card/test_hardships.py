import numpy as np
import pytest

from samformer.card.hardships import HARDSHIPS, refilm
from samformer.video.reader import Video
from tests.train.test_composing import clips  # noqa: F401


@pytest.mark.parametrize("name", HARDSHIPS)
def test_true_boxes_lie_on_the_people_of_the_new_video(clips, tmp_path, name):  # noqa: F811
    truth = refilm(clips.sources["clip"], clips.keyframes, HARDSHIPS[name], tmp_path / "new.mp4")
    video = Video(tmp_path / "new.mp4")
    lit = []
    for picture, keyframe in list(zip(video.pictures(), truth, strict=True))[::2]:
        pixels = picture.pixels(video.size)
        for x1, y1, x2, y2 in (np.multiply(actor.box, video.size * 2).round().astype(int) for actor in keyframe.people):
            lit.append((pixels[y1:y2, x1:x2].mean(-1) > 128).mean())
    assert np.percentile(lit, 10) > 0.85
    assert {len(group) for keyframe in truth for group in keyframe.groups} == {3 if name == "Three people" else 2}
