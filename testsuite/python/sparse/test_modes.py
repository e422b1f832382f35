"""Normal modes against theory and LAPACK, from each of the solvers."""

import sys

import numpy as np
import pytest
import scipy.sparse.linalg
from numpy.testing import assert_allclose

import doppiomd
from doppiomd import _modes
from support.engines import GPU, SCALAR, Engine
from support.model import Model, angle_harmonic, harmonic, lennard_jones
from support.systems import molecules


@pytest.fixture(
    params=[
        "dense",
        "lanczos",
        "block",
        pytest.param("gpu-cuda", marks=pytest.mark.gpu),
        pytest.param("gpu-library", marks=pytest.mark.gpu),
    ]
)
def solve(request, monkeypatch):
    """On the host, "block" is what a C program gets: the algorithm of the GPU."""
    if request.param == "lanczos":
        monkeypatch.setattr(_modes, "_LARGEST_DENSE", 0)
        monkeypatch.setattr(doppiomd.analyze.Analysis, "_normal_modes", None)  # no second try

    def modes_of(model, k, **options):
        on_gpu = request.param.startswith("gpu")
        analysis = model.build(Engine(request.param, "fp64") if on_gpu else SCALAR).analysis
        solver = analysis._normal_modes if request.param == "block" else analysis.normal_modes
        values, modes = solver(k, **options)

        matrix = analysis.hessian(mass_weighted=True).to_scipy().toarray()
        norm = np.abs(matrix).sum(axis=1).max()
        assert_allclose(values, np.linalg.eigvalsh(matrix)[:k], 0, 1e-10 * norm)
        assert_allclose(modes.T @ modes, np.eye(k), 0, 1e-12)
        assert np.linalg.norm(matrix @ modes - modes * values, axis=0).max() <= 1e-10 * norm
        return values, modes

    return modes_of


def chain(count, spacing, bond, mass=1.0, is_ring=False):
    """Along x; a ring closes through the periodic face."""
    pos = np.outer(np.arange(count), [spacing, 0, 0]) + 0.5
    bonds = [(i, 0, (i + 1) % count) for i in range(count if is_ring else count - 1)]
    return Model([count * spacing, 5, 5], pos, mass=mass, bond_types=[bond], bonds=bonds)


def test_a_free_chain_has_rouse_modes(solve):
    count, k, mass = 40, 3.0, 2.0
    values, modes = solve(chain(count, 1.0, harmonic(k, 0.0), mass), 12)
    waves = np.pi * np.arange(4) / count
    assert_allclose(values, np.repeat(4 * k / mass * np.sin(waves / 2) ** 2, 3), 0, 1e-12)
    shapes = np.kron(np.cos(np.outer(np.arange(count) + 0.5, waves)), np.eye(3))
    overlaps = (shapes / np.linalg.norm(shapes, axis=0)).T @ modes
    assert_allclose(
        overlaps**2 @ np.kron(np.eye(4), np.ones((3, 1))), np.repeat(np.eye(4), 3, 0), 0, 1e-9
    )


@pytest.mark.parametrize("spacing", [1.2, 0.8])
@pytest.mark.parametrize("k", [1, 10, 119, 120])
def test_a_ring_under_tension_or_pressure(solve, spacing, k):
    """Under pressure it would buckle, and two thirds of its eigenvalues are negative."""
    values, _ = solve(chain(40, spacing, harmonic(5.0, 1.0), is_ring=True), k)
    along = 4 * 5.0 * np.sin(np.pi * np.arange(40) / 40) ** 2
    across = along * (1 - 1 / spacing)
    assert_allclose(values, np.sort([*along, *across, *across])[:k], 0, 1e-12)


def test_a_straight_rod_bends_as_a_beam(solve):
    model = chain(30, 1.0, harmonic(50.0, 1.0), is_ring=True)
    model.bond_types.append(angle_harmonic(2.0, np.pi))
    model.bonds += [(i, 1, (i - 1) % 30, (i + 1) % 30) for i in range(30)]
    values, _ = solve(model, 11)
    bending = 16 * 2.0 * np.sin(np.pi * np.array([1, 2]) / 30) ** 4
    assert_allclose(values, [0, 0, 0, *np.repeat(bending, 4)], 0, 1e-9)


def test_more_zero_modes_than_a_block_holds(solve):
    values, _ = solve(chain(50, 1.0, harmonic(5.0, 1.0)), 8)
    assert_allclose(values, 0, 0, 1e-12)


def test_a_spectrum_of_two_values(solve):
    model = chain(60, 1.0, harmonic(5.0, 2.0))
    model.bonds = model.bonds[::2]
    assert_allclose(solve(model, 9)[0], -10)


def test_one_eigenvalue_far_below_the_others(solve):
    model = chain(40, 1.2, harmonic(5.0, 1.0), is_ring=True)
    model.bond_types.append(harmonic(-300.0, 1.2))
    model.bonds.append((0, 1, 1))
    values, _ = solve(model, 8)
    assert values[0] < -500
    assert_allclose(values[1:4], 0, 0, 1e-10)


