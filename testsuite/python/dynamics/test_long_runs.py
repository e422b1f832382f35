"""Nothing wears out with the number of steps or the distance from the origin."""

from dataclasses import replace

import numpy as np
import pytest

import doppiomd
from support.brute_force import Sums, assert_agrees, assert_within
from support.counters import with_clock
from support.engines import SCALAR, Engine
from support.model import Model, lennard_jones
from support.philox import uniform_noise
from support.scenarios import SCENARIOS, outcome
from support.systems import ideal_gas, molecules

FAR = 10**6


@pytest.mark.one_rank
@pytest.mark.parametrize("math_mode", ["fp64", "mixed"])
@pytest.mark.parametrize("mode", ["cpu-simd", pytest.param("gpu-cuda", marks=pytest.mark.gpu)])
def test_a_drifting_dimer_after_ten_million_steps(mode, math_mode):
    engine = Engine(mode, math_mode)
    steps, drift = 10**7, np.array([0.03, -0.02, 0.01])
    model = Model(
        box=[9, 10, 11],
        pos=[[1, 1, 1], [1.7, 1.7, 1.6]],
        v=drift + np.outer([2, -1], [0.1, -0.1, 0]),
        mass=[1, 2],
        pairs={(0, 0): lennard_jones()},
        time_step=0.002,
    )
    system, duration = model.build(engine), steps * model.time_step
    energy, centre = Sums(model).energy["total"], model.mass @ model.pos / 3
    system.integrator.run(steps)
    model.follow(system)
    # At worst each step rounds a sum the same way.
    rounding = steps * np.finfo(float).eps
    assert system.step == steps
    assert system.time == pytest.approx(duration, rel=rounding)
    assert_within(model.mass @ model.v / 3, drift, rounding, "velocity of the centre")
    assert_within(model.mass @ model.pos / 3, centre + drift * duration, rounding * duration)
    # Verlet's energy swings by (omega dt)^2 / 4 of that in the vibration, here 1e-4 of 0.03.
    assert system.analysis.energy()["total"] == pytest.approx(energy, abs=1e-5)
    assert_agrees(system, model, engine)


@pytest.mark.parametrize("limit", [2**31, 2**32, 2**53])
def test_the_step_and_the_noise_pass_a_power_of_two(engine, limit, tmp_path):
    model, first = ideal_gas(40, mass=1e30), limit - 5  # too heavy to feel friction
    system = model.build(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=7)
    system = with_clock(system, step=first, langevin_counter=first)
    for step in limit - 1, limit + 40:
        system.integrator.run(until_step=step)
        system.save(tmp_path / "state.h5")
        system = doppiomd.load(tmp_path / "state.h5")
        assert system.step == system.thermostat.get_state()[0]["counter"] == step
        amplitude = np.sqrt(24 / model.time_step)
        noise = model.read(system, "f") / amplitude
        assert_within(noise, uniform_noise(7, step, model.ids), engine.precision)

    system.bonded_inter.add(doppiomd.interactions.FeneBond(k=1, d_r_max=0.01))
    system.part.by_id(0).add_bond((0, 1))
    with pytest.raises(doppiomd.SimulationError, match=rf"^step {limit + 40}\b"):
        system.integrator.run(1)


@pytest.mark.one_rank
@pytest.mark.parametrize(
    ("name", "counter"),
    [
        ("swimmers", "langevin_counter"),
        ("brownian", "brownian_counter"),
        ("dpd", "dpd_counter"),
        ("pressure", "npt_counter"),
        ("thermalized_bonds", "bond_counter"),
    ],
)
def test_no_noise_comes_again_after_32_bits(engine, name, counter):
    def velocities(engine, first):
        system = with_clock(SCENARIOS[name](engine), step=first, **{counter: first})
        system.integrator.run(6)
        assert system._state["clock"][counter] == first + 6
        return outcome(system)["v"]

    across = velocities(SCALAR, 2**32 - 3)
    assert_within(velocities(engine, 2**32 - 3), across, 100 * engine.precision)
    assert np.median(abs(velocities(engine, 2**32 + 1) - velocities(engine, 1))) > 1e-3


def on_a_binary_grid(model):
    """Its coordinates then lose no digit when they are a million boxes larger."""
    box, pos = (np.round(values * 2**20) / 2**20 for values in (model.box, model.pos))
    return replace(model, box=box, pos=pos)


def test_particles_a_million_boxes_away(engine):
    model = on_a_binary_grid(molecules((5, 6, 4)))
    images = np.random.default_rng(1).choice([-FAR, 0, FAR], model.pos.shape)
    near, far = (
        model.build(engine),
        replace(model, pos=model.pos + images * model.box).build(engine),
    )
    assert_agrees(far, model, engine)
    for system in near, far:
        system.integrator.run(100)
    assert np.array_equal(model.read(far, "pos_folded"), model.read(near, "pos_folded"))
    assert np.array_equal(model.read(far, "image_box"), model.read(near, "image_box") + images)
    model.follow(near)
    assert_agrees(far, model, engine)


def test_a_drop_a_million_boxes_along_an_open_axis(engine):
    drop = on_a_binary_grid(molecules((5, 6, 4), periodic=(False, True, True)))
    pos = drop.pos.copy()
    pos[len(drop) // 5 * 2 :, 0] += FAR * drop.box[0]  # whole chains
    model = replace(drop, pos=pos)
    system = model.build(engine)
    assert_agrees(system, model, engine)
