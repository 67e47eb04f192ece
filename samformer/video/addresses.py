"""Where a stream comes from: what FFmpeg opens, and a name for it that gives no secret away."""

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from string import punctuation
from typing import Literal
from urllib.parse import quote, unquote_to_bytes

from samformer.errors import VideoError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "tcp", "udp")
NETWORK = {
    # Without `file`, a playlist cannot name anything on this machine.
    "protocol_whitelist": "http,https,httpproxy,tcp,tls,udp,rtp,srtp,rtmp,rtmps,crypto",
    "rtsp_flags": "prefer_tcp",
}
# `Path` leaves one slash of the two.
URL = re.compile(rf"\s*({'|'.join(SCHEMES)}|[a-z][a-z\d+.-]+(?=://)):/+(.*)", re.IGNORECASE | re.DOTALL)
HOST = re.compile(r"([\w.-]*|\[[\w:.%]+\])(:\d{1,5})?(?=[/?]|$)")
SURE_HOST = re.compile(r"([\w-]+(\.[\w-]+)+|localhost|\[[\w:.%]+\])(:\d{1,5})?(?=[/?]|$)")
CAMERA = re.compile(r"camera:(.+)|(/dev/(?:video\d+|v4l/.+))")


@dataclass(frozen=True)
class Address:
    """Only `name` may be shown."""

    kind: Literal["url", "camera", "pipe", "file"]
    name: str
    target: str = field(repr=False)
    options: dict[str, str]
    format: str | None = None


def address_of(source: str | Path | int) -> Address:
    """`source` is a URL, a camera or its number, "-" for standard input, or a file's path."""
    text = str(source)
    if text in ("-", "/dev/stdin"):
        return Address("pipe", "standard input", "fd:", {"protocol_whitelist": "fd"})
    if url := URL.fullmatch(text):
        return _url(url[1].lower(), url[2].rstrip())
    if camera := CAMERA.fullmatch(text):
        return _camera(camera[1] or camera[2])
    exists = not isinstance(source, int) and os.path.lexists(text)
    if text.isdecimal() and not exists:
        return _camera(text)
    if re.search(r"..:.*@", text) and not exists:
        raise VideoError("An input is no file, and seems to hold a password. A URL starts like rtsp:// or http://.")
    kind: Literal["pipe", "file"] = "pipe" if exists and Path(text).is_fifo() else "file"
    return Address(kind, text, str(Path(text).absolute()), {"protocol_whitelist": "file"})


def _url(scheme: str, rest: str) -> Address:
    if scheme not in SCHEMES:
        raise VideoError(f"Cannot read {scheme}:// URLs. These work: {', '.join(SCHEMES)}.")
    start = _host_start(rest)
    login, place = rest[:start].removesuffix("@"), rest[start:]
    escaped = ":".join(quote(unquote_to_bytes(os.fsencode(part)), safe="") for part in login.split(":", 1))
    target = f"{scheme}://{escaped}{'@' * bool(start)}{quote(os.fsencode(place), safe=punctuation)}"
    # Many cameras take the password in the path. And before another @, what looks like a host may be a password.
    host = HOST.match(place)
    return Address("url", f"{scheme}://{host[0] if host and '@' not in place else '...'}", target, NETWORK)


def _host_start(rest: str) -> int:
    """People type passwords as they are, with @, / and # in them, so the standard's rules would cut in the middle."""
    before_query = re.split(r"\?\w+=", rest)[0]
    starts = [0, *(sign.end() for sign in re.finditer("@", before_query))]
    if re.match(r"[^:@/]*/", rest):
        return 0
    return next((start for start in starts if SURE_HOST.match(rest, start)), starts[-1])


def _camera(device: str) -> Address:
    name = f"camera {device}"
    if sys.platform == "darwin":
        # FFmpeg asks for 29.97 frames a second, which Apple's cameras refuse.
        return Address("camera", name, f"{device}:none", {"framerate": "30"}, "avfoundation")
    if sys.platform == "win32":
        if device.isdecimal():
            raise VideoError('On Windows a camera goes by its name, such as "camera:Integrated Camera".')
        return Address("camera", name, f"video={device}", {}, "dshow")
    return Address("camera", name, f"/dev/video{device}" if device.isdecimal() else device, {}, "v4l2")
