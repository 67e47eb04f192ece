"""Keeping other web sites, open in the same browser, away from the footage and the answers."""

from flask import Flask, Response, abort, request

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; media-src blob:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
LARGEST_REQUEST = 1 << 20


def guard(app: Flask) -> None:
    # A site can point its own name at 127.0.0.1, but its requests still carry that name.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    app.before_request(_refuse_other_sites)
    app.after_request(_with_headers)


def _refuse_other_sites() -> None:
    own = f"http://{request.host}"
    site, origin = request.headers.get("Sec-Fetch-Site", "none"), request.headers.get("Origin", own)
    if site not in ("same-origin", "none") or origin != own:
        abort(403, "Requests from other sites are refused. Type the address into the browser.")


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
