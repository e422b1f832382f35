"""A GPU's rank knows only the particles around its brick, and finds those that come from afar.

With fewer than three ranks a region is the whole box, and with fewer than six all are peers.
"""

import re

import numpy as np
import pytest

import doppiomd
from support.engines import GPU, SCALAR
from support.scenarios import SCENARIOS, STEPS, assert_close, outcome
from support.systems import melt, molecules

# The long box makes the fixed mesh coarse, for both engines alike.
pytestmark = [pytest.mark.gpu, pytest.mark.filterwarnings("ignore:the estimated force error")]

# In these, something stands in the way.
EARTHBOUND = "walls_and_fields", "channel_with_species", "mixed_propagation"


def in_a_row(system):
    system.cell_system.node_grid = [system.cell_system.get_state()["n_nodes"], 1, 1]
    return system


def flying(name, engine):
    """It fills a quarter of the box, so that some rank knows nobody, and flies its own length."""
    system = in_a_row(SCENARIOS[name](engine))
    system.box_l = system.box_l * [4, 1, 1]
    particles = system.part.all()
    particles.v = np.add(particles.v, [system.box_l[0] / 4 / (STEPS * system.time_step), 0, 0])
    return system


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name not in EARTHBOUND])
def test_a_flying_system_follows_the_scalar_engine(name):
    systems = flying(name, GPU), flying(name, SCALAR)
    for system in systems:
        system.integrator.run(STEPS)
    assert_close(*map(outcome, systems), GPU.precision)


@pytest.mark.parametrize("name", ["dpd", "rigid_bodies", "salt", "pressure"])
def test_a_restart_knows_other_particles_and_gives_the_same_bits(name, tmp_path):
    system = flying(name, GPU)
    system.integrator.run(45)
    system.save(tmp_path / "state.h5")
    restored = doppiomd.load(tmp_path / "state.h5")
    system.integrator.run(35)
    for steps in 1, 34:
        restored.integrator.run(steps)
    np.testing.assert_equal(outcome(restored), outcome(system))


@pytest.mark.parametrize("bonds_on_host", [False, True])
def test_a_stream_of_molecules_that_fills_the_box(ranks, bonds_on_host):
    model = molecules(shape=(60, 6, 6))
    model.v[:, 0] += 40 / (150 * model.time_step)
    on_device, on_host = (in_a_row(model.build(engine)) for engine in (GPU, SCALAR))
    if bonds_on_host:
        on_device.offload.angles.from_device()
    on_device.integrator.run(0)
    if ranks > 1:
        known = int(re.search(r"(\d+) particles known", on_device.explain())[1])
        assert known <= (2 / ranks + 0.1) * len(model)
        assert int(re.search(r"from (\d+) other ranks", on_device.explain())[1]) <= 6
    for system in on_device, on_host:
        system.integrator.run(150)
    assert_close(outcome(on_device), outcome(on_host), GPU.precision)


def test_particles_that_are_put_far_away_and_bonds_of_any_length():
    model = melt(shape=(60, 6, 5))
    systems = [in_a_row(model.build(engine)) for engine in (GPU, SCALAR)]
    for system in systems:
        spring = doppiomd.interactions.HarmonicBond(k=0.01, r_0=1.0)
        system.bonded_inter.add(spring)
        system.part.add_bonds(spring, [[k, k + 800] for k in range(0, 1000, 37)])
        system.integrator.run(10)
        system.part.all().pos = np.add(system.part.all().pos, [31.0, 0, 0])
        system.integrator.run(10)
    assert_close(*map(outcome, systems), GPU.precision)


def test_a_missing_partner_ends_the_run_on_all_ranks():
    model = melt(shape=(60, 6, 5))
    model.bonds.append((1000, 0, 5000))
    system = in_a_row(model.build(GPU))
    with pytest.raises(RuntimeError, match="5000"):
        system.integrator.run(10)
