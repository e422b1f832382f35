"""Each shape gives the true nearest point, whatever its parameters."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doppiomd import shapes
from doppiomd.math import CylindricalTransformationParameters


def unit(vector):
    return vector / np.linalg.norm(vector)


def random_parameters(rng):
    def size():
        return rng.uniform(0.5, 3)

    def vector():
        return rng.normal(size=3)

    solid = {"direction": int(rng.choice([-1, 1]))}
    round_ = {"center": vector(), "radius": size()}
    frame = CylindricalTransformationParameters(center=vector(), axis=unit(vector()))
    return {
        "Wall": {"normal": vector(), "dist": rng.normal()},
        "Sphere": solid | round_,
        "Cylinder": solid
        | round_
        | {"axis": vector(), "length": size(), "open": bool(rng.integers(2))},
        "SpheroCylinder": solid | round_ | {"axis": vector(), "length": size()},
        "Ellipsoid": solid | {"center": vector(), "a": size(), "b": size()},
        "Rhomboid": solid | {key: 2 * vector() for key in ("corner", "a", "b", "c")},
        "Torus": solid | round_ | {"normal": vector(), "tube_radius": 0.4},
        "SimplePore": round_ | {"axis": vector(), "length": size(), "smoothing_radius": 0.2},
        "Slitpore": {
            "channel_width": 9.0,
            "pore_mouth": rng.normal(),
            "pore_width": size() + 1,
            "pore_length": size() + 1,
            "dividing_plane": rng.normal(),
            "upper_smoothing_radius": 0.6,
            "lower_smoothing_radius": 0.5,
        },
        "HollowConicalFrustum": solid
        | {
            "cyl_transform_params": frame,
            "r1": size(),
            "r2": size(),
            "length": size(),
            "thickness": 0.1,
            "central_angle": size(),
        },
    }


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
