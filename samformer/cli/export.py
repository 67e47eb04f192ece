"""`samformer export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from samformer.errors import SamformerError
from samformer.files import whole_file

OUTPUT = Path("samformer.onnx")


def export_command(
    output: Annotated[Path, Option("--output", "-o", dir_okay=False, help="The file to write.")] = OUTPUT,
    model: Annotated[str, Option(help="A shipped model's name, or a checkpoint's path.")] = "default",
) -> None:
    """Write a model's network as ONNX, for pictures of any size."""
    from samformer.model.checkpoint import load_model

    if output.suffix.lower() != ".onnx":
        raise SamformerError(f"{output}: the name must end in .onnx.")
    loaded = load_model(model)
    if loaded.learned:
        raise SamformerError(f"{model}: was made by learn. Its labels come from X-CLIP, which is not exported.")
    from samformer.engines.exporting import export_whole

    with whole_file(output) as scratch:
        scratch.write_bytes(export_whole(loaded.network).SerializeToString())
    typer.echo(f"Saved {output}" + (". It is the network alone, as with detect --pure." if loaded.check else ""))
