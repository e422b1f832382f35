"""Averages of Monte Carlo against theory. Tolerances are about four standard errors."""

import math

import numpy as np
import pytest

import doppiomd
from doppiomd import electrostatics, shapes
from doppiomd.reaction_methods import ReactionEnsemble, WidomInsertion
from support.electrolyte import (
    ACID,
    ANION,
    BASE,
    CATION,
    PROTON,
    add_acid,
    add_exchange,
    titration,
)

NEUTRAL = {0: 0.0}


def counts(system, method, kind, samples, trials):
    """After a first stretch that is not counted."""
    method.reaction(20 * trials)
    found = []
    for _ in range(samples):
        method.reaction(trials)
        found.append(system.number_of_particles(type=kind))
    return np.array(found)


def scattered(system, count, kind=0):
    positions = np.random.default_rng(1).random((count, 3)) * system.box_l
    return system.part.add(pos=positions, type=np.full(count, kind))


def wca_energy(r):
    return np.where(r < 2 ** (1 / 6), 4 * (r**-12 - r**-6) + 1, 0)


@pytest.mark.parametrize("excess", [-1, 0, 1])
@pytest.mark.parametrize(
    ("acids", "samples", "tolerance"),
    [pytest.param(1, 5000, 0.03, marks=pytest.mark.one_rank), (1, 300, 0.12), (50, 300, 0.016)],
)
def test_henderson_hasselbalch(acids, samples, tolerance, excess):
    system = doppiomd.System([10, 10, 10])
    scattered(system, acids, ACID)
    ionised = counts(system, titration(system, 4.0 + excess), BASE, samples, 8 * acids) / acids
    assert ionised.mean() == pytest.approx(1 / (1 + 10.0**-excess), abs=tolerance)
    assert system.number_of_particles(type=BASE) == system.number_of_particles(type=PROTON)


def test_without_acids_nothing_happens_until_they_are_back():
    system = doppiomd.System([10, 10, 10])
    method = titration(system, pH=12.0)
    for _ in range(2):
        method.reaction(100)
        assert len(system.part) == 0
        scattered(system, 5, ACID)
        method.reaction(100)
        assert system.part.all().type.tolist() == [BASE] * 5 + [PROTON] * 5
        system.part.clear()


@pytest.mark.parametrize("edge", [10.0, 20.0])
def test_the_law_of_mass_action(edge):
    acids, gamma = 40, 0.01
    system = doppiomd.System([5, 5, 5])
    method = add_acid(ReactionEnsemble(kT=1.0, exclusion_range=0.0, seed=4), gamma)
    system.box_l = [edge] * 3  # the volume is that of the moment
    scattered(system, acids, ACID)
    weights = [
        (gamma * edge**3) ** n / (math.factorial(acids - n) * math.factorial(n) ** 2)
        for n in range(acids + 1)
    ]
    expected = np.average(range(acids + 1), weights=weights)
    assert counts(system, method, BASE, 400, 100).mean() == pytest.approx(expected, abs=0.5)


def test_the_number_in_an_ideal_gas_is_poissonian():
    system = doppiomd.System([4, 5, 6])
    method = ReactionEnsemble(kT=1.0, exclusion_range=0.0, seed=5)
    found = counts(system, add_exchange(method, [0], NEUTRAL, gamma=4 / 120), 0, 1000, 60)
    assert found.mean() == pytest.approx(4, abs=0.25)
    assert found.var() == pytest.approx(4, abs=0.75)
    assert np.mean(found == 0) == pytest.approx(math.exp(-4), abs=0.017)


def test_new_particles_are_thermal_and_within_the_region():
    system = doppiomd.System([10, 10, 10])
    method = add_exchange(
        ReactionEnsemble(kT=2.0, exclusion_range=0.0, seed=6), [0], NEUTRAL, gamma=1e3
    )
    method.set_cylindrical_constraint_in_z_direction(center_x=4, center_y=5, radius=2)
    method.reaction(4000)
    particles = system.part.all()
    assert particles.id.tolist() == list(range(len(particles)))
    assert np.mean(particles.v**2) == pytest.approx(2.0, rel=0.08)
    radii_squared = np.sum((particles.pos[:, :2] - [4, 5]) ** 2, axis=1)
    assert radii_squared.max() <= 4
    assert radii_squared.mean() == pytest.approx(2, abs=0.11)

    system.part.clear()
    method.set_wall_constraints_in_z_direction(slab_start_z=2, slab_end_z=3)
    method.reaction(200)
    assert np.abs(system.part.all().pos[:, 2] - 2.5).max() <= 0.5


