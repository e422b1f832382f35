"""Species and their fluxes against a NumPy sum over all pairs, and against theory."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd.boundaries import Periodic
from doppiomd.fluxes import Fick, Secretion, Uptake
from support.model import wca
from support.scenarios import SCENARIOS
from support.systems import liquid

RATES = {
    Fick: lambda flux, a, b: flux.k * (a - b),
    Secretion: lambda flux, a, b: np.maximum(0, flux.k * (a - flux.target)) + 0 * b,
    Uptake: lambda flux, a, b: np.maximum(0, flux.k * (flux.target - b) * a),
}


def gains(system, fluxes, values):
    """Of each particle per time, from the table in the manual."""
    everyone = system.part.all()
    separation = everyone.pos[:, None] - everyone.pos
    separation -= system.periodicity * system.box_l * np.rint(separation / system.box_l)
    r = np.linalg.norm(separation, axis=2)
    total = np.zeros(len(values))
    for flux in fluxes:
        acts = np.outer(everyone.type == flux.types[0], everyone.type == flux.types[1])
        weight = acts * (r > 0) * np.maximum(0, 1 - r / flux.cutoff) ** 2
        if type(flux) is Fick and flux.types[0] == flux.types[1]:
            weight = np.triu(weight)
        rates = weight * RATES[type(flux)](flux, values[:, None], values)
        total += rates.sum(axis=0) - rates.sum(axis=1)
    return total


def one_step_later(system, name, values):
    settings, types = system.species[name], system.part.all().type
    fluxes = [flux for flux in system.fluxes if flux.species == name]
    for _ in range(system.fluxes.substeps):
        change = gains(system, fluxes, values) - settings["decay"] * values
        values = (
            values
            + np.isin(types, settings["types"]) * change * system.time_step / system.fluxes.substeps
        )
    return values


def mixture(engine, seed=1, potentials=None):
    rng = np.random.default_rng(seed)
    system = liquid((5, 5, 4), kT=9.0, potentials=potentials or wca()).build(engine)
    system.part.all().type = rng.integers(4, size=100)
    return system, rng


def add_random_species(system, rng, name, **keywords):
    system.species.add(name, **keywords)
    carriers = np.isin(
        system.part.all().type, [*keywords["types"], *keywords.get("constant_types", [])]
    )
    system.part.all().species[name] = carriers * rng.uniform(0.2, 2, len(carriers))


@pytest.mark.parametrize("substeps", [1, 3])
def test_every_kind_follows_its_formula(engine, substeps):
    system, rng = mixture(engine)
    system.part.by_id(0).exclusions = range(1, 30)
    add_random_species(system, rng, "A", types=[0, 1], constant_types=[2], decay=0.7)
    add_random_species(system, rng, "B", types=[3, 1])
    add_random_species(system, rng, "only decay", types=[2], decay=2.0)
    for flux in (
        Fick(species="A", types=(0, 0), k=5.0, cutoff=2.0),
        Fick(species="A", types=(2, 0), k=3.0, cutoff=1.5),
        Secretion(species="A", types=(1, 0), k=4.0, cutoff=1.8, target=0.8),
        Uptake(species="A", types=(2, 1), k=6.0, cutoff=2.1, target=1.2),
        Secretion(species="B", types=(3, 3), k=4.0, cutoff=1.8, target=0.8),
        Uptake(species="B", types=(1, 1), k=6.0, cutoff=2.1, target=1.2),
        Fick(species="B", types=(1, 3), k=2.0, cutoff=1.3),
    ):
        system.fluxes.add(flux)
    system.fluxes.substeps = substeps
    for _ in range(4):
        system.integrator.run(12)  # so that the lists have aged
        before = dict(system.part.all().species)
        system.integrator.run(1)
        for name, values in before.items():
            expected = one_step_later(system, name, values)
            assert abs(expected - values).max() > 1e-3
            np.testing.assert_allclose(system.part.all().species[name], expected, rtol=1e-12)


kinds = st.tuples(
    st.sampled_from([Fick, Secretion, Uptake]),
    st.tuples(st.integers(0, 2), st.integers(0, 2)),
    st.floats(0.5, 2.1),
)


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), chosen=st.lists(kinds, min_size=1, max_size=3))
def test_any_fluxes_conserve_the_total(engine, seed, chosen):
    system, rng = mixture(engine, seed)
    add_random_species(system, rng, "A", types=[0, 1, 2])
    for kind, types, cutoff in chosen:
        target = {} if kind is Fick else {"target": 1.0}
        system.fluxes.add(kind(species="A", types=types, k=8.0, cutoff=cutoff, **target))
    total = system.part.all().species["A"].sum()
    system.integrator.run(60)
    assert system.part.all().species["A"].sum() == pytest.approx(total, rel=1e-14)
    assert system.part.all().species["A"].min() >= 0


def test_a_wave_fades_with_the_diffusion_constant(engine):
    density, k, cutoff, box = 30, 2.0, 1.0, np.array([20.0, 3, 3])
    rng = np.random.default_rng(2)
    system = engine.system(box, time_step=0.01)
    cloud = system.part.add(pos=rng.uniform(0, box, (int(density * box.prod()), 3)))
    q = 2 * np.pi / box[0]
    wave = np.sin(q * cloud.pos[:, 0])
    system.species.add("A", types=[0])
    cloud.species["A"] = 1 + wave
    system.fluxes.add(Fick(species="A", types=(0, 0), k=k, cutoff=cutoff))
    system.integrator.run(1)
    rate = (1 + wave - cloud.species["A"]) @ wave / (wave @ wave) / system.time_step
    assert rate / q**2 == pytest.approx(2 * np.pi * density * k * cutoff**5 / 315, rel=0.03)


def test_the_operator_is_the_matrix_of_the_fick_fluxes(engine):
    system, rng = mixture(engine)
    system.part.by_id(7).remove()
    add_random_species(system, rng, "A", types=[0, 1], constant_types=[2], decay=0.5)
    diffusion = [
        Fick("A", (0, 0), 5.0, 2.0),
        Fick("A", (0, 1), 1.0, 1.5),
        Fick("A", (2, 1), 2.0, 2.1),
    ]
    for flux in (*diffusion, Uptake("A", (0, 0), 1.0, 2.0, 1.0)):
        system.fluxes.add(flux)
    system.integrator.run(10)
    operator, values = system.fluxes.operator("A"), system.part.all().species["A"]
    expected = (system.part.all().type != 2) * gains(system, diffusion, values)
    assert operator.shape == (99, 99)
    np.testing.assert_allclose(operator @ values, expected, atol=1e-13)
    with pytest.raises(ValueError, match="no species 'B'"):
        system.fluxes.operator("B")


def test_a_step_that_would_go_negative_names_the_substeps(engine):
    system, _ = mixture(engine)
    system.species.add("harmless", types=[0], initial=1.0, decay=1.0)
    system.species.add("A", types=[0, 1, 2, 3])
    system.part.by_id(42).species["A"] = 1.0
    for types in ((a, b) for a in range(4) for b in range(a + 1)):
        system.fluxes.add(Fick(species="A", types=types, k=1000.0, cutoff=2.0))
    before = dict(system.part.all().species)
    with pytest.raises(
        RuntimeError, match=r"step 1: .* particle 42 .* 'A'.* at least \d+"
    ) as error:
        system.integrator.run(10)
    np.testing.assert_equal(dict(system.part.all().species), before)

    needed = int(re.findall(r"\d+", str(error.value))[-1])
    drains = [-gains(system, system.fluxes, unit)[i] for i, unit in enumerate(np.eye(100))]
    assert needed == np.ceil(max(drains) * system.time_step)
    system.fluxes.substeps = needed
    system.integrator.run(1)
    assert system.part.all().species["A"].sum() == pytest.approx(1)


@pytest.mark.parametrize("face", ["x-", "x+"])
def test_a_face_resets_those_that_enter_there(engine, face):
    system = engine.system([4, 4, 4], time_step=0.1)
    system.boundaries[face] = Periodic(reset=True)
    system.species.add("A", types=[0], constant_types=[1], initial=0.5)
    velocities = [[3, 0, 0], [-3, 0, 0], [0, 3, 0], [3, 0, 0], [-3, 0, 0]]
    movers = system.part.add(pos=np.full((5, 3), 2.0), v=velocities, type=[0, 0, 0, 1, 1])
    for _ in range(2):
        movers.species["A"] = 2.0
        system.integrator.run(6)
        assert (movers.species["A"] == 2).all()
        system.integrator.run(7)
        assert movers.species["A"].tolist() == [*([0.5, 2] if face == "x-" else [2, 0.5]), 2, 2, 2]


@pytest.mark.parametrize("name", ["rigid_chains", "rigid_bodies"])
def test_a_reset_follows_the_net_move_of_a_step(engine, name):
    system = SCENARIOS[name](engine)
    everyone = system.part.all()
    system.boundaries["x"] = Periodic(reset=True)
    system.species.add("A", types=np.unique(everyone.type))
    system.integrator.run(1)
    crossings = 0
    for _ in range(40):
        everyone.species["A"] = 1.0
        before = everyone.image_box[:, 0]
        system.integrator.run(1)
        has_crossed = everyone.image_box[:, 0] != before
        np.testing.assert_equal(everyone.species["A"] == 0, has_crossed)
        crossings += has_crossed.sum()
    assert crossings > 3


def test_a_copy_of_a_particle_has_its_values():
    system = doppiomd.System([4, 4, 4])
    system.species.add("A", types=[0], initial=1.0)
    system.particle_parameters.add("d")
    pair = system.part.add(pos=np.ones((2, 3)), species={"A": [2, 3]}, parameters={"d": 4})
    with pytest.raises(ValueError, match="mass"):
        pair.update({"species": {"A": 5}, "mass": 0})
    system.part.by_id(1).update({"parameters": {"d": 6}})
    for described in (pair.to_dict(), system.part.by_id(1).to_dict()):
        system.part.clear()
        system.part.add(described)
        assert (system.part.by_id(1).species, system.part.by_id(1).parameters) == (
            {"A": 3},
            {"d": 6},
        )


def test_values_follow_their_particles_and_types(engine):
    system = engine.system([4, 4, 4], time_step=0.1)
    first = system.part.add(pos=[1, 1, 1])
    system.species.add("A", types=[0], initial=0.5)
    other = system.part.add(pos=[2, 1, 1], type=1)
    given = system.part.add(pos=[[3, 1, 1], [3, 3, 3]], species={"A": [2.0, 3.0]})
    system.integrator.run(2)
    assert (first.species["A"], other.species["A"]) == (0.5, 0)
    other.type = 0
    first.remove()
    system.part.add(pos=[1, 2, 3])
    system.integrator.run(2)
    assert system.part.all().species["A"].tolist() == [0.5, 2, 3, 0.5]
    assert (list(system.species), list(given.species)) == (["A"], ["A"])
    system.part.clear()
    assert system.part.add(pos=[1, 1, 1]).species == {"A": 0.5}
    system.integrator.run(1)


def test_edits_and_refreshes_reach_the_engine(engine):
    system, rng = mixture(engine)
    add_random_species(system, rng, "A", types=[0, 1, 2, 3])
    flux = Fick(species="A", types=(0, 1), k=5.0, cutoff=2.0)
    edits = [
        lambda: system.fluxes.add(flux),
        system.offload.engine.refresh_fluxes,
        system.offload.engine.refresh_boundary_conditions,
        lambda: system.fluxes.add(Fick(species="A", types=(2, 3), k=5.0, cutoff=2.1)),
        system.non_bonded_inter.reset,
        lambda: system.fluxes.remove(flux),
        system.fluxes.clear,
    ]
    for edit in edits:
        edit()
        before = system.part.all().species["A"]
        system.integrator.run(1)
        expected = one_step_later(system, "A", before)
        np.testing.assert_allclose(system.part.all().species["A"], expected, rtol=1e-12)


def test_refusals_change_nothing():
    system = doppiomd.System([4, 4, 4])
    system.species.add("salt", types=[0, 1], initial=1.0)
    pair = system.part.add(pos=np.ones((2, 3)), type=[0, 2])

    def fick(**changes):
        return Fick(**{"species": "salt", "types": (0, 1), "k": 1.0, "cutoff": 1.0} | changes)

    for act, message in [
        (lambda: system.species.add("salt", types=[2]), "already"),
        (lambda: system.species.add("B", types=[]), "at least one type"),
        (lambda: system.species.add("B", types=[0], decay=-1), "decay"),
        (lambda: system.fluxes.add(fick(species="Salt")), "no species 'Salt'.*'salt'"),
        (lambda: system.fluxes.add(fick(types=(0, 2))), "type 2 does not carry 'salt'"),
        (lambda: fick(k=-1.0), "^k must"),
        (lambda: setattr(system.fluxes, "substeps", 0), "substeps"),
        (lambda: pair.species["sugar"], "no 'species.sugar'"),
        (lambda: pair.species.__setitem__("salt", [2.0, 2.0]), "particle 1 has the type 2"),
        (lambda: pair.species.__setitem__("salt", [-1.0, 0.0]), "species.salt"),
        (lambda: pair.species.__setitem__("salt", [np.nan, 0.0]), "species.salt"),
        (lambda: system.part.add(pos=[1, 1, 1], species={"salt": -1}), "species.salt"),
    ]:
        with pytest.raises(ValueError, match=message):
            act()
    with pytest.raises(RuntimeError, match="half a periodic box edge"):
        system.fluxes.add(fick(cutoff=2.5))
    assert (len(system.species), len(system.fluxes)) == (1, 0)
    assert system.part.all().species["salt"].tolist() == [1, 0]

    system.fluxes.add(fick(cutoff=1.9))
    with pytest.raises(RuntimeError, match="half a periodic box edge"):
        system.box_l = [3, 4, 4]
    for k in range(15):
        system.species.add(str(k), types=[0])
    with pytest.raises(ValueError, match="at most 16 species"):
        system.species.add("too many", types=[0])


def test_an_update_gives_values_for_the_new_type():
    system = doppiomd.System([4, 4, 4])
    system.species.add("A", types=[1])
    particle = system.part.add(pos=[1, 1, 1])
    particle.update({"species": {"A": 2.0}, "type": 1})
    with pytest.raises(ValueError, match="type 0 does not carry"):
        particle.update({"species": {"A": 3.0}, "type": 0})
    assert (particle.type, particle.species["A"]) == (1, 2.0)
