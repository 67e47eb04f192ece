"""The video that a result was made from."""

from samformer.errors import VideoError
from samformer.result import Result
from samformer.video.reader import Video


def open_source(result: Result) -> Video:
    try:
        video = Video(result.video.path)
    except VideoError as error:
        raise VideoError(f"{error} If the video has moved, give `samformer convert` its place with --video.") from error
    expected = result.video.width, result.video.height
    if video.size != expected:
        sizes = "it is {}×{}, and the result's is {}×{}".format(*video.size, *expected)
        raise VideoError(f"{video.path}: not the video of this result ({sizes}).")
    return video
