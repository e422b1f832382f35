"""Fixtures of all Python tests.

Under mpirun, importing doppiomd here turns every rank but the first into a server, so pytest runs
the tests once, and they use all ranks.
"""

import hypothesis
import pytest

import doppiomd
from support.engines import ENGINES

# Every run draws the same examples, and none is judged by its speed.
hypothesis.settings.register_profile(
    "doppio",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("doppio")


def pytest_runtest_setup(item):
    # CMakeLists.txt looks for these words.
    if item.get_closest_marker("gpu") and not doppiomd.gpu_available():
        pytest.skip("no usable GPU")


def marks_of(engine):
    return [pytest.mark.gpu] if engine.on_gpu else [pytest.mark.threads] if engine.threads else []


@pytest.fixture(
    scope="session",
    params=[pytest.param(engine, id=engine.name, marks=marks_of(engine)) for engine in ENGINES],
)
def engine(request):
    """Each engine in each of its precisions."""
    return request.param


@pytest.fixture(scope="session")
def ranks():
    return doppiomd.System(box_l=[1, 1, 1]).cell_system.get_state()["n_nodes"]
