"""Times products with the Hessian of a liquid: on a GPU beside CuPy's, else beside SciPy's."""

import argparse
import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import doppiomd


def liquid(count: int, on_gpu: bool) -> doppiomd.System:
    """Lennard-Jones particles at the density 0.844, near the sites of a lattice."""
    side, spacing = round(count ** (1 / 3)), 0.844 ** (-1 / 3)
    system = doppiomd.System(box_l=[side * spacing] * 3)
    system.acceleration = "gpu-library" if on_gpu else "cpu-simd"
    sites = np.indices((side,) * 3).reshape(3, -1).T
    system.part.add(pos=spacing * sites + np.random.default_rng(0).uniform(0, 0.15, sites.shape))
    potential = system.non_bonded_inter[0, 0].lennard_jones
    potential.set_params(epsilon=1.0, sigma=1.0, cutoff=2.5, shift="auto")
    return system


def microseconds(products: list[Callable[[], Any]], calls: int) -> list[float]:
    """The medians of five rounds, in which the products take turns."""
    rounds: list[list[float]] = [[] for _ in products]
    for _ in range(5):
        for product, times in zip(products, rounds, strict=True):
            float(product().sum())
            start = time.perf_counter()
            for _ in range(calls):
                result = product()
            float(result.sum())  # waits for the device
            times.append(1e6 * (time.perf_counter() - start) / calls)
    return [statistics.median(times) for times in rounds]


def compare(count: int, arguments: argparse.Namespace) -> None:
    system = liquid(count, arguments.gpu)
    start = time.perf_counter()
    hessian = system.analysis.hessian()
    assembly = time.perf_counter() - start
    arrays: Any = np
    peer = hessian.to_scipy()
    if arguments.gpu:
        arrays = importlib.import_module("cupy")
        peer = importlib.import_module("cupyx.scipy.sparse").csr_matrix(peer)

    for width in arguments.widths:
        shape = (hessian.size, width) if width > 1 else hessian.size
        x = arrays.asarray(np.random.default_rng(1).normal(size=shape))
        # Each gets the layout that it needs no copy of.
        peer_x = arrays.asfortranarray(x) if arguments.gpu else x

        def own(x: Any = x) -> Any:
            return arrays.from_dlpack(hessian @ x)

        def other(x: Any = peer_x) -> Any:
            return peer @ x

        for algorithm in arguments.algorithms:
            hessian.algorithm = algorithm
            error = float(abs(own() - other()).max() / abs(other()).max())
            own_time, peer_time = microseconds([own, other], arguments.calls)
            print(
                f"{len(system.part):9} {hessian.nnz:10} {assembly:10.3f} {width:5} {algorithm:>11}",
                f"{own_time:10.1f} {peer_time:10.1f} {own_time / peer_time:6.2f} {error:10.1e}",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="needs CuPy")
    parser.add_argument("--particles", type=int, nargs="+", default=[1000, 8000, 64000])
    parser.add_argument("--widths", type=int, nargs="+", default=[1, 16], help="of the operand")
    parser.add_argument("--algorithms", nargs="+", default=["default"], help="for CSR, on a GPU")
    parser.add_argument("--calls", type=int, default=50, help="in each of five rounds")
    arguments = parser.parse_args()
    print(
        "particles    entries assembly/s width   algorithm  doppio/us    peer/us  ratio difference"
    )
    for count in arguments.particles:
        compare(count, arguments)


if __name__ == "__main__":
    main()
