"""The entry point. Commands import what they need when they run, so that `--help` starts at once."""

import sys

import typer

from samformer.cli.annotate import app as annotate_app
from samformer.cli.convert import convert_command
from samformer.cli.data import app as data_app
from samformer.cli.detect import detect_command
from samformer.cli.dpm import app as dpm_app
from samformer.cli.eval import eval_command
from samformer.cli.export import export_command
from samformer.cli.learn import learn_command
from samformer.cli.predict import predict_command
from samformer.cli.train import train_command
from samformer.errors import SamformerError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command("detect")(detect_command)
app.command("convert")(convert_command)
app.command("export")(export_command)
app.command("learn")(learn_command)
app.command("train")(train_command)
app.command("predict")(predict_command)
app.command("eval")(eval_command)
app.add_typer(data_app, name="data")
app.add_typer(annotate_app, name="annotate")
app.add_typer(dpm_app, name="dpm")


@app.callback()
def samformer() -> None:
    """Who interacts with whom in a video, how, and when."""


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="samformer")
    except (SamformerError, OSError) as error:
        sys.exit(f"error: {error}")
