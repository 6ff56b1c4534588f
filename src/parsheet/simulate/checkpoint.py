"""The file in which a long simulation keeps its progress, so that a killed run ends as an unbroken one would."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

from parsheet.errors import GameError, Where, cause_of
from parsheet.runtime.files import save
from parsheet.simulate.job import Job
from parsheet.simulate.runs import Run
from parsheet.simulate.schedule import Schedule
from parsheet.simulate.serialization import Reader, written

FORMAT = 1
_KIND = "parsheet checkpoint"
_FIRST_SECONDS, _MOST_SECONDS = 1.0, 30.0
"""The wait between saves doubles from the first to the most."""
_RETRY_SECONDS = (0, 0.1, 0.3, 0.6)
_AFRESH = "give another file, or delete this one to start afresh"


def _sealed(state: Any) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], game: str, terms: dict[str, Any], seed: int, given: bool) -> None:
        """Opens the file, or starts it. `game` is a digest, and `terms` all else that fixes the result.

        A `seed` that was not `given` by the user yields to the file's.
        """
        self.path, self._where = Path(path), Where(os.fspath(path))
        self._wait, self._saved = _FIRST_SECONDS, time.monotonic()
        self.failure: str | None = None
        """Why the last save failed, if it did. The run goes on, and the next save is tried in its turn."""
        self._state: dict[str, Any] = {"game": game, **terms, "seed": seed, "runs": {}}
        if not self.path.exists():
            self._save()
            return
        self._state = state = self._read()
        if state["game"] != game:
            raise GameError(f"this checkpoint is of another game, variant or params; {_AFRESH}", self._where)
        for name, value in (terms | ({"seed": seed} if given else {})).items():
            if state.get(name) != value:
                theirs, ours = json.dumps(state.get(name)), json.dumps(value)
                raise GameError(f"this checkpoint's run has {name} {theirs}, not {ours}; {_AFRESH}", self._where)

    @property
    def seed(self) -> int:
        return int(self._state["seed"])

    def _read(self) -> dict[str, Any]:
        try:
            with self.path.open("rb") as file:
                start = file.read(100)
                if _KIND.encode() not in start:
                    raise GameError("this file is not a checkpoint, and is left as it is", self._where)
                stored = json.loads(start + file.read())
            if stored["format"] != FORMAT:
                raise GameError(
                    f"this parsheet reads checkpoints of format {FORMAT}, not {stored['format']}", self._where
                )
            if stored["sha256"] == _sealed(stored["state"]):
                return dict(stored["state"])
        except OSError as error:
            raise GameError(f"cannot read it: {cause_of(error)}", self._where) from None
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        raise GameError(f"this checkpoint is damaged; {_AFRESH}", self._where)

    def _save(self) -> None:
        stored = {"kind": _KIND, "format": FORMAT, "sha256": _sealed(self._state), "state": self._state}
        save(self.path, json.dumps(stored, separators=(",", ":")) + "\n")

    def resumed(self, name: str, job: Job) -> Run | None:
        record = self._state["runs"].get(name)
        return Reader(job, self.seed).run(record) if record else None

    def keep(self, name: str, schedule: Schedule, *, if_due: bool = False) -> None:
        if if_due and time.monotonic() < self._saved + self._wait:
            return
        schedule.show(lambda run: self._state["runs"].update({name: written(run)}))
        for pause in (0,) if if_due else _RETRY_SECONDS:
            time.sleep(pause)
            try:
                self._save()
            except GameError as error:  # On Windows it is enough that a backup or a virus scanner has the file open.
                self.failure = f"{error.cause}; so the checkpoint holds an earlier part of the run"
            else:
                self.failure = None
                break
        self._wait, self._saved = min(2 * self._wait, _MOST_SECONDS) if if_due else self._wait, time.monotonic()
