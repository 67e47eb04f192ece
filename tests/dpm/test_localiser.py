import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from samformer.dpm import localiser
from samformer.dpm.header import is_dpm
from samformer.dpm.inference import Forest
from samformer.dpm.localiser import Localiser
from samformer.dpm.model import load_model, save_model
from samformer.dpm.pyramid import Layer, Pyramid
from samformer.errors import ModelError, SamformerError
from samformer.video.reader import Video
from tests.commands import invoke
from tests.dpm.staged import CPU, Act, film, random_model, random_pyramid
from tests.videos import write_video


def test_a_long_video_in_pieces_gives_the_tubes_of_the_whole(monkeypatch):
    whole, model = random_pyramid(90, [(4, 5), (4, 5)]), random_model()
    busy = torch.tensor([4 <= time % 15 < 9 for time in range(90)]).view(-1, 1, 1, 1)
    whole = Pyramid([Layer((a.coarse - 0.5) * busy, (a.fine - 0.5) * busy, a.cell_px) for a in whole.layers], 24)
    assert Forest([t.tree for t in model.templates], CPU).responses(whole).roots[0][14].max() < 0
    runs = [
        Pyramid([Layer(a.coarse[n : n + 8], a.fine[n : n + 8], a.cell_px) for a in whole.layers], 24)
        for n in range(0, 90, 8)
    ]
    frames, tubes, _ = Localiser(model, "cpu").search([whole], (40, 32))
    monkeypatch.setattr(localiser, "RUN", 8)
    monkeypatch.setattr(localiser, "STRETCH", 30)
    frames_in_pieces, in_pieces, _ = Localiser(model, "cpu").search(runs, (40, 32))
    assert len(tubes) >= 12
    assert len(frames) == len(frames_in_pieces) == 90
    assert [(t.label, t.start_s, t.end_s, t.boxes) for t in in_pieces] == [
        (t.label, t.start_s, t.end_s, t.boxes) for t in tubes
    ]


@pytest.mark.parametrize("shape", [(2, 2), (16, 200), (200, 16)])
def test_one_small_picture_gives_one_frame(tmp_path, shape):
    video = Video(write_video(tmp_path / "v.mp4", [np.zeros((*shape, 3), np.uint8)]))
    frames, tubes, duration_s = Localiser(random_model(), "cpu").detect(video)
    assert (len(frames), tubes, duration_s) == (1, [], pytest.approx(1 / 25))


def test_a_model_comes_back_from_its_file(tmp_path):
    model = replace(random_model(), smallest=0.2)
    save_model(model, tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert (loaded.labels, loaded.smallest) == (["a", "b"], 0.2)
    for old, new in zip(model.templates, loaded.templates, strict=True):
        assert torch.equal(old.tree.vector(), new.tree.vector())
        assert torch.equal(old.scout.vector(), new.scout.vector())
        assert torch.equal(old.tree.limbs.anchors, new.tree.limbs.anchors)
        assert (old.shape, old.calibration) == (new.shape, new.calibration)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"samformer": "{}"}, "is not a model from"),
        ({"samformer_dpm": json.dumps({"format": 2})}, "from a newer samformer"),
        ({"samformer_dpm": json.dumps({"format": 1})}, "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, metadata, message):
    save_file({"x": torch.zeros(1)}, tmp_path / "m", metadata)
    assert is_dpm(tmp_path / "m") == ("samformer_dpm" in metadata)
    with pytest.raises(ModelError, match=message):
        Localiser(tmp_path / "m", "cpu")


def test_an_unknown_device_is_named():
    with pytest.raises(SamformerError, match="Cannot use the device 'abacus'"):
        Localiser(random_model(), "abacus")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_the_gpu_gives_the_tubes_of_the_cpu(tmp_path, trained):
    acts = [Act("shake", 0.5, 2.5, 80, 70), Act("kick", 1.5, 3.5, 230, 80, side=-1)]
    video = Video(film(tmp_path / "v.mp4", acts, (320, 160), 4))
    on_cpu, on_gpu = (Localiser(trained, device).detect(video)[1] for device in ("cpu", "cuda"))
    assert len(on_cpu) == 2
    assert [replace(tube, score=0) for tube in on_gpu] == [replace(tube, score=0) for tube in on_cpu]
    assert [tube.score for tube in on_gpu] == pytest.approx([tube.score for tube in on_cpu], abs=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_the_gpu_trains_nearly_the_filters_of_the_cpu(tmp_path, clips, trained):
    invoke("dpm", "train", clips, "-o", tmp_path / "m", "--margin", 0.5, "--label", "kick", "--device", "cuda")
    on_cpu, on_gpu = (load_model(path).templates[0].tree.limbs.filters.flatten() for path in (trained, tmp_path / "m"))
    assert torch.cosine_similarity(on_cpu, on_gpu, 0) > 0.95
