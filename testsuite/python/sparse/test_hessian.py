"""The Hessian against finite differences of the forces."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import doppiomd
from doppiomd import constraints, electrostatics, interactions, lees_edwards, shapes
from support.catalogue import BONDED, GAP, PAIRS, calmed, only_bonded_by
from support.engines import SCALAR
from support.model import Model, angle_harmonic, harmonic, lennard_jones, wca
from support.systems import liquid, molecules


def forces_of(system):
    system.integrator.run(0, recalc_forces=True)
    return system.part.all().f.ravel()


def assert_is_the_slope_of_the_forces(system, step=1e-6, tolerance=1e-7):
    """Along a random direction, which tries every entry."""
    hessian, particles = system.analysis.hessian(), system.part.all()
    start = particles.pos
    direction = np.random.default_rng(2).uniform(-1, 1, start.shape)
    forces = []
    for amount in -2, -1, 1, 2:
        particles.pos = start + amount * step * direction
        forces.append(forces_of(system))
    slope = np.dot([1, -8, 8, -1], forces) / (12 * step)
    assert np.abs(slope).max() > 1
    assert_allclose(hessian @ direction.ravel(), -slope, 0, tolerance * np.abs(slope).max())
    matrix = hessian.to_scipy()
    assert (matrix != matrix.T).nnz == 0


def assert_matches(model, name):
    # A table's slope is that of a chord of length 3e-5 at most, and so is off by as much.
    tolerance = 1e-4 if name.lower().startswith("tabulated") else 1e-7
    assert_is_the_slope_of_the_forces(calmed(model).build(SCALAR), tolerance=tolerance)


@pytest.mark.parametrize("name", sorted(PAIRS.keys() - {"gay_berne"}))
def test_every_isotropic_potential(name):
    assert_matches(liquid((5, 4, 4), potentials={name: PAIRS[name]}), name)


@pytest.mark.parametrize("name", BONDED)
def test_every_bonded_potential(name):
    assert_matches(only_bonded_by(name, molecules((4, 4, 4))), name)


def test_every_operation_of_an_expression():
    energy = (
        "sqrt(r) * log(r) + tan(r / 2) + tanh(900 * (r - 0.2)) + abs(cos(r))**1.5 / r**3"
        "+ max(0, 1.1 - r)**3.5 + min(r, 2)**2 * step(r)"
    )
    potentials = {"expression": {"energy": energy, "cutoff": GAP}}
    assert_matches(liquid((5, 4, 4), potentials=potentials), "expression")


@pytest.fixture
def mixture():
    """Types, sums of potentials, exclusions and all kinds of bond, with ids in no order."""
    model = calmed(molecules((4, 4, 4)))
    model.types[::3] = 2
    model.pairs |= {(0, 2): lennard_jones(cutoff=GAP) | {"gaussian": PAIRS["gaussian"]}}
    model.pairs[0, 0] = wca() | {"dpd": {"gamma": 1.0, "r_cut": 1.5}}
    model.ids = np.random.default_rng(3).permutation(500)[: len(model)]
    renamed = model.ids.tolist()
    model.bonds = [(renamed[a], k, *(renamed[b] for b in rest)) for a, k, *rest in model.bonds]
    model.exclusions = [(bond[0], bond[2]) for bond in model.bonds if len(bond) == 3]
    return model


@pytest.mark.parametrize("periodic", [(True, True, True), (False, True, False)])
def test_a_mixture(mixture, periodic):
    mixture.periodic = periodic
    mixture.pos += 1.7 * np.array(periodic)  # molecules then cross the faces
    assert_is_the_slope_of_the_forces(mixture.build(SCALAR))


@pytest.mark.parametrize("axes", ["xy", "zx"])
def test_under_shear(axes):
    rng = np.random.default_rng(1)
    model = Model([5, 6, 7], rng.uniform(-7, 7, (150, 3)), bond_types=[harmonic(3.0, 1.0)])
    model.pairs = {(0, 0): {"hertzian": PAIRS["hertzian"]}}
    model.bond_types += [angle_harmonic(2.0, 2.0)]
    model.bonds = [(i, 0, i + 1) for i in range(40)] + [(i, 1, i + 1, i + 2) for i in range(40)]
    system = model.build(SCALAR)
    shear = lees_edwards.LinearShear(initial_pos_offset=1.0, shear_velocity=2.0)
    system.lees_edwards.set_boundary_conditions(*axes, shear)
    system.time = 3.3
    assert_is_the_slope_of_the_forces(system)


def test_a_range_beyond_half_the_box():
    model = liquid((3, 3, 3))
    model.pairs = {}
    system = model.build(SCALAR)
    system.cell_system.set_n_square()
    system.non_bonded_inter[0, 0].gaussian.set_params(eps=5.0, sig=0.8, cutoff=9.0)
    assert_is_the_slope_of_the_forces(system)


@pytest.mark.parametrize(
    "solver",
    [
        lambda: electrostatics.DH(prefactor=2.0, kappa=0.7, r_cut=GAP),
        lambda: electrostatics.DH(prefactor=2.0, kappa=0.0, r_cut=GAP),
        lambda: electrostatics.ReactionField(
            prefactor=2.0, kappa=0.3, epsilon1=2.0, epsilon2=9.0, r_cut=GAP
        ),
    ],
)
def test_charges_and_charged_bonds(solver):
    model = calmed(liquid((4, 4, 4), potentials=wca(0.01)))
    model.bond_types = [("BondedCoulomb", {"prefactor": 3}), ("BondedCoulombSRBond", {"q1q2": -2})]
    model.bonds = [(i, i % 2, i + 16) for i in range(48)]
    model.exclusions = [(i, i + 4) for i in range(0, 60, 3)]
    system = model.build(SCALAR)
    system.part.all().q = np.random.default_rng(1).permutation(np.resize([1.5, 0, -1, -0.5], 64))
    system.electrostatics.solver = solver()
    assert_is_the_slope_of_the_forces(system)


def test_each_engine_gives_the_state_that_it_has_reached(engine, mixture):
    system = mixture.build(engine)
    system.integrator.run(20)
    found = system.analysis.hessian()
    mixture.follow(system)
    expected = mixture.build(SCALAR).analysis.hessian().to_scipy().toarray()
    assert (found.device is not None) == engine.on_gpu
    assert_allclose(found.to_scipy().toarray(), expected, 0, 1e-12 * np.abs(expected).max())


def test_the_mass_weighted_one(mixture):
    analysis = mixture.build(SCALAR).analysis
    roots = np.repeat(np.sqrt(mixture.mass[np.argsort(mixture.ids)]), 3)
    expected = analysis.hessian().to_scipy().toarray() / np.outer(roots, roots)
    assert_allclose(analysis.hessian(mass_weighted=True).to_scipy().toarray(), expected, 1e-14)


def test_particles_that_coincide_have_the_limit():
    model = Model(9, [[1, 1, 1]] * 2, bond_types=[harmonic(3.0, 0.0)], bonds=[(0, 0, 1)])
    model.pairs = {(0, 0): {"gaussian": {"eps": 2.0, "sig": 0.5, "cutoff": 2.0}}}
    found = model.build(SCALAR).analysis.hessian().to_scipy().toarray()
    assert_allclose(found, np.kron([[1, -1], [-1, 1]], (3 - 2 / 0.5**2) * np.eye(3)))


@pytest.mark.parametrize("count", [0, 2])
def test_without_interactions(count):
    hessian = Model(9, np.ones((count, 3))).build(SCALAR).analysis.hessian()
    assert (hessian.shape, hessian.nnz) == ((3 * count, 3 * count), 0)
    assert (hessian @ np.ones(3 * count)).tolist() == [0] * 3 * count


@pytest.fixture
def trio():
    system = doppiomd.System([9, 9, 9], time_step=0.01, min_global_cut=1.5)
    system.part.add(pos=[[4, 4, 4], [5, 4, 4], [5, 5, 4]], q=[1, -1, 0])
    return system


def test_each_term_without_a_hessian_is_named(trio):
    first, second, third = trio.part.all()
    rigid = interactions.RigidBond(r=1.0)
    trio.bonded_inter.add(rigid)
    assert trio.analysis.hessian().nnz == 0  # no particle holds it yet

    trio.electrostatics.solver = electrostatics.P3M(
        prefactor=1.0, accuracy=0.1, mesh=8, cao=3, r_cut=2.0, alpha=1.0, tune=False, verbose=False
    )
    trio.non_bonded_inter[0, 0].gay_berne.set_params(**PAIRS["gay_berne"])
    second.add_bond((rigid, first))
    trio.virtual_sites = doppiomd.virtual_sites.VirtualSitesRelative()
    third.vs_auto_relate_to(second)
    trio.constraints.add(shape=shapes.Wall(normal=[0, 0, 1], dist=1.0), particle_type=1)
    trio.constraints.add(constraints.Gravity(g=[0, 0, 1]))
    names = "P3M, the Gay-Berne potential, rigid bonds, virtual sites, constraints with a shape, "
    for call in trio.analysis.hessian, lambda: trio.analysis.normal_modes(1):
        with pytest.raises(
            RuntimeError, match=f"no Hessian for {names}constraints that are fields"
        ):
            call()


@pytest.mark.parametrize(
    ("bond", "partners", "message"),
    [
        (lambda: interactions.FeneBond(k=1.0, d_r_max=0.5), [1], "particles 0 and 1 is broken"),
        (lambda: interactions.HarmonicBond(k=1.0, r_0=1.0), [7], "particle 7 does not exist"),
        (lambda: interactions.HarmonicBond(k=1.0, r_0=1.0), [3], "0 and 3 is not finite"),
        (lambda: interactions.AngleHarmonic(bend=1.0, phi0=1.0), [1, 3], "there is no angle"),
    ],
)
def test_a_bond_that_has_no_force_is_reported(trio, bond, partners, message):
    trio.part.add(pos=[4, 4, 4])
    trio.bonded_inter[0] = bond()
    trio.part.by_id(0).add_bond((0, *partners))
    with pytest.raises(doppiomd.SimulationError, match=message):
        trio.analysis.hessian()


def test_an_overlap_is_reported(trio):
    trio.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)
    trio.part.add(id=9, pos=[5, 5, 4])
    with pytest.raises(doppiomd.SimulationError, match="particles 2 and 9 is not finite"):
        trio.analysis.hessian()
