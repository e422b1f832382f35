"""A restart goes on as if nothing had happened."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd import electrostatics
from support import processes, scenarios
from support.engines import GPU, VECTOR
from support.systems import ideal_gas, liquid, melt


def reloaded(system, folder):
    system.save(folder / "state.h5")
    return doppiomd.load(folder / "state.h5")


def assert_same_bits(first, second):
    np.testing.assert_equal(scenarios.outcome(first), scenarios.outcome(second))


def tuned_salt(engine):
    system = scenarios.soft_liquid(engine, melt())
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=5)
    return scenarios.charge(system, electrostatics.P3M(prefactor=2.0, accuracy=1e-3, verbose=False))


@pytest.mark.parametrize("name", scenarios.SCENARIOS)
def test_every_model_goes_on_bit_for_bit(engine, name, tmp_path):
    original = scenarios.SCENARIOS[name](engine)
    original.integrator.run(23)
    copy = reloaded(original, tmp_path)
    assert (copy.acceleration, copy.math_mode) == (engine.acceleration, engine.math_mode)
    for system in (original, copy):
        system.integrator.run(25)
    assert_same_bits(original, copy)


def test_an_edit_that_needs_no_new_lists_just_before_the_save(engine, tmp_path):
    original = scenarios.soft_liquid(engine, melt())
    original.integrator.run(23)
    original.part.by_id(3).mass = 1.5
    copy = reloaded(original, tmp_path)
    for system in (original, copy):
        system.integrator.run(25)
    assert_same_bits(original, copy)


def test_saving_does_not_disturb_the_run(engine, restored):
    unbroken, saved = tuned_salt(engine), tuned_salt(engine)
    unbroken.integrator.run(200)
    saved.integrator.run(100)
    (copy,) = restored(*restored(saved))  # a System that has not run since hands its lists on
    assert_same_bits(saved, copy)
    for system in (saved, copy):
        system.integrator.run(until_step=200)
        assert system.step == 200
        assert_same_bits(unbroken, system)


def test_particles_without_lists_are_folded_at_the_same_steps(engine, tmp_path):
    original = ideal_gas(50, kT=400.0).build(engine)
    original.integrator.run(150)
    copy = reloaded(original, tmp_path)
    for system in (original, copy):
        system.integrator.run(150)
    assert_same_bits(original, copy)


ACTS = {
    "run": lambda system: system.integrator.run(7),
    "measure": lambda system: system.analysis.energy(),
    "nudge": lambda system: setattr(system.part.by_id(3), "pos", system.part.by_id(3).pos + 0.01),
    "kick": lambda system: setattr(system.part.by_id(5), "v", [1.0, 2.0, 3.0]),
    "exclude": lambda system: setattr(system.part.by_id(0), "exclusions", [30]),
    "skin": lambda system: setattr(system.cell_system, "skin", 0.3),
    "heat": lambda system: system.thermostat.set_langevin(kT=1.5, gamma=1.0, seed=1),
    "stretch": lambda system: system.change_volume_and_rescale_particles(7.8, "x"),
}
scripts = st.lists(st.sampled_from(list(ACTS)), max_size=4)


@settings(max_examples=15)
@given(before=scripts, after=scripts)
def test_a_checkpoint_may_come_anywhere_in_a_script(engine, tmp_path_factory, before, after):
    unbroken, saved = (melt().build(engine) for _ in range(2))
    for system in (unbroken, saved):
        for act in ["run", *before]:
            ACTS[act](system)
    copy = reloaded(saved, tmp_path_factory.mktemp("state"))
    for system in (unbroken, saved, copy):
        for act in [*after, "run"]:
            ACTS[act](system)
    assert_same_bits(unbroken, saved)
    assert_same_bits(unbroken, copy)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_hardly_any_particles(engine, count, tmp_path):
    original = liquid().build(engine)
    original.part.by_ids(range(count, len(original.part))).remove()
    original.integrator.run(3)
    copy = reloaded(original, tmp_path)
    for system in (original, copy):
        system.integrator.run(3)
    assert_same_bits(original, copy)


def test_it_goes_on_with_another_engine(engine, tmp_path):
    original = tuned_salt(engine)
    original.integrator.run(20)
    for source, target in ((original, VECTOR), (reloaded(original, tmp_path), engine)):
        copy = reloaded(source, tmp_path)
        target.select(copy)
        np.testing.assert_equal(copy.part.all().pos, source.part.all().pos)
        energies = [system.analysis.energy()["total"] for system in (source, copy)]
        assert energies[0] == pytest.approx(energies[1], rel=max(engine.precision / 100, 1e-12))
        VECTOR.select(original)


def test_until_step():
    system = liquid().build(VECTOR)
    system.integrator.run(3)
    system.time = 0
    system.integrator.run(until_step=10)
    system.integrator.run(until_step=10)
    assert system.step == 10
    with pytest.raises(ValueError, match="until_step is 9, but the System is at step 10"):
        system.integrator.run(until_step=9)
    with pytest.raises(ValueError, match="not both"):
        system.integrator.run(5, until_step=20)


MOVE = """
import sys, numpy as np, doppiomd
from support import engines, scenarios
action, checkpoint, result = sys.argv[1:]
if action == "save":
    system = scenarios.charged_bonds_under_a_piston(engines.VECTOR)
    system.auto_exclusions(2)
    system.integrator.run(30)
    system.save(checkpoint)
