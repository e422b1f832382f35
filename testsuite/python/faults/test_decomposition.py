"""Places where cutting the box into cells and domains tends to go wrong."""

import itertools

import numpy as np
import pytest

import doppiomd
from support.brute_force import assert_agrees, assert_within, velocity_verlet
from support.model import Model, harmonic, lennard_jones, set_potentials, wca
from support.processes import WITH_SUPPORT, output, python
from support.systems import lattice, liquid

LENNARD_JONES = {(0, 0): lennard_jones()}


def on_every_grid(model, engine, ranks):
    """The model's system on each way to arrange the ranks."""
    for grid in itertools.product(range(1, ranks + 1), repeat=3):
        if np.prod(grid) == ranks:
            system = model.build(engine)
            system.cell_system.node_grid = grid
            yield system


@pytest.mark.parametrize("towards", [-np.inf, None, np.inf])
@pytest.mark.parametrize("box_face", [0, 50])
def test_a_particle_on_a_domain_face_has_one_owner(engine, ranks, box_face, towards):
    faces = np.array([box_face, 50 / 4, 50 / 3, 50 / 2, 100 / 3, 150 / 4])
    if towards is not None:
        faces = np.nextafter(faces, towards)
    corners = np.array(list(itertools.product(faces, repeat=3)))
    model = Model(50, [*corners, *(corners - 0.6)], pairs={(0, 0): wca()})
    for system in on_every_grid(model, engine, ranks):
        assert_agrees(system, model, engine)
        assert sum(system.cell_system.resort()) == len(model)
        folded = system.part.all().pos_folded
        assert ((folded >= 0) & (folded < 50)).all()


@pytest.mark.parametrize("axis", range(3))
def test_a_pair_across_the_periodic_boundary(engine, ranks, axis):
    along = np.eye(3)[axis]
    model = Model(12, 6 + np.outer([-5.5, 5.5], along), pairs=LENNARD_JONES)
    for system in on_every_grid(model, engine, ranks):
        system.integrator.run(0)
        assert_within(system.part.all().f, np.outer([24, -24], along), 72 * engine.precision)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_few_particles_in_a_corner_leave_the_other_ranks_empty(engine, count):
    pos = [[39.0, 39.0, 39.0], [38.0, 38.5, 39.0]][:count]
    model = Model(40, pos, v=[0.5, 0.1, -0.3], pairs=LENNARD_JONES)
    system = model.build(engine)
    system.integrator.run(50)
    assert_within(model.read(system, "pos"), velocity_verlet(model, 50).pos, engine.precision)
    model.follow(system)
    assert_agrees(system, model, engine)


IN_A_CORNER = """
import doppiomd, sys
from support.scenarios import fixed_p3m
for count in 0, 1, 2:
    system = doppiomd.System([20, 20, 20], time_step=0.01)
    system.math_mode = "fp64"
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=1)
    for pos, q in [([19, 19, 19], 1), ([18, 18.6, 19], -1)][:count]:
        system.part.add(pos=pos, q=q)
    system.electrostatics.solver = fixed_p3m(check_neutrality=False)
    system.integrator.run(3)
    system.thermostat.set_npt(kT=1, gamma0=1, gammav=1e-3, seed=1)
    system.integrator.set_isotropic_npt(ext_pressure=1, piston=1e-3)
    system.integrator.run(3)
    with doppiomd.io.writer.h5md.H5md(f"{sys.argv[1]}{count}.h5md") as writer:
        writer.write()
    (frame,) = doppiomd.io.frames(f"{sys.argv[1]}{count}.h5md")
    system.save(sys.argv[1])
    system = doppiomd.load(sys.argv[1])
    system.integrator.run(2)
    totals = system.analysis.energy()["total"], system.analysis.pressure()["total"]
    print(system.volume(), *totals, *frame.pos.flat, *system.part.all().pos.flat)
"""


@pytest.mark.one_rank
@pytest.mark.parametrize("mode", ["cpu-simd", pytest.param("gpu-cuda", marks=pytest.mark.gpu)])
def test_one_corner_of_eight_ranks_with_a_piston_a_mesh_and_files(mode, tmp_path):
    def numbers(ranks, mode):
        arguments = "-c", IN_A_CORNER, tmp_path / f"on_{ranks}_"
        result = python(*arguments, ranks=ranks, DOPPIO_ACCELERATION=mode, **WITH_SUPPORT)
        return np.array(output(result).split(), dtype=float)

    expected = numbers(1, "none")
    assert len(expected) == 27
    assert numbers(8, mode) == pytest.approx(expected, rel=1e-10)


