"""Checkpoints of a script's global variables, and the signals that ask for one."""

import itertools
import os
import pickle
import re
import signal
import sys
import warnings
import zlib
from collections.abc import Callable, Container
from pathlib import Path
from types import FrameType
from typing import Any

from doppiomd import _bridge, _files, _live_systems
from doppiomd._arguments import checked, require
from doppiomd._errors import FileError
from doppiomd._objects import ScriptObject, checkpoints
from doppiomd._reprs import as_call
from doppiomd._types import AnyPath
from doppiomd.cluster_analysis import Cluster, Clusters, ClusterStructure
from doppiomd.io.mpiio import Mpiio
from doppiomd.particle_data import ParticleHandle, ParticleList, ParticleSlice
from doppiomd.system import System

__all__ = ["Checkpoint", "on_signal"]

_UNDEFINED = object()
_VIEWS = (ParticleHandle, ParticleSlice, ParticleList, Mpiio, Cluster, Clusters, ClusterStructure)


@checked
def on_signal(signum: int, save: Callable[[], object]) -> None:
    """On that signal, calls `save` and exits with the status `signum`.

    A `run` that is under way ends at a step boundary first; on another thread than the main one
    it then raises SystemExit. The other MPI ranks ignore the signal.
    """

    def handle(_number: int, _frame: FrameType | None) -> None:
        if _bridge.defer_signal(signum):
            return
        signal.signal(signum, signal.SIG_IGN)  # a scheduler and a launcher may both send it
        _bridge.forget_signal()
        save()
        sys.exit(int(signum))

    if signum not in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        raise ValueError(f"{signum!r} is not a signal that can be caught")
    signal.signal(signum, handle)
    _bridge.watch_signal(signum)
    checkpoints.leave_signal_to_root(signum)


def _trailer(pickled: bytes | memoryview) -> bytes:
    """It follows the pickle, where `pickle.load` does not look."""
    return b"\nDoppio crc32 %08x\n" % zlib.crc32(pickled)


def _has_owner_among(name: str, names: Container[str]) -> bool:
    owners = itertools.accumulate(name.split(".")[:-1], "{}.{}".format)
    return any(owner in names for owner in owners)


def _is_read_only(owner: object, attribute: str) -> bool:
    if not isinstance(owner, ScriptObject):
        return False
    member = getattr(type(owner), attribute, None)
    if not isinstance(member, property):
        return not hasattr(owner, "__dict__")
    parameters = owner._table.parameters if hasattr(type(owner), "_table") else []
    return member.fset is None or any(
        parameter.field.name == attribute and parameter.setter is None for parameter in parameters
    )


