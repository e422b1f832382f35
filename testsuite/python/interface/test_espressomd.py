"""What scripts and test suites that were written for ESPResSo rely on."""

import copy
import importlib
import inspect
import os
import pickle
import pty
import subprocess
import sys

import pytest

import doppiomd
from doppiomd import _not_yet, reaction_methods
from support.processes import output, python

pytestmark = pytest.mark.one_rank

SUITE = """
import unittest
import espressomd, espressomd.lb, espressomd.plugins.ase
from espressomd.magnetostatics import DipolarP3M

class Fluid(espressomd.lb.LBFluidWalberla):
    pass

@unittest.skipUnless(espressomd.has_features("DIPOLES"), "no dipoles")
class Magnets(unittest.TestCase):
    solver = DipolarP3M
    def test_solver(self):
        self.solver(prefactor=1)

def test_volume():
    assert espressomd.System(box_l=[1, 2, 3]).volume() == 6
"""


def test_pytest_runs_a_suite_that_names_what_is_missing(tmp_path):
    path = tmp_path / "test_suite.py"
    path.write_text(SUITE)
    result = python("-m", "doppiomd", "-m", "pytest", path, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    assert "1 passed, 1 skipped" in output(result)


def test_the_prompt_outlasts_an_error_and_completes_names(tmp_path):
    keyboard, terminal = pty.openpty()
    variables = os.environ | {"HOME": str(tmp_path), "TERM": "dumb"}  # the history goes there
    command = [sys.executable, "-m", "doppiomd"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with (
        subprocess.Popen(command, env=variables, **streams) as job,
        os.fdopen(keyboard, "r+b", 0) as tty,
    ):
        os.close(terminal)

        def until_prompt():
            text = b""
            while not text.endswith(b">>> "):
                text += tty.read(4096)
            return text.decode()

        def answer(line):
            tty.write(f"{line}\n".encode())
            return until_prompt()

        try:
            assert "Doppio" in until_prompt()
            answer("import espressomd; system = espressomd.System(box_l=[7, 2, 3])")
            assert "did you mean 'time_step'" in answer("system.timestep = 1")
            assert answer("1 / 0").count('File "') == 1
            assert "<module 'builtins'" in answer("__builtins__")
            assert "42.0" in answer("system.volu\t")
            tty.write(b"\x04")
            assert job.wait(60) == 0
        finally:
            job.kill()


def test_one_call_installs_the_alias_ahead_of_another_espressomd(tmp_path):
    (tmp_path / "espressomd.py").touch()
    source = """if True:
        import sys
        sys.path.insert(0, sys.argv[1])
        import doppiomd, espressomd
        try:
            doppiomd.install_espressomd_alias()
        except RuntimeError:
            print("refused")
        del sys.modules["espressomd"]
        doppiomd.install_espressomd_alias()
        doppiomd.install_espressomd_alias()
        from espressomd.shapes import Wall
        print(Wall is doppiomd.shapes.Wall, doppiomd.version.friendly())
    """
    assert output(python("-c", source, tmp_path)).split() == ["refused", "True", "4.3"]


@pytest.mark.parametrize("name", sorted(_not_yet.MODULES))
def test_a_missing_module_imports_and_says_so_on_use(name):
    parent, _, last = f"doppiomd.{name}".rpartition(".")
    module = getattr(importlib.import_module(parent), last)
    assert module is importlib.import_module(f"doppiomd.{name}")
    assert module.Anything is module.Anything
    with pytest.raises(NotImplementedError, match=r"does not have .* yet"):
        module.Anything(agrid=1)
    with pytest.raises(NotImplementedError, match=r"Anything\.member"):
        module.Anything.member()


def test_missing_classes_can_be_named():
    for name in _not_yet.SUBJECT_OF.keys() - _not_yet.MODULES:
        owner, _, member = name.partition(".")
        if owner.islower():
            stand_in = getattr(getattr(doppiomd, owner), member)
            with pytest.raises(NotImplementedError, match=member):
                stand_in()
    with pytest.raises(AttributeError, match="did you mean 'P3M'"):
        doppiomd.electrostatics.P3m()
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("doppiomd.absent")


def test_missing_members_say_so(system, chain):
    owners = system, system.thermostat, system.integrator, system.electrostatics, chain
    owners += system.part.by_id(0), system.non_bonded_inter[0, 0]
    by_class = {type(owner).__name__: owner for owner in owners}
    for name in _not_yet.SUBJECT_OF:
        kind, _, member = name.partition(".")
        if kind == "Propagation":
            with pytest.raises(NotImplementedError, match=name) as refusal:
                chain.propagation = doppiomd.propagation.Propagation[member]
            assert isinstance(refusal.value, ValueError)
        elif not kind.islower():
            with pytest.raises(NotImplementedError, match=name):
                setattr(by_class[kind], member, 1)
            assert hasattr(by_class[kind], member) == (member == "extension")
    system.electrostatics.extension = None
    with pytest.raises(NotImplementedError, match="magnetic dipoles"):
        system.part.add(pos=[0, 0, 0], dip=[0, 0, 1])
    with pytest.raises(NotImplementedError, match="magnetic dipoles"):
        system.part.select(dipm=1)
    with pytest.raises(NotImplementedError, match="lattice-Boltzmann"):
        system.part.by_id(0).vs_auto_relate_to(1, couple_to_lb=True)
    assert not chain.virtual.any()


def test_whatever_is_read_only_raises_a_runtime_error(system, spring):
    for owner, name in [(spring, "params"), (system.cell_system, "fully_connected_boundary")]:
        with pytest.raises(RuntimeError, match="read-only") as refusal:
            setattr(owner, name, None)
        assert isinstance(refusal.value, AttributeError)


def test_reaction_methods_take_their_arguments_in_order(system):
    kind = reaction_methods.ConstantpHEnsemble
    method = kind(2.0, 0.5, 7, {1: 0.2}, "parallel", 4.0)
    values = [getattr(method, name) for name in list(inspect.signature(kind).parameters)[:-1]]
    assert values == [2.0, 0.5, 7, {1: 0.2}, "parallel", 4.0]
    assert (method.exclusion_range, method.seed) == (0.5, 7)
    with pytest.raises(doppiomd.ArgumentError, match="once each"):
        reaction_methods.WidomInsertion(1.0, 1, kT=1.0)


def test_two_wrappers_of_a_pair_potential_are_equal(system):
    pairs = system.non_bonded_inter
    assert pairs[0, 1].wca == pairs[1, 0].wca == copy.copy(pairs[0, 1]).wca
    other = doppiomd.System(box_l=[1, 1, 1]).non_bonded_inter
    assert pairs[0, 1].wca not in (pairs[0, 0].wca, pairs[0, 1].hat, other[0, 1].wca)


def test_a_missing_or_unknown_argument_has_every_type_that_scripts_catch(system):
    widom = reaction_methods.WidomInsertion(kT=1, seed=1)
    for call, name in [
        (lambda: system.rotate_system(phi=0, theta=0), "alpha"),
        (lambda: system.cell_system.tune_skin(min_skin=0.1), "max_skin"),
        (lambda: system.cell_system.set_regular_decomposition(lists=True), "lists"),
        (lambda: system.velocity_difference([0, 0, 0], [1, 1, 1]), "two particles"),
        (doppiomd.io.writer.h5md.H5md, "file_path"),
        (lambda: doppiomd.constraints.ForceField(scale=1), "scale"),
        (lambda: doppiomd.cluster_analysis.ClusterStructure(criterion=None), "criterion"),
        (lambda: widom.add_reaction(gamma=1), "gamma"),
        (lambda: widom.add_reaction(0, [1], [], [], {0: 0}), "reactant_types"),
        (lambda: widom.set_wall_constraints_in_z_direction(1), "slab_end_z"),
    ]:
        with pytest.raises(doppiomd.ArgumentError, match=name):
            call()
    with pytest.raises(ValueError, match="checkpoint id"):
        doppiomd.checkpointing.Checkpoint()


def test_solvers_and_schemes_of_sites_set_several_parameters(system):
    solver = doppiomd.electrostatics.DH(prefactor=1, kappa=1, r_cut=2)
    system.electrostatics.solver = solver
    system.part.add(pos=[1, 1, 1], q=1)
    with pytest.raises(RuntimeError, match="kappa is read-only"):
        solver.set_params(check_neutrality=False, kappa=2)
    with pytest.raises(doppiomd.ArgumentError, match="did you mean 'check_neutrality'"):
        solver.set_params(check_neutralty=False)
    with pytest.raises(doppiomd.SimulationError, match="neutral"):
        system.integrator.run(0)
    solver.set_params(check_neutrality=False)
    system.integrator.run(0)

    system.virtual_sites = doppiomd.virtual_sites.VirtualSitesRelative()
    with pytest.raises(doppiomd.ArgumentError, match="quaternion"):
        system.virtual_sites.set_params(override_cutoff_check=True, quaternion=True)
    system.virtual_sites.set_params(have_quaternion=True)
    assert system.virtual_sites.get_params() == {
        "have_quaternion": True,
        "override_cutoff_check": False,
    }


def test_the_error_of_missing_features_keeps_its_text_in_a_pickle():
    with pytest.raises(doppiomd.FeaturesError) as refusal:
        doppiomd.assert_features("WCA", "DIPOLES")
    assert str(pickle.loads(pickle.dumps(refusal.value))) == "Missing features DIPOLES"