def test_a_long_bond_across_ranks_with_no_pair_potential(engine, ranks):
    along = np.ones(3) / np.sqrt(3)
    pos = 10 + np.outer([-2.25, 2.25], along)
    model = Model(20, pos, bond_types=[harmonic(10.0, 1.0)], bonds=[(0, 0, 1)])
    for system in on_every_grid(model, engine, ranks):
        system.integrator.run(0)
        assert_within(system.part.all().f, np.outer([35, -35], along), 55 * engine.precision)
        assert system.analysis.energy()["bonded"] == pytest.approx(61.25, rel=engine.precision)


def test_a_bond_that_stretches_over_several_domains_during_a_run(engine, ranks):
    pos, v = [[19.5, 19.5, 19.5], [20.5, 20.5, 20.5]], [[-9, -8, -7], [9, 8, 7]]
    model = Model(40, pos, v=v, bond_types=[harmonic(0.1, 1.0)], bonds=[(0, 0, 1)], time_step=0.02)
    expected = velocity_verlet(model, 80)
    for system in on_every_grid(model, engine, ranks):
        system.integrator.run(80)
        assert_within(model.read(system, "pos"), expected.pos, 10 * engine.precision)


@pytest.mark.parametrize("edge", [5.0, 5.8, 6.0])
def test_a_box_of_twice_the_cutoff_or_little_more(engine, ranks, edge):
    pos = lattice((4, 4, 4), np.random.default_rng(1), spacing=edge / 4)
    for system in on_every_grid(
        Model(edge, pos, v=1.0, pairs=LENNARD_JONES, skin=0.4), engine, ranks
    ):
        system.integrator.run(30)
        model = Model(edge, pos, pairs=LENNARD_JONES)
        model.follow(system)
        assert_agrees(system, model, engine)


@pytest.mark.parametrize(
    "call",
    [
        lambda system: set_potentials(system, (0, 0), lennard_jones(cutoff=2.8)),
        lambda system: set_potentials(system, (0, 0), lennard_jones(offset=0.3)),
        lambda system: set_potentials(system, (0, 1), wca(sigma=2.5)),
        lambda system: setattr(system, "box_l", [4.0, 4.0, 5.5]),
        lambda system: setattr(system, "periodicity", [True, True, True]),
        lambda system: system.change_volume_and_rescale_particles(4.0, "z"),
    ],
    ids=["cutoff", "offset", "wca", "box_l", "periodicity", "rescale"],
)
def test_a_cutoff_above_half_a_periodic_edge_is_refused_and_changes_nothing(engine, call):
    model = liquid(periodic=(True, False, True), skin=0.4)
    model.box[1] = 4.0
    system = model.build(engine)
    with pytest.raises(doppiomd.SimulationError, match="half"):
        call(system)
    assert np.array_equal(system.box_l, model.box)
    assert tuple(system.periodicity) == model.periodic
    assert_within(model.read(system, "pos"), model.pos, 1e-14)
    assert_agrees(system, model, engine)


def test_box_changes_with_image_counts(engine):
    rng = np.random.default_rng(1)
    pos = lattice((8, 5, 5), rng, spacing=1.25) + 10 * rng.integers(-3, 4, (200, 3))
    model = Model(10, pos, pairs={(0, 0): lennard_jones(sigma=0.5)})
    system = model.build(engine)
    assert_agrees(system, model, engine)
    for edge in 8, 12:
        system.box_l = model.box = np.full(3, edge, dtype=float)
        model.follow(system)
        assert_agrees(system, model, engine)
    system.cell_system.skin = 1.0
    assert_agrees(system, model, engine)


def test_a_potential_that_is_added_after_a_run(engine, ranks):
    model = Model(20, [[8.4, 10, 10], [11.6, 10, 10]])
    force = 24 * (2 / 2.2**13 - 1 / 2.2**7)
    for system in on_every_grid(model, engine, ranks):
        system.integrator.run(5)
        set_potentials(system, (0, 0), lennard_jones(offset=1.0))
        system.integrator.run(0)
        assert system.part.all().f[:, 0] == pytest.approx([-force, force], rel=engine.precision)


@pytest.mark.parametrize("edge", [1e4, 1e7])
def test_memory_follows_the_particles_and_not_the_volume(engine, edge):
    """One byte for each cell of the cutoff's size would be a terabyte or more."""
    rng = np.random.default_rng(1)
    centres = rng.uniform(0, 1e4, (50, 3))
    model = Model(edge, [*centres, *(centres + 0.6)], pairs={(0, 0): lennard_jones(cutoff=1.1)})
    system = model.build(engine)
    system.integrator.run(10)
    model.follow(system)
    assert_agrees(system, model, engine)
