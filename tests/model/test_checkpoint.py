import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from samformer.errors import ModelError
from samformer.model import detr
from samformer.model.checkpoint import Model, load_model, save_model
from samformer.model.classifier import Blend, Classifier
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec
from samformer.model.weights import network_of, start_from, weights_of
from tests.small import small_spec


def test_only_what_differs_from_the_base_is_stored_and_all_comes_back(tmp_path):
    model = detr.untrained(ModelSpec({7: "hug", 3: "point"}, ("point",)))
    model.person_box.layers[0].bias.data += 1
    save_model(Model(weights_of(model)), tmp_path / "m.safetensors")

    loaded, stored = network_of(load_model(tmp_path / "m.safetensors").network), load_file(tmp_path / "m.safetensors")

    assert loaded.spec == model.spec
    assert list(loaded.spec.labels) == [7, 3]
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=0, rtol=0)
    assert "person_box.layers.0.bias" in stored
    assert "person_box.layers.0.weight" not in stored


@pytest.mark.parametrize(("change", "cause"), [({"format": 3}, "newer"), ({"base_sha256": "0"}, "other base weights")])
def test_a_model_that_this_version_cannot_rebuild_is_refused(tmp_path, change, cause):
    save_model(Model(weights_of(SaMFormer(small_spec()))), tmp_path / "m")
    with safe_open(tmp_path / "m", "pt") as file:
        header = json.loads(file.metadata()["samformer"]) | change
    save_file(load_file(tmp_path / "m"), tmp_path / "changed", {"samformer": json.dumps(header)})
    with pytest.raises(ModelError, match=cause):
        load_model(tmp_path / "changed")


def test_cut_off_foreign_and_missing_files_are_named(tmp_path):
    save_model(Model(weights_of(SaMFormer(small_spec()))), tmp_path / "m")
    (tmp_path / "cut").write_bytes((tmp_path / "m").read_bytes()[:-100])
    save_file({"x": torch.ones(1)}, tmp_path / "foreign")
    for name, cause in {"cut": "damaged", "foreign": "not a samformer model", "missing": "neither"}.items():
        with pytest.raises(ModelError, match=f"{name}: .*{cause}"):
            load_model(tmp_path / name)


def test_a_model_of_format_1_opens_whole():
    path = Path(__file__).parents[1] / "stored/model_format_1.safetensors"
    model = load_model(path)
    assert (model.labels, model.check, model.learned) == (["red", "green"], None, None)
    torch.testing.assert_close(dict(network_of(model.network).state_dict()), load_file(path), atol=0, rtol=0)


def test_classifiers_come_back_with_their_labels(tmp_path):
    rows = np.random.default_rng(0).random((2, 3, 512), np.float32)
    check = Classifier(("red", "green"), rows[0], rows[0, :, 0], np.arange(3))
    learned = Classifier(("tänzeln", "red"), rows[1], rows[1, :, 0], np.arange(3), ("tänzeln",))
    save_model(Model(weights_of(SaMFormer(small_spec())), check, Blend(0.5, 2, -1), learned, ("red",)), tmp_path / "m")

    loaded = load_model(tmp_path / "m")

    assert (loaded.labels, loaded.blend) == (["green", "tänzeln", "red"], Blend(0.5, 2, -1))
    np.testing.assert_equal([vars(loaded.check), vars(loaded.learned)], [vars(check), vars(learned)])


def test_training_starts_from_a_model_only_if_its_labels_are_in_the_same_order(tmp_path):
    first, second = SaMFormer(small_spec()), SaMFormer(small_spec())
    save_model(Model(weights_of(first)), tmp_path / "m")
    start_from(second, tmp_path / "m")
    torch.testing.assert_close(second.state_dict(), first.state_dict())
    with pytest.raises(ModelError, match="other labels"):
        start_from(SaMFormer(replace(small_spec(), labels={2: "green", 1: "red"})), tmp_path / "m")