def test_a_crystal(solve):
    nearest = 2 ** (1 / 6)
    edge, curvature = np.sqrt(2) * nearest, 72 / nearest**2
    corners = np.indices((3, 3, 3)).reshape(3, -1).T
    pos = edge * (corners[:, None] + np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2)
    values, _ = solve(Model(3 * edge, pos, pairs={(0, 0): lennard_jones(cutoff=1.3)}), 15)
    # Three translations, and two transverse waves in each of six directions.
    assert_allclose(values, [0] * 3 + [4 * curvature * np.sin(np.pi / 6) ** 2] * 12, 0, 1e-9)


def test_molecules_of_unequal_masses_far_from_a_minimum(solve):
    assert solve(molecules((4, 4, 4)), 10)[0][0] < 0


def test_an_ideal_gas(solve):
    assert solve(Model(9, np.ones((30, 3))), 4)[0].tolist() == [0] * 4


def stiff_rod(count):
    model = chain(count, 1.0, harmonic(1e3, 1.0), is_ring=True)
    model.bond_types.append(angle_harmonic(1.0, np.pi))
    model.bonds += [(i, 1, i - 1, i + 1) for i in range(1, count - 1)]
    return model


@pytest.mark.parametrize("engine", [SCALAR, pytest.param(GPU, marks=pytest.mark.gpu)])
def test_a_solver_that_gives_up_says_so(engine):
    analysis = stiff_rod(400).build(engine).analysis
    with pytest.raises(doppiomd.SimulationError, match="not converged: after iteration 2, 8 of 8"):
        analysis.normal_modes(8, max_iterations=2)


def test_the_block_solver_takes_over_from_arpack(monkeypatch):
    def give_up(*arguments, **options):
        raise scipy.sparse.linalg.ArpackNoConvergence("no convergence", [], [])

    analysis = stiff_rod(50).build(SCALAR).analysis
    expected, _ = analysis.normal_modes(7)
    monkeypatch.setattr(_modes, "_LARGEST_DENSE", 0)
    monkeypatch.setattr(scipy.sparse.linalg, "eigsh", give_up)
    assert_allclose(analysis.normal_modes(7)[0], expected, 0, 1e-9)


@pytest.mark.parametrize(
    ("k", "options", "error", "message"),
    [
        (0, {}, ValueError, "k must be >= 1"),
        (13, {}, ValueError, "k must be between 1 and 12, not 13"),
        (1.5, {}, TypeError, "k"),
        (1, {"tolerance": 0}, ValueError, "tolerance must be > 0"),
        (1, {"max_iterations": 0}, ValueError, "max_iterations must be >= 1"),
    ],
)
def test_bad_requests(solve, k, options, error, message):
    with pytest.raises(error, match=message):
        solve(chain(4, 1.0, harmonic(1.0, 0.0)), k, **options)


def test_the_host_asks_for_scipy(monkeypatch):
    analysis = chain(4, 1.0, harmonic(1.0, 0.0)).build(SCALAR).analysis
    monkeypatch.setitem(sys.modules, "scipy.linalg", None)
    with pytest.raises(ImportError, match="pip install scipy"):
        analysis.normal_modes(1)


@pytest.mark.gpu
def test_the_device_agrees_with_scipy_on_a_larger_system():
    model = molecules((8, 8, 8))
    expected, modes = model.build(SCALAR).analysis.normal_modes(20)
    analysis = model.build(GPU).analysis
    values, found = analysis.normal_modes(20)
    assert_allclose(values, expected, 1e-9)
    assert_allclose(np.abs(found.T @ modes), np.eye(20), 0, 1e-5)
    assert np.array_equal(analysis.normal_modes(20)[1], found)


@pytest.mark.gpu
@pytest.mark.one_rank
def test_lent_handles_are_used_and_left_as_they_were():
    cupy = pytest.importorskip("cupy")
    from cupy_backends.cuda.libs import cublas, cusolver

    model, stream = molecules((4, 4, 4)), cupy.cuda.Stream()
    blas, solver = cublas.create(), cusolver.create()
    cublas.setStream(blas, stream.ptr)
    cublas.setPointerMode(blas, cublas.CUBLAS_POINTER_MODE_DEVICE)
    cusolver.setStream(solver, stream.ptr)
    with doppiomd.gpu.Context(stream=stream, cublas=blas, cusolver=solver) as context:
        values, _ = model.build(GPU, context=context).analysis.normal_modes(10)
        assert [context.libraries[name].handle for name in ("cublas", "cusolver")] == [blas, solver]
    assert_allclose(values, model.build(SCALAR).analysis.normal_modes(10)[0], 1e-9)
    assert cublas.getPointerMode(blas) == cublas.CUBLAS_POINTER_MODE_DEVICE
    assert cublas.getStream(blas) == cusolver.getStream(solver) == stream.ptr
    cublas.destroy(blas)
    cusolver.destroy(solver)
