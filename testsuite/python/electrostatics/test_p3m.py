"""P3M against a plain Ewald sum, lattice sums and finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd.electrostatics import DH, P3M
from support.engines import VECTOR
from support.ewald import PREFACTOR, ewald, force_error, ions
from support.scenarios import outcome


def p3m(accuracy, **keys):
    return P3M(prefactor=PREFACTOR, accuracy=accuracy, verbose=False, **keys)


def coulomb_energy(system):
    return system.analysis.energy()["coulomb"]


@pytest.mark.parametrize("box", [(39, 78, 39), (78, 39, 39), (39, 39, 78)])
@pytest.mark.parametrize("accuracy", [1e-3, 1e-6])
def test_the_force_error_is_within_the_accuracy_and_near_its_estimate(engine, box, accuracy):
    system = ions(engine, box, 600)
    solver = system.electrostatics.solver = p3m(accuracy)
    error = force_error(system)
    assert error < accuracy
    assert error == pytest.approx(solver.accuracy, rel=0.3)


@pytest.mark.parametrize("cao", range(1, 8))
def test_every_order_meets_its_estimate(engine, cao):
    system = ions(engine, (10, 12, 14), 200)
    solver = system.electrostatics.solver = p3m(0.05 / 2**cao, cao=cao, mesh_off=[0.1, 0.5, 1.0])
    assert solver.cao == cao
    assert force_error(system) == pytest.approx(solver.accuracy, rel=0.2)


@settings(max_examples=15)
@given(
    box=st.tuples(*[st.floats(8, 24)] * 3),
    pairs=st.integers(20, 100),
    digits=st.floats(2, 6),
    seed=st.integers(0, 1000),
)
def test_tuning_meets_any_accuracy_in_any_box(box, pairs, digits, seed):
    system = ions(VECTOR, box, 2 * pairs, seed=seed)
    system.electrostatics.solver = p3m(10**-digits)
    assert force_error(system) < 10**-digits


def test_tuning_allows_for_a_droplet(engine):
    system = ions(engine, (30, 30, 30), 400, within=(10, 22))
    system.electrostatics.solver = p3m(1e-3)
    assert force_error(system) < 1e-3


def test_tuning_allows_for_charged_layers(engine):
    system = ions(engine, (10, 10, 40), 200, within=([0, 0, 1], [10, 10, 1]))
    particles = system.part.all()
    particles.pos += np.outer(particles.q > 0, [0, 0, 3])
    system.electrostatics.solver = p3m(1e-3)
    assert force_error(system) < 1e-3


def test_rock_salt_has_the_madelung_constant(engine):
    sites = np.indices((8, 8, 8)).reshape(3, -1).T
    system = engine.system([8] * 3, time_step=0.01)
    system.part.add(pos=sites, q=(-1.0) ** sites.sum(axis=1))
    system.electrostatics.solver = p3m(1e-7)
    assert coulomb_energy(system) / (PREFACTOR * 256) == pytest.approx(-1.747565, abs=1e-6)


@pytest.mark.parametrize("count", [100, 101])
def test_the_pressure_is_the_response_to_a_strain(engine, count):
    box = np.array([10.0, 12.0, 14.0])
    system = ions(engine, box, count)
    system.electrostatics.solver = p3m(1e-7, check_neutrality=False)
    virial = system.analysis.pressure_tensor()["coulomb"] * system.volume()
    assert np.trace(virial) == pytest.approx(coulomb_energy(system), abs=1e-4)
    particles = system.part.all()
    for axis, strain in enumerate(1e-5 * np.eye(3)):
        low, high = (
            ewald(box * s, particles.pos * s, particles.q)[0] for s in (1 - strain, 1 + strain)
        )
        assert virial[axis, axis] == pytest.approx((low - high) / 2e-5, abs=1e-4)


@pytest.mark.parametrize("alpha", [0.9, 1.2])
def test_an_excluded_pair_keeps_its_whole_energy(engine, alpha):
    system = engine.system([10] * 3, time_step=0.01)
    pair = system.part.add(pos=[[4.6, 5, 9.9], [5.3, 5.2, 0.3]], q=[1, -1])
    system.part.by_id(0).exclusions = [1]
    system.part.by_id(1).exclusions = [0]
    system.electrostatics.solver = p3m(1e-6, mesh=48, cao=7, r_cut=4.5, alpha=alpha, tune=False)
    assert coulomb_energy(system) == pytest.approx(ewald([10] * 3, pair.pos, pair.q)[0], abs=1e-6)
    assert force_error(system) < 1e-6


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_few_charges_in_one_corner(engine, count):
    system = engine.system([12] * 3, time_step=0.01)
    keys = {"mesh": 32, "cao": 7, "r_cut": 5.0, "alpha": 0.7, "tune": False}
    system.electrostatics.solver = p3m(1e-3, check_neutrality=False, **keys)
    system.part.add(pos=[6, 6, 6])
    pos, q = np.array([[0.1, 0.2, 0.3], [2, 1, 0.5]])[:count], np.array([1.0, -1.0])[:count]
    for place, charge in zip(pos, q, strict=True):
        system.part.add(pos=place, q=charge)
    assert coulomb_energy(system) == pytest.approx(ewald([12] * 3, pos, q)[0], abs=1e-5)
    assert system.integrator.run(3) is None


def test_a_titration_keeps_the_accuracy_by_tuning_again(engine):
    system = ions(engine, (12, 12, 12), 200)
    charges, system.part.all().q = system.part.all().q, 0
    solver = system.electrostatics.solver = p3m(1e-4, retune=True)
    assert not solver.is_tuned
    assert coulomb_energy(system) == 0
    for count in (20, 22, 60, 200):
        system.part.by_ids(range(count)).q = charges[:count]
        assert force_error(system) < 1e-4


def expanding(engine, **keys):
    """A gas of weak charges, whose box grows severalfold in 400 steps."""
    system = ions(engine, (8, 8, 8), 40)
    system.part.all().q *= 0.3
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=0.45)
    system.electrostatics.solver = p3m(1e-4, **keys)
    system.thermostat.set_npt(kT=1.0, gamma0=5.0, gammav=1e-4, seed=1)
    system.integrator.set_isotropic_npt(
        ext_pressure=0.01, piston=1e-4, direction=[False, False, True]
    )
    return system


def test_it_tunes_again_within_a_run_wherever_the_runs_end(engine, tmp_path):
    unbroken, in_pieces = expanding(engine, retune=True), expanding(engine, retune=True)
    mesh = unbroken.electrostatics.solver.mesh
    unbroken.integrator.run(401)
    assert unbroken.box_l[2] > 20
    assert unbroken.electrostatics.solver.mesh[2] > mesh[2]
    assert force_error(unbroken) < 1.2e-4
    for steps in (70, 30, 1, 180):
        in_pieces.integrator.run(steps)
        coulomb_energy(in_pieces)
    in_pieces.save(tmp_path / "state.h5")
    loaded = doppiomd.load(tmp_path / "state.h5")
    loaded.integrator.run(120)
    np.testing.assert_equal(loaded.part.all().pos, unbroken.part.all().pos)


def test_without_that_the_run_that_spoils_the_accuracy_warns(engine):
    with pytest.warns(RuntimeWarning, match="more than twice its accuracy"):
        expanding(engine).integrator.run(400)


def test_a_call_that_fails_gives_its_own_warning():
    system = ions(VECTOR, (12, 12, 12), 100)
    system.electrostatics.solver = p3m(1e-3)
    system.part.all().q *= 3
    system.integrator.set_brownian_dynamics()
    with pytest.warns(RuntimeWarning, match="accuracy"), pytest.raises(doppiomd.SimulationError):
        system.integrator.run(1)


def test_a_piston_may_not_deform_a_box_that_must_be_cubic():
    system = expanding(VECTOR, epsilon=2.0)
    with pytest.raises(doppiomd.SimulationError, match="cubic box"):
        system.integrator.run(1)
    assert system.step == 0


def test_new_charges_that_spoil_the_accuracy_warn_once(engine, recwarn):
    system = ions(engine, (12, 12, 12), 100)
    solver = system.electrostatics.solver = p3m(1e-3)
    tuned = solver.get_params()
    system.part.all().q *= 3
    with pytest.warns(RuntimeWarning, match="more than twice its accuracy"):
        system.integrator.run(0)
    system.part.all().q *= 2
    system.integrator.run(0)
    assert not recwarn
    np.testing.assert_equal(solver.get_params(), tuned)


def test_the_cutoff_follows_the_box_and_a_new_tuning_meets_the_accuracy(engine):
    system = ions(engine, (100, 100, 100), 10)
    solver = system.electrostatics.solver = p3m(1e-4)
    cutoff = solver.r_cut
    system.change_volume_and_rescale_particles(5.0)
    assert solver.r_cut == pytest.approx(cutoff / 20)
    system.electrostatics.solver = p3m(1e-4)
    assert force_error(system) < 1e-4


def test_box_changes_with_image_counts(engine):
    system = ions(engine, (10, 10, 10), 200)
    particles = system.part.all()
    particles.pos += 10 * np.random.default_rng(1).integers(-3, 4, (200, 3))
    keys = {"mesh": 24, "cao": 6, "tune": False}
    solver = system.electrostatics.solver = p3m(0.1, r_cut=3.5, alpha=0.9, **keys)
    unfolded = particles.pos
    for edge, skin in (10, 0.4), (8, 0.4), (12, 0.4), (12, 1.0):
        if edge != system.box_l[0]:
            system.box_l = [edge] * 3
        else:
            system.cell_system.skin = skin
        fresh = engine.system([edge] * 3, time_step=0.01)
        fresh.part.add(pos=unfolded % edge, q=particles.q)
        fresh.electrostatics.solver = p3m(0.1, r_cut=solver.r_cut, alpha=solver.alpha, **keys)
        for each in system, fresh:
            each.integrator.run(0)
        forces = fresh.part.all().f
        assert particles.f == pytest.approx(forces, abs=engine.precision * abs(forces).max())


@pytest.mark.parametrize(
    ("periodic", "charge", "accuracy", "cause"),
    [
        (False, 1, 1e-3, "periodicity"),
        (True, 0, 1e-3, "no charged"),
        (True, 1, 1e-20, "cannot reach"),
    ],
)
def test_a_failed_tuning_changes_no_bit_of_the_run(engine, periodic, charge, accuracy, cause):
    untouched, tried = systems = [ions(engine, (12, 12, 12), 40) for _ in range(2)]
    for system in systems:
        system.periodicity = [True, True, periodic]
        system.part.all().q *= charge
        system.electrostatics.solver = DH(prefactor=1.0, kappa=1.0, r_cut=3.0)
        system.thermostat.set_langevin(kT=1, gamma=1, seed=1)
        system.integrator.run(5)
    with pytest.raises(RuntimeError, match=cause):
        tried.electrostatics.solver = p3m(accuracy)
    for system in systems:
        system.integrator.run(5)
    np.testing.assert_equal(outcome(tried), outcome(untouched))


def test_tuning_repeats_and_leaves_the_state_alone(engine):
    runs = []
    for tunings in (1, 3):
        system = ions(engine, (12, 12, 12), 100)
        system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=0.5)
        system.thermostat.set_langevin(kT=1, gamma=1, seed=1)
        for _ in range(tunings):
            system.electrostatics.solver = p3m(1e-3)
        system.integrator.run(20)
        runs.append(system.part.all().pos)
    assert np.array_equal(*runs)


@pytest.mark.gpu
@pytest.mark.parametrize("placement", ["gpu-library", "mesh_alone", "all_but_the_mesh"])
@pytest.mark.parametrize("math_mode", ["fp64", "mixed"])
def test_the_mesh_may_be_apart_from_the_engine(placement, math_mode):
    results = []
    for is_apart in (False, True):
        system = ions(VECTOR, (12, 13, 14), 200)
        system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=0.5)
        system.time_step = 0.002
        system.thermostat.set_npt(kT=1, gamma0=1, gammav=1e-3, seed=1)
        system.integrator.set_isotropic_npt(ext_pressure=1, piston=1e-4)
        system.electrostatics.solver = p3m(1e-3)
        if is_apart:
            system.math_mode = math_mode
            if placement == "mesh_alone":
                system.offload.electrostatics.to_device()
            elif placement == "gpu-library":
                system.acceleration = placement
            else:
                system.acceleration = "gpu-cuda"
                system.offload.electrostatics.from_device()
            where = "host" if placement == "all_but_the_mesh" else "device, " + math_mode
            assert f"electrostatics: {where}" in system.explain()
        system.integrator.run(30)
        results.append(np.append(system.part.all().pos, coulomb_energy(system)))
    assert results[1] == pytest.approx(results[0], abs=1e-9 if math_mode == "fp64" else 1e-3)
