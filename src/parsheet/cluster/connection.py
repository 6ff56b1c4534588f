"""The connection to a Dask scheduler. Dask runs a task again if its worker dies, and every task is a pure function."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from parsheet.cluster.transport import Parcel, carry_out, mismatch, release
from parsheet.errors import ClusterError, GameError

CONNECT_SECONDS = 10.0
IDLE_SECONDS = 60.0
"""How long a cluster may be without workers."""
_POLL_SECONDS, _RECOUNT_SECONDS = 0.25, 2.0
T = TypeVar("T")


class Cluster:
    def __init__(self, address: str, client: Any) -> None:
        self.address, self._client = address, client
        self._counted = self._had_workers = time.monotonic()
        while not (threads := self._count_threads()):
            time.sleep(_POLL_SECONDS)
        self.lanes = 2 * threads
        """How many tasks to keep under way: one running and one waiting for each thread of the workers."""

    def _count_threads(self) -> int:
        self._counted = time.monotonic()
        threads: int = sum(self._client.nthreads().values())
        if threads:
            self._had_workers = self._counted
        elif self._counted > self._had_workers + IDLE_SECONDS:
            raise ClusterError(f"the scheduler at {self.address} has had no workers for {IDLE_SECONDS:g} s")
        return threads

    def check_workers(self) -> None:
        """Dask itself only warns of versions that differ, though its messages may then fail in any way."""
        found = self._client.get_versions()
        ours = _dask_release(found["client"])
        others = {f"the worker at {name}": each for name, each in sorted(found["workers"].items())}
        for machine, versions in {f"the scheduler at {self.address}": found["scheduler"], **others}.items():
            if (theirs := _dask_release(versions)) != ours:
                raise ClusterError(f"{machine} has {theirs}, and this has {ours}; install the same on every machine")
        for worker, theirs in sorted(self._client.run(_asking_release()).items()):
            if theirs != release():
                raise mismatch(f"the worker at {worker}", theirs, release())

    def call(self, function: Callable[..., T], parcel: Parcel, *args: Any, wanted: Callable[[], bool]) -> T | None:
        """`function(parcel.contents, *args)`, worked out by some worker. None once it is no longer `wanted`."""
        key, message = f"parsheet-{os.urandom(12).hex()}", parcel.write((function, args))
        try:
            future = self._client.submit(carry_out, release(), parcel.data, message, key=key, pure=False)
            done = threading.Event()
            future.add_done_callback(lambda _: done.set())
            while not done.wait(_POLL_SECONDS):
                if not wanted():
                    return None
                if self._client.status != "running":
                    raise CancelledError
                if time.monotonic() > self._counted + _RECOUNT_SECONDS:
                    self._count_threads()
            answer = parcel.read(future.result())
        except GameError:
            raise
        except Exception as failure:
            lost = self._client.status != "running" or isinstance(failure, CancelledError | OSError)
            cause = "the connection was lost" if lost else f"{type(failure).__name__}: {failure}".splitlines()[0]
            raise ClusterError(f"the cluster at {self.address} failed: {cause}") from None
        if isinstance(answer, GameError):
            raise answer
        return answer  # type: ignore[no-any-return]


def _dask_release(versions: dict[str, Any]) -> str:
    """Functions are sent as bytecode, which changes with Python's minor version."""
    packages = versions["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return f"dask {packages['dask']} and distributed {packages['distributed']} on Python {python}"


def _asking_release() -> Callable[[], str]:
    """A local function is sent whole, so it runs on a worker that has no parsheet."""

    def ask() -> str:
        try:
            from parsheet.cluster import transport
        except ImportError:
            return "missing"
        return transport.release()

    return ask


@contextmanager
def connection(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise GameError('a scheduler needs the `cluster` extra: in a clone, run pip install ".[cluster]"') from None
    log = logging.getLogger("distributed")
    level, client = log.level, None
    log.setLevel(logging.CRITICAL + 1)  # It logs a traceback for each failure that is reported here in a line.
    try:
        try:
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            cluster = Cluster(address, client)
            cluster.check_workers()
        except (OSError, ValueError, TypeError) as failure:
            cause = "nothing answers there" if isinstance(failure, OSError) else "write it as tcp://HOST:PORT"
            raise GameError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
        yield cluster
    finally:
        if client is not None:
            with suppress(Exception):
                client.close(timeout=2)  # type: ignore[no-untyped-call]
        log.setLevel(level)
