"""The samples and the benchmarks run, and print the right physics."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


def rows_printed_by(script, *arguments):
    command = [sys.executable, ROOT / script, *arguments]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [line.split() for line in output.splitlines()]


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


def test_trials_are_timed_beside_a_step():
    options = ["--particles", "160", "--seconds", "0.002"]
    rows = rows_printed_by("maintainer/benchmarks/trials.py", *options)[1:]
    assert [row[:2] for row in rows] == [["wca", "160"], ["p3m", "160"]]
    for step, _, widom, _, ratio, _ in np.array([row[2:] for row in rows], float):
        assert ratio == pytest.approx(widom / step, rel=0.1)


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


def test_files_are_timed_beside_h5py():
    options = ["--frame", "1000", "--checkpoint", "1000", "--data", "1000", "--repeats", "1"]
    rows = rows_printed_by("maintainer/benchmarks/files.py", *options)
    assert [row[:2] for row in rows[1:4]] == [[name, "1000"] for name in ("frame", "save", "load")]
    assert rows[5][:2] == ["data", "1000"]


@pytest.mark.parametrize(
    ("workload", "cores", "kT", "potential"),
    [
        ("lj", 1, 0.774, -5.134),
        ("melt", 2, 1.0, 20.97),
        ("dpd", 1, 1.02, 4.56),
        ("salt", 2, 1.0, -0.658),
    ],
)
def test_the_comparison_finds_the_state_that_the_peers_find(workload, cores, kT, potential):
    options = f"--workloads {workload} --cores {cores} --tiles 1 --steps 200 --repeats 1"
    rows = rows_printed_by("maintainer/benchmarks/compare.py", *options.split())
    states = [(float(row[-2]), float(row[-1])) for row in rows if row[:1] == ["doppio"]]
    assert states == [pytest.approx((kT, potential), abs=0.05)] * 2


def test_each_model_is_timed_beside_its_base():
    options = ["--models", "morse", "colloids", "npt", "--steps", "2", "--repeats", "1"]
    rows = rows_printed_by("maintainer/benchmarks/models.py", *options)[1:]
    rates = {row[0]: float(row[1]) for row in rows}
    assert list(rates) == ["lennard_jones", "morse", "wca", "colloids", "npt"]
    for _, rate, cost, *_, base in rows:
        assert float(cost) == pytest.approx(rates[base] / float(rate), rel=0.02)


def test_cores_shapes_and_sizes_are_timed():
    small = ["--work", "1e4", "--fewest-steps", "2", "--repeats", "1", "--tiles", "1"]
    options = [*small, "--sizes", "1", "2", "--workloads", "melt", "--cores", "2"]
    rows = rows_printed_by("maintainer/benchmarks/scaling.py", *options)
    one, ranks, threads = (row for row in rows if row[:1] == ["melt"])
    for row in ranks, threads:
        assert float(row[4]) == pytest.approx(float(row[3]) / float(one[3]), abs=0.02)
        assert float(row[5]) > 0 == float(one[5])  # messages
    assert {"droplet", "dilute", "thousand", "4000", "32000"} <= {row[0] for row in rows if row}


def test_the_calls_of_a_script_are_timed():
    options = ["--particles", "2000", "--seconds", "0.002"]
    rows = rows_printed_by("maintainer/benchmarks/scripting.py", *options)[1:]
    assert [row[-1] for row in rows] == ["run(200)", "steps", *["copies"] * 2, *["calls"] * 4]


def test_the_table_of_peers_is_drawn(tmp_path):
    rows_printed_by("maintainer/benchmarks/plot.py", str(tmp_path / "peers.png"))
    assert (tmp_path / "peers.png").read_bytes().startswith(b"\x89PNG")


def test_the_accuracy_report():
    options = ["--workloads", "lj", "--accelerations", "cpu-simd", "--steps", "500"]
    _, double, mixed = rows_printed_by("maintainer/benchmarks/accuracy.py", *options)
    assert (double[2], mixed[2]) == ("fp64", "mixed")
    assert float(double[4]) < 1e-12
    assert float(mixed[4]) < 1e-4
    assert abs(float(double[5])) < 1e-3
    assert abs(float(mixed[5])) < 1e-3
