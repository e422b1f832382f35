"""NIST's Lennard-Jones reference calculations. README.md says where to get the configurations."""

import os
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from support.model import Model, lennard_jones

FOLDER = os.environ.get("DOPPIO_NIST_LJ_DIR")


def to_the_last_digit(published):
    return pytest.approx(float(published), abs=10.0 ** Decimal(published).as_tuple().exponent / 2)


@pytest.mark.skipif(not FOLDER, reason="DOPPIO_NIST_LJ_DIR is not set")
@pytest.mark.parametrize(
    ("configuration", "edge", "cutoff", "energy", "virial"),
    [
        (1, 10, 3, "-4351.5", "-568.67"),
        (2, 8, 3, "-690.00", "-568.46"),
        (3, 10, 3, "-1146.7", "-1164.9"),
        (4, 8, 3, "-16.790", "-46.249"),
        (1, 10, 4, "-4467.5", "-1263.9"),
        (2, 8, 4, "-704.60", "-655.99"),
        (3, 10, 4, "-1175.4", "-1337.1"),
        (4, 8, 4, "-17.060", "-47.869"),
    ],
)
def test_energy_and_virial(engine, configuration, edge, cutoff, energy, virial):
    pos = np.loadtxt(Path(FOLDER, f"lj-{configuration}.xyz"), skiprows=2, usecols=(1, 2, 3))
    truncated = lennard_jones(cutoff=cutoff, shift=0.0)
    analysis = Model(box=edge, pos=pos, pairs={(0, 0): truncated}).build(engine).analysis
    assert analysis.energy()["non_bonded"] == to_the_last_digit(energy)
    assert 3 * edge**3 * analysis.pressure()["non_bonded"] == to_the_last_digit(virial)
