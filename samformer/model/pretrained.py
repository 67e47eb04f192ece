"""Other people's weights: downloaded once, or brought by hand, and checked before use."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from samformer.errors import ModelError

WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Pretrained:
    """A model on the Hugging Face hub. The environment variable `variable` may name a folder with its `files`."""

    repository: str
    revision: str
    sha256: str
    variable: str
    files: tuple[str, ...] = (WEIGHTS,)

    def folder(self) -> Path:
        """Holds all the files. No connection is opened once they are there."""
        if not (named := os.environ.get(self.variable)):
            return [self._download(name) for name in self.files][-1].parent
        folder = Path(named).expanduser()
        if missing := [folder / name for name in self.files if not (folder / name).is_file()]:
            raise ModelError(
                f"{missing[0]}: no such file. "
                f"{self.variable} names the folder with {self.repository}'s {', '.join(self.files)}."
            )
        return folder

    def weights(self) -> Path:
        path = self.folder() / WEIGHTS
        if (found := _digest(path)) != self.sha256:
            raise ModelError(
                f"{path.resolve()}: damaged, or not {self.repository} "
                f"(SHA-256 {found[:12]}, expected {self.sha256[:12]}). Delete it and fetch it again."
            )
        return path

    def _download(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(self.repository, name, revision=self.revision), str):
            return Path(cached)
        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:  # The hub's client lets through the errors of whichever transport it uses.
            raise ModelError(
                f"Cannot download {self.repository} ({type(error).__name__}). Fetch {', '.join(self.files)} from "
                f"https://huggingface.co/{self.repository}/tree/{self.revision} and set {self.variable} to the folder."
            ) from error


DETR = Pretrained(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    "SAMFORMER_BASE_WEIGHTS",
)
XCLIP = Pretrained(
    "microsoft/xclip-base-patch32",
    "a2e27a78a2b5d802e894b8a1ef14f3a8ce490963",
    "abf286e8cdd0612761c3e42d3a55eca998382dfa67a04a0f3fdcdfa4f150cdbb",
    "SAMFORMER_XCLIP",
    ("config.json", "tokenizer.json", WEIGHTS),
)


@cache
def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
