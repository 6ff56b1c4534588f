"""Keeps other sites out. A page elsewhere can make a browser send requests to loopback, or give its own name that
address, so a request must name this machine as its Host and come from the workbench's own page."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    # CodeMirror writes its own style sheet into the page.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def _objection(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host = ", ".join(headers.getlist("host"))
    if not _LOOPBACK.fullmatch(host):
        return "The workbench answers only to localhost and 127.0.0.1."
    foreign = any(origin.lower() != f"http://{host.lower()}" for origin in headers.getlist("origin"))
    linked = scope["path"] == "/" and scope.get("method") == "GET"
    if foreign or (headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not linked):
        return "The workbench answers only to its own page."
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = None if scope["type"] == "lifespan" else _objection(scope)
        await (PlainTextResponse(objection, 403) if objection else self.app)(scope, receive, guarded)