else:
    system = doppiomd.load(checkpoint)
everyone = system.part.all()
found = {"pos": everyone.pos, "v": everyone.v, "energy": system.analysis.energy()["total"]}
system.integrator.run(10)
np.savez(result, **found, later=everyone.pos, mode=system.acceleration)
"""


def outcome_of(action, folder, ranks, **variables):
    arguments = action, folder / "state.h5", folder / "result.npz"
    processes.output(
        processes.python("-c", MOVE, *arguments, ranks=ranks, **processes.WITH_SUPPORT, **variables)
    )
    with np.load(arguments[-1]) as result:
        return dict(result)


def assert_same_state(found, expected):
    np.testing.assert_equal([found["pos"], found["v"]], [expected["pos"], expected["v"]])
    assert found["energy"] == pytest.approx(expected["energy"], rel=1e-12)
    np.testing.assert_allclose(found["later"], expected["later"], rtol=0, atol=1e-9)


@pytest.mark.one_rank
def test_it_loads_on_any_number_of_ranks(tmp_path):
    expected = outcome_of("save", tmp_path, 4)
    np.testing.assert_equal(outcome_of("load", tmp_path, 4), expected)
    assert_same_state(outcome_of("load", tmp_path, 3), expected)
    on_one = outcome_of("load", tmp_path, 1, DOPPIO_ACCELERATION="none")
    assert_same_state(on_one, expected)
    assert on_one["mode"] == "none"


@pytest.mark.gpu
@pytest.mark.one_rank
def test_it_moves_between_ranks_and_the_device(tmp_path):
    expected = outcome_of("save", tmp_path, 4)
    on_device = outcome_of("load", tmp_path, 1, DOPPIO_ACCELERATION="gpu-cuda")
    assert_same_state(on_device, expected)
    assert on_device["mode"] == "gpu-cuda"


@pytest.mark.gpu
@pytest.mark.one_rank
def test_a_checkpoint_from_the_device_loads_without_one(tmp_path):
    system = liquid().build(GPU)
    system.offload.bonds.from_device()
    system.integrator.run(10)
    assert not reloaded(system, tmp_path).offload.bonds.on_device
    script = """
import sys, doppiomd
system = doppiomd.load(sys.argv[1])
system.integrator.run(1)
print(system.acceleration)
"""
    result = processes.python("-c", script, tmp_path / "state.h5", CUDA_VISIBLE_DEVICES="")
    assert processes.output(result) == "cpu-simd\n"
    assert "was on a GPU" in result.stderr


def test_a_particle_that_has_flown_off_along_an_open_axis_loads(engine, tmp_path):
    system = engine.system([8, 8, 8], periodicity=[False, True, True], time_step=1.0)
    system.part.add(pos=[7.99e9, 1, 1], v=[1e6, 0, 0])
    system.integrator.run(20)
    system.save(tmp_path / "state.h5")
    loaded = doppiomd.load(tmp_path / "state.h5")
    loaded.integrator.run(10)
    assert loaded.part.by_id(0).pos.tolist() == [8.02e9, 1, 1]
