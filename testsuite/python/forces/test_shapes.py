"""Each shape gives the true nearest point, whatever its parameters."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doppiomd import shapes
from support.catalogue import random_parameters

NAMES = list(random_parameters(np.random.default_rng(0)))


def test_every_shape_has_parameters_here():
    assert {*NAMES, "Shape", "Union"} == set(shapes.__all__)


@pytest.mark.one_rank
@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=15)
@given(seed=st.integers(0, 2**32))
def test_no_point_of_the_surface_is_nearer(name, seed):
    rng = np.random.default_rng(seed)
    shape = getattr(shapes, name)(**random_parameters(rng)[name])
    points = rng.uniform(-4, 4, (300, 3))
    distances, vectors = map(np.array, zip(*map(shape.calc_distance, points), strict=True))
    feet = points - vectors
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(abs(distances), abs=1e-12)
    assert [shape.calc_distance(foot)[0] for foot in feet] == pytest.approx(np.zeros(300), abs=1e-9)
    assert (
        np.linalg.norm(points[:, None] - feet, axis=2).min(axis=1) > abs(distances) - 1e-9
    ).all()
    assert [shape.is_inside(point) for point in points] == list(distances <= 0)
