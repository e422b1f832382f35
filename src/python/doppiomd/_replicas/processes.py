"""Starts the replicas as slots come free, and sees to it that none outlives the command."""

import contextlib
import ctypes
import math
import os
import queue
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from doppiomd import replicas

_PARENT_VARIABLE = "_DOPPIO_REPLICA_PARENT"
_PR_SET_PDEATHSIG = 1
# Schedulers announce the end of a job by the last two.
_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2
_SECONDS_TO_SAVE = 60


def _report(text: str) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone, and the replicas still need us
        print(f"doppio: {text}", file=sys.stderr, flush=True)


def end_with_parent() -> None:
    """In a replica: asks for SIGTERM if the command is killed, and so cannot pass that on."""
    if parent := os.environ.pop(_PARENT_VARIABLE, None):
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
        if os.getppid() != int(parent):
            signal.raise_signal(signal.SIGTERM)


@contextlib.contextmanager
def _caught_signals() -> Iterator[queue.SimpleQueue[int]]:
    caught: queue.SimpleQueue[int] = queue.SimpleQueue()
    # What is ignored, as under nohup, stays so.
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {
        number: signal.signal(number, lambda received, _: caught.put(received))
        for number in (*heeded, signal.SIGCHLD)
    }
    try:
        yield caught
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


class _Replica(NamedTuple):
    number: int
    slot: dict[str, str]
    process: subprocess.Popen[bytes]

    def send(self, signum: int) -> None:
        """To the replica and to all that it has started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signum)


def _ending(status: int) -> str:
    if status >= 0:
        return f"ended with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


class Sweep:
    """`count` runs of `doppio` with the same `arguments`. Each slot is a set of variables."""

    def __init__(
        self, arguments: Sequence[str], count: int, slots: Sequence[dict[str, str]], logs: Path
    ) -> None:
        self._command = [sys.executable, "-P", "-m", "doppiomd", *arguments]
        self._count = count
        self._logs = logs
        self._free_slots = list(slots)
        self._started = 0
        self._running: list[_Replica] = []
        self._failures: dict[int, str] = {}
        self._stop_signal = 0
        self._kill_time = math.inf

    def run(self) -> int:
        """Returns the exit status of the command."""
        _report(f"{self._count} replicas, {len(self._free_slots)} at a time; logs in {self._logs}")
        with _caught_signals() as caught:
            while self._running or self._has_more():
                if self._has_more() and self._free_slots and caught.empty():
                    self._start_next()
                    continue
                # A signal that another thread receives does not end the wait.
                with contextlib.suppress(queue.Empty):
                    if (signum := caught.get(timeout=0.5)) != signal.SIGCHLD:
                        self._stop(signum)
                self._collect()
        return self._conclude()

    def _has_more(self) -> bool:
        return self._started < self._count and not self._stop_signal

    def _log(self, number: int) -> Path:
        return self._logs / f"{number}.log"

    def _start_next(self) -> None:
        number, slot = self._started, self._free_slots[0]
        self._started += 1
        own = {
            replicas._INDEX_VARIABLE: str(number),
            replicas._COUNT_VARIABLE: str(self._count),
            _PARENT_VARIABLE: str(os.getpid()),
        }
        try:
            with self._log(number).open("ab", buffering=0) as log:
                if log.tell() > 0:
                    log.write(time.strftime("\n# started again at %F %T\n").encode())
                process = subprocess.Popen(
                    self._command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=slot | own,
                    process_group=0,
                )
        except OSError as error:
            self._failures[number] = f"could not start: {error}"
            return
        self._running.append(_Replica(number, self._free_slots.pop(0), process))

    def _stop(self, signum: int) -> None:
        if not self._stop_signal:
            self._stop_signal, self._kill_time = signum, time.monotonic() + _SECONDS_TO_SAVE
            _report(f"stopping; Ctrl-C kills the replicas, as do {_SECONDS_TO_SAVE} s of waiting")
        elif signum == signal.SIGINT:
            self._kill_time = -math.inf
        for replica in self._running:
            replica.send(signum)

    def _collect(self) -> None:
        for replica in list(self._running):
            status = replica.process.poll()
            has_leftovers = status is not None and self._stop_signal
            if has_leftovers or time.monotonic() > self._kill_time:
                replica.send(signal.SIGKILL)
            if status is None:
                continue
            self._running.remove(replica)
            self._free_slots.append(replica.slot)
            if status != 0:
                self._failures[replica.number] = (
                    f"{_ending(status)}; see {self._log(replica.number)}"
                )
            if not self._stop_signal:
                outcome = "has finished" if status == 0 else "has failed"
                ended = self._started - len(self._running)
                _report(f"[{ended}/{self._count}] replica {replica.number} {outcome}")

    def _conclude(self) -> int:
        for number, cause in sorted(self._failures.items()):
            _report(f"replica {number} {cause}")
        if self._started < self._count:
            _report(f"the replicas from {self._started} on were not started")
        _report(f"{self._started - len(self._failures)} of {self._count} replicas have finished")
        return 128 + self._stop_signal if self._stop_signal else int(bool(self._failures))
