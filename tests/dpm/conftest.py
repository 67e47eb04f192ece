import pytest

from tests.commands import invoke
from tests.dpm.staged import clip_folder


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    return clip_folder(tmp_path_factory.mktemp("clips"), {"shake": 4, "kick": 4, "none": 2})


@pytest.fixture(scope="session")
def trained(clips, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.safetensors"
    invoke("dpm", "train", clips, "-o", path, "--margin", 0.5, "--smallest", 0.45, "--device", "cpu")
    return path
