"""Serving a project's page, to this machine only."""

import logging
import mimetypes
import socket
from collections.abc import Callable
from pathlib import Path

import waitress
from flask import Flask
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from samformer.annotate.api import api
from samformer.annotate.database import StorageError
from samformer.annotate.guard import guard
from samformer.annotate.saving import ConflictError
from samformer.errors import SamformerError

LOOPBACK = "127.0.0.1"
STATUS_CODES: dict[type[Exception], int] = {ConflictError: 409, StorageError: 503}  # The page retries after a 503.
THREADS = 12  # Three pages, each with two decodings under way, still leave threads to store answers.


def create_app(project: Path) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it text/plain, which browsers will not run.
    app = Flask(__name__, static_folder="page", static_url_path="/page")
    app.config["PROJECT"] = project
    guard(app)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(api)
    for kind in (SamformerError, ValidationError, HTTPException):
        app.register_error_handler(kind, _refusal)
    return app


def serve(project: Path, port: int, announce: Callable[[str], object]) -> None:
    """Until interrupted. `announce` gets the page's address once the port is open."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise SamformerError(f"Port {port} is taken, or not allowed. Choose another with --port.") from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(create_app(project), sockets=[listener], threads=THREADS)
    announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
    server.run()


def _refusal(error: Exception) -> tuple[dict[str, str | None], int]:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return {"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}."}, 400
    return {"error": str(error)}, STATUS_CODES.get(type(error), 400)
