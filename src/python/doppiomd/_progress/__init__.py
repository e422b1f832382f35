"""Divides a long run into stretches, and shows between them how far it has come.

The engine gives the same bits however a run is divided, so the wall time may choose the stretches.
"""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from numbers import Integral
from types import FrameType
from typing import TYPE_CHECKING, Any

from doppiomd._arguments import refusal, require

if TYPE_CHECKING:
    from doppiomd.integrate import IntegratorHandle

_STRETCH_SECONDS = 0.25
_QUIET_SECONDS = 2.0
_FOR_THE_START = {"recalc_forces", "reuse_forces"}


def is_watched() -> bool:
    """Whether the standard error is a terminal or a notebook."""
    try:
        return type(sys.stderr).__module__.startswith("ipykernel.") or sys.stderr.isatty()
    except (AttributeError, ValueError):  # a script has put something else there, or closed it
        return False


def is_wanted(progress: object) -> bool:
    """`progress` is the argument of `run`."""
    if progress is not None:
        require(progress, "progress", bool, type(None))
        if progress not in (True, False):
            raise refusal("progress", "True, False or None", progress)
        return bool(progress)
    if not (setting := os.environ.get("DOPPIO_PROGRESS")):
        return is_watched() and threading.current_thread() is threading.main_thread()
    if setting not in ("0", "1"):
        raise ValueError(f"DOPPIO_PROGRESS must be 0 or 1, not {setting!r}")
    return setting == "1"


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and 0 < int(value) < 2**63


def _plan(
    handle: "IntegratorHandle", arguments: tuple[object, ...], keywords: dict[str, Any]
) -> tuple[int, dict[str, Any]]:
    """The steps and the other arguments. No steps stand for a call that the engine must judge."""
    names = (field.name for field in handle._table.method("run").arguments)
    others: dict[str, Any] = dict(zip(names, arguments, strict=False)) | keywords
    if len(others) < len(arguments) + len(keywords):
        return 0, {}
    steps = others.pop("steps", 1)
    if (goal := others.pop("until_step", None)) is not None:
        steps = goal - handle.step if _is_count(goal) and type(steps) is int and steps == 1 else 0
    return int(steps) if _is_count(steps) else 0, others


def _may_retune(system: Any) -> bool:
    """P3M looks at the box when a run starts, so then the stretches would change the result."""
    solver = system.electrostatics.solver
    return bool(
        solver is not None
        and hasattr(system.integrator.integrator, "piston")
        and getattr(getattr(solver, "actor", solver), "retune", False)
    )


@contextlib.contextmanager
def _noting_ctrl_c() -> Iterator[threading.Event]:
    """Ctrl-C ends a run even if the script's handler returns, so it must end the stretches too."""
    pressed = threading.Event()
    own = signal.getsignal(signal.SIGINT)
    if not callable(own) or threading.current_thread() is not threading.main_thread():
        yield pressed
        return

    def note(signum: int, frame: FrameType | None) -> None:
        pressed.set()
        own(signum, frame)

    try:
        signal.signal(signal.SIGINT, note)
        yield pressed
    finally:
        if signal.getsignal(signal.SIGINT) is note:  # else the script's handler has set another
            signal.signal(signal.SIGINT, own)


class Pace:
    """The speed of a System's last stretch, by which a short run is known beforehand."""

    def __init__(self) -> None:
        # By particle, so that it also holds for a System that has been filled since.
        self._particle_steps_per_second = 0.0

    def stretch(self, particles: int) -> int:
        return int(_STRETCH_SECONDS * self._particle_steps_per_second / particles)

    def timed(self, handle: "IntegratorHandle", steps: int, particles: int, **others: Any) -> Any:
        start = time.perf_counter()
        result = handle._run(steps, **others)
        taken = steps if result is None else result
        self._particle_steps_per_second = particles * taken / (time.perf_counter() - start)
        return result


def run(
    handle: "IntegratorHandle",
    arguments: tuple[object, ...],
    keywords: dict[str, Any],
    at_once: bool,
) -> Any:
    """As the engine's `run`. Unless `at_once`, nothing is shown for the first seconds."""
    system, pace = handle._system, handle._pace
    steps, others = _plan(handle, arguments, keywords)
    particles = max(len(system.part), 1)
    if not at_once and 0 < steps <= pace.stretch(particles):
        return pace.timed(handle, steps, particles, **others)
    if steps == 0 or _may_retune(system):
        return handle._run(*arguments, **keywords)

    first, done, display = handle.step, 0, None
    show_time = time.perf_counter() + (0 if at_once else _QUIET_SECONDS)
    # Steepest descent evaluates the forces once more for each stretch.
    shortest = 50 if hasattr(handle.integrator, "f_max") else 10
    with _noting_ctrl_c() as ctrl_c, contextlib.ExitStack() as displays:
        while True:
            if display is None and time.perf_counter() >= show_time:
                from doppiomd._progress import meters  # tqdm is slow to import

                meter = (meters.Bar if is_watched() else meters.Lines)(done, steps)
                display = displays.enter_context(contextlib.closing(meter))
            stretch = max(pace.stretch(particles), shortest)
            stretch = stretch if steps - done > 1.5 * stretch else steps - done
            result = pace.timed(handle, stretch, particles, **others)
            others = {name: others[name] for name in others.keys() - _FOR_THE_START}
            taken = handle.step - first - done
            done += taken
            if display is not None:
                display.update(taken)
            if done >= steps or taken < stretch or ctrl_c.is_set():
                return None if result is None else done
