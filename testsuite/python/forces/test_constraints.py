"""Walls and fields follow the script's edits, and refuse what cannot be."""

import numpy as np
import pytest

import doppiomd
from doppiomd import constraints, shapes
from support.model import Model, wca


def repulsion(r):
    return 24 * (2 / r**13 - 1 / r**7)


@pytest.fixture
def system(engine):
    return Model(10, [[1.0, 5, 5], [9.1, 2, 8]], pairs={(0, 1): wca()}).build(engine)


def forces_along_x(system):
    system.integrator.run(0)
    return system.part.all().f[:, 0]


def test_an_edit_reaches_a_constraint_that_is_in_use(system):
    wall, union = shapes.Wall(normal=[2, 0, 0]), shapes.Union()
    union.add(wall)
    constraint = system.constraints.add(shape=union, particle_type=1)
    assert forces_along_x(system) == pytest.approx([24, 0])
    wall.dist = 0.05
    assert forces_along_x(system) == pytest.approx([repulsion(0.95), 0])
    union.add(shapes.Wall(normal=[-1, 0, 0], dist=-10))
    assert forces_along_x(system) == pytest.approx([repulsion(0.95), -repulsion(0.9)])
    assert constraint.total_force() == pytest.approx([repulsion(0.9) - repulsion(0.95), 0, 0])
    assert constraint.total_normal_force() == pytest.approx(repulsion(0.9) + repulsion(0.95))
    assert constraint.min_dist() == pytest.approx(0.9)
    constraint.set_params(particle_type=2)
    assert forces_along_x(system) == pytest.approx([0, 0])
    assert constraint.min_dist() == np.inf
    constraint.particle_type = 1
    system.constraints.remove(constraint)
    assert forces_along_x(system) == pytest.approx([0, 0])


def test_a_particle_inside_a_solid_wall_is_named_and_the_system_goes_on(system):
    system.constraints.add(constraints.Gravity(g=[0, 0, -1]))
    wall = system.constraints.add(shape=shapes.Wall(normal=[-1, 0, 0], dist=-9), particle_type=1)
    for call in system.analysis.energy, system.integrator.run:
        with pytest.raises(doppiomd.SimulationError, match="particle 1 has violated constraint 1"):
            call()
    assert system.time == 0
    wall.shape.dist = -10.1
    assert forces_along_x(system) == pytest.approx([0, -24])


def test_a_run_ends_in_the_step_in_which_a_particle_enters_a_wall(system):
    system.non_bonded_inter[0, 2].hat.set_params(F_max=1e-9, cutoff=0.1)
    system.constraints.add(shape=shapes.Wall(normal=[1, 0, 0], dist=0.5), particle_type=2)
    system.part.by_id(0).v = [-0.999, 0, 0]
    with pytest.raises(doppiomd.SimulationError, match="step 101: particle 0"):
        system.integrator.run(1000)
    assert system.time == pytest.approx(101 * system.time_step)
    assert system.part.by_id(0).pos[0] == pytest.approx(1 - 0.999 * system.time)


def test_the_box_cannot_change_while_there_is_a_constraint(system):
    system.constraints.add(constraints.Gravity(g=[0, 0, -1]))
    with pytest.raises(RuntimeError, match="constraints"):
        system.box_l = [11, 11, 11]
    with pytest.raises(RuntimeError, match="constraints"):
        system.change_volume_and_rescale_particles(11)
    assert system.volume() == 1000
    system.constraints.clear()
    system.box_l = [11, 11, 11]


def test_a_grid_gives_a_linear_field_exactly(system):
    spacing, slope = [0.7, 1.1, 2.0], np.array([1.0, -2.0, 0.5])
    field = constraints.PotentialField.field_from_fn(system.box_l, spacing, slope.dot)
    potential = constraints.PotentialField(
        field=field, grid_spacing=spacing, default_scale=2.0, particle_scales={1: -3.0}
    )
    system.constraints.add(potential)
    system.integrator.run(0)
    assert system.part.all().f == pytest.approx(np.outer([-2, 3], slope))
    assert system.analysis.energy()["external_fields"] == pytest.approx(
        np.array([2, -3]) @ system.part.all().pos @ slope
    )
    assert potential.particle_scales == {1: -3.0}
    assert np.array_equal(potential.field, field)
    with pytest.raises(RuntimeError, match="cover"):
        system.constraints.add(constraints.ElectricPotential(field=field[2:], grid_spacing=spacing))
    assert list(system.constraints) == [potential]
