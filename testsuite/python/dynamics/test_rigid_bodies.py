"""Rotation, virtual sites and rigid bonds conserve what they should."""

import numpy as np
import pytest

import doppiomd
from doppiomd import interactions, virtual_sites
from doppiomd.propagation import Propagation
from support.engines import SCALAR
from support.model import Model, wca
from support.scenarios import SCENARIOS


def top(engine, time_step):
    system = Model(10, [[5, 5, 5]], time_step=time_step).build(engine)
    particle = system.part.by_id(0)
    particle.update(
        {"rotation": [True] * 3, "rinertia": [1.0, 2.0, 3.0], "omega_body": [0.3, 2.0, 0.2]}
    )
    return system, particle


def test_a_tumbling_top_keeps_its_angular_momentum_to_second_order(engine):
    errors = []
    for time_step in 0.02, 0.01:
        system, particle = top(engine, time_step)
        before = particle.rinertia * particle.omega_body
        system.integrator.run(round(7 / time_step))
        assert particle.omega_body[1] < 0  # it has flipped
        after = particle.convert_vector_body_to_space(particle.rinertia * particle.omega_body)
        errors.append(np.linalg.norm(after - before) / np.linalg.norm(before))
    assert errors[1] < 1e-4
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("name", ["ellipsoids", "rigid_chains", "rigid_bodies", "colloids"])
def test_energy_is_conserved(engine, name):
    system = SCENARIOS[name](engine)
    system.comfixed.types, system.force_cap, system.time_step = [], 0, 0.001
    system.galilei.galilei_transform()
    system.integrator.run(1)
    before = system.analysis.energy()
    system.integrator.run(300)
    after = system.analysis.energy()
    assert abs(after["kinetic"] - before["kinetic"]) > 1
    assert after["total"] == pytest.approx(before["total"], abs=2e-4 * before["kinetic"])


def dumbbell(engine, **tolerances):
    bond = "RigidBond", {"r": 1.0, **tolerances}
    return Model(
        10,
        [[4.5, 5, 5], [5.5, 5, 5]],
        v=[[0, -1, 0], [0, 1, 0]],
        bond_types=[bond],
        bonds=[(0, 0, 1)],
        time_step=0.01,
    ).build(engine)


def test_a_rigid_dumbbell_keeps_turning(engine):
    system = dumbbell(engine, ptol=1e-10, vtol=1e-10)
    system.integrator.run(300)
    assert system.distance(*system.part) == pytest.approx(1, abs=1e-9)
    assert system.analysis.energy()["kinetic"] == pytest.approx(1, rel=1e-6)


def test_rigid_bonds_that_contradict_each_other_are_named(engine):
    system = dumbbell(engine)
    system.bonded_inter.add(interactions.RigidBond(r=2.0))
    system.part.by_id(1).add_bond((1, 0))
    with pytest.raises(doppiomd.SimulationError, match="step 1: RATTLE"):
        system.integrator.run(5)
    system.part.by_id(1).delete_all_bonds()
    system.integrator.run(5)
    assert system.distance(*system.part) == pytest.approx(1, abs=2e-3)


@pytest.fixture
def body(engine):
    system, centre = top(engine, 0.01)
    site = system.part.add(pos=[9.5, 5, 5], type=1)
    site.vs_auto_relate_to(centre)
    return system, centre, site


def test_a_site_follows_at_any_distance_and_passes_on_its_force(body):
    system, centre, site = body
    centre.v, site.ext_force = [9.0, 0, 0], [0, 0.5, 0]
    system.integrator.run(90)
    system.analysis.energy()
    arm = centre.convert_vector_body_to_space([4.5, 0, 0])
    assert site.pos == pytest.approx(centre.pos + arm)
    assert site.v == pytest.approx(centre.v + np.cross(centre.omega_lab, arm))
    assert site.quat == pytest.approx(centre.quat)
    assert centre.f == pytest.approx([0, 0.5, 0])
    assert centre.torque_lab == pytest.approx(np.cross(arm, [0, 0.5, 0]))


def test_the_switch_says_how_much_a_site_follows(body):
    system, _, site = body
    system.virtual_sites = virtual_sites.VirtualSitesOff()
    system.integrator.run(10)
    assert site.pos == pytest.approx([9.5, 5, 5])
    system.virtual_sites = virtual_sites.VirtualSitesRelative()
    system.integrator.run(0)
    assert site.pos[2] < 4.5
    assert site.quat == pytest.approx([1, 0, 0, 0])
    system.virtual_sites.have_quaternion = True
    system.integrator.run(0)
    assert site.quat[2] > 0.05


def test_a_site_without_its_reference_is_named(body):
    system, centre, site = body
    centre.remove()
    with pytest.raises(doppiomd.SimulationError, match="virtual site 1 does not exist"):
        system.integrator.run(1)
    site.update({"vs_relative": [-1, 0, [1, 0, 0, 0]], "virtual": True, "v": [1, 0, 0]})
    system.integrator.run(5)
    assert site.pos == pytest.approx([9.5, 5, 5])


def test_descent_with_torques_stops_where_the_scalar_engine_does(engine):
    counts = []
    for mode in "none", engine.acceleration:
        system = Model(10, [[5, 5, 5], [6.2, 5.3, 5]], pairs={(1, 0): wca()}).build(engine)
        system.acceleration = mode
        system.part.by_id(0).rotation = [True] * 3
        system.part.add(pos=[5.5, 5, 5], type=1, exclusions=[0]).vs_auto_relate_to(0)
        system.integrator.set_steepest_descent(f_max=0.1, gamma=1e-3, max_displacement=0.01)
        counts.append(system.integrator.run(500))
    assert 10 < counts[0] == counts[1] < 500


