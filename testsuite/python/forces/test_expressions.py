"""Formulas of the script against NumPy, and against the potentials that are built in."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd import constraints, interactions, lees_edwards
from support.engines import VECTOR
from support.systems import liquid, molecules

LJ = "4 * epsilon * ((sigma / r)**12 - (sigma / r)**6)"
# For complex arguments, whose small imaginary part gives the derivative.
NUMPY = {
    **{
        name: getattr(np, name)
        for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "pi")
    },
    "abs": lambda x: x * np.sign(np.real(x)),
    "step": lambda x: 1.0 * (np.real(x) > 0),
    "max": lambda x, y: np.where(np.real(x) > np.real(y), x, y),
    "min": lambda x, y: np.where(np.real(x) < np.real(y), x, y),
}
DISTANCES = np.linspace(0.53, 2.41, 12)
FORMULAS = [
    (LJ, {"epsilon": 1.5, "sigma": 0.6}),
    ("sqrt(r) * log(r) + sin(2 * pi * r) / cosh(r) - tan(r / 2) + sinh(r) * tanh(3 - 2 * r)", {}),
    ("max(0, 1 - r / s)**2.5 + min(r, s) * abs(r - 1) + step(s - r) * cos(r)", {"s": 1.7}),
    ("(r - 1)**n + r**-m + max(0, 2 - r)**m + r**r + 2**r + r**-1.5", {"n": 3, "m": 2.3}),
    ("1 / r - 1 / cutoff", {}),
    ("r", {}),
    ("-3", {}),
]


def numpy_values(text, name, x, parameters):
    """The energy and the force."""
    values = eval(text, NUMPY | parameters | {name: x + 1e-30j}) + 0 * x
    return values.real, -values.imag / 1e-30


def assert_close(found, expected, engine):
    tolerance = 10 * engine.precision
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


def dimers(engine):
    """One for each distance and pair of equal types, far from all others."""
    system = engine.system([6, 6, 6 * len(DISTANCES)], time_step=0.01)
    centres = np.outer(np.arange(len(DISTANCES)), [0, 0, 6]) + 1.0
    system.part.add(pos=centres)
    return system, system.part.add(pos=centres + np.outer(DISTANCES, [1, 0, 0]))


def assert_radial(system, ends, text, parameters, engine):
    system.integrator.run(0)
    energy, force = numpy_values(text, "r", DISTANCES, parameters | {"cutoff": 2.5})
    assert_close(ends.f[:, 0], force, engine)
    assert_close(system.analysis.energy()["total"], energy.sum(), engine)


@pytest.mark.parametrize(("text", "parameters"), FORMULAS)
def test_pairs_and_bonds(engine, text, parameters):
    system, ends = dimers(engine)
    system.non_bonded_inter[0, 0].expression.set_params(energy=text, cutoff=2.5, **parameters)
    assert_radial(system, ends, text, parameters, engine)

    system.non_bonded_inter.reset()
    system.bonded_inter.add(interactions.ExpressionBond(energy=text, cutoff=2.5, **parameters))
    system.part.add_bonds(0, np.column_stack([ends.id, ends.id - len(ends)]))
    assert_radial(system, ends, text, parameters, engine)


terms = st.recursive(
    st.sampled_from(["r", "r", "a", "2", "0.5"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("{}({})".format, st.sampled_from(["sin", "cos", "tanh", "-"]), inner)
        | st.builds("(1 + ({})**2)**{}".format, inner, st.sampled_from([-1, 0, 0.5, -1.5, "a"]))
    ),
    max_leaves=8,
)


@settings(max_examples=40)
@given(text=terms)
def test_any_formula(text):
    system, ends = dimers(VECTOR)
    text = f"a * r + {text}"
    system.non_bonded_inter[0, 0].expression.set_params(energy=text, cutoff=2.5, a=0.7)
    assert_radial(system, ends, text, {"a": 0.7}, VECTOR)


@pytest.mark.parametrize(
    "part",
    ["(1 + r**0) ** -1", "sqrt(r - r + a)", "abs(r - r - a)", "max(r - r, a)", "step(r / r)"],
)
def test_a_variable_may_cancel_inside_a_function(part):
    system, ends = dimers(VECTOR)
    text = f"a * r * {part}"
    system.non_bonded_inter[0, 0].expression.set_params(energy=text, cutoff=2.5, a=0.7)
    assert_radial(system, ends, text, {"a": 0.7}, VECTOR)


def assert_same_run(first, second, engine):
    for system in (first, second):
        system.integrator.run(70)
    # A difference in rounding grows over these steps.
    np.testing.assert_allclose(first.part.all().v, second.part.all().v, atol=300 * engine.precision)
    for measure in ("energy", "pressure"):
        found, expected = (getattr(each.analysis, measure)()["total"] for each in (first, second))
        assert found == pytest.approx(expected, rel=30 * engine.precision)


@pytest.mark.parametrize("case", ["alone", "mixture", "shear"])
def test_a_run_is_that_of_the_built_in_potentials(engine, case):
    built_in, written = systems = [liquid(potentials={}).build(engine) for _ in range(2)]
    kinds = 3 if case == "mixture" else 1
    for system in systems:
        system.time_step = 0.002
        system.non_bonded_inter.reset()
        system.part.all().type = np.arange(len(system.part)) % kinds
        if case == "shear":
            protocol = lees_edwards.LinearShear(shear_velocity=0.5)
            system.lees_edwards.set_boundary_conditions("x", "y", protocol)
    for a, b in itertools.combinations_with_replacement(range(kinds), 2):
        lj = {"epsilon": 1 + 0.1 * a, "sigma": 1 - 0.02 * b, "cutoff": 2.2}
        built_in.non_bonded_inter[a, b].lennard_jones.set_params(**lj, shift=0)
        written.non_bonded_inter[a, b].expression.set_params(LJ, **lj)
    if case == "mixture":
        built_in.non_bonded_inter[1, 2].lennard_jones.deactivate()
        built_in.non_bonded_inter[1, 2].hertzian.set_params(eps=50.0, sig=1.5)
        written.non_bonded_inter[1, 2].expression.set_params("50 * (1 - r / 1.5)**2.5", cutoff=1.5)
        for system in systems:
            system.non_bonded_inter[0, 1].wca.set_params(epsilon=0.5, sigma=1.0)
            system.non_bonded_inter[2, 2].hat.set_params(F_max=3.0, cutoff=1.4)
    assert_same_run(built_in, written, engine)


def test_molecules_move_as_with_the_built_in_bonds(engine):
    twins = {
        1: [
            ("HarmonicBond", {"k": 30.0, "r_0": 1.0}),
            ("ExpressionBond", {"energy": "15 * (r - 1)**2"}),
        ],
        2: [
            ("AngleHarmonic", {"bend": 4.0, "phi0": np.pi}),
            ("ExpressionAngle", {"energy": "2 * (theta - pi)**2"}),
        ],
        3: [
            ("Dihedral", {"bend": 0.1, "mult": 2, "phase": 0.7}),
            ("ExpressionDihedral", {"energy": "0.1 * (1 - cos(2 * phi - 0.7))"}),
        ],
    }
    systems = []
    for side in (0, 1):
        model = molecules()
        model.bond_types = [pair[side] for pair in twins.values()]
        model.bonds = [(a, len(rest) - 1, *rest) for a, _, *rest in model.bonds]
        systems.append(model.build(engine))
        systems[-1].time_step = 0.0005
    assert_same_run(*systems, engine)


def test_a_field(engine):
    system = engine.system([5, 6, 7], time_step=0.01, time=0.3)
    particles = system.part.add(pos=np.random.default_rng(1).uniform(-9, 9, (20, 3)))
    text = "k * sin(x - 2 * t) * y + z"
    system.constraints.add(constraints.ExpressionField(text, k=1.5))
    system.integrator.run(5)
    place = dict(zip("xyz", particles.pos_folded.T, strict=True)) | {"t": system.time, "k": 1.5}
    energies, forces = zip(*(numpy_values(text, x, place[x], place) for x in "xyz"), strict=True)
    assert_close(particles.f.T, forces, engine)
    assert_close(system.analysis.energy()["external_fields"], energies[0].sum(), engine)


def test_parameters_change_without_the_formula(engine):
    system, ends = dimers(engine)
    potential = system.non_bonded_inter[0, 0].expression
    potential.set_params(LJ, cutoff=2.5, epsilon=1.0, sigma=0.6)
    system.integrator.run(0)
    potential.set_params(epsilon=2.0)
    assert potential.get_params() == {"energy": LJ, "epsilon": 2.0, "sigma": 0.6, "cutoff": 2.5}
    assert (potential.energy, potential.epsilon) == (LJ, 2.0)
    assert_radial(system, ends, LJ, {"epsilon": 2.0, "sigma": 0.6}, engine)


@pytest.mark.gpu
def test_new_values_need_no_compiler(tmp_path):
    context = doppiomd.gpu.Context()
    context.jit_cache_dir = tmp_path
    for strength in (1.0, 2.0):
        system = doppiomd.System([6, 6, 6], time_step=0.01, context=context)
        system.acceleration = "gpu-cuda"
        system.part.add(pos=[[1, 1, 1], [2, 1, 1]])
        for exponent in (2, 3.5):
            potential = system.non_bonded_inter[0, 0].expression
            potential.set_params("a / r**n", cutoff=exponent / 2 + 0.5, a=strength, n=exponent)
            system.integrator.run(0)
            assert system.part.by_id(1).f[0] == pytest.approx(strength * exponent, rel=1e-5)
        assert "compiled in" in system.explain()
    assert len([path for path in tmp_path.rglob("*") if path.stat().st_size > 10_000]) == 1


def test_a_formula_without_a_value_ends_the_run(engine):
    system, _ = dimers(engine)
    system.non_bonded_inter[0, 0].expression.set_params("sqrt(r - 1)", cutoff=2.5)
    with pytest.raises(RuntimeError, match="finite"):
        system.integrator.run(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k * exp(-r / l)", r"column 14: 'l' is neither"),
        ("k * erf(r)", r"column 5: 'erf' is none of"),
        ("k * r.real", "column 5: a formula has only"),
        ("k * __import__('os')", "'__import__' is none of"),
        ("k * r^2", r"written with \*\*"),
        ("k * (r", "column 5: .*never closed"),
        ("k * r # + 1", "column 7: .*comments"),
        ("k * max(r)", "takes 2"),
        ("k if r else 1", "has only"),
        ("k * r * 9**9**9", "column 9: this is not a finite"),
        ("k * r / 0", "not a number"),
        ("k * r / (r - r)", "not a number"),
        ("r", "'k' does not occur"),
        ("", "column 1"),
        pytest.param("k" + " + r" * 300, "at most 400", id="many terms"),
        pytest.param("k * " + "sin(" * 30 + "r" + ")" * 30, "nested", id="deep"),
        pytest.param("-" * 3900 + "k", "nested|at most", id="very deep"),
        pytest.param("k" + " " * 5000, "limit is 4000", id="long"),
    ],
)
def test_a_bad_formula_is_refused_at_its_place(text, message):
    system = doppiomd.System([6, 6, 6])
    potential = system.non_bonded_inter[0, 0].expression
    potential.set_params("2 * r", cutoff=1.0)
    with pytest.raises(ValueError, match=message):
        potential.set_params(text, cutoff=2.0, k=1.0)
    assert potential.get_params() == {"energy": "2 * r", "cutoff": 1.0}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"k": np.nan}, "k must be finite"), ({"k": "1"}, "number"), ({"k": 1, "r": 1}, "variable")],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(ValueError, match=message):
        interactions.ExpressionBond("k * r", **parameters)


@pytest.mark.parametrize(
    "program",
    [
        [1, 4, 0],
        [16, 4, 0, 0, 1, 5, 0, 0],
        [14, 4, 9, 0, 1, 5, 0, 0],
        [1, 32, 0, 0],
        [1, 4, 0, 1, 1, 5, 0, 0],
        [1, 4, 9, 0, 1, 5, 0, 0],
        [4, 4, 0, 99, 1, 5, 0, 0],
        [1, 0, 0, 0, 1, 4, 0, 0, 1, 5, 0, 0],
        [1, 4, 0, 0],
    ],
)
def test_the_engine_checks_a_program(program):
    potential = doppiomd.System([6, 6, 6]).non_bonded_inter[0, 0].expression
    with pytest.raises(ValueError, match="program"):
        potential._set_params(program=program, constants=[1.0], cutoff=1.0)
