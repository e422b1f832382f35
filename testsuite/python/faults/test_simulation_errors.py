"""A fault on any rank becomes one SimulationError at the end of its step, and can be mended."""

import numpy as np
import pytest

import doppiomd
from support.brute_force import assert_agrees
from support.model import Model, fene, harmonic, wca

TIME_STEP = 2.0**-7
WITNESS, ONE, OTHER = 3, 501, 702


def scene(pos, v, **interactions):
    """Two particles on the last rank, and a free one on the first, which shows how far time got."""
    return Model(
        box=64,
        ids=[WITNESS, ONE, OTHER],
        pos=[[1, 1, 1], *([x, 56, 56] for x in pos)],
        v=[[1, 0, 0], *([speed, 0, 0] for speed in v)],
        time_step=TIME_STEP,
        **interactions,
    )


def assert_stopped_after(steps, system):
    assert system.time == steps * TIME_STEP
    assert system.part.by_id(WITNESS).pos[0] == 1 + steps * TIME_STEP
    for name in "pos", "v", "f":
        assert np.isfinite(getattr(system.part.all(), name)).all(), name


def assert_resumes(system, model, engine):
    system.part.by_ids([ONE, OTHER]).update(
        {"pos": [[50, 56, 56], [51.05, 56, 56]], "v": [0, 0, 0]}
    )
    start = system.time
    system.integrator.run(20)
    assert system.time == start + 20 * TIME_STEP
    model.follow(system)
    assert_agrees(system, model, engine)


@pytest.mark.parametrize(
    ("bond_type", "speed"),
    [
        (fene(k=1e-6, d_r_max=1.5), 4.8),
        (fene(k=1e-6, d_r_max=0.5, r_0=1.0), -4.8),
        (("HarmonicBond", {"k": 1e-6, "r_0": 1.0, "r_cut": 1.5}), 4.8),
    ],
    ids=["stretched", "compressed", "harmonic"],
)
def test_a_bond_breaks_in_the_middle_of_a_run(engine, bond_type, speed):
    # The length changes by 0.0375 in a step, and so by 0.5 in the fourteenth.
    model = scene([55, 56], [0, speed], bond_types=[bond_type], bonds=[(ONE, 0, OTHER)])
    system = model.build(engine)
    with pytest.raises(doppiomd.SimulationError, match=rf"^step 14\b.*{ONE}.*{OTHER}.*broken"):
        system.integrator.run(1000)
    assert_stopped_after(14, system)
    for call in system.analysis.energy, system.analysis.pressure, system.integrator.run:
        with pytest.raises(doppiomd.SimulationError, match="broken"):
            call()
    assert_stopped_after(14, system)
    assert_resumes(system, model, engine)


def test_of_many_broken_bonds_the_same_one_is_named_everywhere(engine):
    centres = np.random.default_rng(1).uniform(0, 64, (100, 3))
    bonds = [(i, 0, i + 100) for i in range(100)]
    model = Model(64, [*centres, *(centres + 1)], bond_types=[fene()], bonds=bonds)
    with pytest.raises(doppiomd.SimulationError, match="particles 0 and 100 "):
        model.build(engine).integrator.run(5)


def test_a_missing_partner(engine):
    model = scene([55, 56], [0, 0], bond_types=[harmonic(1.0, 1.0)], bonds=[(ONE, 0, OTHER)])
    system = model.build(engine)
    system.part.by_id(ONE).add_bond((0, 999))
    for call in system.analysis.energy, system.integrator.run:
        with pytest.raises(doppiomd.SimulationError, match=rf"^step 0\b.*{ONE}.*999"):
            call()
    assert_stopped_after(0, system)
    system.part.by_id(ONE).delete_bond((0, 999))
    assert_resumes(system, model, engine)


def test_a_bond_whose_type_was_removed(engine):
    model = scene([55, 56], [0, 0], bond_types=[harmonic(1.0, 1.0)], bonds=[(ONE, 0, OTHER)])
    system = model.build(engine)
    system.integrator.run(2)
    bond = system.bonded_inter[0]
    system.bonded_inter.remove(0)
    with pytest.raises(doppiomd.SimulationError, match=rf"^step 2\b.*{ONE}.*{OTHER}"):
        system.integrator.run(5)
    assert_stopped_after(2, system)
    system.bonded_inter[0] = doppiomd.interactions.HarmonicBond(**bond.params)
    assert_resumes(system, model, engine)


def test_a_bond_of_zero_length_with_a_rest_length(engine):
    model = scene([55, 55], [0, 0], bond_types=[harmonic(1.0, 1.0)], bonds=[(ONE, 0, OTHER)])
    system = model.build(engine)
    with pytest.raises(doppiomd.SimulationError, match=rf"^step 0\b.*{ONE}.*{OTHER}"):
        system.integrator.run(5)
    assert_stopped_after(0, system)
    assert_resumes(system, model, engine)


def test_a_force_that_is_not_finite(engine):
    # They move by 2 in a step, and land on each other in the third without having interacted.
    model = scene([50, 62], [256, -256], pairs={(0, 0): wca()})
    system = model.build(engine)
    with pytest.raises(doppiomd.SimulationError, match=rf"^step 3\b.*{ONE}.*not finite"):
        system.integrator.run(1000)
    assert_stopped_after(3, system)
    with pytest.raises(doppiomd.SimulationError, match="not finite"):
        system.analysis.energy()
    assert_resumes(system, model, engine)


@pytest.mark.parametrize("pairs", [{}, {(0, 0): wca()}], ids=["free", "interacting"])
def test_a_particle_that_runs_away(engine, pairs):
    model = scene([50, 55], [0, 1e200], pairs=pairs)
    system = model.build(engine)
    with pytest.raises(doppiomd.SimulationError, match=rf"^step 1\b.*{OTHER}"):
        system.integrator.run(1000)
    assert_stopped_after(1, system)
    assert_resumes(system, model, engine)


def test_a_fault_in_steepest_descent(engine):
    model = scene([55, 56], [0, 0], bond_types=[fene(k=1e-6)], bonds=[(ONE, 0, OTHER)])
    system = model.build(engine)
    system.part.by_id(OTHER).ext_force = [1, 0, 0]
    system.integrator.set_steepest_descent(f_max=0, gamma=1.0, max_displacement=0.11)
    with pytest.raises(doppiomd.SimulationError, match=rf"^step 5\b.*{ONE}.*{OTHER}"):
        system.integrator.run(100)
    assert system.part.by_id(OTHER).pos[0] == pytest.approx(56.55)