@pytest.mark.one_rank
@pytest.mark.parametrize("exclusion_range", [0.0, 0.8])
def test_a_grand_canonical_liquid(exclusion_range):
    """Against hard spheres of Barker and Henderson's diameter, by Carnahan and Starling."""
    r = np.linspace(1e-3, 1.2, 2000)
    packing = np.pi / 6 * 0.5 * (r[0] + np.trapezoid(1 - np.exp(-wca_energy(r)), r)) ** 3
    excess = (8 * packing - 9 * packing**2 + 3 * packing**3) / (1 - packing) ** 3
    system = doppiomd.System([7, 7, 7])
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)
    method = ReactionEnsemble(kT=1.0, exclusion_range=exclusion_range, seed=7)
    add_exchange(method, [0], NEUTRAL, gamma=0.5 * np.exp(excess))
    assert counts(system, method, 0, 100, 5000).mean() / 7**3 == pytest.approx(0.5, abs=0.01)


def test_displacements_sample_a_barometric_profile():
    system = doppiomd.System([5, 5, 10])
    particles = scattered(system, 100)
    system.constraints.add(doppiomd.constraints.LinearElectricPotential(E=[0, 0, -0.5]))
    system.constraints.add(shape=shapes.Wall(normal=[0, 0, 1], dist=0), particle_type=1)
    particles.q = 1.0
    method = ReactionEnsemble(kT=1.0, exclusion_range=0.0, seed=8)
    heights = []
    for _ in range(12):
        for _ in range(300):
            method.displacement_mc_move_for_particles_of_type(type_mc=0)
        heights.append(particles.pos[:, 2].mean())
    assert np.mean(heights[3:]) == pytest.approx(2 - 10 / np.expm1(5), abs=0.35)


def insertions(widom, count):
    return [widom.calculate_particle_insertion_potential_energy(0) for _ in range(count)]


@pytest.mark.one_rank
def test_widom_gives_the_second_virial_coefficient():
    """Particles so far apart that a new one meets one at most take 2 B_2 each from the volume."""
    kT = 1.5
    system = doppiomd.System([12, 12, 12])
    system.part.add(pos=np.indices((4, 4, 4)).reshape(3, -1).T * 3.0)
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)
    r = np.linspace(1e-3, 1.2, 2000)
    b2 = 2 * np.pi * np.trapezoid((1 - np.exp(-wca_energy(r) / kT)) * r**2, r)
    widom = add_exchange(WidomInsertion(kT=kT, seed=9), [0], NEUTRAL)
    mu, error = widom.calculate_excess_chemical_potential(insertions(widom, 100_000))
    assert mu == pytest.approx(-kT * np.log(1 - 2 * b2 * 64 / 12**3), abs=4 * error)
    assert error < 0.01 * mu


@pytest.mark.one_rank
def test_widom_gives_the_chemical_potential_of_debye_and_hueckel():
    pairs, edge, bjerrum, diameter = 100, 40.0, 1.5, 1.0156
    system = doppiomd.System([edge] * 3, time_step=0.01)
    sites = np.random.default_rng(1).permutation(np.indices((6, 6, 6)).reshape(3, -1).T)
    system.part.add(
        pos=sites[: 2 * pairs] * edge / 6, type=[CATION, ANION] * pairs, q=[1, -1] * pairs
    )
    for a, b in ((CATION, CATION), (CATION, ANION), (ANION, ANION)):
        system.non_bonded_inter[a, b].wca.set_params(epsilon=1.0, sigma=1.0)
    system.electrostatics.solver = electrostatics.P3M(
        prefactor=bjerrum, accuracy=1e-3, mesh=16, cao=5, verbose=False
    )
    widom = add_exchange(WidomInsertion(kT=1.0, seed=10), [CATION, ANION])
    energies = []
    for _ in range(110):
        for kind in [CATION, ANION] * 50:
            widom.displacement_mc_move_for_particles_of_type(kind)
        energies += insertions(widom, 300)
    mu, error = widom.calculate_excess_chemical_potential(energies[3000:])

    density = 2 * pairs / edge**3
    kappa = np.sqrt(4 * np.pi * bjerrum * density)
    of_the_cores = 2 * 4 / 3 * np.pi * diameter**3 * density
    expected = -bjerrum * kappa / (1 + kappa * diameter) + of_the_cores
    # Theory omits terms of the order of (bjerrum kappa)^2, and the box adds about 1 / pairs.
    assert mu == pytest.approx(expected, rel=0.1)
    assert error < 0.05 * abs(mu)
