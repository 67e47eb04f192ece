"""X-CLIP, which puts a short video and a text into one space. What it knows from Kinetics carries to any footage."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from samformer.boxes import Box
from samformer.model.backbone import normalised
from samformer.model.pretrained import WEIGHTS, Pretrained
from samformer.video.crops import crops
from samformer.video.reader import Size
from samformer.video.windows import Window

XCLIP = Pretrained(
    "microsoft/xclip-base-patch32",
    "a2e27a78a2b5d802e894b8a1ef14f3a8ce490963",
    "abf286e8cdd0612761c3e42d3a55eca998382dfa67a04a0f3fdcdfa4f150cdbb",
    "SAMFORMER_XCLIP",
    ("config.json", "tokenizer.json", WEIGHTS),
)
OFFSETS_S = (-0.7, -0.5, -0.3, -0.1, 0.1, 0.3, 0.5, 0.7)
SIDE = 224
WIDTH = 512
LOGIT_SCALE = 100.0


class XClip:
    """Embeddings have length 1. It is loaded only when there is something to see.

    Its prompt generator, which fits each text to the video, is left out: on UT's clips it names fewer right.
    """

    def __init__(self, device: torch.device) -> None:
        self.device = device

    @torch.inference_mode()
    def watch(self, window: Window, shown: Size, box: Box) -> np.ndarray:
        """What happens in `box` (fractions) during a window with `OFFSETS_S`: (WIDTH,)."""
        pixels = torch.from_numpy(crops(window.at(OFFSETS_S), shown, box, SIDE)).to(self.device)
        clip = normalised(pixels.permute(0, 3, 1, 2)[None]).transpose(1, 2)
        return F.normalize(self._model.get_video_features(pixel_values=clip).pooler_output)[0].cpu().numpy()

    @torch.inference_mode()
    def read(self, texts: Sequence[str]) -> np.ndarray:
        """(len(texts), WIDTH). Words beyond the 75th token are not read."""
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(XCLIP.folder() / "tokenizer.json"))
        tokenizer.enable_truncation(self._model.config.text_config.max_position_embeddings)
        tokenizer.enable_padding()
        ids = torch.tensor([encoding.ids for encoding in tokenizer.encode_batch(list(texts))], device=self.device)
        return F.normalize(self._model.get_text_features(ids).pooler_output).cpu().numpy()

    @cached_property
    def _model(self) -> Any:
        from transformers import XCLIPModel
        from transformers.utils import logging

        logging.disable_progress_bar()
        model: Any = XCLIPModel.from_pretrained(XCLIP.weights().parent, use_safetensors=True)
        return model.to(self.device).eval()
