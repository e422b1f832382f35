"""Pictures hold the numbers that they claim to, and leave the System alone."""

import io
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.contour import QuadContourSet

import doppiomd
from doppiomd import accumulators, observables, plotting, shapes
from support.catalogue import PAIRS

pytestmark = pytest.mark.one_rank

BOX = {"min_x": 0, "max_x": 10, "min_y": 0, "max_y": 12, "min_z": 0, "max_z": 14}


@pytest.fixture(autouse=True)
def _no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def drawn(ax, kind):
    return [each for each in ax.collections if type(each) is kind]


def labels(ax):
    return ax.get_xlabel(), ax.get_ylabel()


def test_a_snapshot_has_particles_bonds_and_walls(system, spring):
    system.part.add(id=[4, 2, 9], pos=[[9.5, 1, 3], [10.5, 8, 3], [5, 6, 12]], type=[0, 0, 7])
    system.part.by_id(4).bonds = [(spring, 2), (spring, 77)]
    solids = shapes.Union()
    solids.add(shapes.Sphere(center=[5, 6, 7], radius=2))
    system.constraints.add(shape=solids)
    system.constraints.add(doppiomd.constraints.Gravity(g=[0, 0, 1]))

    ax = plotting.snapshot(system, along="y", diameter={0: 1, 7: 2})
    ax.figure.savefig(io.BytesIO())
    (discs,), (bonds,) = drawn(ax, EllipseCollection), drawn(ax, LineCollection)
    assert labels(ax) == ("x", "z")
    assert discs.get_offsets().tolist() == [[0.5, 3], [5, 12], [9.5, 3]]  # the farthest first
    assert np.allclose(bonds.get_segments(), [[[9.5, 3], [10, 3]], [[0.5, 3], [0, 3]]])
    rim = drawn(ax, QuadContourSet)[-1].get_paths()[0].vertices
    assert np.allclose(np.linalg.norm(rim - [5, 7], axis=1), 2, atol=0.1)

    layer = plotting.snapshot(system, slab=(11, 14))
    assert drawn(layer, EllipseCollection)[0].get_offsets().tolist() == [[5, 6]]
    assert len(layer.collections) == 2  # with no bonds, and above the sphere


def test_a_snapshot_of_nothing(system):
    assert len(drawn(plotting.snapshot(system), EllipseCollection)[0].get_offsets()) == 0


