"""The samples run, and print the right physics."""

import signal
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest

from support.programs import ROOT, rows_printed_by


def test_the_polymer_melt_reaches_its_equilibrium():
    table = np.array(rows_printed_by("doc/samples/polymer_melt.py")[-5:], dtype=float)
    _, kT, potential, end_to_end, gyration = table.mean(axis=0)
    assert kT == pytest.approx(1, abs=0.03)
    # Chains of 100 beads have 20.97 in LAMMPS. With 25 beads there are 0.03 bonds fewer per bead,
    # and a bond holds the minimum of FENE and WCA, 20.24, plus kT / 2.
    assert potential == pytest.approx(20.97 - 0.03 * 20.74, abs=0.05)
    assert end_to_end**2 / gyration**2 == pytest.approx(6, abs=0.6)  # chains in a melt are ideal


def test_dilute_salt_follows_debye_and_hueckel():
    found, theory = (float(row[-1]) for row in rows_printed_by("doc/samples/salt_solution.py")[-2:])
    assert found == pytest.approx(theory, rel=0.08)


def test_a_double_well_fills_as_boltzmann_says():
    _, found, theory = np.array(rows_printed_by("doc/samples/double_well.py")[1:], float).T
    assert found == pytest.approx(theory, rel=0.08)


def test_a_gradient_has_the_length_of_diffusion_and_decay():
    found, theory = (float(row[-1]) for row in rows_printed_by("doc/samples/morphogen_gradient.py"))
    assert found == pytest.approx(theory, rel=0.03)


def test_chains_diffuse_as_rouse_says():
    rows = rows_printed_by("doc/samples/polymer_diffusion.py")[1:]
    beads, found, error, rouse = np.array(rows, float).T
    np.testing.assert_allclose(rouse, 1 / beads)
    np.testing.assert_array_less(error, 0.03 * rouse)
    np.testing.assert_array_less(np.abs(found - rouse), 4 * error)


def test_a_crystal_vibrates_as_lattice_dynamics_says():
    _, found, theory = np.array(rows_printed_by("doc/samples/normal_modes.py")[2:], float).T
    assert len(found) == 15
    assert found == pytest.approx(theory, abs=2e-5)


def test_a_resubmitted_job_ends_like_an_unbroken_one(tmp_path):
    command = [sys.executable, ROOT / "doc/samples/resubmitted_job.py"]
    outcomes = []
    for signals in (0, 3):
        (folder := tmp_path / str(signals)).mkdir()
        for _ in range(signals):
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as job:
                job.stdout.readline()
                time.sleep(0.05)
                job.send_signal(signal.SIGUSR1)
            assert job.returncode in (signal.SIGUSR1, 0)  # a fast machine may get to the end
        start, *averages = subprocess.check_output(command, cwd=folder, text=True).splitlines()
        assert (start == "starting at step 0") == (signals == 0)
        with h5py.File(folder / "liquid.h5md") as file:
            outcomes.append([averages, file["particles/atoms/position/value"][:]])
    np.testing.assert_equal(*outcomes)
