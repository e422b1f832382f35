"""How scripts set up thermostats, integrators, shapes and rotating particles."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import doppiomd
from doppiomd import constraints, interactions, lees_edwards, rotation, shapes
from doppiomd.math import CylindricalTransformationParameters, calc_quaternions_from_angles
from doppiomd.propagation import Propagation

seeds = st.integers(0, 2**32)


def make_system():
    system = doppiomd.System(box_l=[10, 10, 10], time_step=0.01)
    system.part.add(
        pos=[[1, 2, 3], [7, 8, 9], [14, 1, 1]], v=[[1, 0, 0], [0, 2, 0], [0, 0, 3]], mass=[1, 2, 3]
    )
    return system


@pytest.fixture
def system():
    return make_system()


def as_rotation(quat):
    return Rotation.from_quat(np.roll(quat, -1))


def use(system, *names):
    calls = {
        "langevin": lambda: system.thermostat.set_langevin(kT=1, gamma=1, seed=1),
        "brownian": lambda: system.thermostat.set_brownian(kT=1, gamma=1, seed=1),
        "frictionless": lambda: system.thermostat.set_brownian(kT=1, gamma=0, seed=1),
        "npt": lambda: system.thermostat.set_npt(kT=1, gamma0=1, gammav=1, seed=1),
        "dpd": lambda: system.thermostat.set_dpd(kT=1, seed=1),
        "overdamped": system.integrator.set_brownian_dynamics,
        "piston": lambda: system.integrator.set_isotropic_npt(ext_pressure=1, piston=1),
        "descent": lambda: system.integrator.set_steepest_descent(0, 1, 1),
        "shear": lambda: system.lees_edwards.set_boundary_conditions("x", "y", lees_edwards.Off()),
        "gravity": lambda: system.constraints.add(constraints.Gravity(g=[0, 0, 1])),
        "bond": lambda: system.bonded_inter.add(interactions.ThermalizedBond(1, 1, 1, 1)),
        "lawless": lambda: system.part.by_id(1).update({"rotation": [1, 0, 0], "propagation": 2}),
    }
    for name in names:
        calls[name]()


@pytest.mark.parametrize(
    "names",
    [
        "piston",
        "piston brownian",
        "piston npt langevin",
        "piston npt shear",
        "piston npt gravity",
        "npt",
        "brownian",
        "overdamped",
        "overdamped brownian dpd",
        "overdamped frictionless",
        "descent dpd",
        "bond",
        "lawless",
    ],
)
def test_an_impossible_combination_is_refused_at_the_run_and_changes_nothing(system, names):
    before = system.part.all().pos
    use(system, *names.split())
    with pytest.raises(doppiomd.SimulationError):
        system.integrator.run(1)
    assert system.time == 0
    assert np.array_equal(system.part.all().pos, before)


def test_a_piston_that_would_crush_the_box_is_stopped(system):
    use(system, "npt")
    system.integrator.set_isotropic_npt(ext_pressure=1e9, piston=1)
    with pytest.raises(doppiomd.SimulationError, match="piston"):
        system.integrator.run(10)
    assert system.volume() == 1000


TABLE = {"min": 0, "max": 1, "energy": [1, 0], "force": [1, 1]}


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (
            lambda s: s.non_bonded_inter[0, 0].tabulated.set_params(**TABLE | {"force": [1]}),
            ValueError,
        ),
        (
            lambda s: s.non_bonded_inter[0, 0].tabulated.set_params(
                **TABLE | {"force": [], "energy": []}
            ),
            ValueError,
        ),
        (lambda s: s.non_bonded_inter[0, 0].tabulated.set_params(**TABLE | {"min": 2}), ValueError),
        (
            lambda s: s.non_bonded_inter[0, 0].tabulated.set_params(
                **TABLE | {"force": [1, np.nan]}
            ),
            ValueError,
        ),
        (lambda s: s.non_bonded_inter[0, 0].hat.set_params(F_max=-1, cutoff=1), ValueError),
        (
            lambda s: s.non_bonded_inter[0, 0].smooth_step.set_params(d=1, eps=1, cutoff=1, n=1.5),
            RuntimeError,
        ),
        (lambda s: s.non_bonded_inter[0, 0].dpd.set_params(weight_function=2), ValueError),
        (lambda s: interactions.TabulatedAngle(energy=[1], force=[1, 2]), ValueError),
        (lambda s: s.integrator.set_isotropic_npt(ext_pressure=-1, piston=1), RuntimeError),
        (lambda s: s.integrator.set_isotropic_npt(ext_pressure=1, piston=0), RuntimeError),
        (lambda s: s.integrator.set_isotropic_npt(1, 1, direction=[False] * 3), RuntimeError),
        (lambda s: s.thermostat.set_dpd(kT=1), ValueError),
        (lambda s: s.thermostat.set_brownian(kT=1, gamma=[1, -1, 1], seed=1), ValueError),
        (lambda s: s.thermostat.set_langevin(kT=1, gamma=1, seed=1, flow="couette"), ValueError),
        (
            lambda s: s.lees_edwards.set_boundary_conditions("x", "x", lees_edwards.Off()),
            ValueError,
        ),
        (lambda s: setattr(s.lees_edwards, "protocol", lees_edwards.Off()), RuntimeError),
        (lambda s: s.constraints.add(shapes.Sphere()), TypeError),
        (lambda s: s.constraints.remove(constraints.Gravity(g=[0, 0, 1])), RuntimeError),
        (
            lambda s: constraints.FlowField(
                field=np.zeros((3, 3, 3, 1)), grid_spacing=[9] * 3, gamma=1
            ),
            RuntimeError,
        ),
        (lambda s: shapes.Wall(normal=[0, 0, 0]), ValueError),
        (lambda s: shapes.Union().add(1), ValueError),
        (lambda s: (union := shapes.Union()).add(union), ValueError),
        (
            lambda s: CylindricalTransformationParameters(center=[0, 0, 0], axis=[0, 0, 2]),
            RuntimeError,
        ),
        (
            lambda s: s.cell_system.set_regular_decomposition(
                True, {"boundary": "w", "direction": "x"}
            ),
            ValueError,
        ),
        (lambda s: s.part.add(pos=[0, 0, 0], quat=[1, 0, 0, 0], director=[0, 0, 1]), ValueError),
        (lambda s: s.part.by_id(0).update({"v": [9, 9, 9], "quat": [0, 0, 0, 0]}), ValueError),
        (lambda s: s.part.by_id(0).update({"v": [9, 9, 9], "director": [0, 0, 0]}), ValueError),
        (
            lambda s: s.part.by_id(0).update({"propagation": Propagation.TRANS_VS_RELATIVE}),
            ValueError,
        ),
        (lambda s: s.part.by_id(0).update({"vs_relative": [1, 2]}), ValueError),
        (lambda s: s.part.by_id(0).update({"swimming": {"f_swim": 1, "v_swim": 1}}), RuntimeError),
        (lambda s: s.part.by_id(0).vs_auto_relate_to(0), ValueError),
        (lambda s: rotation.matrix_to_quat(-np.eye(3)), ValueError),
    ],
)
def test_bad_input_changes_nothing(system, call, error):
    def state():
        parts = system.thermostat, system.cell_system, system.integrator
        return str(
            [
                system.part.all().to_dict(),
                len(system.constraints),
                type(system.integrator.integrator),
                *(part.get_state() for part in parts[:2]),
            ]
        )

    before = state()
    with pytest.raises(error):
        call(system)
    assert state() == before


def test_thermostats_share_one_temperature_and_can_be_suspended(system):
    thermostat = system.thermostat
    use(system, "langevin")
    with pytest.raises(RuntimeError, match="another thermostat"):
        thermostat.set_dpd(kT=2, seed=4)
    thermostat.set_dpd(kT=1, seed=4)
    thermostat.set_langevin(kT=2, gamma=[1, 2, 3])
    system.integrator.run(3)
    state = thermostat.get_state()
    assert [(row["type"], row["kT"], row["seed"], row["counter"]) for row in state] == [
        ("LANGEVIN", 2, 1, 3),
        ("DPD", 2, 4, 3),
    ]
    thermostat.suspend()
    assert (thermostat.kT, thermostat.get_state()) == (None, [{"type": "OFF"}])
    thermostat.recover()
    assert thermostat.get_state() == state


def test_a_shape_keeps_its_parameters_when_an_edit_is_refused():
    frame = CylindricalTransformationParameters()
    cone = shapes.HollowConicalFrustum(cyl_transform_params=frame, r1=1, r2=2, length=3)
    with pytest.raises(ValueError, match="direction"):
        cone.set_params(r1=5, direction=0)
    cone.set_params(r2=4)
    assert (cone.r1, cone.r2, cone.direction, cone.cyl_transform_params) == (1, 4, 1, frame)


@settings(max_examples=20)
@given(seeds)
def test_orientations_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    quat, vector, axis, angle = (
        rng.normal(size=4),
        rng.normal(size=3),
        rng.normal(size=3),
        rng.normal(),
    )
    turn, system = as_rotation(quat), make_system()
    particle = system.part.add(pos=[0, 0, 0], omega_lab=vector, quat=quat, rotation=[True] * 3)
    assert particle.director == pytest.approx(turn.apply([0, 0, 1]))
    assert particle.omega_body == pytest.approx(turn.inv().apply(vector))
    assert particle.omega_lab == pytest.approx(vector)
    assert as_rotation(rotation.matrix_to_quat(turn.as_matrix())).as_matrix() == pytest.approx(
        turn.as_matrix()
    )
    particle.rotate(axis, angle)
    turned = Rotation.from_rotvec(angle * axis / np.linalg.norm(axis)) * turn
    assert particle.convert_vector_body_to_space(vector) == pytest.approx(turned.apply(vector))
    particle.director = vector
    assert particle.director == pytest.approx(vector / np.linalg.norm(vector))
    expected = Rotation.from_euler("yz", vector[:2]).as_matrix()
    assert as_rotation(calc_quaternions_from_angles(*vector[:2])).as_matrix() == pytest.approx(
        expected
    )


def test_principal_axes_diagonalise_the_inertia():
    rng = np.random.default_rng(1)
    points, masses = rng.normal(size=(9, 3)), rng.uniform(1, 2, 9)
    moments, axes = rotation.diagonalized_inertia_tensor(points + 5, masses)
    in_body = (points - np.average(points, 0, masses)) @ axes.T
    assert rotation.inertia_tensor(in_body, masses) == pytest.approx(np.diag(moments))
    assert np.linalg.det(axes) == pytest.approx(1)
    assert rotation.inertia_tensor([[2, 0, 0]], [3]) == pytest.approx(np.diag([0, 12, 12]))


@pytest.mark.parametrize("as_slice", [False, True])
def test_a_copy_through_a_dict_has_every_property(system, as_slice):
    site = system.part.by_id(1)
    site.update(
        {
            "director": [1, 2, 3],
            "omega_lab": [3, 2, 1],
            "gamma": 2.0,
            "swimming": {"f_swim": 2.0, "mode": "puller"},
        }
    )
    site.vs_auto_relate_to(0, couple_to_langevin=True)
    site.vs_quat = [0, 1, 0, 0]
    original = (system.part.all() if as_slice else site).to_dict()
    copy = doppiomd.System(box_l=system.box_l).part.add(original)
    np.testing.assert_equal(copy.to_dict(), original)
    assert site.gamma == pytest.approx([2, 2, 2])
    assert site.is_virtual()
    assert Propagation.ROT_LANGEVIN in site.propagation


def test_galilei(system):
    particles = system.part.all()
    system.part.add(pos=[0, 0, 0], mass=99, virtual=True)
    assert system.galilei.system_CMS() == pytest.approx(np.average(particles.pos, 0, [1, 2, 3]))
    assert system.galilei.system_CMS_velocity() == pytest.approx(np.array([1, 4, 9]) / 6)
    system.galilei.galilei_transform()
    assert particles.mass @ particles.v == pytest.approx(np.zeros(3))
    particles.update({"omega_body": [1, 1, 1], "f": [1, 1, 1], "torque_lab": [1, 1, 1]})
    system.galilei.kill_particle_motion()
    system.galilei.kill_particle_forces(torque=True)
    assert not np.any([particles.v, particles.f, particles.torque_lab])
    assert particles.omega_body.all()


def test_rotating_the_system_turns_it_about_its_centre_of_mass():
    system = doppiomd.System(box_l=[10, 10, 10])
    particles = system.part.add(
        pos=[[4, 5, 5], [17, 5, 5]],
        mass=[2, 1],
        director=[1, 0, 0],
        rotation=[[1, 1, 1], [0, 0, 0]],
    )
    system.rotate_system(phi=0, theta=0, alpha=np.pi / 2)
    assert particles.pos == pytest.approx(np.array([[5, 4, 5], [15, 7, 5]]))
    assert particles.director == pytest.approx(np.array([[0, 1, 0], [1, 0, 0]]))


def test_a_vtk_file_has_the_chosen_types(system, tmp_path):
    system.part.by_id(1).type = 1
    system.part.writevtk(tmp_path / "a.vtk", types=[0])
    lines = (tmp_path / "a.vtk").read_text().splitlines()
    assert lines[4:8] == ["POINTS 2 double", "1 2 3", "4 1 1", "POINT_DATA 2"]
    assert lines[10:] == ["1 0 0", "0 0 3"]


def test_a_table_with_one_entry_is_constant(system):
    system.part.clear()
    a, b, c, d = system.part.add(pos=[[1, 1, 1], [2, 1, 1], [2, 3, 1], [2, 3, 3]])
    system.non_bonded_inter[0, 0].tabulated.set_params(min=0, max=1.5, energy=[3], force=(4,))
    system.integrator.run(0)
    assert b.f == pytest.approx([4, 0, 0])
    for bond, partners in [
        (interactions.TabulatedDistance(0, 3, np.array([10.0]), [0]), [a]),
        (interactions.TabulatedAngle(energy=[200], force=[0]), [a, c]),
        (interactions.TabulatedDihedral(energy=[4000], force=[0]), [a, c, d]),
    ]:
        system.bonded_inter.add(bond)
        b.add_bond((bond, *partners))
    assert system.analysis.energy()["total"] == pytest.approx(4213)
