"""What each member of `system.offload` does off and on the device."""

import numpy as np
import pytest

import doppiomd
from support.brute_force import assert_agrees
from support.engines import SCALAR
from support.marks import without_gpu
from support.placement import BONDED, PARTS, on_device, place
from support.systems import molecules

each_part = pytest.mark.parametrize("name", PARTS)


@pytest.fixture
def model():
    return molecules(shape=(5, 4, 4))


@pytest.fixture
def system(model):
    return model.build(SCALAR)


def refresh_everything(system):
    offload, (bond, *angles, dihedral) = system.offload, system.bonded_inter
    for name in PARTS:
        getattr(offload, name).refresh()
    offload.engine.refresh_potentials()
    offload.engine.refresh_fluxes()
    offload.engine.refresh_boundary_conditions()
    offload.bonds.refresh(bond)
    offload.angles.refresh(*angles)
    offload.dihedrals.refresh(dihedral._bond_id)


@each_part
def test_a_part_starts_on_the_host_with_nothing_chosen(system, name):
    part = getattr(system.offload, name)
    part.from_device()
    part.clear_device()
    assert part.get_params() == {"on_device": False, "device": -1, "blocks": None, "threads": None}
    assert f"\n{name}: host" in system.explain()


@each_part
def test_each_part_keeps_its_own_launch_shape(system, name):
    part = getattr(system.offload, name)
    part.blocks, part.threads = 2**31 - 1, 1024
    system.acceleration = "cpu-simd"
    assert (part.blocks, part.threads) == (2**31 - 1, 1024)
    assert sum(getattr(system.offload, other).threads is None for other in PARTS) == len(PARTS) - 1
    part.blocks = None
    assert (part.blocks, part.threads) == (None, 1024)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("threads", 0),
        ("threads", 1025),
        ("threads", 1.5),
        ("blocks", -1),
        ("blocks", 2**31),
        ("blocks", "auto"),
    ],
)
def test_a_launch_shape_past_the_limits_is_refused(system, key, value):
    angles = system.offload.angles
    angles.blocks, angles.threads = 7, 64
    with pytest.raises(ValueError, match=key):
        setattr(angles, key, value)
    assert (angles.blocks, angles.threads) == (7, 64)


def test_only_the_settings_can_be_written(system):
    for owner, name in (system.offload, "bonds"), (system.offload.bonds, "on_device"):
        with pytest.raises(RuntimeError, match="read-only"):
            setattr(owner, name, True)
    with pytest.raises(AttributeError, match="angles"):
        system.offload.angels = None


def test_a_refresh_off_the_device_changes_no_bit(model, system):
    untouched = model.build(SCALAR)
    untouched.integrator.run(10)
    system.integrator.run(5)
    refresh_everything(system)
    system.integrator.run(5)
    assert np.array_equal(model.read(system, "v"), model.read(untouched, "v"))


@without_gpu
@each_part
def test_asking_for_a_missing_gpu_raises_and_changes_nothing(model, system, name):
    part = getattr(system.offload, name)
    for ask in part.to_device, lambda: setattr(part, "device", 0):
        with pytest.raises(RuntimeError, match=r"^CUDA error: "):
            ask()
    assert (on_device(system), part.device) == (set(), -1)
    assert_agrees(system, model, SCALAR)


@without_gpu
def test_a_mode_that_falls_back_leaves_all_on_the_host(system):
    system.acceleration = "gpu-default"
    assert on_device(system) == set()


@pytest.mark.gpu
@each_part
def test_a_part_on_the_device(system, name):
    part = getattr(system.offload, name)
    part.threads = 64
    for _ in range(2):
        part.to_device()
        assert on_device(system) == {name}
    assert part.device == system.cuda_init_handle.device
    assert f"\n{name}: device" in system.explain()
    for key in "blocks", "threads":
        with pytest.raises(RuntimeError, match="from_device"):
            setattr(part, key, 128)
    assert (part.blocks, part.threads) == (None, 64)
    part.from_device()
    part.threads = 128
    assert (on_device(system), part.threads) == (set(), 128)


@pytest.mark.gpu
def test_the_parts_share_one_device_which_the_engine_holds_fast(model, system):
    offload = system.offload
    offload.engine.device = 0
    assert {getattr(offload, name).device for name in PARTS} == {0}
    offload.bonds.clear_device()
    assert offload.engine.device == -1

    offload.angles.to_device()
    last = doppiomd.cuda_init.device_count() - 1
    offload.angles.device = last
    with pytest.raises(RuntimeError, match=r"^CUDA error: "):
        offload.angles.device = last + 1
    assert (offload.angles.on_device, offload.angles.device) == (True, last)
    assert_agrees(system, model, SCALAR)
    offload.angles.clear_device()
    assert (offload.angles.on_device, offload.angles.device) == (True, 0)

    offload.engine.to_device()
    for part in offload.engine, offload.angles, offload.bonds:
        with pytest.raises(RuntimeError, match="engine"):
            part.device = 0
        with pytest.raises(RuntimeError, match="engine"):
            part.clear_device()
    assert_agrees(system, model, SCALAR)


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("mode", "parts"),
    [("none", []), ("cpu-simd", []), ("gpu-library", ["electrostatics"]), ("gpu-cuda", PARTS)],
)
def test_a_mode_is_a_preset(system, mode, parts):
    system.acceleration = mode
    assert on_device(system) == set(parts)
    place(system, {"angles"})
    for math_mode in "mixed", "mixed", "fp64":
        system.math_mode = math_mode
        assert on_device(system) == {"angles"}
    assert "system.offload" in system.explain()
    system.acceleration = mode
    assert on_device(system) == set(parts)


@pytest.mark.gpu
@pytest.mark.parametrize("parts", [BONDED, PARTS], ids=["bonded", "all"])
def test_a_refresh_on_the_device_keeps_the_physics(model, system, parts):
    untouched = model.build(SCALAR)
    place(system, parts)
    for each in system, untouched:
        each.thermostat.set_langevin(kT=1, gamma=1, seed=3)
        each.integrator.run(5)
        refresh_everything(each)
        each.integrator.run(5)
    np.testing.assert_allclose(model.read(system, "v"), model.read(untouched, "v"), atol=1e-10)


@pytest.mark.gpu
def test_a_refresh_builds_the_rows_again_and_checks_its_bonds(system):
    angles = system.offload.angles
    angles.to_device()
    system.integrator.run(1)
    assert system.cell_system.verlet_reuse == 0
    angles.refresh(system.bonded_inter[1])
    system.integrator.run(1)
    assert system.cell_system.verlet_reuse == 1
    with pytest.raises(ValueError, match="FeneBond is not among the angles"):
        angles.refresh(system.bonded_inter[0])
    with pytest.raises(RuntimeError, match="bonded_inter"):
        angles.refresh(doppiomd.interactions.AngleCosine(bend=1, phi0=1))
