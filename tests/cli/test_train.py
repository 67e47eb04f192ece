import pytest
import torch

from samformer.cli.config import build, compose
from samformer.errors import SamformerError
from samformer.files import shipped
from samformer.model import detr
from samformer.model.checkpoint import load_model
from samformer.model.samformer import SaMFormer
from samformer.model.spec import ModelSpec
from samformer.model.weights import network_of
from tests.commands import invoke


def names(group):
    return sorted(path.stem for path in (shipped("configs") / group).iterdir())


@pytest.mark.parametrize("model", names("model"))
@pytest.mark.parametrize("experiment", names("experiment"))
def test_every_experiment_builds_with_every_model(experiment, model):
    config = compose("predict", [f"experiment={experiment}", f"model={model}"])
    with torch.device("meta"):
        network = SaMFormer(ModelSpec({1: "hug"}, **build(config.model)))
    assert model.endswith(network.spec.architecture.backbone)
    assert (
        (build(config.schedule).backbone > 0)
        == (config.cache is None)
        == (experiment not in ("first_stage", "default"))
    )


@pytest.mark.parametrize(
    ("override", "cause"),
    [("data=nosuch", "nosuch"), ("batchsize=2", "batchsize"), ("data=clips", "root"), ("data.root=/no/such", "such")],
)
def test_mistaken_setting_is_named(tmp_path, override, cause):
    with pytest.raises(SamformerError, match=cause):
        invoke("train", override, f"output={tmp_path}")


def test_default_recipe_trains_on_cached_features_and_keeps_its_folder(shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(shipped("datasets").parent)
    little = "data.scenes=2 data.tune_scenes=1 data.tune_keyframes=2 model.sampling.pixels=20000 trainer.max_epochs=1"
    settings = *little.split(), *(f"further.{kind}.scenes.count=1" for kind in range(4))
    command = "train", "experiment=default", *settings, f"output={tmp_path}", f"cache={tmp_path / 'cache'}"

    invoke(*command)

    model = network_of(load_model(tmp_path / "best.safetensors").network)
    changed = [name for name, start in detr.base_state(model).items() if not start.equal(model.state_dict()[name])]
    assert not changed and model.neck.temporal.weight.any()
    assert len(list((tmp_path / "cache").iterdir())) == 9
    with pytest.raises(SamformerError, match="other settings for seed"):
        invoke(*command, "seed=1")
