"""The GSD files of HOOMD-blue, through the package `gsd`."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from doppiomd import _files, _optional
from doppiomd.io import _systems
from doppiomd.io._checks import ROUNDING_TILT, TRICLINIC, Place, numbered
from doppiomd.io.frame import MEMBERS, Frame, Parsers
from doppiomd.system import System

# GSD itself numbers the particles by their rows.
_IDS = "particles/doppio/id"
_TIME = "doppio/time"


def _hoomd() -> Any:
    return _optional.imported("gsd.hoomd", "a GSD file")


@contextlib.contextmanager
def _naming(place: Place) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError, LookupError, ValueError, TypeError) as error:
        raise place.error(str(error)) from None


def _check_counts(trajectory: Any, path: Path, index: int) -> None:
    """The package would fill arrays of any claimed length with defaults."""
    for group in ("particles", "constraints", "pairs", *(f"{kind}s" for kind in MEMBERS)):
        for frame in {0, index}:
            place = Place(path, f"{group}/N of frame {frame}")
            with _naming(place):
                there = trajectory.file.chunk_exists(frame, f"{group}/N")
                count = int(trajectory.file.read_chunk(frame, f"{group}/N")[0]) if there else 0
            place.require(count <= path.stat().st_size, f"the file is too short for {count}")


def _parse(trajectory: Any, path: Path, index: int) -> Frame:
    def place(name: str) -> Place:
        return Place(path, f"{name} of frame {index}")

    def column(name: str, width: int = 0) -> Any:
        values = getattr(particles, name)
        shape = (particles.N, width) if width else (particles.N,)
        place(f"particles/{name}").require(values.shape == shape, f"expected the shape {shape}")
        return place(f"particles/{name}").finite(values, "a value")

    _check_counts(trajectory, path, index)
    with _naming(Place(path, f"frame {index}")):
        frame = trajectory[index]
    particles, box = frame.particles, np.array(frame.configuration.box, float)
    place("configuration/box").require(bool(np.abs(box[3:]).max() <= ROUNDING_TILT), TRICLINIC)
    edges = None if box[2] == 0 else place("configuration/box").edges(box[:3])
    ids = place(f"log/{_IDS}").ids(frame.log.get(_IDS, np.arange(particles.N)))
    place(f"log/{_IDS}").require(ids.shape == (particles.N,), "expected one id for each particle")
    types, type_names = numbered(particles.types)
    rows = place("particles/typeid").whole(column("typeid"), "a type", 0, len(types) - 1)

    terms, term_names = {}, {}
    for kind in MEMBERS:
        own, where = getattr(frame, f"{kind}s"), place(f"{kind}s/group")
        if own.N == 0:
            continue
        where.require(own.group.shape == (len(own.typeid), MEMBERS[kind]), "it has the wrong shape")
        members = ids[where.whole(own.group, "a particle", 0, len(ids) - 1)]
        terms[kind] = where.terms(np.column_stack([own.typeid, members]), ids, kind)
        term_names[kind] = dict(enumerate(own.types))
    return Frame(
        id=ids,
        pos=column("position", 3) + (column("image", 3) + 0.5) * box[:3],
        type=types[rows],
        mass=place("particles/mass").positive(column("mass"), "a mass"),
        q=column("charge"),
        v=column("velocity", 3),
        quat=column("orientation", 4),
        box_l=edges,
        time=float(frame.log[_TIME][0]) if _TIME in frame.log else None,
        step=int(frame.configuration.step),
        type_names=type_names,
        terms=terms,
        term_names=term_names,
    )


@contextlib.contextmanager
def scan(path: Path) -> Iterator[Parsers]:
    hoomd = _hoomd()
    with _naming(Place(path)):
        opened = hoomd.open(path, "r")
    with opened as trajectory:
        yield (functools.partial(_parse, trajectory, path, k) for k in range(len(trajectory)))


def _frame_of(system: System) -> Any:
    frame = _hoomd().Frame()
    particles, edges = system.part.all(), system.box_l
    frame.configuration.step = system.step
    frame.configuration.box = [*edges, 0, 0, 0]
    frame.log[_IDS] = particles.id
    frame.log[_TIME] = np.array([system.time])

    half = (edges / 2).astype(np.float32)
    centred = (particles.pos_folded - edges / 2).astype(np.float32)
    # Rounding must not put a particle on the upper face.
    inside = np.minimum(centred, np.nextafter(half, np.float32(0)))
    types, rows = np.unique(particles.type, return_inverse=True)
    own = frame.particles
    own.N = len(particles)
    own.position = np.where(system.periodicity, inside, centred)
    own.image = particles.image_box
    own.types = [_systems.type_name(system, number) for number in types.tolist()] or None
    own.typeid = rows
    own.mass, own.charge = particles.mass, particles.q
    own.velocity, own.orientation = particles.v, particles.quat

    for kind, terms in _systems.terms_of(system).items():
        own = getattr(frame, f"{kind}s")
        types, own.typeid = np.unique(terms[:, 0], return_inverse=True)
        own.N, own.types = len(terms), list(map(str, types))
        own.group = np.searchsorted(particles.id, terms[:, 1:])
    for kind in MEMBERS:  # else a later frame would take those of the first
        own = getattr(frame, f"{kind}s")
        own.N = own.N or 0
    return frame


def write(system: System, path: Path, append: bool) -> None:
    frame = _frame_of(system)
    with _files.destination(path, append) as place, _hoomd().open(place, "a") as trajectory:
        trajectory.append(frame)
