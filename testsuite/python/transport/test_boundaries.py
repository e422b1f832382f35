"""Faces of the box against their rules, and flows between walls against theory."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd import constraints, lees_edwards, shapes
from doppiomd.boundaries import FreeSlip, NoSlip, Open, Periodic, Velocity
from support.systems import liquid

BOX = np.array([4.0, 5.0, 6.0])
U = np.array([0.5, -0.25, 0.75])


def empty(engine=None):
    system = doppiomd.System(BOX, time_step=0.1)
    if engine:
        engine.select(system)
    return system


@pytest.mark.parametrize("face", doppiomd.boundaries.FACES)
def test_one_crossing_of_each_kind(engine, face):
    axis, upper = "xyz".index(face[0]), face[1] == "+"
    normal = np.eye(3)[axis] * (-1 if upper else 1)
    start = np.where(normal, upper * BOX + 0.1 * normal, 2.0)
    v = np.where(normal, -4 * normal, [1.0, 2.0, 3.0])
    beyond, depth = start + 0.1 * v, 0.3
    for boundary, back, after in [
        (Open(), 0, v),
        (FreeSlip(), 2 * depth, v - 2 * (v @ normal) * normal),
        (NoSlip(), 2 * depth, -v),
        (Velocity(velocity=U), 2 * depth, 2 * U - v),
        (Velocity(velocity=U, restore=0.25), 1.25 * depth, U - 0.25 * (v - U)),
        (Velocity(velocity=U, restore=0), depth, U),
    ]:
        system = empty(engine)
        system.boundaries[face[0]] = Open()
        system.boundaries[face] = boundary
        particle = system.part.add(pos=start, v=v)
        system.integrator.run(1)
        np.testing.assert_allclose(particle.pos, beyond + back * normal, atol=1e-14)
        np.testing.assert_allclose(particle.v, after, atol=1e-14)


def test_a_corner_turns_a_particle_back_once(engine):
    system = empty(engine)
    system.boundaries["x"] = system.boundaries["y"] = NoSlip()
    particle = system.part.add(pos=[0.1, 0.1, 3], v=[-2, -3, 1])
    system.integrator.run(1)
    np.testing.assert_allclose([particle.pos, particle.v], [[0.1, 0.2, 3.1], [2, 3, -1]])


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), kinds=st.tuples(*[st.sampled_from([FreeSlip, NoSlip])] * 3))
def test_walls_keep_a_gas_inside_and_its_energy(engine, seed, kinds):
    rng = np.random.default_rng(seed)
    system = empty(engine)
    for axis, kind in zip("xyz", kinds, strict=True):
        system.boundaries[axis] = kind()
    gas = system.part.add(pos=rng.uniform(0, BOX, (30, 3)), v=5 * rng.normal(size=(30, 3)))
    speeds = np.linalg.norm(gas.v, axis=1)
    system.integrator.run(40)
    assert ((gas.pos >= 0) & (gas.pos <= BOX)).all()
    np.testing.assert_allclose(np.linalg.norm(gas.v, axis=1), speeds, rtol=1e-14)


def test_fixed_particles_may_lie_behind_a_wall(engine):
    system = empty(engine)
    system.boundaries["z"] = NoSlip()
    frozen = system.part.add(pos=[1, 1, -0.5], fix=[True] * 3)
    sliding = system.part.add(pos=[1, 1, 0.1], v=[1, 1, -2], fix=[True, False, False])
    system.integrator.run(1)
    np.testing.assert_allclose([frozen.pos, sliding.v], [[1, 1, -0.5], [1, -1, 2]])


def test_overdamped_motion_and_descent_stay_inside(engine):
    system = empty(engine)
    system.boundaries["z"] = FreeSlip()
    count, pull = 2000, 2.0
    gas = system.part.add(pos=np.full((count, 3), 0.5), ext_force=[0, 0, -pull])
    system.time_step = 0.002
    system.thermostat.set_brownian(kT=1.0, gamma=1.0, seed=3)
    system.integrator.set_brownian_dynamics()
    system.integrator.run(1000)
    assert gas.pos[:, 2].mean() == pytest.approx(1 / pull, abs=4 / pull / count**0.5)

    system.thermostat.turn_off()
    system.integrator.set_steepest_descent(f_max=0, gamma=1.0, max_displacement=0.2)
    velocities = gas.v
    system.integrator.run(40)
    assert 0 <= gas.pos[:, 2].min() <= gas.pos[:, 2].max() <= 0.2
    np.testing.assert_equal(gas.v, velocities)


def test_a_wall_with_a_type_acts_like_a_plane_and_follows_the_box(engine):
    walled, planes = (liquid().build(engine) for _ in range(2))
    for system in (walled, planes):
        system.periodicity = [True, False, True]
        system.non_bonded_inter[0, 3].hertzian.set_params(eps=30.0, sig=1.2)
    walled.boundaries["y"] = FreeSlip(particle_type=3)
    for system in (walled, planes):
        system.change_volume_and_rescale_particles(6.9, "y")
    for normal, dist in (([0, 1, 0], 0), ([0, -1, 0], -6.9)):
        planes.constraints.add(shape=shapes.Wall(normal=normal, dist=dist), particle_type=3)
    for system in (walled, planes):
        system.constraints.add(constraints.Gravity(g=[0, 1, 0]))
        system.integrator.run(20)
    np.testing.assert_allclose(
        walled.part.all().f, planes.part.all().f, atol=1e3 * engine.precision
    )
    energies = [system.analysis.energy()["non_bonded", 0, 3] for system in (walled, planes)]
    assert energies[0] == pytest.approx(energies[1], rel=10 * engine.precision)
    assert energies[0] > 10
    with pytest.raises(RuntimeError, match="no Hessian for boundaries with a particle_type"):
        walled.analysis.hessian()


HEIGHT, SLICES = 8.0, 8


def profile_in_a_channel(engine, lower, upper, force=0.0):
    """The mean flow of an ideal DPD fluid, at heights from -1 to 1."""
    rng = np.random.default_rng(5)
    system = engine.system([5, 5, HEIGHT], time_step=0.02)
    system.boundaries["z"] = lower
    system.boundaries["z+"] = upper
    fluid = system.part.add(pos=rng.uniform(0, system.box_l, (600, 3)), ext_force=[force, 0, 0])
    system.thermostat.set_dpd(kT=1.0, seed=2)
    system.non_bonded_inter[0, 0].dpd.set_params(
        weight_function=1,
        gamma=9.0,
        r_cut=1.0,
        trans_weight_function=1,
        trans_gamma=9.0,
        trans_r_cut=1.0,
    )
    system.integrator.run(800)
    heights, speeds = [], []
    for _ in range(150):
        system.integrator.run(10)
        heights.append(fluid.pos[:, 2] / HEIGHT)
        speeds.append(fluid.v[:, 0])
    slices = (np.ravel(heights) * SLICES).astype(int)
    flow = np.bincount(slices, np.ravel(speeds)) / np.bincount(slices)
    return (np.arange(SLICES) + 0.5) * 2 / SLICES - 1, flow


def test_couette_flow_is_linear(engine):
    height, flow = profile_in_a_channel(engine, *(Velocity(velocity=[u, 0, 0]) for u in (-4, 4)))
    slope = np.polyfit(height, flow, 1)[0]
    np.testing.assert_allclose(flow, slope * height, atol=0.05 * 4)
    assert 0.85 < slope / 4 < 1  # the fluid slips by a fraction of a cutoff


def test_poiseuille_flow_is_a_parabola(engine):
    height, flow = profile_in_a_channel(engine, NoSlip(), NoSlip(), force=0.3)
    curvature, middle = np.polyfit(height**2, flow, 1)
    np.testing.assert_allclose(flow, middle + curvature * height**2, atol=0.05 * middle)
    assert 1 < np.sqrt(-middle / curvature) < 1.2  # where it would come to rest


def test_periodicity_stays_in_step():
    system = empty()
    assert {type(system.boundaries[face]) for face in system.boundaries} == {Periodic}
    wall = NoSlip()
    system.boundaries["y"] = wall
    assert system.periodicity.tolist() == [True, False, True]
    assert system.boundaries["y"] is system.boundaries["y+"] is wall
    system.boundaries["y-"] = Open()
    system.periodicity = [False, False, True]
    assert (type(system.boundaries["x"]), system.boundaries["y+"]) == (Open, wall)
    system.periodicity = [True, True, True]
    system.periodicity = [True, False, True]
    assert type(system.boundaries["y+"]) is Open
    particle = system.part.add(pos=[1, 4.9, 1], v=[0, 2, 0])
    system.integrator.run(1)
    assert particle.pos[1] == pytest.approx(5.1)
    system.boundaries["y"] = Periodic()
    assert particle.pos_folded[1] == pytest.approx(0.1)


def test_a_new_wall_keeps_particles_where_they_are_in_the_box():
    system = empty()
    particle = system.part.add(pos=BOX * [2, 2, -3] + 1)
    system.boundaries["z"] = NoSlip()
    np.testing.assert_allclose(particle.pos, [9, 11, 1])


def test_refusals_change_nothing():
    system = empty()
    system.boundaries["z"] = NoSlip()
    for face, boundary in (("x-", NoSlip()), ("x+", Open()), ("z+", Periodic())):
        with pytest.raises(ValueError, match="must be opposite a periodic one"):
            system.boundaries[face] = boundary
    with pytest.raises(ValueError, match="face"):
        system.boundaries["w"] = Open()
    with pytest.raises(TypeError):
        system.boundaries["x"] = "no-slip"
    with pytest.raises(ValueError, match="restore"):
        Velocity(velocity=U, restore=1.5)
    system.lees_edwards.set_boundary_conditions("x", "y", lees_edwards.Off())
    with pytest.raises(RuntimeError, match="Lees-Edwards"):
        system.boundaries["y"] = NoSlip()
    assert [type(boundary) for _, boundary in system.boundaries.items()] == [Periodic] * 4 + [
        NoSlip
    ] * 2


def test_the_piston_cannot_move_a_wall():
    system = empty()
    system.boundaries["z"] = FreeSlip()
    system.thermostat.set_npt(kT=1.0, gamma0=1.0, gammav=0.01, seed=1)
    system.integrator.set_isotropic_npt(ext_pressure=1.0, piston=1.0)
    with pytest.raises(RuntimeError, match="cannot move a face that is a wall"):
        system.integrator.run(1)


def test_a_particle_far_beyond_a_wall_is_an_error(engine):
    system = empty(engine)
    system.boundaries["x"] = NoSlip()
    lost = system.part.add(id=7, pos=[8.5, 1, 1])
    with pytest.raises(
        RuntimeError, match="step 1: particle 7 is more than a box edge beyond a wall"
    ):
        system.integrator.run(5)
    lost.pos = [1, 1, 1]
    system.integrator.run(5)