class Checkpoint:
    """Saves global variables of the module that makes it, in `<checkpoint_path>/<checkpoint_id>`.

    The files are pickles, so load only those that you trust; `System.save` writes none.
    """

    def __init__(self, checkpoint_id: str | None = None, checkpoint_path: AnyPath = ".") -> None:
        if not (
            isinstance(checkpoint_id, str) and re.fullmatch(r"[\w-]+", checkpoint_id, re.ASCII)
        ):
            raise ValueError(
                f"Invalid checkpoint id {checkpoint_id!r}: checkpoint_id takes "
                "letters, digits, '_' and '-'"
            )
        if not isinstance(checkpoint_path, str):  # "" is the working directory
            require(checkpoint_path, "checkpoint_path", str, os.PathLike)
        self._globals = sys._getframe(1).f_globals
        self._folder = (Path(checkpoint_path) / checkpoint_id).resolve()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._names: list[str] = []
        self.checkpoint_dir = str(self._folder)
        self.counter = next(k for k in itertools.count() if not self._path(k).exists())
        stems = (path.stem for path in self._folder.glob("*.checkpoint"))
        self._highest_index = max(map(int, filter(str.isdecimal, stems)), default=0)
        self.checkpoint_signals: list[int] = []
        for signum in self.read_signals():
            self._arm(signum)

    def __repr__(self) -> str:
        return as_call(self, {"checkpoint_dir": self.checkpoint_dir, "registered": self._names})

    def _path(self, index: int) -> Path:
        return self._folder / f"{int(index)}.checkpoint"

    def _value(self, name: str) -> Any:
        first, *rest = name.split(".")
        value = self._globals.get(first, _UNDEFINED)
        for attribute in rest:
            value = getattr(value, attribute, _UNDEFINED)
        return value

    def _defined_value(self, name: str) -> Any:
        if (value := self._value(name)) is _UNDEFINED:
            raise KeyError(f"'{name}' is not defined in the module that made the Checkpoint")
        return value

    def _require_assignable(self, names: list[str]) -> None:
        """A dotted name is loaded with its owner, or else assigned to that of the script."""
        for name in names:
            owner, _, attribute = name.rpartition(".")
            if not owner or _has_owner_among(name, names):
                continue
            if _is_read_only(self._defined_value(owner), attribute):
                raise TypeError(
                    f"'{name}' is read-only, and can be loaded only with its owner; "
                    f"register '{name.partition('.')[0]}' first"
                )

    def register(self, *names: str) -> None:
        """Adds variables, whose names may be dotted. They are read when they are saved."""
        for k, name in enumerate(names):
            if not isinstance(name, str):
                raise ValueError(f"register() takes the names of variables, not {name!r}")
            if name in self._names or name in names[:k]:
                raise KeyError(f"'{name}' is already registered")
            if isinstance(value := self._defined_value(name), _VIEWS):
                raise TypeError(f"'{name}' is a {type(value).__name__}; register its System")
        self._require_assignable([*self._names, *names])
        self._names += names

    def unregister(self, *names: str) -> None:
        """Leaves these variables out of later checkpoints."""
        for name in names:
            require(name, "each of the names", str)
            if name not in self._names:
                raise KeyError(f"{name!r} is not registered")
        kept = [name for name in self._names if name not in names]
        self._require_assignable(kept)
        self._names = kept

    def get_registered_objects(self) -> list[str]:
        """The names of the variables that `save` keeps."""
        return list(self._names)

    def has_checkpoints(self) -> bool:
        """Whether there were any when this object was made. They count from 0, up to a gap."""
        if self._highest_index > self.counter:
            warnings.warn(
                f"{self.counter}.checkpoint is missing in '{self._folder}', so the later ones do "
                f"not count; load({self._highest_index}) reads the last of them",
                RuntimeWarning,
                stacklevel=2,
            )
        return self.counter > 0

    def get_last_checkpoint_index(self) -> int:
        """That of the last checkpoint which was there when this object was made."""
        if not self.has_checkpoints():
            raise FileNotFoundError(
                f"there was no checkpoint in '{self._folder}' when this Checkpoint was made; "
                "load(0) reads one that it has saved since"
            )
        return self.counter - 1

    @checked
    def save(self, checkpoint_index: int | None = None) -> None:
        """Writes `<index>.checkpoint` in one step. The default, `counter`, stays as it is."""
        path = self._path(self.counter if checkpoint_index is None else checkpoint_index)
        pickled = pickle.dumps({name: self._defined_value(name) for name in self._names}, 5)
        with _files.replacing(path) as partial, partial.open("wb") as file:
            file.writelines([pickled, _trailer(pickled)])

    @checked
    def load(self, checkpoint_index: int | None = None) -> None:
        """Defines and registers the variables of a checkpoint, by default of the last."""
        index = self.get_last_checkpoint_index() if checkpoint_index is None else checkpoint_index
        path = self._path(index)
        content = memoryview(path.read_bytes())
        pickled = content[: -len(_trailer(b""))]
        try:
            if content[len(pickled) :] != _trailer(pickled):
                raise FileError("its checksum is wrong: it is empty, truncated or damaged")
            variables = pickle.loads(pickled)
        except FileError as error:
            raise FileError(f"cannot load the checkpoint '{path}': {error}") from None
        self._require_assignable(list(variables))  # before any variable has changed
        for value in variables.values():
            if isinstance(value, System):
                _live_systems.rejoin(variables, value)
        for name in sorted(variables, key=lambda name: name.count(".")):
            self._define(name, variables[name], variables)
        self._names += [name for name in variables if name not in self._names]

    def _define(self, name: str, value: object, loaded: dict[str, Any]) -> None:
        owner, _, attribute = name.rpartition(".")
        if not owner:
            self._globals[name] = value
            return
        holder, root = self._defined_value(owner), self._value(owner.partition(".")[0])
        is_in_engine = isinstance(holder, ScriptObject) or isinstance(root, ScriptObject)
        # What has come with its System may be read-only, and a write would spoil an exact restart.
        if not (is_in_engine and _has_owner_among(name, loaded)):
            setattr(holder, attribute, value)

    def register_signal(self, signum: int) -> None:
        """On that signal, saves and exits with the status `signum`; so will later Checkpoints."""
        if not isinstance(signum, int) or isinstance(signum, bool):
            raise ValueError(f"signum must be the number of a signal, not {signum!r}")
        if signum in self.checkpoint_signals:
            raise KeyError(f"the signal {signum} is already registered")
        self._arm(signum)
        with _files.replacing(self._folder / "signals") as partial:
            partial.write_text(" ".join(map(str, self.checkpoint_signals)))

    def read_signals(self) -> list[int]:
        """Those in the file `signals`."""
        path = self._folder / "signals"
        words = path.read_text("utf-8-sig").replace(",", " ").split() if path.exists() else []
        if not all(map(str.isdecimal, words)):
            raise FileError(f"'{path}' must hold the numbers of signals")
        return list(dict.fromkeys(map(int, words)))

    def _save_if_registered(self) -> None:
        """A signal may come before `load`, and an empty checkpoint would hide the last one."""
        if self._names:
            self.save()

    def _arm(self, signum: int) -> None:
        on_signal(signum, self._save_if_registered)
        self.checkpoint_signals.append(int(signum))
