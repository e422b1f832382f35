"""Pair formulas that read charges and declared parameters, against a NumPy sum."""

import numpy as np
import pytest

import doppiomd
from doppiomd import pair_criteria, reaction_methods, shapes
from support.engines import SCALAR
from support.systems import liquid

CUTOFF = 2.0
FORMULA = "A * ((d1 + d2) / (2 * r))**6 + sqrt(e1 * e2) * q1 * q2 * exp(-r) / r"


def energy_of(r, d1, d2, e1, e2, q1, q2):
    return 1.5 * ((d1 + d2) / (2 * r)) ** 6 + np.sqrt(e1 * e2) * q1 * q2 * np.exp(-r) / r


def pair_sums(system):
    """The energy of each pair, the forces, and the virial."""
    everyone = system.part.all()
    separation = everyone.pos[:, None] - everyone.pos
    separation -= system.box_l * np.rint(separation / system.box_l)
    r = np.linalg.norm(separation, axis=2) + 10 * np.eye(len(everyone))
    columns = everyone.parameters["d"], everyone.parameters["e"], everyone.q
    sides = [side for values in columns for side in (values[:, None], values)]
    values = (r < CUTOFF) * energy_of(r + 1e-30j, *sides)
    force = -values.imag / 1e-30
    return values.real, ((force / r)[..., None] * separation).sum(axis=1), (force * r).sum() / 2


def polydisperse(engine):
    rng = np.random.default_rng(4)
    system = liquid().build(engine)
    system.non_bonded_inter.reset()
    system.particle_parameters.add("unused")
    system.particle_parameters.add("d", default=0.9)
    system.particle_parameters.add("e", default=2.0)
    system.non_bonded_inter[0, 0].expression.set_params(energy=FORMULA, cutoff=CUTOFF, A=1.5)
    some = system.part.by_ids(range(150))
    some.parameters["d"] = rng.uniform(0.7, 1.1, 150)
    some.q = rng.normal(size=150)
    return system


def assert_matches_numpy(system, engine):
    system.integrator.run(0)
    energies, forces, virial = pair_sums(system)
    np.testing.assert_allclose(
        system.part.all().f, forces, atol=engine.precision * abs(forces).max() * 10
    )
    assert system.analysis.energy()["non_bonded"] == pytest.approx(energies.sum() / 2, rel=1e-10)
    assert system.analysis.pressure()["non_bonded"] == pytest.approx(
        virial / 3 / system.volume(), rel=1e-10
    )


def test_forces_energy_and_pressure_also_after_edits(engine):
    system = polydisperse(engine)
    assert_matches_numpy(system, engine)
    system.integrator.run(40)
    assert_matches_numpy(system, engine)
    system.part.by_id(200).parameters["e"] = 5.0
    system.part.by_id(200).q = 2.0
    assert_matches_numpy(system, engine)
    place = system.part.by_id(3).pos
    system.part.by_id(3).remove()
    system.part.add(pos=place, q=1.0, parameters={"d": 1.05})
    assert_matches_numpy(system, engine)


def test_beside_other_potentials(engine):
    system, gaussians = polydisperse(engine), polydisperse(engine)
    gaussians.non_bonded_inter.reset()
    expected = pair_sums(system)[1]
    for each in (system, gaussians):
        each.non_bonded_inter[0, 0].gaussian.set_params(eps=2.0, sig=0.7, cutoff=2.2)
        each.integrator.run(0)
    expected += gaussians.part.all().f
    np.testing.assert_allclose(
        system.part.all().f, expected, atol=engine.precision * abs(expected).max() * 10
    )


def test_a_wall_has_the_defaults(engine):
    system = engine.system([5, 5, 5], time_step=0.01)
    system.particle_parameters.add("d", default=0.5)
    system.non_bonded_inter[0, 1].expression.set_params(
        energy="(d1 + d2 + q1 + q2) / r", cutoff=2.0
    )
    system.constraints.add(shape=shapes.Wall(normal=[0, 0, 1]), particle_type=1)
    particle = system.part.add(pos=[1, 1, 0.5], q=1.0, parameters={"d": 2.0})
    system.integrator.run(0)
    assert (particle.f[2], system.analysis.energy()["total"]) == pytest.approx((14, 7))


def test_analysis_and_trials_see_them(engine):
    system = polydisperse(engine)
    energies = pair_sums(system)[0]
    first = system.part.by_id(0)
    assert system.analysis.particle_energy(first) == pytest.approx(energies[0].sum())
    closest = int(energies[0].argmax())
    for margin in (-1e-9, 1e-9):
        criterion = pair_criteria.EnergyCriterion(cut_off=energies[0, closest] + margin)
        assert criterion.decide(first, system.part.by_id(closest)) == (margin < 0)

    first.type = 1
    system.non_bonded_inter[0, 1].expression.set_params(energy=FORMULA, cutoff=CUTOFF, A=1.5)
    system.non_bonded_inter[0, 2].expression.set_params(energy=FORMULA, cutoff=CUTOFF, A=1.5)
    widom = reaction_methods.WidomInsertion(kT=1.0, seed=1)
    widom.add_reaction(
        reactant_types=[1],
        reactant_coefficients=[1],
        product_types=[2],
        product_coefficients=[1],
        default_charges={1: first.q, 2: 3.0},
        check_for_electroneutrality=False,
    )
    change = widom.calculate_particle_insertion_potential_energy(reaction_id=0)
    first.q = 3.0
    assert change == pytest.approx(pair_sums(system)[0][0].sum() - energies[0].sum())


def test_the_hessian_is_the_slope_of_the_forces():
    system = polydisperse(SCALAR)
    everyone = system.part.all()
    start, move = everyone.pos, 1e-7 * np.random.default_rng(1).normal(size=everyone.pos.shape)
    found, forces = system.analysis.hessian() @ move.ravel(), []
    for sign in (-1, 1):
        everyone.pos = start + sign * move
        forces.append(pair_sums(system)[1].ravel())
    np.testing.assert_allclose(found, (forces[0] - forces[1]) / 2, atol=1e-6 * abs(found).max())


def test_refusals():
    system = doppiomd.System([5, 5, 5])
    system.particle_parameters.add("d")
    pair = system.non_bonded_inter[0, 0].expression
    for act, message in [
        (lambda: pair.set_params(energy="d1 / r", cutoff=1.0), "swapped"),
        (lambda: pair.set_params(energy="(q1 - q2) / r", cutoff=1.0), "swapped"),
        (lambda: pair.set_params(energy="e1 * e2 / r", cutoff=1.0), "column 1: 'e1' is neither"),
        (lambda: pair.set_params(energy="d1 * d2", cutoff=1.0, d1=1.0), "'d1' is a variable"),
        (lambda: doppiomd.interactions.ExpressionBond(energy="q1 * q2 / r"), "'q1' is neither"),
        (lambda: system.particle_parameters.add("d"), "already"),
        (lambda: system.particle_parameters.add("q"), "already"),
        (lambda: system.particle_parameters.add("my d"), "letters"),
        (lambda: system.part.add(pos=[1, 1, 1], parameters={"D": 1.0}), "parameters.d"),
        (lambda: system.part.add(pos=[1, 1, 1], parameters={"d": np.inf}), "parameters.d"),
    ]:
        with pytest.raises(ValueError, match=message):
            act()
    assert (len(system.part), system.particle_parameters.defaults()) == (0, {"d": 0})
    for k in range(7):
        system.particle_parameters.add(f"p{k}")
    with pytest.raises(ValueError, match="at most 8"):
        system.particle_parameters.add("more")
