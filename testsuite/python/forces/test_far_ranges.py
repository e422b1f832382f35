"""Large particles among small ones, the three cell systems, and pair queries."""

import numpy as np
import pytest

import doppiomd
from support.brute_force import assert_agrees
from support.model import Model, lennard_jones, set_potentials, wca
from support.systems import lattice, liquid


@pytest.mark.parametrize("periodic", [(True, True, True), (True, False, True)])
def test_colloids_among_small_particles(engine, periodic):
    rng = np.random.default_rng(1)
    model = Model([15.4, 13.2, 13.2], lattice((14, 12, 12), rng), periodic=periodic)
    centres = np.array([[0.1, 6.6, 13.1], [6.3, 6.0, 0.5], [8.0, 13.0, 7.0]])
    free = (
        np.linalg.norm(model.minimum_image(model.pos[:, None] - centres), axis=2).min(axis=1) > 3.5
    )
    pos = [*centres, *model.pos[free]]
    pairs = {
        (0, 0): wca(),
        (0, 1): lennard_jones(cutoff=1.8, offset=2.5),
        (1, 1): lennard_jones(cutoff=1.5, offset=5.0),
    }
    types = np.arange(len(pos)) < 3
    model = Model(
        model.box, pos, periodic, types=types, v=rng.normal(size=(len(pos), 3)) + 2, pairs=pairs
    )
    nearest = 3 + np.linalg.norm(model.minimum_image(model.pos[3:] - centres[0]), axis=1).argmin()
    model.exclusions = [(0, nearest)]
    system = model.build(engine)
    for _ in range(2):
        system.integrator.run(25)
        model.follow(system)
        assert_agrees(system, model, engine)


def test_n_square_lifts_the_limit_on_the_cutoff(engine):
    model = liquid((5, 5, 4))
    far, model.pairs = {(0, 0): lennard_jones(cutoff=4.0)}, {}
    system = model.build(engine)
    system.cell_system.set_n_square()
    set_potentials(system, (0, 0), far[0, 0])
    model.pairs = far
    with pytest.raises(doppiomd.SimulationError, match="half"):
        system.cell_system.set_regular_decomposition()
    assert system.cell_system.decomposition_type == "n_square"
    system.integrator.run(40)
    model.follow(system)
    assert_agrees(system, model, engine)


@pytest.mark.parametrize("distance", [0.0, 1.2, 2.75, 4.0])
def test_pair_queries_find_what_numpy_finds(engine, distance):
    model = liquid()
    model.types[::3], model.ids = 2, 3 * model.ids[::-1]
    model.pairs[0, 2] = model.pairs[2, 2] = wca()
    system = model.build(engine)
    system.integrator.run(20)
    model.follow(system)
    cells = system.cell_system
    if distance > model.box.min() / 2:
        with pytest.raises(ValueError, match="half"):
            cells.get_pairs(distance)
        cells.set_n_square()
    first, second, separation = model.separations()
    near = np.linalg.norm(separation, axis=1) < distance

    def pairs(chosen):
        return sorted(zip(model.ids[second[chosen]], model.ids[first[chosen]], strict=True))

    assert cells.get_pairs(distance) == pairs(near)
    assert cells.get_pairs(distance, types=[2]) == pairs(
        near & (model.types[first] + model.types[second] == 4)
    )
    assert cells.get_neighbors(system.part.by_id(0), distance) == [
        b for a, b in pairs(near) if a == 0
    ]


def test_the_trace_has_each_pair_within_range_once(engine, ranks):
    model = liquid(potentials=wca())
    system = model.build(engine)
    trace = system.cell_system.non_bonded_loop_trace()
    assert [row[:2] for row in trace] == system.cell_system.get_pairs(2 ** (1 / 6))
    for a, b, pos_a, pos_b, difference, rank in trace:
        assert np.array([pos_a, pos_b]) == pytest.approx(model.pos[[a, b]])
        assert difference == pytest.approx(model.minimum_image(pos_a - pos_b))
        assert 0 <= rank < ranks


def test_tuning_the_skin_takes_real_steps_and_sets_it(engine):
    system = liquid().build(engine)
    skin = system.cell_system.tune_skin(
        min_skin=0.1, max_skin=9, tol=0.7, int_steps=5, adjust_max_skin=True
    )
    assert 0.1 < skin == system.cell_system.skin < 2.75
    assert system.time == pytest.approx(20 * system.time_step)
