import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, XCLIPModel

from samformer.engines.choosing import choose_engine
from samformer.errors import ModelError
from samformer.model.pretrained import XCLIP
from samformer.model.xclip import OFFSETS_S, XClip
from samformer.video.reader import Video
from samformer.video.windows import windows
from tests.videos import write_video


@pytest.mark.parametrize(("precision", "distance"), [("float32", 1e-4), ("int8", 0.3)])
@torch.no_grad()
def test_embeddings_are_those_of_the_published_model(tmp_path, precision, distance):
    pixels = np.kron(np.random.default_rng(0).integers(256, size=(8, 7, 7, 3)), np.ones((1, 32, 32, 1)))
    video = Video(write_video(tmp_path / "blocks.mp4", pixels.astype(np.uint8), 5))
    (window,) = windows(video.pictures(), [0.75], OFFSETS_S)
    texts, xclip = ["Hugging", "two people who dance in a hall"], XClip(choose_engine("cpu", precision))
    model, tokenizer = XCLIPModel.from_pretrained(XCLIP.repository), AutoTokenizer.from_pretrained(XCLIP.repository)
    decoded = np.array([picture.pixels(video.size) for picture in video.pictures()])
    clip = torch.tensor((decoded / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).permute(0, 3, 1, 2).float()
    tokens = tokenizer(texts, padding=True, return_tensors="pt")

    seen, read = model(**tokens, pixel_values=clip[None]).video_embeds[0], model.get_text_features(**tokens)

    assert np.linalg.norm(xclip.watch(window, video.size, (0, 0, 1, 1)) - seen.numpy()) < distance
    assert xclip.read(texts) == pytest.approx(torch.nn.functional.normalize(read.pooler_output).numpy(), abs=1e-4)
    assert xclip.read(["very " * 200]).shape == (1, 512)


def test_a_folder_without_all_the_files_names_the_missing_one(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setenv("SAMFORMER_XCLIP", str(tmp_path))
    with pytest.raises(ModelError, match=r"tokenizer\.json: no such file"):
        XCLIP.folder()
