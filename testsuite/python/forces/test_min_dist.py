"""The smallest distance, at any range and between any types."""

import numpy as np
import pytest
from hypothesis import given, settings

from support import strategies
from support.model import Model, wca


def smallest_distance(model, one=None, other=None):
    first, second, separation = model.separations()
    distances = np.linalg.norm(separation, axis=1)
    if one is not None:
        a, b = np.isin(model.types, one), np.isin(model.types, other)
        distances = distances[(a[first] & b[second]) | (b[first] & a[second])]
    return pytest.approx(distances.min(initial=np.inf), abs=1e-10)


@settings(max_examples=25)
@given(model=strategies.models())
def test_drawn_systems(engine, model):
    system = model.build(engine)
    system.integrator.run(3)
    model.follow(system)
    assert system.analysis.min_dist() == smallest_distance(model)
    present = sorted(set(model.types.tolist()))
    for one, other in (present[:1], present[-1:]), (present[-1:], present):
        if present:
            assert system.analysis.min_dist(one, other) == smallest_distance(model, one, other)


@pytest.mark.parametrize(("periodic", "distance"), [(True, 45.0), (False, 55.0)])
def test_a_pair_far_beyond_every_cutoff(engine, periodic, distance):
    model = Model(100, [[5, 1, 1], [60, 1, 1]], periodic=(periodic,) * 3, pairs={(0, 0): wca()})
    assert model.build(engine).analysis.min_dist() == pytest.approx(distance)
