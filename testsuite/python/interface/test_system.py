"""The System and its members, as scripts see them."""

import gc
import inspect
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import doppiomd


def test_defaults():
    system = doppiomd.System([4, 5, 6])
    assert (system.time_step, system.time, system.force_cap) == (-1, 0, 0)
    assert (system.min_global_cut, system.max_cut_bonded, system.max_cut_nonbonded) == (-1, -1, -1)
    assert (system.cell_system.skin, system.cell_system.interaction_range) == (0, -1)
    assert system.periodicity.tolist() == [True] * 3
    assert system.volume() == 120
    assert system.thermostat.kT is None
    assert system.thermostat.get_state() == [{"type": "OFF"}]
    assert isinstance(system.integrator.integrator, doppiomd.integrate.VelocityVerlet)
    state = system.cell_system.get_state()
    assert np.prod(state["node_grid"]) == state["n_nodes"]


def test_the_integrator_shares_the_systems_clock():
    system = doppiomd.System(box_l=[4, 5, 6], time=2, time_step=0.25, force_cap=3)
    assert (system.integrator.time_step, system.integrator.force_cap) == (0.25, 3)
    assert system.integrator.run(4) is None
    assert system.time == 3
    system.integrator.time = 0
    assert system.time == 0


def test_distances_use_the_nearest_image(system):
    system.periodicity = [1, 1, 0]
    p = system.part.add(pos=[1, 1, 1])
    assert_allclose(system.distance_vec(p, [9, 35, 13]), [-2, -2, 12])
    assert system.distance([9, 1, 1], p) == pytest.approx(2)


@pytest.mark.parametrize(
    ("direction", "edges"), [("xyz", [20, 20, 20]), ("y", [10, 20, 10]), (2, [10, 10, 20])]
)
def test_rescaling(direction, edges):
    system = doppiomd.System(box_l=[10, 10, 10])
    p = system.part.add(pos=[1, 16, -3], v=[1, 2, 3])
    system.change_volume_and_rescale_particles(20, dir=direction)
    assert_array_equal(system.box_l, edges)
    assert_allclose(p.pos, np.multiply([1, 16, -3], edges) / 10)
    assert_array_equal(p.v, [1, 2, 3])


def test_pair_parameters(system):
    lj = system.non_bonded_inter[1, 0].lennard_jones
    assert (lj.cutoff, lj.epsilon) == (-1, 0)
    lj.set_params(epsilon=2, sigma=1, cutoff=2, shift="auto", offset=0.5)
    assert system.non_bonded_inter[0, 1] == system.non_bonded_inter[1, 0]
    assert system.non_bonded_inter[0, 1].lennard_jones.get_params() == pytest.approx(
        {"epsilon": 2, "sigma": 1, "cutoff": 2, "shift": 2**-6 - 2**-12, "offset": 0.5, "min": 0}
    )
    system.cell_system.skin = 0.25
    assert (system.max_cut_nonbonded, system.cell_system.interaction_range) == (2.5, 2.75)

    lj.set_params(epsilon=3)  # incomplete, so it changes only what it names
    assert (lj.epsilon, lj.offset) == (3, 0.5)
    lj.set_params(epsilon=1, sigma=1, cutoff=2, shift=0)  # complete, so it starts afresh
    assert lj.offset == 0


@pytest.mark.parametrize(
    "unset",
    [lambda table: table[0, 0].wca.deactivate(), lambda t: t[0, 0].reset(), lambda t: t.reset()],
)
def test_unsetting_a_potential(system, unset):
    wca = system.non_bonded_inter[0, 0].wca
    wca.set_params(1, 2)
    assert wca.get_params() == pytest.approx({"epsilon": 1, "sigma": 2, "cutoff": 2 ** (7 / 6)})
    unset(system.non_bonded_inter)
    assert (wca.epsilon, wca.cutoff, system.max_cut_nonbonded) == (0, -1, -1)


def test_the_thermostat_remembers_its_seed(system):
    thermostat = system.thermostat
    thermostat.set_langevin(kT=2, gamma=0.5, seed=42)
    system.integrator.run(3)
    thermostat.turn_off()
    assert not thermostat.langevin.is_active
    thermostat.set_langevin(1, [1, 2, 3])
    (state,) = thermostat.get_state()
    assert (state["type"], state["kT"], state["seed"], state["counter"]) == ("LANGEVIN", 1, 42, 3)
    assert state["gamma"] == state["gamma_rotation"] == [1, 2, 3]


