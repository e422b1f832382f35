"""The keys of the solvers, their activation, and what they refuse."""

import pickle

import numpy as np
import pytest

import doppiomd
from doppiomd.electrostatics import DH, ELC, P3M, P3MGPU, ReactionField
from doppiomd.highlander import ThereCanOnlyBeOne
from support.engines import VECTOR
from support.ewald import ions
from support.marks import without_gpu

FIXED = {"mesh": 16, "cao": 4, "r_cut": 3.0, "alpha": 0.8, "tune": False}


def p3m(**keys):
    return P3M(**{"prefactor": 1, "accuracy": 1e-2, "verbose": False} | keys)


def elc(**keys):
    return ELC(**{"actor": p3m(), "gap_size": 3.0, "maxPWerror": 1e-3} | keys)


def screened(**keys):
    return DH(**{"prefactor": 1, "kappa": 1, "r_cut": 2} | keys)


@pytest.fixture
def system():
    return ions(VECTOR, (10, 10, 10), 20, within=([0, 0, 1], [10, 10, 6]))


@pytest.mark.parametrize(
    ("make", "keys"),
    [
        (p3m, {"prefactor": 0}),
        (p3m, {"accuracy": -1}),
        (p3m, {"mesh": 7}),
        (p3m, {"mesh": [8, 8]}),
        (p3m, {"cao": 8}),
        (p3m, {"cao": 0}),
        (p3m, {"cao": 5, "mesh": 4}),
        (p3m, {"r_cut": 0}),
        (p3m, {"alpha": -0.5}),
        (p3m, {"epsilon": -1}),
        (p3m, {"mesh_off": [0, -0.5, 0]}),
        (p3m, {"timings": 0}),
        (p3m, {"tune": False}),
        (p3m, {"tune_limits": [20, 10]}),
        (p3m, {"charge_neutrality_tolerance": -1}),
        (screened, {"kappa": -1}),
        (elc, {"actor": None}),
        (elc, {"gap_size": 0}),
        (elc, {"far_cut": 0}),
        (elc, {"delta_mid_top": 1.5}),
        (elc, {"delta_mid_top": -1, "delta_mid_bot": -1}),
        (elc, {"pot_diff": 1}),
    ],
)
def test_a_bad_key_is_named(make, keys):
    with pytest.raises(ValueError, match=next(iter(keys))):
        make(**keys)


def test_keys_read_back_and_are_read_only(system):
    solver = system.electrostatics.solver = p3m(epsilon="metallic", mesh_off=[-1] * 3, **FIXED)
    found = solver.get_params()
    assert (list(found["mesh"]), found["epsilon"], found["is_tuned"]) == ([16] * 3, 0, True)
    assert (found["alpha_L"], found["r_cut_iL"], *found["a"]) == pytest.approx(
        (8, 0.3, *[0.625] * 3)
    )
    assert solver.name() == "Coulomb::CoulombP3M"
    with pytest.raises(RuntimeError, match="read-only"):
        solver.cao = 3
    assert ReactionField(prefactor=1, kappa=0, epsilon1=1, epsilon2=8, r_cut=2).epsilon2 == 8


def test_tuning_keeps_what_it_is_given_and_reports(system, capsys):
    system.box_l = [10, 20, 15]
    solver = system.electrostatics.solver = p3m(mesh=[16, -1, -1], cao=5, r_cut=4.0, verbose=True)
    assert (list(solver.mesh), solver.cao, solver.r_cut) == ([16, 32, 24], 5, pytest.approx(4))
    assert "mesh [16, 32, 24], cao 5" in capsys.readouterr().out
    system.electrostatics.solver = p3m(tune_limits=[30, 40])
    assert 30 <= system.electrostatics.solver.mesh[0] <= 40


def test_both_spellings_act_on_one_slot(system):
    solver = p3m()
    system.actors.add(solver)
    assert system.electrostatics.solver is solver
    assert list(system.actors) == [system.actors[0]] == system.actors.active_actors == [solver]
    with pytest.raises(ThereCanOnlyBeOne):
        system.actors.add(solver)
    with pytest.raises(RuntimeError, match="already active"):
        system.actors.add(screened())
    energy = system.analysis.energy()["coulomb"]
    system.actors.remove(solver)
    assert (len(system.actors), system.analysis.energy()["coulomb"]) == (0, 0)
    with pytest.raises(RuntimeError, match="not active"):
        system.actors.remove(solver)
    system.electrostatics.solver = solver
    assert system.analysis.energy()["coulomb"] == pytest.approx(energy, rel=1e-12)


