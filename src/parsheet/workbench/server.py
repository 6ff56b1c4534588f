"""The workbench's server: the page's files, the folder's text, and each task as a stream of JSON lines."""

import asyncio
import errno
import json
import mimetypes
import socket
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from parsheet.errors import GameError, cause_of
from parsheet.gamefile.loader import built_in_names
from parsheet.runtime.files import MAX_BYTES
from parsheet.workbench.folder import Changed, Folder, Outside
from parsheet.workbench.origin_check import Guard
from parsheet.workbench.pool import Limits, Pool

PAGE = Path(__file__).with_name("page")
USUAL_PORT = 8777
_MOST_BYTES = 3 * MAX_BYTES
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Python takes types from the Windows registry, where they may be wrong, and a browser then refuses the file."""


class _Lines(Response):
    """Sends each message as it comes, and ends the work at once if the page hangs up."""

    def __init__(self, messages: AsyncGenerator[bytes, None]) -> None:
        self.messages = messages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sent() -> None:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            async with aclosing(self.messages):
                async for message in self.messages:
                    await send({"type": "http.response.body", "body": message + b"\n", "more_body": True})
            await send({"type": "http.response.body"})

        async def hung_up() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            sending.cancel()

        async with asyncio.TaskGroup() as tasks:
            sending, listening = tasks.create_task(sent()), tasks.create_task(hung_up())
            sending.add_done_callback(lambda _: listening.cancel())


async def _body(request: Request) -> bytes:
    """A form cannot send JSON, so this also refuses forms where a browser leaves out the Origin."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise HTTPException(413, f"This is larger than the limit of {MAX_BYTES:,} bytes.")
    return bytes(body)


async def _refusal(_: Request, error: Exception) -> Response:
    status = 409 if isinstance(error, Changed) else 403 if isinstance(error, Outside) else 400
    return Response(str(error).encode(errors="replace"), status, media_type="text/plain")


def application(folder: Folder, pool: Pool) -> Starlette:
    def read(request: Request) -> Response:
        game = request.query_params.get("game", "")
        text, stamp = folder.read(game) or (None, None)
        built_in, root = game in built_in_names(), str(folder.root).encode(errors="replace").decode()
        return JSONResponse({"text": text, "stamp": stamp, "builtIn": built_in, "folder": root})

    async def write(request: Request) -> Response:
        try:
            given = json.loads(await _body(request))
            game, text, stamp, copy_of = given["game"], given["text"], given["stamp"], given.get("copyOf")
        except (ValueError, KeyError, TypeError, RecursionError):
            game = text = None
        if not isinstance(game, str) or not isinstance(text, str):
            raise HTTPException(400, "Send a game's name, its text and its stamp.")
        return JSONResponse({"stamp": await run_in_threadpool(folder.write, game, text, stamp, copy_of)})

    async def work(request: Request) -> Response:
        return _Lines(pool.run(request.path_params["task"], await _body(request), request.query_params.get("keep")))

    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    return Starlette(
        routes=[
            Route("/api/file", read),
            Route("/api/file", write, methods=["PUT"]),
            Route("/api/work/{task}", work, methods=["POST"]),
            Mount("/", StaticFiles(directory=PAGE, html=True, follow_symlink=True)),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers={GameError: _refusal, ClientDisconnect: _refusal},
    )


def _listening(port: int | None) -> socket.socket:
    """With no port, the first free one from the usual: the browser keeps unsaved edits by port."""
    for each in [*range(USUAL_PORT, USUAL_PORT + 20), 0] if port is None else [port]:
        try:
            made = socket.create_server(("127.0.0.1", each))
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else cause_of(error)
        else:
            made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return made
    raise GameError(f"cannot listen on port {each}: {cause}; give another with --port")


def serve(folder: Folder, port: int | None, limits: Limits, ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `ready` is told the page's address once it answers."""
    listening, pool = _listening(port), Pool(folder.root, limits)

    class Server(uvicorn.Server):
        async def startup(self, *args: Any, **more: Any) -> None:
            await super().startup(*args, **more)
            ready(f"http://127.0.0.1:{listening.getsockname()[1]}/")

        async def shutdown(self, *args: Any, **more: Any) -> None:
            pool.close()  # This ends every stream, which would otherwise be waited for.
            await super().shutdown(*args, **more)

    settings = uvicorn.Config(
        application(folder, pool),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    try:
        pool.add_spare()
        Server(settings).run([listening])
    finally:
        pool.close()
        listening.close()