def test_steepest_descent_counts_its_steps(system):
    system.part.add(pos=[1, 1, 1], ext_force=[1, 0, 0])
    system.integrator.set_steepest_descent(f_max=0, gamma=1, max_displacement=0.1)
    assert system.integrator.get_state()["integrator"].get_params()["max_displacement"] == 0.1
    assert system.integrator.run(5) == 5
    system.integrator.set_vv()
    assert system.integrator.run(5) is None


@pytest.mark.parametrize("high", [2, 999_999])
def test_there_is_a_key_for_every_pair_of_types(system, high):
    system.non_bonded_inter[0, high].wca.set_params(epsilon=1, sigma=1)
    system.part.add(pos=[[4.5, 1, 1], [5.5, 1, 1]], type=[high, 0], mol_id=[0, 1])
    energy = system.analysis.energy()
    assert energy["non_bonded", 0, high] == energy["non_bonded_inter", 0, high] == pytest.approx(1)
    assert energy["non_bonded_intra", 0, high] == energy["non_bonded", 1, 2] == 0
    assert energy["coulomb", 1] == energy["external_fields"] == energy["virtual_sites", 0] == 0
    assert ("non_bonded", 0, high + 1) not in energy
    assert ("non_bonded", high, 0) not in energy

    tensor, pressure = system.analysis.pressure_tensor(), system.analysis.pressure()
    assert len(tensor) == len(pressure) == len(energy)
    assert_allclose(tensor["total"] * system.volume(), np.diag([24, 0, 0]), atol=1e-12)
    assert pressure["non_bonded", 0, high] * system.volume() == pytest.approx(8)
    assert_array_equal(tensor["non_bonded", 1, 1], np.zeros((3, 3)))


def test_a_broken_bond_can_be_caught_and_mended(system):
    fene = doppiomd.interactions.FeneBond(k=1, d_r_max=1.5)
    system.bonded_inter.add(fene)
    a, b = system.part.add(pos=[[7, 9, 9], [9, 9, 9]])
    a.add_bond((fene, b))
    with pytest.raises(doppiomd.SimulationError, match="bond"):
        system.integrator.run(1)
    b.pos = [8, 9, 9]
    system.integrator.run(1)
    assert b.v[0] < 0


def simulate(seed):
    system = doppiomd.System(box_l=[6, 6, 6], time_step=0.005)
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=1)
    particles = system.part.add(pos=1.5 * np.indices((4, 4, 4)).reshape(3, -1).T)
    system.thermostat.set_langevin(kT=1, gamma=1, seed=seed)
    for _ in range(10):
        system.integrator.run(5)
    return particles.pos


def test_systems_on_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(3) as pool:
        side_by_side = list(pool.map(simulate, range(6)))
    assert_array_equal(side_by_side, [simulate(seed) for seed in range(6)])


def test_threads_may_share_a_system(system):
    with ThreadPoolExecutor(3) as pool:
        handles = list(pool.map(lambda q: system.part.add(pos=[1, 1, 1], q=q), range(200)))
    assert [p.q for p in handles] == list(range(200))


def test_a_handle_outlives_its_system():
    gc.disable()  # the System holds no cycle, so it goes at once
    try:
        system = doppiomd.System(box_l=[5, 5, 5])
        p, reference = system.part.add(pos=[1, 2, 3]), weakref.ref(system)
        del system
        assert reference() is None
    finally:
        gc.enable()
    assert p.pos.tolist() == [1, 2, 3]


def test_help_comes_from_the_tables(system):
    assert str(inspect.signature(system.integrator.run)) == (
        "(steps=1, recalc_forces=False, reuse_forces=False, until_step=None, *, "
        "progress: bool | None = None)"
    )
    assert "d_r_max : float, > 0" in doppiomd.interactions.FeneBond.__doc__
    assert "3 floats" in doppiomd.System.box_l.__doc__


def test_features():
    assert doppiomd.has_features("WCA", ["MASS", "EXCLUSIONS"])
    assert not doppiomd.has_features(["WCA", "WALBERLA"])
    assert doppiomd.missing_features("WCA", "WALBERLA", "NEW") == ["NEW", "WALBERLA"]
    with pytest.raises(RuntimeError, match="'WCA'"):
        doppiomd.has_features("WCB")
    with pytest.raises(doppiomd.FeaturesError, match="WALBERLA"):
        doppiomd.assert_features(["WCA", "WALBERLA"])
    assert doppiomd.version.friendly() == doppiomd.__version__
