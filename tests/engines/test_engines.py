"""Every engine against the network as it is trained."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from samformer import Detector
from samformer.detect.runtime import Runtime
from samformer.detect.shots import Scaled, Shot
from samformer.engines.choosing import choose_engine
from samformer.engines.leaves import leaves
from samformer.engines.store import compiled
from samformer.errors import ModelError, SamformerError
from samformer.model.checkpoint import Model, Weights, load_model, save_model
from samformer.model.clips import Batch, Clip
from samformer.model.parts import Part
from samformer.model.samformer import SaMFormer
from samformer.model.weights import weights_of
from tests.commands import finish, start
from tests.small import small_spec, stirred
from tests.videos import write_clock

GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))
SIZES = [(96, 64), (96, 64), (96, 64), (32, 160)]


def network_with(**architecture):
    torch.manual_seed(0)
    return stirred(SaMFormer(small_spec(adapter_rank=2, **architecture)))


def shot_of(spec, size, seed):
    slow = [Scaled(leaves(size, seed + number)) for number in range(spec.sampling.slow_frames)]
    fast = [Scaled(leaves(spec.fast_size(size), seed + number)) for number in range(spec.sampling.fast_frames)]
    return Shot(0.0, size, slow, fast)


@torch.no_grad()
def as_trained(network, shot):
    slow, fast = (np.array([p.pixels for p in pathway], np.uint8) for pathway in (shot.slow, shot.fast))
    slow, fast = (torch.tensor(x).permute(0, 3, 1, 2) if len(x) else torch.empty(0, 3, 0, 0) for x in (slow, fast))
    return network(Batch.of([Clip(slow, fast, shot.size)])).answers()[0]


def check(network, engine, tolerance):
    shots = [shot_of(network.spec, size, 100 + 10 * number) for number, size in enumerate(SIZES)]
    for shot, (_, answer) in zip(shots, Runtime(weights_of(network), engine).run(shots), strict=True):
        for found, expected in zip(answer, as_trained(network, shot), strict=True):
            assert found == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("bfloat16", 0.03)])
@pytest.mark.parametrize("architecture", [{}, {"backbone": "slowfast"}, {"backbone": "slowfast", "per_frame": False}])
def test_torch_in_batches_of_mixed_sizes(device, precision, tolerance, architecture):
    engine = choose_engine(device, precision)
    engine.batch_size = 2
    check(network_with(**architecture), engine, tolerance)


@pytest.mark.parametrize("device", [GPU])
def test_torch_compiled(device):
    check(network_with(backbone="slowfast"), choose_engine(device, compile=True), 0.03)


@pytest.mark.parametrize(("device", "precision", "named"), [("gpu", "auto", "'gpu'"), ("cuda", "int8", "CPU alone")])
def test_what_cannot_run_is_a_plain_error(device, precision, named):
    with pytest.raises(SamformerError, match=named):
        choose_engine(device, precision)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the paper's kind of network, which two processes have compiled at once."""
    folder = tmp_path_factory.mktemp("built")
    network = network_with(backbone="slowfast", per_frame=False)
    save_model(Model(weights_of(network)), folder / "model")
    command = "detect", write_clock(folder / "clock.mp4", 1), "--model", folder / "model", "--device", "cpu"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMFORMER_CACHE", str(folder))
        finish(*(start(*command, "-o", folder / name) for name in "ab"))
        yield folder, network


def files(folder):
    return {path.name: path.stat().st_ino for path in (folder / "compiled").glob("*.onnx")}


def test_two_processes_that_compile_at_once_agree(built):
    folder, _ = built
    assert (folder / "a/clock.json").read_text() == (folder / "b/clock.json").read_text()
    assert len(files(folder)) == 2


def test_int8_takes_any_size_and_other_label_names_without_compiling_again(built):
    folder, network = built
    before = files(folder)
    network.spec = replace(network.spec, labels={1: "rot", 2: "grün"})
    check(network, choose_engine("cpu"), 0.03)
    assert files(folder) == before


def test_the_compiled_path_imports_no_torch(built):
    program = (
        "import sys, samformer; samformer.Detector('model', device='cpu').detect('clock.mp4'); print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=built[0], capture_output=True, text=True, check=True)
    assert "onnxruntime" in run.stdout.split() and "torch" not in run.stdout.split()


def test_other_weights_are_compiled_anew_and_damaged_ones_are_named(built):
    weights = load_model(built[0] / "model").network
    damaged = Weights(weights.spec, weights.arrays | {"neck.projection.bias": np.zeros(3, np.float32)}, "mine")
    with pytest.raises(ModelError, match="mine: damaged"):
        compiled(Part("network", damaged))


def test_files_that_were_long_unused_are_dropped(built):
    folder, _ = built
    before = files(folder)
    (folder / "compiled/network-old.onnx").touch()
    (scratch := folder / "compiled/killed.scratch").mkdir()
    for path in (folder / "compiled").iterdir():
        os.utime(path, (0, 0))
    Detector(folder / "model", device="cpu")
    assert files(folder) == before and not scratch.exists()
