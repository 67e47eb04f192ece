import json

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from samformer.errors import ModelError
from samformer.model import detr
from samformer.model.checkpoint import Model, load_model, save_model
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec
from tests.small import small_spec


def test_only_what_differs_from_the_base_is_stored_and_all_comes_back(tmp_path):
    model = detr.untrained(ModelSpec({7: "hug", 3: "point"}, ("point",)))
    model.person_box.layers[0].bias.data += 1
    save_model(Model(model), tmp_path / "m.safetensors")

    loaded, stored = load_model(tmp_path / "m.safetensors").network, load_file(tmp_path / "m.safetensors")

    assert loaded.spec == model.spec
    assert list(loaded.spec.labels) == [7, 3]
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=0, rtol=0)
    assert "person_box.layers.0.bias" in stored
    assert "person_box.layers.0.weight" not in stored


@pytest.mark.parametrize(("change", "cause"), [({"format": 3}, "newer"), ({"base_sha256": "0"}, "other base weights")])
def test_a_model_that_this_version_cannot_rebuild_is_refused(tmp_path, change, cause):
    save_model(Model(SaMFormer(small_spec())), tmp_path / "m")
    with safe_open(tmp_path / "m", "pt") as file:
        header = json.loads(file.metadata()["samformer"]) | change
    save_file(load_file(tmp_path / "m"), tmp_path / "changed", {"samformer": json.dumps(header)})
    with pytest.raises(ModelError, match=cause):
        load_model(tmp_path / "changed")


def test_cut_off_foreign_and_missing_files_are_named(tmp_path):
    save_model(Model(SaMFormer(small_spec())), tmp_path / "m")
    (tmp_path / "cut").write_bytes((tmp_path / "m").read_bytes()[:-100])
    save_file({"x": torch.ones(1)}, tmp_path / "foreign")
    for name, cause in {"cut": "damaged", "foreign": "not a samformer model", "missing": "neither"}.items():
        with pytest.raises(ModelError, match=f"{name}: .*{cause}"):
            load_model(tmp_path / name)