def shear(system):
    system.lees_edwards.set_boundary_conditions("x", "y", doppiomd.lees_edwards.Off())


def add_charge(system):
    system.part.add(pos=[1, 1, 1], q=1)


@pytest.mark.parametrize(
    ("change", "make", "cause"),
    [
        (lambda system: setattr(system, "periodicity", [True, True, False]), p3m, "periodicity"),
        (shear, p3m, "Lees-Edwards"),
        (lambda system: system.cell_system.set_n_square(), p3m, "regular decomposition"),
        (lambda system: system.part.clear(), p3m, "no charged particles"),
        (
            lambda system: setattr(system, "box_l", [10, 10, 12]),
            lambda: p3m(epsilon=2),
            "cubic box",
        ),
        (add_charge, p3m, "not charge neutral"),
        (add_charge, screened, "not charge neutral"),
        (add_charge, lambda: elc(delta_mid_top=0.5, check_neutrality=False), "net charge"),
        (None, lambda: p3m(accuracy=1e-20), "cannot reach"),
        (None, lambda: p3m(accuracy=1e-9, cao=1), "cannot reach"),
        (None, lambda: p3m(**FIXED | {"mesh": 2**20}), "too large for the memory"),
        (None, lambda: p3m(**FIXED | {"r_cut": 6}), "half a periodic"),
        (None, lambda: elc(gap_size=11), "no room"),
        (None, lambda: elc(gap_size=1e-3), "cannot reach its maxPWerror"),
        (None, lambda: elc(actor=p3m(**FIXED), delta_mid_top=0.5), "no room for images"),
    ],
)
def test_a_refused_solver_leaves_the_earlier_one(system, change, make, cause):
    earlier = system.electrostatics.solver = screened(check_neutrality=False)
    if change:
        change(system)
    energy = system.analysis.energy()["coulomb"]
    with pytest.raises(RuntimeError, match=cause):
        system.electrostatics.solver = make()
    assert system.electrostatics.solver is earlier
    assert system.analysis.energy()["coulomb"] == energy


def test_elc_makes_its_actor_metallic_when_it_is_activated(system):
    solver = elc(actor=p3m(epsilon=2), gap_size=2.9)
    assert solver.actor.epsilon == 2
    system.box_l = [10, 10, 10.1]
    system.part.by_id(0).pos = [1, 1, 7.2]  # on the plane, which rounds to just below that
    system.electrostatics.solver = solver
    assert solver.actor.epsilon == 0


def test_tuning_needs_a_time_step():
    system = doppiomd.System(box_l=[10] * 3)
    system.part.add(pos=[[1, 1, 1], [2, 2, 2]], q=[1, -1])
    earlier = system.electrostatics.solver = screened()
    before = pickle.dumps(system)
    with pytest.raises(RuntimeError, match="time_step"):
        system.electrostatics.solver = p3m()
    assert system.electrostatics.solver is earlier
    assert pickle.dumps(system) == before


def test_a_later_net_charge_is_an_error_until_it_is_allowed(system):
    solver = system.electrostatics.solver = p3m()
    add_charge(system)
    with pytest.raises(doppiomd.SimulationError, match="not charge neutral"):
        system.integrator.run(1)
    solver.charge_neutrality_tolerance = None
    assert not solver.check_neutrality
    system.integrator.run(1)


@without_gpu
def test_p3m_on_a_gpu_that_is_not_there(system):
    with pytest.raises(doppiomd.gpu.GpuError):
        system.electrostatics.solver = P3MGPU(prefactor=1, accuracy=1e-2)
    assert system.electrostatics.solver is None


@pytest.mark.gpu
def test_p3m_on_the_gpu_moves_the_mesh_and_outlives_a_release_of_cufft(system):
    system.electrostatics.solver = p3m(**FIXED)
    energy = system.analysis.energy()["coulomb"]
    system.electrostatics.solver = P3MGPU(prefactor=1, accuracy=1e-2, **FIXED)
    assert system.offload.electrostatics.on_device
    for _ in range(2):
        assert system.analysis.energy()["coulomb"] == pytest.approx(energy, rel=1e-5)
        system.context.libraries["cufft"].release()


def test_an_array_without_axes_is_one_size_for_the_mesh():
    solver = doppiomd.electrostatics.P3M(prefactor=1, accuracy=1e-3, mesh=np.array(8))
    assert solver.mesh.tolist() == [8, 8, 8]
