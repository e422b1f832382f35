"""The engines under test, and the accuracy that each promises."""

from dataclasses import dataclass

import doppiomd


@dataclass(frozen=True)
class Engine:
    acceleration: str
    math_mode: str
    threads: int | None = None

    @property
    def name(self):
        return f"{self.acceleration}-{self.math_mode}" + (
            f"-{self.threads}" if self.threads else ""
        )

    @property
    def on_gpu(self):
        return self.acceleration.startswith("gpu")

    @property
    def precision(self):
        """A bound on the error of a sum, relative to the size of its terms.

        An error in a distance enters r^-13 thirteen-fold. In mixed precision a distance is good to
        a few float roundings of 6e-8. In double it is good to the rounding of the coordinates,
        which reach 1e4 in these tests.
        """
        return 1e-5 if self.math_mode == "mixed" else 1e-10

    def select(self, system):
        system.acceleration = self.acceleration
        system.math_mode = self.math_mode
        system.threads = self.threads

    def system(self, box_l, **settings):
        system = doppiomd.System(box_l=box_l, **settings)
        self.select(system)
        return system


SCALAR = Engine("none", "fp64")
VECTOR = Engine("cpu-simd", "fp64")
VECTOR_MIXED = Engine("cpu-simd", "mixed")
GPU = Engine("gpu-cuda", "fp64")
GPU_MIXED = Engine("gpu-cuda", "mixed")
THREADED = Engine("cpu-simd", "fp64", threads=3)
ENGINES = [SCALAR, VECTOR, VECTOR_MIXED, GPU, GPU_MIXED, THREADED]
HOST_ENGINES = [engine for engine in ENGINES if not engine.on_gpu]