def test_symplectic_euler_kicks_and_then_drifts(engine):
    system = Model(10, [[5, 5, 5]], mass=2.0, time_step=0.1).build(engine)
    system.part.by_id(0).ext_force = [4, 0, 0]
    system.integrator.set_symplectic_euler()
    system.integrator.run(3)
    assert system.part.by_id(0).v == pytest.approx([0.6, 0, 0])
    assert system.part.by_id(0).pos == pytest.approx([5.12, 5, 5])


def rigid_dumbbell(engine, **properties):
    system = engine.system([10] * 3)
    system.time_step = 0.001
    ends = system.part.add(pos=[[4.5, 5, 5], [5.5, 5, 5]], **properties)
    system.bonded_inter.add(interactions.RigidBond(r=1.0, ptol=1e-10, vtol=1e-10))
    system.part.by_id(0).add_bond((0, 1))
    return system, ends


@pytest.mark.parametrize("by_flags", [False, True])
def test_a_brownian_dumbbell_drifts_by_its_friction_whatever_its_masses(engine, by_flags):
    system, ends = rigid_dumbbell(engine, mass=[1, 10], ext_force=[[1, 0, 0], [0, 0, 0]])
    system.part.by_id(1).gamma = [9, 9, 9]
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=1)
    system.thermostat.set_brownian(kT=0, gamma=1, seed=1)
    if by_flags:
        ends.propagation = Propagation.TRANS_BROWNIAN
    else:
        system.integrator.set_brownian_dynamics()
    system.integrator.run(100)
    assert ends.pos[:, 0] == pytest.approx([4.51, 5.51], abs=1e-6)


def test_a_mass_drags_a_brownian_partner_as_theory_says(engine):
    system, ends = rigid_dumbbell(engine, mass=[2, 7], ext_force=[[-3, 0, 0], [0, 0, 0]])
    system.part.by_id(1).propagation = Propagation.TRANS_BROWNIAN
    system.thermostat.set_brownian(kT=0, gamma=10, seed=1)
    system.integrator.run(200)
    # With the terminal speed 0.3, after one relaxation time of 0.2.
    assert 4.5 - ends.pos[0, 0] == pytest.approx(0.3 * 0.2 / np.e, rel=0.01)


@pytest.mark.parametrize("holding", [{"fix": [True] * 3}, {"propagation": Propagation.NONE}])
def test_the_velocity_of_an_anchor_does_not_swing_a_pendulum(engine, holding):
    system, ends = rigid_dumbbell(engine)
    system.part.by_id(0).update({"v": [1, 2, 0], **holding})
    system.integrator.run(20)
    assert ends.pos[1] == pytest.approx([5.5, 5, 5], abs=1e-12)


@pytest.mark.parametrize(
    ("first", "second", "temperature"),
    [
        ({}, {}, 14 / 8),
        ({"fix": [True] * 3}, {}, 13 / 5),
        ({"fix": [True] * 3}, {"propagation": Propagation.NONE}, 9 / 3),
        ({"propagation": Propagation.TRANS_BROWNIAN}, {}, 14 / 9),
    ],
)
def test_the_degrees_of_freedom_of_a_dumbbell(engine, first, second, temperature):
    system, _ = rigid_dumbbell(engine, v=[[0, 1, 0], [0, 2, 0]])
    system.part.add(pos=[1, 1, 1], v=[3, 0, 0])
    system.part.by_id(0).update(first)
    system.part.by_id(1).update(second)
    assert system.analysis.temperature() == pytest.approx(temperature)


def test_a_run_warns_that_a_bare_wall_stops_a_rigid_molecule(recwarn):
    system, _ = rigid_dumbbell(SCALAR)
    system.boundaries["z"] = doppiomd.boundaries.FreeSlip(particle_type=1)
    system.integrator.run(1)
    assert not recwarn
    system.boundaries["z+"] = doppiomd.boundaries.FreeSlip()
    with pytest.warns(RuntimeWarning, match="RigidBond loses energy"):
        system.integrator.run(1)


def test_a_force_along_a_fixed_axis_does_not_push_a_tilted_brownian_rod(engine):
    system = Model(10, [[5, 5, 5]]).build(engine)
    rod = system.part.by_id(0)
    rod.update({"director": [1, 0, 1], "fix": [False, False, True], "ext_force": [0, 0, 4]})
    system.thermostat.set_brownian(kT=0, gamma=[2, 2, 1], seed=1)
    system.integrator.set_brownian_dynamics()
    system.integrator.run(10)
    assert rod.pos.tolist() == [5, 5, 5]


def test_a_rigid_bond_is_refused_on_a_site_and_with_a_piston(engine):
    system, _ = rigid_dumbbell(engine)
    system.part.by_id(1).vs_auto_relate_to(system.part.add(pos=[6, 5, 5]))
    with pytest.raises(RuntimeError, match="site 1 cannot have a rigid bond"):
        system.integrator.run(1)
    system, _ = rigid_dumbbell(engine)
    system.thermostat.set_npt(kT=1, gamma0=1, gammav=1, seed=1)
    system.integrator.set_isotropic_npt(ext_pressure=1, piston=1)
    with pytest.raises(RuntimeError, match="cannot run with a RigidBond"):
        system.integrator.run(1)


def test_forces_that_are_reused_for_no_step_stay_stale(engine):
    system, ends = rigid_dumbbell(engine)
    system.integrator.run(0)
    ends.ext_force = [1, 2, 3]
    system.integrator.run(0, reuse_forces=True)
    system.integrator.run(0)
    assert ends.f == pytest.approx(ends.ext_force)
