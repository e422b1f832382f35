"""What objects show at a prompt: their repr, their help and what Tab completes."""

import html
import inspect
import pydoc
import rlcompleter

import numpy as np
import pytest

import doppiomd
from doppiomd import _bridge, constraints, observables, shapes
from doppiomd._expressions import Formula
from support.everything import crowded_system, loose_objects

pytestmark = pytest.mark.one_rank

CLASSES = [kind for kind in _bridge.python_classes.values() if not issubclass(kind, Formula)]


def test_no_object_shows_an_address(tmp_path):
    system = crowded_system()
    system.context.close()
    members = [getattr(system, name) for name in ("actors", "context", "virtual_sites")]
    members += [getattr(system, name) for name in system._members]
    for thing in [system, *members, *system.constraints, *loose_objects(system, tmp_path)]:
        assert repr(thing).startswith(f"{type(thing).__name__}(")
        assert " at 0x" not in repr(thing)


def test_parameters_are_shown_and_long_ones_are_cut(system):
    assert repr(shapes.Wall(normal=[0, 0, 2], dist=1)) == "Wall(normal=[0.0, 0.0, 1.0], dist=1.0)"
    many = observables.ComPosition(ids=range(10**5))
    assert repr(many) == "ComPosition(ids=[0, 1, 2, 3, 4, 5, ...])"
    field = constraints.ElectricPotential(field=np.ones((9, 9, 9, 1)), grid_spacing=[2, 2, 2])
    system.constraints.add(field)
    assert repr(system.constraints) == (
        "Constraints([ElectricPotential(field=<array of shape (9, 9, 9, 1)>, "
        "grid_spacing=[2.0, 2.0, 2.0])])"
    )
    assert repr(shapes.Wall.__new__(shapes.Wall)).startswith("<Wall: ")


def test_systems_particles_and_pairs(system, chain):
    assert repr(system).startswith("System(5 particles, box_l=[10.0, 12.0, 14.0], time_step=0.01")
    assert repr(chain) == "ParticleSlice(5 particles, id=[0, 1, 2, 7, 9])"
    chain.q = -1
    assert repr(system.part.by_id(0)) == "ParticleHandle(id=0, pos=[3.0, 4.0, 7.0], q=-1.0)"
    assert "does not exist" in repr(system.part.by_id(5))
    pair = system.non_bonded_inter[1, 0]
    pair.expression.set_params("depth * r", depth=2, cutoff=1)
    assert "energy='depth * r', depth=2.0" in repr(pair)
    assert "depth" in dir(pair.expression)
    assert repr(system.non_bonded_inter) == "NonBondedInteractions({(0, 1): ['expression']})"


def test_the_table_of_a_system_is_bounded_and_escaped():
    system = crowded_system()
    system.bonded_inter[1] = doppiomd.interactions.Placeholder(kind="bond", name="<script>&")
    table = system._repr_html_()
    assert "<script" not in table
    assert html.escape("<script>&") in table
    for fact in ("periodic along x, y", "5 of type 3", "[0, 0] LennardJones", "DH(", "Langevin("):
        assert fact in table
    assert table.count("<br>...</td>") == 2  # pair potentials and bonds
    assert "Shear" not in doppiomd.System(box_l=[1, 1, 1])._repr_html_()


def test_tab_and_help_cover_every_parameter():
    for kind in CLASSES:
        page = pydoc.render_doc(kind, renderer=pydoc.plaintext)
        completer = rlcompleter.Completer({"thing": kind})
        completed = {name.partition("(")[0] for name in completer.attr_matches("thing.")}
        for field in (parameter.field for parameter in kind._table.parameters):
            if not field.name.startswith("_"):
                assert f"thing.{field.name}" in completed, kind
                member = getattr(kind, field.name)
                assert member.__doc__ or inspect.ismemberdescriptor(member), (kind, field.name)
                assert field.name in page, kind


def test_constructors_and_methods_name_their_arguments():
    for kind in CLASSES:
        public = [name for name in dir(kind) if not name.startswith("_")]
        for function in [kind, *filter(inspect.isfunction, (getattr(kind, n) for n in public))]:
            assert "*arguments" not in str(inspect.signature(function)), (kind, function)
    assert "n_r_bins" in inspect.signature(observables.RDF).parameters
    assert "system" in inspect.signature(observables.RDF).parameters
    assert "max_displacement :" in doppiomd.integrate.IntegratorHandle.set_steepest_descent.__doc__


def test_each_reaction_method_describes_its_own_add_reaction():
    methods = doppiomd.reaction_methods
    for kind in methods.ReactionEnsemble, methods.ConstantpHEnsemble, methods.WidomInsertion:
        _, *names = inspect.signature(kind.add_reaction).parameters
        assert all(f"`{name}`" in kind.add_reaction.__doc__ for name in names)
        assert ("gamma" in names) == (kind is not methods.WidomInsertion)
        assert "dict from type" in " ".join(kind.add_reaction.__doc__.split())


def test_a_function_names_the_arguments_that_it_passes_on():
    function = doppiomd.polymer.linear_polymer_positions
    first, *_, last = inspect.signature(function).parameters
    assert (first, last) == ("n_polymers", "system")
    assert "bond_length :" in function.__doc__


def test_whatever_is_public_has_help():
    packaged = [getattr(doppiomd, name) for name in doppiomd.__all__]
    for module in filter(inspect.ismodule, packaged):
        for thing in (getattr(module, name) for name in module.__all__):
            assert inspect.getdoc(thing), thing
            for name, member in vars(thing).items() if inspect.isclass(thing) else ():
                is_code = inspect.isfunction(member) or isinstance(member, property)
                assert name.startswith("_") or not is_code or member.__doc__, (thing, name)