@pytest.mark.parametrize(
    "keywords", [{"along": "xy"}, {"slab": (2, 1)}, {"diameter": 0}, {"diameter": {5: 1}}]
)
def test_a_bad_snapshot_opens_no_figure(system, chain, keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        plotting.snapshot(system, **keywords)
    assert not pyplot.get_fignums()


def test_potentials_add_up_and_leave_the_system_the_newest(system):
    pair = system.non_bonded_inter[3, 1]
    with pytest.raises(ValueError, match="no potential is set"):
        plotting.pair_potential(pair.wca)
    pair.lennard_jones.set_params(epsilon=2, sigma=1, cutoff=3, shift=0)
    pair.hat.set_params(F_max=1, cutoff=2)

    ax = plotting.pair_potential(pair.lennard_jones)
    r, energy = ax.lines[0].get_data()
    assert np.allclose(energy, np.where(r < 3, 8 * (r**-12 - r**-6), 0))
    assert -3 < ax.get_ylim()[0] < -2 < 2 < ax.get_ylim()[1] < 10
    assert labels(ax) == ("distance r", "energy U(r)")
    r, force = plotting.pair_potential(pair, r_min=1, r_max=2, force=True).lines[0].get_data()
    assert np.allclose(force, 8 * (12 * r**-13 - 6 * r**-7) + 1 - r / 2)
    assert observables.Energy()._system is system


def test_every_potential_is_drawn_on_its_own_scale(system):
    ax = pyplot.gca()
    for kind, (name, parameters) in enumerate(PAIRS.items()):
        getattr(system.non_bonded_inter[0, kind], name).set_params(**parameters)
        plotting.pair_potential(system.non_bonded_inter[0, kind], ax)
        assert np.nanmax(np.abs(ax.lines[-1].get_ydata())) > 0.1, name
        assert np.ptp(ax.get_ylim()) < 400, name


def test_profiles_are_curves_or_maps(system, chain):
    chain.v = [1, 2, 3]
    bins = {"ids": chain.id, "n_x_bins": 5, "n_y_bins": 1, "n_z_bins": 2} | BOX
    density = observables.DensityProfile(**bins)
    ax = density.plot()
    assert labels(ax) == ("x", "z")
    assert np.array_equal(ax.collections[0].get_array(), density.calculate()[:, 0].T)
    ax = observables.FluxDensityProfile(**bins).plot(along="z")
    assert labels(ax) == ("z", "flux density")
    assert [line.get_label() for line in ax.lines] == ["x", "y", "z"]
    assert np.allclose(ax.lines[1].get_xydata(), [[3.5, 0], [10.5, 5 * 2 / 840]])
    with pytest.raises(ValueError, match="along"):
        density.plot(along="r")


def test_rings_count_by_their_volume_and_empty_ones_have_no_velocity(system, chain):
    chain.v = [0, 0, 3]
    bins = {"ids": chain.id, "n_r_bins": 4, "max_r": 20, "min_z": 0, "max_z": 14}
    ax = observables.CylindricalDensityProfile(**bins).plot(along="z")
    assert np.allclose(ax.lines[0].get_ydata(), 5 / (np.pi * 400 * 14))
    ax = observables.CylindricalVelocityProfile(**bins).plot(along="z")
    assert np.allclose(ax.lines[2].get_ydata(), 3)


def test_an_rdf_and_its_mean(system, chain):
    rdf = observables.RDF(ids1=chain.id, n_r_bins=8, max_r=4)
    mean = accumulators.MeanVarianceCalculator(rdf)
    mean.update()
    ax = mean.plot(rdf.plot(), label="mean")
    for line in ax.lines:
        assert np.array_equal(line.get_data(), [rdf.bin_centers(), rdf.calculate()])
    assert (labels(ax), len(ax.lines), len(ax.collections)) == (("distance r", "g(r)"), 2, 0)
    mean.update()
    assert len(mean.plot().collections) == 1  # two samples have an error


def test_the_mean_of_a_single_number_has_an_error_bar(system, chain):
    mean = accumulators.MeanVarianceCalculator(observables.Energy())
    for speed in (1, 3):
        chain.v = [speed, 0, 0]
        mean.update()
    ax = mean.plot()
    ((bar,),) = (each.get_segments() for each in ax.collections if type(each) is LineCollection)
    assert np.allclose(bar[:, 1], mean.mean() + [-1, 1] * mean.std_error())
    assert all(tick.is_integer() for tick in ax.get_xticks() if abs(tick) < max(ax.get_xlim()))


def test_series_and_correlators_run_along_time(system, chain):
    chain.v = [2, 0, 0]
    positions = observables.ParticlePositions(ids=chain.id)
    series = accumulators.TimeSeries(positions, delta_N=5)
    squares = accumulators.Correlator(positions, "square_distance_componentwise", 4, 9.0, 1)
    for accumulator in (series, squares):
        with pytest.raises(RuntimeError, match="no samples"):
            accumulator.plot()
        system.auto_update_accumulators.add(accumulator)
    system.integrator.run(40)

    time, mean_x = series.plot().lines[0].get_data()
    assert np.allclose([time, mean_x], [0.05 * np.arange(8), 5.02 + 0.1 * np.arange(8)])
    (line,) = series.plot(index=(4, 1)).lines
    assert set(line.get_ydata()) == {8}
    ax = squares.plot()
    lag, square = ax.lines[0].get_data()
    assert np.allclose(square, (2 * lag) ** 2)
    assert (ax.get_xlabel(), ax.get_xscale(), ax.get_yscale()) == ("lag time", "log", "log")


def test_without_matplotlib(system, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ModuleNotFoundError, match="pip install matplotlib"):
        plotting.snapshot(system)
