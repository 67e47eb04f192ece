"""Reads an HTTP stream with Python's client. FFmpeg's takes a server that dies for a proper end, and the reverse."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse, responses
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPBasicAuthHandler, HTTPDigestAuthHandler, HTTPPasswordMgrWithDefaultRealm, build_opener

PLAYLIST = re.compile(r"\.m3u8|\.mpd|mpegurl|dash\+xml", re.IGNORECASE)
"""In a URL or a content type."""


class Body:
    """A file for FFmpeg to read. Where it breaks off it ends, and `error` says why."""

    def __init__(self, response: HTTPResponse) -> None:
        self._response = response
        self.length = response.length or 0
        self.marks_its_end = bool(response.chunked or response.length)
        self.is_jpeg_series = response.headers.get_content_maintype() == "multipart"
        self.ended = False
        self.error: OSError | None = None

    def read(self, size: int, /) -> bytes:
        try:
            data = b"" if self.error else self._response.read1(size)
            if data or not self._response.length:
                self.ended = not data
                return data
        except TimeoutError as error:
            self.error = error
        except OSError, HTTPException:
            pass
        self.error = self.error or OSError(0, "the connection was cut")
        return b""


@contextmanager
def web_body(url: str, timeout_s: float) -> Iterator[Body | None]:
    """None for what FFmpeg must fetch itself: other protocols, playlists, and files in which it can seek."""
    if not url.startswith(("http://", "https://")) or PLAYLIST.search(url):
        yield None
        return
    with _get(url, timeout_s) as response:
        seekable = response.length and response.headers["Accept-Ranges"] == "bytes"
        if not seekable and not PLAYLIST.search(response.url + response.headers.get_content_type()):
            yield Body(response)
            return
    yield None


def _get(url: str, timeout_s: float) -> HTTPResponse:
    """Raises `OSError`, whose `strerror` has nothing of the URL."""
    try:
        parts, passwords = urlsplit(url), HTTPPasswordMgrWithDefaultRealm()
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2])
        if parts.username:
            site = f"{bare.scheme}://{bare.netloc}/"
            passwords.add_password(None, site, unquote(parts.username), unquote(parts.password or ""))
        opener = build_opener(HTTPBasicAuthHandler(passwords), HTTPDigestAuthHandler(passwords))
        return opener.open(bare.geturl(), timeout=timeout_s)
    except HTTPError as error:
        raise OSError(0, f"the server answered {error.code} {responses.get(error.code, '')}".strip()) from None
    except URLError as error:
        raise error.reason if isinstance(error.reason, OSError) else OSError(0, "not a valid URL") from None
    except HTTPException, ValueError:
        raise OSError(0, "not a valid URL, or no answer in HTTP") from None
