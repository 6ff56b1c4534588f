"""The engine that has each stretch played by a worker of a cluster."""

import threading

from parsheet.cluster.connection import Cluster
from parsheet.cluster.transport import Parcel
from parsheet.simulate.engines import best_engine
from parsheet.simulate.job import Job, Position, Runner
from parsheet.simulate.tally import Tally

_thread = threading.local()


def _play(job: Job, start: Position, rounds: int) -> tuple[Tally, Position]:
    """On a worker, where each thread keeps its engine from one stretch to the next."""
    if getattr(_thread, "job", None) is not job:
        _thread.engine, _thread.job = best_engine(job), job
    _thread.job = None  # An engine that fails is not used again.
    played: tuple[Tally, Position] = _thread.engine.play(start, rounds)
    _thread.job = job
    return played


class _Remote:
    played = 0
    stretch_seconds = 4.0

    def __init__(self, cluster: Cluster, parcel: Parcel) -> None:
        self.cluster, self.parcel, self._stopped = cluster, parcel, False

    def play(self, start: Position, rounds: int) -> tuple[Tally, Position]:
        played = self.cluster.call(_play, self.parcel, start, rounds, wanted=lambda: not self._stopped)
        return played or (Tally(self.parcel.contents.measure), start)

    def stop(self) -> None:
        self._stopped = True


def remote_engines(job: Job, cluster: Cluster) -> list[Runner]:
    parcel = Parcel.of(job)
    return [_Remote(cluster, parcel) for _ in range(cluster.lanes)]
