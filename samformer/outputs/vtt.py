"""`vtt`: a caption an interaction."""

from pathlib import Path

from webvtt import Caption, WebVTT, escape

from samformer.files import whole_file
from samformer.outputs.timeline import span_ms
from samformer.outputs.words import caption
from samformer.result import Interaction, Result


def write_vtt(result: Result, path: Path) -> None:
    captions = WebVTT(captions=[_cue(found) for found in sorted(result.interactions, key=span_ms)])
    with whole_file(path) as scratch:
        scratch.write_bytes(captions.content.encode())


def _cue(interaction: Interaction) -> Caption:
    start_ms, end_ms = span_ms(interaction)
    return Caption(start_ms / 1000, end_ms / 1000, escape(caption(interaction)))
