"""A refused call does not even make the forces stale, which would change the run that follows."""

import numpy as np
import pytest

from doppiomd.interactions import HarmonicBond
from support.engines import SCALAR
from support.scenarios import outcome
from support.systems import melt

MISTAKES = {
    "last_of_several_bonds": lambda s: s.part.add_bonds(s.bonded_inter[0], [[0, 2], [999, 2]]),
    "bond_of_a_slice": lambda s: s.part.by_ids([0, 2]).add_bond((0, 2)),
    "box_too_small_for_the_images": lambda s: setattr(s, "box_l", [9, 9, 1e-12]),
    "bond_of_another_class": lambda s: s.bonded_inter.__setitem__(0, HarmonicBond(k=1, r_0=1)),
    "bond_id_too_high": lambda s: s.bonded_inter.__setitem__(2**31 - 1, HarmonicBond(k=1, r_0=1)),
    "undeclared_species": lambda s: s.part.add(pos=[1, 1, 1], species={"A": 1.0}),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_it_changes_no_bit_of_the_run(engine, mistake):
    model = melt((4, 4, 4), periodic=(True, True, False))
    untouched, tried = systems = model.build(engine), model.build(engine)
    for system in systems:
        system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
        system.integrator.run(5)
    with pytest.raises((ValueError, RuntimeError)):
        MISTAKES[mistake](tried)
    for system in systems:
        system.integrator.run(5)
    np.testing.assert_equal(outcome(tried), outcome(untouched))


@pytest.mark.parametrize(
    "given",
    [
        {"species": {"A": -1.0}},
        {"species": {"A": [1.0, 2.0, 3.0]}},
        {"species": {"A": 2.0, "B": 2.0}},
        {"species": {"A": 2.0}, "parameters": {"d": np.nan}},
        {"parameters": {"d": "wide"}},
        {"parameters": {"d": 2.0}, "mass": 0.0},
        {"species": {"A": 2.0}, "type": -1},
    ],
    ids=str,
)
def test_nor_does_a_refused_species_or_parameter(given):
    model = melt((4, 4, 4))
    untouched, tried = systems = model.build(SCALAR), model.build(SCALAR)
    for system in systems:
        system.species.add("A", types=np.unique(system.part.all().type), initial=1.0)
        system.species.add("B", types=[77])
        system.particle_parameters.add("d")
        system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
        system.integrator.run(5)
    for mistake in (
        lambda: tried.part.add(pos=[1, 1, 1], **given),
        lambda: tried.part.add(pos=np.ones((2, 3)), **given),
        lambda: tried.part.by_id(0).update(given),
        lambda: tried.part.by_ids([0, 1]).update(given),
    ):
        with pytest.raises(ValueError, match="|".join(given)):
            mistake()
    for system in systems:
        system.integrator.run(5)
    np.testing.assert_equal(outcome(tried), outcome(untouched))
