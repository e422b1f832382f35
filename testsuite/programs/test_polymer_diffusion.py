"""The sample of polymer diffusion runs, and prints the right physics."""

import subprocess
import sys
from pathlib import Path

import numpy as np

SAMPLE = Path(__file__).resolve().parents[2] / "doc/samples/polymer_diffusion.py"


def test_chains_diffuse_as_rouse_says():
    lines = subprocess.check_output([sys.executable, SAMPLE], text=True).splitlines()
    beads, found, error, rouse = np.loadtxt(lines[1:]).T
    np.testing.assert_allclose(rouse, 1 / beads)
    np.testing.assert_array_less(error, 0.03 * rouse)
    np.testing.assert_array_less(np.abs(found - rouse), 4 * error)
