"""The game for browsers: the files of `web/`, which use nothing but the public API."""

import hashlib
from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Final

from midgard_contracts.decoding import quoted
from midgard_contracts.errors import ProblemError
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, header

_FOLDER: Final = Path(__file__).parents[1] / "web"
_MEDIA_TYPES: Final = {
    ".css": b"text/css; charset=utf-8",
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".svg": b"image/svg+xml",
}
# With no trusted types, the browser refuses to turn any string into markup or code.
_POLICY: Final = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    b"require-trusted-types-for 'script'; trusted-types 'none'"
)


async def show(gateway: Gateway, call: Call) -> Answer:
    name = call.scope["path_params"].get("file", "index.html")
    if name not in _files():
        raise ProblemError("not_found", f"The game's page has no file {quoted(name)}.")
    tag, answer = _files()[name]
    if tag in (header(call.scope, b"if-none-match") or ""):
        return Answer(HTTPStatus.NOT_MODIFIED, headers=answer.headers)
    return answer


@cache
def _files() -> Mapping[str, tuple[str, Answer]]:
    """Read once, so that no request's path ever reaches the file system."""
    paths = (path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(_FOLDER).as_posix(): _tagged(path) for path in paths}


def _tagged(path: Path) -> tuple[str, Answer]:
    body = path.read_bytes()
    tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
    headers = (
        (b"cache-control", b"no-cache"),
        (b"content-security-policy", _POLICY),
        (b"etag", tag.encode()),
        (b"referrer-policy", b"no-referrer"),
    )
    return tag, Answer(HTTPStatus.OK, body, _MEDIA_TYPES[path.suffix], headers)
