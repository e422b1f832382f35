"""A neighbour list that would eat the memory is refused, with the step and the likely cause."""

import numpy as np
import pytest

import doppiomd
from doppiomd import electrostatics, fluxes
from support.engines import GPU, GPU_MIXED, SCALAR, THREADED, VECTOR
from support.memory import at_most_more_memory

EDGE, COUNT = 64.0, 200_000
CORNER = [8.0, 8.0, 8.0]
MESSAGE = r"step {}: particles such as \d+ and \d+ have about \d+ neighbours.*collapsed.*skin"


def on_gpu(engine):
    return pytest.param(engine, marks=pytest.mark.gpu)


def gas(engine, count=COUNT):
    system = engine.system([EDGE] * 3, time_step=0.125)
    return system, system.part.add(pos=np.random.default_rng(1).uniform(0, EDGE, (count, 3)))


def with_pairs(system, cutoff=0.5):
    system.non_bonded_inter[0, 0].hat.set_params(F_max=1e-9, cutoff=cutoff)


def with_charges(system):
    system.part.all().q = np.resize([1e-6, -1e-6], COUNT)
    system.electrostatics.solver = electrostatics.DH(prefactor=1, kappa=1, r_cut=0.5)


def with_fluxes(system):
    system.species.add("A", types=[0])
    system.fluxes.add(fluxes.Fick(species="A", types=(0, 0), k=1.0, cutoff=0.5))


def assert_refused(system, step):
    refused = pytest.raises(doppiomd.SimulationError, match=MESSAGE.format(step))
    with refused, at_most_more_memory(2**29):
        system.integrator.run(5)


@pytest.mark.one_rank
@pytest.mark.parametrize("engine", [SCALAR, VECTOR, on_gpu(GPU)], ids=lambda engine: engine.name)
@pytest.mark.parametrize("interact", [with_pairs, with_charges, with_fluxes])
def test_all_at_one_point(engine, interact):
    system, particles = gas(engine)
    interact(system)
    particles.pos = CORNER
    assert_refused(system, 0)


@pytest.mark.parametrize("engine", [VECTOR, THREADED, on_gpu(GPU_MIXED)], ids=lambda e: e.name)
def test_a_collapse_during_a_run_can_be_mended(engine):
    system, particles = gas(engine)
    with_pairs(system)
    start = particles.pos
    particles.v = (CORNER - start) / system.time_step
    assert_refused(system, 1)
    particles.update({"pos": start, "v": [0, 0, 0]})
    system.integrator.run(1)
    np.testing.assert_allclose(particles.pos, start, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("cutoff", "skin"), [(0.5, 1e9), (EDGE / 2, 0.1), (1e9, 0.1)])
def test_a_huge_cutoff_or_skin(cutoff, skin):
    system, _ = gas(SCALAR, 100_000)
    system.cell_system.set_n_square()
    with_pairs(system, cutoff)
    system.cell_system.skin = skin
    assert_refused(system, 0)


@pytest.mark.one_rank
def test_tracers_may_start_at_one_point():
    system, particles = gas(VECTOR)
    with_pairs(system)
    particles.update({"pos": CORNER, "type": 1})
    system.part.add(pos=[CORNER, [1, 1, 1]])
    system.integrator.run(1)
    assert (particles.pos == CORNER).all()
