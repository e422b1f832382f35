"""Each row of doc/limits.md holds, and what is beyond it is refused before it takes memory."""

import re
from pathlib import Path

import numpy as np
import pytest

import doppiomd
from doppiomd import accumulators, electrostatics, interactions, observables, reaction_methods
from support.memory import at_most_more_memory

pytestmark = pytest.mark.one_rank

PAGE = Path(__file__).parents[3] / "doc" / "limits.md"
ROW = re.compile(r"^\| (.*) \| [a-z ]*([\d,]+) \|$", re.MULTILINE)
LIMITS = {what: int(number.replace(",", "")) for what, number in ROW.findall(PAGE.read_text())}


def scatter(system, count):
    return system.part.add(pos=np.random.default_rng(1).uniform(0, 5, (count, 3)))


def interacting_types(system, count):
    for kind in range(count):
        system.non_bonded_inter[kind, kind].wca.set_params(epsilon=1, sigma=1)


def bonds(system, count):
    scatter(system, count + 1)
    spring = system.bonded_inter.add(interactions.HarmonicBond(k=1, r_0=1))
    system.part.add_bonds(spring, [[k + 1, 0] for k in range(count)])


def exclusions(system, count):
    scatter(system, count + 1)
    system.part.by_id(0).exclusions = range(1, count + 1)


def parameters(system, count):
    for k in range(count):
        system.particle_parameters.add("p" + "abcdefghij"[k])


def species(system, count):
    for k in range(count):
        system.species.add(f"s{k}", types=[0])


def table(system, count):
    zeros = np.zeros(count)  # which takes no pages
    with at_most_more_memory():
        interactions.TabulatedDistance(min=0, max=1, energy=zeros, force=zeros)


def p3m(**settings):
    fixed = {"mesh": 8, "cao": 3, "r_cut": 1.0, "alpha": 1.0, "tune": False}
    return electrostatics.P3M(prefactor=1, accuracy=0.1, **fixed | settings)


def mesh(system, count):
    system.part.add(pos=[[1, 1, 1], [2, 2, 2]], q=[1, -1])
    system.electrostatics.solver = p3m(mesh=[1024, 1024, 2 * -(-count // 2**21)])


def slab_modes(system, count):
    system.part.add(pos=[[1, 1, 1], [2, 2, 2]], q=[1, -1])
    far_cut = (np.sqrt(count) - 1) / system.box_l[0]
    system.electrostatics.solver = electrostatics.ELC(
        actor=p3m(), gap_size=3, maxPWerror=0.1, far_cut=far_cut
    )


def bins(system, count):
    limits = {f"{end}_{axis}": x for end, x in (("min", 0), ("max", 1)) for axis in "xyz"}
    observables.DensityProfile(
        ids=[0], n_x_bins=-(-count // 10**4), n_y_bins=100, n_z_bins=100, **limits
    )


def correlator(system, particles, tau_lin):
    scatter(system, particles)
    positions = observables.ParticlePositions(ids=range(particles), system=system)
    accumulators.Correlator(positions, "scalar_product", tau_lin, tau_max=1.0, delta_N=1)


def distances(system, count):
    ids = scatter(system, 2 * 32_000).id
    targets = ids[32_000:][: -(-count // 32_000)]
    observables.PairwiseDistances(ids=ids[:32_000], target_ids=targets, system=system).calculate()


def reaction(system, count):
    reaction_methods.ReactionEnsemble(kT=1, exclusion_range=0, seed=1).add_reaction(
        gamma=1,
        reactant_types=[0],
        reactant_coefficients=[count],
        product_types=[1],
        product_coefficients=[1],
        default_charges={0: 0, 1: 0},
    )


# A request of a given size, a part of its refusal, and whether it is cheap to try the limit itself.
REQUESTS = {
    "The id of a particle": (lambda s, n: s.part.add(pos=[0, 0, 0], id=n), "id", True),
    "The type of a particle": (lambda s, n: s.part.add(pos=[0, 0, 0], type=n), "type", True),
    "The distance from the origin at which a particle is put, in box edges": (
        lambda s, n: s.part.add(pos=[(n - 0.5) * s.box_l[0], 0, 0]),
        "box edges",
        True,
    ),
    "Types that have a pair potential": (interacting_types, "at most 2000", True),
    "Bonds of a particle, held or as a partner": (bonds, "16384 bonds", True),
    "Exclusions of a particle": (exclusions, "16384 exclusions", True),
    "Declared parameters of particles": (parameters, "at most 8", True),
    "Species": (species, "at most 16", True),
    "Types that carry one species": (lambda s, n: s.species.add("A", range(n)), "2000", True),
    "Threads of a rank": (lambda s, n: setattr(s, "threads", n), "threads", True),
    "Substeps of fluxes": (lambda s, n: setattr(s.fluxes, "substeps", n), "substeps", True),
    "Entries in the table of a potential": (table, "energy may have at most", False),
    "Characters in a formula": (
        lambda _, n: interactions.ExpressionBond(energy="r" + "*2".rjust(n - 1)),
        "the limit is 4000",
        True,
    ),
    "Points of a P3M mesh": (mesh, "mesh", False),
    "Bins of a profile, an RDF or a distribution": (bins, "at most 100000000 bins", True),
    "The order of a structure factor": (
        lambda s, n: s.analysis.structure_factor(sf_types=[0], sf_order=n),
        "sf_order",
        False,
    ),
    "Lags in one level of a correlator": (lambda s, n: correlator(s, 1, n + 1), "tau_lin", False),
    "Numbers in a correlator": (
        lambda s, n: correlator(s, 1000, 2 * (n // 12_000 + 1)),
        "would hold more",
        False,
    ),
    "Pairwise distances in an observable": (distances, "more than 1e.09", False),
    "Beads from one call of the polymer builder": (
        lambda s, n: doppiomd.polymer.linear_polymer_positions(
            n_polymers=1, beads_per_chain=n, bond_length=1, seed=1, system=s
        ),
        "beads",
        False,
    ),
    "Monomers in a strand of the diamond network": (
        lambda s, n: doppiomd.polymer.setup_diamond_polymer(s, MPC=n, no_bonds=True),
        "MPC must be",
        False,
    ),
    "Points of a grid from `field_coordinates` or `field_from_fn`": (
        lambda _, n: doppiomd.constraints.ForceField.field_coordinates([n / 9 - 2, 1, 1], [1] * 3),
        "give more than",
        False,
    ),
    "A coefficient of a reaction": (reaction, "reactant_coefficients", True),
    "Fourier modes of ELC": (slab_modes, "60000 modes", False),
}


def new_system():
    return doppiomd.System([10, 10, 10], time_step=0.01)


def test_the_page_lists_what_is_tested():
    assert list(LIMITS) == list(REQUESTS)


@pytest.mark.parametrize("what", REQUESTS)
def test_a_limit(what):
    request, refusal, is_cheap = REQUESTS[what]
    if is_cheap:
        request(new_system(), LIMITS[what])
    refused = pytest.raises((ValueError, RuntimeError), match=refusal)
    with refused, at_most_more_memory(2**28):
        request(new_system(), LIMITS[what] + 1)


def test_the_ids_run_out():
    system = new_system()
    system.part.add(pos=[0, 0, 0], id=LIMITS["The id of a particle"] - 1)
    with pytest.raises(ValueError, match="id"):
        system.part.add(pos=np.eye(3))
    assert len(system.part) == 1
