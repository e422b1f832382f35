"""The sample and the benchmark of sparse operators."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


def table_printed_by(script, *arguments, skip):
    output = subprocess.check_output([sys.executable, ROOT / script, *arguments], text=True)
    return [line.split() for line in output.splitlines()[skip:]]


def test_a_crystal_vibrates_as_lattice_dynamics_says():
    _, found, theory = np.array(table_printed_by("doc/samples/normal_modes.py", skip=2), float).T
    assert len(found) == 15
    assert found == pytest.approx(theory, abs=2e-5)


def test_products_are_timed_beside_scipy():
    options = ["--particles", "216", "--calls", "1"]
    rows = table_printed_by("maintainer/benchmarks/sparse.py", *options, skip=1)
    assert [(row[0], row[3]) for row in rows] == [("216", "1"), ("216", "16")]
    assert max(float(row[-1]) for row in rows) < 1e-14
