"""`samformer convert`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from samformer.errors import SamformerError

if TYPE_CHECKING:
    from samformer.result import Result

FORMATS = "Any of json, html, video, csv, ava, coco, cvat, elan and vtt, with commas between."


def convert_command(
    paths: Annotated[list[Path], typer.Argument(metavar="RESULT...", help="JSON from `detect`.", readable=False)],
    formats: Annotated[str, Option("--format", help=FORMATS)] = "html",
    output: Annotated[
        Path | None, Option("--output", "-o", file_okay=False, help="Folder to write to. By default the result's.")
    ] = None,
    video: Annotated[
        Path | None, Option(exists=True, help="Where the video is now, if it has moved: the file, or its folder.")
    ] = None,
    labelmap: Annotated[Path | None, Option("--labelmap", "-l", help="The actions for `ava`, and their ids.")] = None,
) -> None:
    """Write reports, annotated videos and exports from saved results, without the model."""
    from samformer.data.label_map import read_label_map
    from samformer.outputs.delivery import Delivery
    from samformer.outputs.formats import choose_formats
    from samformer.outputs.naming import Target, owner_of

    chosen = choose_formats(formats, read_label_map(labelmap) if labelmap else None)
    paths = list({path.resolve(): path for path in paths}.values())
    if video and video.is_file() and len(paths) > 1:
        raise SamformerError(f"--video {video}: several results need their videos' folder, not one video.")
    saved = {path: result for path in paths if (result := _load(path))}
    targets = {path: Target(output or path.parent, path.stem, owner_of(r.video.path)) for path, r in saved.items()}
    results = {path: _with_video(result, path, video) for path, result in saved.items()}
    folders = {target.folder.resolve(): target.folder for target in targets.values()}
    if all(path.parent.resolve() in folders for path in saved):
        chosen.pop("json", None)  # It is there already.
    delivery = Delivery(chosen, targets.values(), [*paths, *(Path(result.video.path) for result in results.values())])
    written = [(result, delivery.write(result, targets[path])) for path, result in results.items()]
    reports = [(result, files["html"]) for result, files in written if "html" in files]
    if reports and len(paths) > 1 and len(folders) == 1:
        delivery.write_index(reports, *folders.values())
    if delivery.failed or len(saved) < len(paths):
        raise typer.Exit(1)


def _load(path: Path) -> Result | None:
    from samformer.result import Result

    try:
        return Result.load(path)
    except SamformerError as error:
        typer.echo(f"error: {error}", err=True)
    except OSError as error:
        typer.echo(f"error: {path}: {error.strerror}.", err=True)
    return None


def _with_video(result: Result, path: Path, given: Path | None) -> Result:
    """A relative path, as the Python API can leave, counts from the result's folder if the video is there."""
    video = Path(result.video.path)
    if given:
        video = given / video.name if given.is_dir() else given
    elif not video.is_absolute() and (path.parent / video).is_file():
        video = path.parent / video
    else:
        return result
    return replace(result, video=replace(result.video, path=str(video.absolute())))
