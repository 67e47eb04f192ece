"""X-CLIP, which puts a short video and a text into one space. What it knows from Kinetics carries to any footage."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from samformer.boxes import Box
from samformer.model.parts import Engine, Part
from samformer.model.pretrained import XCLIP
from samformer.video.crops import crops
from samformer.video.reader import Size
from samformer.video.windows import Window

VIDEO, TEXT = Part("xclip-video"), Part("xclip-text")
OFFSETS_S = (-0.7, -0.5, -0.3, -0.1, 0.1, 0.3, 0.5, 0.7)
SIDE = 224
WIDTH = 512
MOST_TOKENS = 77
LOGIT_SCALE = 100.0


def film_of(window: Window, shown: Size, box: Box) -> np.ndarray:
    """What X-CLIP sees of `box` (fractions) during a window with `OFFSETS_S`."""
    return crops(window.at(OFFSETS_S), shown, box, SIDE)


class XClip:
    """Embeddings have length 1. Each half is loaded only when it is first used.

    Its prompt generator, which fits each text to the video, is left out: on UT's clips it names fewer right.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine, self._loaded = engine, cache(engine.load)

    def watch(self, window: Window, shown: Size, box: Box) -> np.ndarray:
        """(WIDTH,)."""
        return self.embed([film_of(window, shown, box)])[0]

    def embed(self, films: Sequence[np.ndarray]) -> np.ndarray:
        """(len(films), WIDTH)."""
        return np.concatenate(self._loaded(VIDEO)([[film] for film in films]))

    def read(self, texts: Sequence[str]) -> np.ndarray:
        """(len(texts), WIDTH). Words beyond the 75th token are not read."""
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(XCLIP.folder() / "tokenizer.json"))
        tokenizer.enable_truncation(MOST_TOKENS)
        tokenizer.enable_padding()
        encodings = tokenizer.encode_batch(list(texts))
        return np.concatenate(self._loaded(TEXT)([[np.array(encoding.ids, np.int64)] for encoding in encodings]))
