"""Times Doppio's files beside h5py with the same arrays, and the reading of LAMMPS data by size."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

import doppiomd
from doppiomd.io.writer.h5md import H5md


def liquid(count: int) -> doppiomd.System:
    """It has run, so its particles are sorted in space and not by id, and it has lists."""
    side = round(count ** (1 / 3))
    system = doppiomd.System(box_l=[1.06 * side] * 3, time_step=0.005)
    sites = np.indices((side,) * 3).reshape(3, -1).T
    system.part.add(pos=1.06 * np.random.default_rng(1).permutation(sites))
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=1)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    system.integrator.run(3)
    return system


def median_seconds(repeats: int, *works: Callable[[], object]) -> list[float]:
    """The works take turns."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, own in zip(works, times, strict=True):
            start = time.perf_counter()
            result = work()
            own.append(time.perf_counter() - start)
            del result
    return [statistics.median(own) for own in times]


def report(name: str, system: doppiomd.System, ours: float, theirs: float) -> None:
    print(
        f"{name:12}{len(system.part):10}{1e3 * ours:11.2f}{1e3 * theirs:9.2f}{ours / theirs:7.2f}"
    )


def arrays_in(path: Path) -> dict[str, Any]:
    arrays = {}

    def take(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.shape and item.size > 0:
            arrays[name] = item[:]

    with h5py.File(path) as file:
        file.visititems(take)
    return arrays


def time_frames(system: doppiomd.System, folder: Path, repeats: int) -> None:
    with (
        H5md(folder / "ours.h5md", system=system) as writer,
        h5py.File(folder / "theirs.h5md", "w") as file,
    ):
        writer.write()
        frame = arrays_in(folder / "ours.h5md")
        for name, array in frame.items():
            file.create_dataset(
                name, data=array, maxshape=(None, *array.shape[1:]), chunks=array.shape
            )

        def append() -> None:
            for name, array in frame.items():
                dataset = file[name]
                dataset.resize(len(dataset) + 1, axis=0)
                dataset[-1] = array[0]
            file.flush()

        report("frame", system, *median_seconds(repeats, writer.write, append))


def time_checkpoints(system: doppiomd.System, folder: Path, repeats: int) -> None:
    ours, theirs = folder / "ours.h5", folder / "theirs.h5"
    system.save(ours)
    arrays = arrays_in(ours)

    def write() -> None:
        with h5py.File(theirs, "w") as file:
            file.update(arrays)
            file.flush()
            os.fsync(file.id.get_vfd_handle())  # as `save` does

    report("save", system, *median_seconds(repeats, partial(system.save, ours), write))
    loads = partial(doppiomd.load, ours), partial(arrays_in, theirs)
    report("load", system, *median_seconds(repeats, *loads))


def time_data_file(count: int, folder: Path) -> None:
    system = liquid(count)
    system.bonded_inter.add(doppiomd.interactions.Virtual())
    ids = system.part.all().id
    system.part.add_bonds(0, np.column_stack([ids[:-1], ids[1:]]))
    doppiomd.io.write(system, folder / "chain.data")
    (seconds,) = median_seconds(1, partial(doppiomd.io.read, folder / "chain.data"))
    print(f"{'data':12}{len(ids):10}{1e3 * seconds:11.0f}{1e6 * seconds / len(ids):9.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frame", type=int, default=64**3, help="particles in a frame")
    parser.add_argument("--checkpoint", type=int, default=1_000_000, help="and in a checkpoint")
    parser.add_argument("--data", type=int, nargs="*", default=[125_000, 500_000, 2_000_000])
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--folder", help="on the disk to be used; by default the temporary one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        print(f"{'':12}{'particles':>10}{'doppio/ms':>11}{'h5py/ms':>9}{'ratio':>7}")
        time_frames(liquid(options.frame), Path(name), options.repeats)
        time_checkpoints(liquid(options.checkpoint), Path(name), options.repeats)
        print(f"{'':12}{'atoms':>10}{'doppio/ms':>11}{'µs/atom':>9}")
        for count in options.data:
            time_data_file(count, Path(name))


if __name__ == "__main__":
    main()
