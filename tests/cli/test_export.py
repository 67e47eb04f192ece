import json

import numpy as np
import pytest

from samformer.engines.onnx_engine import ort
from samformer.errors import SamformerError
from samformer.model.checkpoint import Model, save_model
from samformer.model.weights import weights_of
from tests.commands import finish, invoke, start
from tests.engines.test_engines import as_trained, network_with, shot_of


def test_onnx_runtime_gives_torchs_answer_at_other_sizes(tmp_path):
    network = network_with(backbone="slowfast", group_query_kind="pairs")
    save_model(Model(weights_of(network)), tmp_path / "model")

    finish(start("export", "--model", tmp_path / "model", "-o", tmp_path / "model.onnx"))

    session = ort.InferenceSession(tmp_path / "model.onnx")
    assert json.loads(session.get_modelmeta().custom_metadata_map["samformer"])["labels"] == {"1": "red", "2": "green"}
    assert b"site-packages" not in (tmp_path / "model.onnx").read_bytes()
    for size in [(96, 64), (32, 320)]:
        shot = shot_of(network.spec, size, 0)
        inputs = {name: np.array([[picture.pixels for picture in getattr(shot, name)]]) for name in ("slow", "fast")}
        for name, expected in as_trained(network, shot)._asdict().items():
            assert session.run([name], inputs)[0][0] == pytest.approx(expected, abs=1e-3)


def test_a_file_of_another_kind_is_not_replaced(tmp_path):
    with pytest.raises(SamformerError, match=r"end in \.onnx"):
        invoke("export", "-o", tmp_path / "best.safetensors")
