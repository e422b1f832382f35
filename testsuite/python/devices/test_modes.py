"""The acceleration modes: their names, their fallback, and switching among them."""

import os

import numpy as np
import pytest

import doppiomd
from doppiomd import acceleration
from doppiomd.acceleration import Mode
from support.engines import SCALAR
from support.marks import without_gpu
from support.processes import output, python
from support.systems import melt

CODES = {"none": 0, "cpu-simd": 1, "gpu-default": 3, "gpu-library": 4, "gpu-cuda": 5}
SHOW_MODE = "import doppiomd; print(doppiomd.System(box_l=[1, 1, 1]).acceleration)"


@pytest.mark.parametrize(("name", "code"), CODES.items())
def test_names_and_codes(name, code):
    for spelling in name, name.upper(), code, Mode(code), np.int32(code):
        assert acceleration.parse(spelling) is Mode(code)
        assert acceleration.name(spelling) == name
    assert acceleration.is_gpu(name) == name.startswith("gpu")
    assert acceleration.is_available(name) == (code < 3 or doppiomd.gpu_available())


def test_other_names():
    names = "CPU-BLAS", "gpu-cublas", "gpu-magma"
    assert [acceleration.parse(name) for name in names] == [1, 4, 4]


@pytest.mark.parametrize("unknown", [2, -1, "", "cuda"])
def test_an_unknown_mode_lists_the_valid_ones_and_changes_nothing(unknown):
    system = SCALAR.system([5, 5, 5])
    with pytest.raises(ValueError, match=r"none.*cpu-simd.*gpu-default.*gpu-library.*gpu-cuda"):
        system.acceleration = unknown
    assert system.acceleration == "none"


def test_the_fallback_judges_this_machine():
    expected = [0, 1, 5, 4, 5] if doppiomd.gpu_available() else [0, 1, 1, 1, 1]
    assert [acceleration.fallback(mode) for mode in Mode] == expected


@without_gpu
@pytest.mark.parametrize("mode", ["gpu-library", "gpu-cuda"])
def test_a_gpu_that_is_asked_for_by_name_never_falls_back(mode):
    system = SCALAR.system([5, 5, 5])
    with pytest.raises(RuntimeError, match=r"^CUDA error: "):
        system.acceleration = mode
    assert system.acceleration == "none"


@pytest.mark.one_rank
@pytest.mark.parametrize("count", [1, 2])
def test_gpu_default_says_once_that_it_falls_back(count):
    script = "import doppiomd\nfor _ in range(3): print(doppiomd.System(box_l=[1, 1, 1]).explain())"
    variables = {"DOPPIO_ACCELERATION": "gpu-default", "CUDA_VISIBLE_DEVICES": ""}
    result = python("-c", script, ranks=count, **variables)
    assert output(result).count("acceleration: cpu-simd, since gpu-default fell back") == 3
    assert result.stderr.count("falls back to cpu-simd: CUDA error: ") == 1


@pytest.mark.one_rank
def test_the_command_overrides_the_variable_which_sets_the_default():
    assert output(python("-c", SHOW_MODE, DOPPIO_ACCELERATION="NONE")) == "none\n"
    command = "-m", "doppiomd", "--acceleration", "0", "-c", SHOW_MODE
    assert output(python(*command, DOPPIO_ACCELERATION="cpu-simd")) == "none\n"
    assert "DOPPIO_ACCELERATION" in python("-c", SHOW_MODE, DOPPIO_ACCELERATION="fast").stderr


@pytest.mark.one_rank
def test_the_command_keeps_the_whole_python_path(tmp_path):
    (tmp_path / "neighbour.py").write_text("print('found')")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    assert (
        output(python("-P", "-m", "doppiomd", "-c", "import neighbour", PYTHONPATH=path))
        == "found\n"
    )


def test_the_state_carries_over_exactly(engine):
    model = melt()
    system = model.build(engine)
    system.thermostat.set_langevin(kT=1, gamma=1, seed=1)
    for mode in filter(acceleration.is_available, Mode):
        system.integrator.run(7)
        before = [model.read(system, name) for name in ("pos", "v", "f")]
        system.acceleration = mode
        for name, values in zip(("pos", "v", "f"), before, strict=True):
            assert np.array_equal(model.read(system, name), values)


def test_explain_tells_place_precision_and_traffic(engine):
    system = melt().build(engine)
    system.integrator.run(1)
    lines = dict(line.split(": ", 1) for line in system.explain().splitlines())
    assert lines["acceleration"].startswith(engine.acceleration)
    place = "device" if engine.on_gpu else "host"
    precisions = {
        "engine": engine.math_mode,
        "bonds": engine.math_mode if engine.on_gpu else "fp64",
    }
    for part, precision in precisions.items():
        assert lines[part].startswith(f"{place}, {precision}")
        assert "across the bus per step" in lines[part]
