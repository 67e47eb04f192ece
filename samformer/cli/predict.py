"""`samformer predict`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from samformer.errors import SamformerError


def predict_command(
    overrides: Annotated[list[str] | None, typer.Argument(help="Hydra overrides, such as experiment=ava_i.")] = None,
) -> None:
    """Write a model's detections for a dataset's keyframes. Run the same command again to resume."""
    from samformer.cli.config import build, compose, plain_errors, read_splits
    from samformer.data.ava_csv import write_keyframes
    from samformer.data.label_map import write_label_map
    from samformer.detect.predicting import predict
    from samformer.detect.runtime import Runtime
    from samformer.detect.shards import launch
    from samformer.engines.choosing import choose_engine, float_engine
    from samformer.model.checkpoint import load_model

    config = compose("predict", overrides or [])
    with plain_errors():
        model, folder, trainer = load_model(config.checkpoint), Path(config.results), build(config.trainer)
    if model.learned:
        raise SamformerError(f"{config.checkpoint}: was made by learn, whose labels only detect can find.")
    dataset = read_splits(config, [config.split])[config.split]
    dataset.require_footage()
    shard = launch(trainer["accelerator"], trainer["devices"], trainer["num_nodes"])
    files = {"-g": folder / "groundtruth.csv", "-d": folder / "detections.csv"}
    # Scores are the model's own unless int8 is asked for.
    choose = float_engine if config.precision == "auto" else choose_engine
    engine = choose(shard.device, config.precision, config.compile)
    predict(Runtime(model.network, engine), dataset, files["-d"], shard, config.workers, config.plain)
    if shard.rank == 0:
        write_keyframes(files["-g"], dataset.keyframes)
        if dataset.labels:
            write_label_map(files.setdefault("-l", folder / "labels.pbtxt"), dataset.labels)
        options = shlex.join(str(word) for option in files.items() for word in option)
        typer.echo(f"Saved {files['-d']}. Score it with: samformer eval {options}")
