import numpy as np
import pytest
from PIL import Image

from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.errors import SamformerError
from samformer.outputs.sheets import contact_sheet, sample_keyframes
from tests.videos import write_video


@pytest.fixture
def dataset(tmp_path):
    greys = [np.full((50, 80, 3), 40 * second, np.uint8) for second in range(4)]
    people = tuple(
        Actor((index / 5, 0.1, index / 5 + 0.15, 0.9), frozenset({1}), index, group)
        for index, group in enumerate([7, 2, 7, 2, 5])
    )
    keyframes = [Keyframe("grey", 901.0, people), Keyframe("grey", 903.0), Keyframe("grey", 902.0)]
    return Dataset({1: "hug"}, keyframes, {"grey": Source(write_video(tmp_path / "grey.mp4", greys, 1), 900)})


def test_cells_show_their_keyframes_in_order_with_one_colour_a_group(dataset, tmp_path):
    contact_sheet(dataset, dataset.keyframes, tmp_path / "new/sheet.png", columns=2)
    sheet = Image.open(tmp_path / "new/sheet.png")
    greys = [sheet.getpixel(place)[0] for place in [(40, 200), (520, 200), (40, 520)]]
    a, b, c, d, alone = (sheet.getpixel((96 * index + 1, 200)) for index in range(5))
    assert greys == pytest.approx([40, 120, 80], abs=4)
    assert (a, b, alone) == (c, d, (255, 255, 255))
    assert len({a, b, alone}) == 3


def test_a_name_that_is_no_image_is_refused(dataset, tmp_path):
    with pytest.raises(SamformerError, match=r"must end in \.jpg or \.png"):
        contact_sheet(dataset, dataset.keyframes, tmp_path / "sheet")


def test_samples_prefer_keyframes_with_people(dataset):
    assert [keyframe.time_s for keyframe in sample_keyframes(dataset, 1)] == [901]
    assert [keyframe.time_s for keyframe in sample_keyframes(dataset, 12)] == [901, 902, 903]
