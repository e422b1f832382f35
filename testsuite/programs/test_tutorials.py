"""Each tutorial draws its figure, and finds what its page says, with room for other seeds."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib import image

TUTORIALS = Path(__file__).resolve().parents[2] / "doc/tutorials"


@pytest.fixture
def rows_of(tmp_path):
    def run(name):
        command = [sys.executable, TUTORIALS / f"{name}.py"]
        output = subprocess.check_output(command, cwd=tmp_path, text=True)
        assert np.ptp(image.imread(tmp_path / f"{name}.png")[..., :3], axis=2).any()  # has colour
        return [line.split() for line in output.splitlines()]

    return run


def test_the_liquid_has_the_published_pressure_and_energy(rows_of):
    table = np.array(rows_of("lennard_jones")[1:], float)
    density, pressure, published_pressure, energy, published_energy = table.T
    assert len(density) == 4
    assert pressure == pytest.approx(published_pressure, abs=0.16)
    assert energy == pytest.approx(published_energy, abs=0.04)


def test_excluded_volume_swells_a_polymer(rows_of):
    exponents = {name: float(found) for name, found, _ in rows_of("polymer_scaling")[1:]}
    assert exponents["ideal"] == pytest.approx(0.5, abs=0.02)
    assert 0.58 < exponents["self-avoiding"] < 0.625  # short chains lie a little above 0.588


def test_counterions_follow_poisson_and_boltzmann(rows_of):
    _, found, theory = np.array(rows_of("charged_wall")[1:], float).T
    assert found == pytest.approx(theory, rel=0.08)


def test_a_polyacid_is_less_ionised_than_its_groups_alone(rows_of):
    _, ideal, alone, ionised, error, size = np.array(rows_of("titration")[1:], float).T
    assert alone == pytest.approx(ideal, abs=0.03)
    assert (np.diff(ionised) > 0).all()
    assert (ionised[1:4] < ideal[1:4] - 4 * error[1:4]).all()
    assert size[-1] > size[0]


def test_the_flow_of_couette_predicts_that_of_poiseuille(rows_of):
    _, couette, line, poiseuille, parabola = np.array(rows_of("channel_flow")[2:], float).T
    assert couette == pytest.approx(line, abs=0.05 * line[-1])
    assert 0.85 < (line[-1] - line[0]) / (5.0 * 0.9) < 1  # the fluid slips a little at each wall
    assert poiseuille == pytest.approx(parabola, abs=0.1 * parabola.max())
