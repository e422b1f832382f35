"""The two displays of a run's progress."""

import os
import sys
import threading
import time
from typing import TYPE_CHECKING, Any, NoReturn

from tqdm import tqdm

from doppiomd._messages import say

_SECONDS_BETWEEN_LINES = 60

if TYPE_CHECKING:
    _Tqdm = tqdm[NoReturn]
else:
    _Tqdm = tqdm


def _has_no_size() -> bool:
    """As a terminal that a container or a scheduler has made. tqdm would find no room on it."""
    try:
        return 0 in os.get_terminal_size(sys.stderr.fileno())
    except (AttributeError, OSError, ValueError):
        return False


class Bar(_Tqdm):
    """For someone who watches. It goes when the run ends, and leaves the script's output clean."""

    # tqdm's own thread would make a later fork unsafe, and its own lock would settle the start
    # method of multiprocessing.
    monitor_interval = 0
    _lock = threading.RLock()

    def __init__(self, done: int, steps: int) -> None:
        size: Any = {"ncols": 80, "nrows": 24} if _has_no_size() else {"dynamic_ncols": True}
        super().__init__(desc="run", initial=done, total=steps, unit="step", leave=False, **size)


class Lines:
    """For a log: a line after the first stretch, one each minute, and one at the end."""

    def __init__(self, done: int, steps: int) -> None:
        self._first = self._done = self._said = done
        self._steps = steps
        self._start = self._due = time.monotonic()

    def update(self, taken: int) -> None:
        self._done += taken
        if time.monotonic() >= self._due:
            self._say()

    def close(self) -> None:
        if self._said < self._done:
            self._say()

    def _say(self) -> None:
        now = time.monotonic()
        self._said, self._due = self._done, now + _SECONDS_BETWEEN_LINES
        line = tqdm.format_meter(
            self._done,
            self._steps,
            now - self._start,
            unit="step",
            bar_format="run: {n}/{total} steps, {rate_fmt}, {remaining} left",
            initial=self._first,
        )
        say(line, sys.stderr)
