"""Failures that the user can mend. The command line prints them without a traceback."""


class SamformerError(Exception):
    """Bad input or settings. The message names the file or setting, and the cause."""


class VideoError(SamformerError):
    """A video cannot be read."""

    @staticmethod
    def listing(title: str, items: list[str]) -> VideoError:
        return VideoError("\n  ".join([f"{title}:", *items]))


class AnnotationError(SamformerError):
    """A label file or dataset cannot be used."""


class ModelError(SamformerError):
    """A checkpoint or the base weights cannot be loaded."""
