"""The benchmarks run, and their tables add up."""

import numpy as np
import pytest

from support.programs import rows_printed_by


def test_trials_are_timed_beside_a_step():
    options = ["--particles", "160", "--seconds", "0.002"]
    rows = rows_printed_by("maintainer/benchmarks/trials.py", *options)[1:]
    assert [row[:2] for row in rows] == [["wca", "160"], ["p3m", "160"]]
    for step, _, widom, _, ratio, _ in np.array([row[2:] for row in rows], float):
        assert ratio == pytest.approx(widom / step, rel=0.1)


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


def test_products_are_timed_beside_scipy():
    options = ["--particles", "216", "--calls", "1"]
    rows = rows_printed_by("maintainer/benchmarks/sparse.py", *options)[1:]
    assert [(row[0], row[3]) for row in rows] == [("216", "1"), ("216", "16")]
    assert max(float(row[-1]) for row in rows) < 1e-14
