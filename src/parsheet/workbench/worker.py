"""What runs in a worker: one task at a time, each a generator of messages for the page."""

import gc
import json
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from parsheet.errors import GameError, OutOfReach
from parsheet.exact import preload
from parsheet.runtime import disk
from parsheet.runtime.progress import Progress
from parsheet.workbench import brief, figures, files, grids, logs, pasting, play, reel_count, tuning, upload
from parsheet.workbench.draft import Draft, Message, in_page_terms, worded
from parsheet.workbench.folder import Confined, Folder
from parsheet.workbench.pool import ALIVE, END, PROGRESS, RESULT

# The engines import these when they first need them. A worker should have them before its first task.
for _module in ("analysis.analysis", "analysis.simulation"):
    import_module(f"parsheet.{_module}")
preload()


def _stamp(draft: Draft, progress: Progress) -> Iterator[Message]:
    """For the page to learn whether a file that the game names has changed."""
    assert draft.model
    yield {"loaded": draft.disk.stamp()}


_OF_THE_FOLDER: dict[str, Callable[[Folder, Message], Iterator[Message]]] = {
    "gallery": files.gallery,
    "import": files.imported,
}
_OF_A_DRAFT: dict[str, Callable[[Draft, Progress], Iterator[Message]]] = {
    "figures": figures.figures,
    "stamp": _stamp,
    "grids": grids.grids,
    "edit": grids.edit,
    "paste": pasting.paste,
    "reels": reel_count.changed,
    "brief": brief.forms,
    "set": brief.with_values,
    "upload": upload.upload,
    "log-kind": logs.kind,
    "infer": logs.infer,
    "audit": logs.audit,
    "simulate": figures.simulation,
    "bankroll": figures.bankroll,
    "tune": tuning.tune,
    "play": play.step,
    "report": files.par_sheet,
}
_OPEN_ENDED = ("simulate", "tune", "upload")
"""The user says how long these are and can stop them, so the time limit is only on their silences."""
_PROGRESS_SECONDS = 0.2


def work(connection: Connection, root: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends its workers.
    threading.Thread(target=_end_with_server, daemon=True).start()
    os.chdir(root)
    gc.freeze()  # Collecting would copy every page that is shared with the other workers.
    try:
        while True:
            task, _, request = connection.recv_bytes().partition(b" ")
            for message in _messages(Folder(root), task.decode(), request, connection.send_bytes):
                finite = json.loads(json.dumps(message), parse_constant=lambda _: None)  # JSON has no infinity.
                connection.send_bytes(RESULT + json.dumps(finite).encode())
            connection.send_bytes(END)
    except (EOFError, OSError):
        return


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _messages(folder: Folder, name: str, body: bytes, send: Callable[[bytes], None]) -> Iterator[Message]:
    last = time.monotonic()

    def progress(task: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            told = json.dumps({"progress": {"task": task, "done": done, "total": total}})
            send((ALIVE if name in _OPEN_ENDED else PROGRESS) + told.encode())

    draft, disk.current = None, Confined(folder.root, {})
    try:
        if name in _OF_THE_FOLDER:
            yield from _OF_THE_FOLDER[name](folder, json.loads(body))
        elif name in _OF_A_DRAFT:
            yield from _OF_A_DRAFT[name](draft := Draft(folder, json.loads(body)), progress)
        else:
            raise GameError(f"there is no task {name!r}")
    except GameError as error:
        fault = draft.fault(error) if draft else {"cause": in_page_terms(str(error))}
        yield {"error": fault | {"limit": isinstance(error, OutOfReach)}}
    except MemoryError:
        yield {"error": {"cause": "there is not enough memory for this", "limit": True}}
    except Exception as error:
        traceback.print_exc()
        yield {"error": {"cause": worded(f"parsheet itself failed ({error!r}); its terminal has the details")}}
