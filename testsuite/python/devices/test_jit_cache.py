"""Compiling with NVRTC, through the cache. None of it needs a GPU."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from doppiomd.gpu import Context, GpuError
from support.marks import with_toolkit
from support.processes import output, python

ELF = b"\x7fELF"


def kernel(number):
    return f'extern "C" __global__ void fill(int* out) {{ *out = {number}; }}'


def compile_one(context, source, **settings):
    """Whether it had to be compiled, and the code."""
    compiled, _, (code,) = context._compile([source], **settings)
    return bool(compiled), bytes(list(code))


@pytest.fixture
def context(tmp_path):
    return Context(jit_cache_dir=tmp_path / "cache")


@with_toolkit
def test_a_cold_cache_is_filled_once_by_all_ranks_and_then_used(context, tmp_path):
    _, code = compile_one(context, kernel(1))
    assert code.startswith(ELF)
    assert compile_one(Context(jit_cache_dir=tmp_path / "cache"), kernel(1)) == (False, code)
    assert len(list((tmp_path / "cache").iterdir())) == 1
    assert stat.S_IMODE((tmp_path / "cache").stat().st_mode) == 0o700


@with_toolkit
def test_source_options_and_architecture_are_in_the_key(context, tmp_path):
    source = kernel("VALUE")
    codes = {
        compile_one(context, source, options=["-DVALUE=1"])[1],
        compile_one(context, source, options=["-DVALUE=2"])[1],
        compile_one(context, source, options=["-DVALUE=1"], capability=90)[1],
        compile_one(context, kernel("VALUE + 5"), options=["-DVALUE=1"])[1],
    }
    assert len(codes) == len(list((tmp_path / "cache").iterdir())) == 4


@with_toolkit
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-9], lambda data: data[:99] + b"x" * 9 + data[108:]],
    ids=["emptied", "cut", "overwritten"],
)
def test_a_damaged_entry_is_compiled_again(context, tmp_path, damage):
    _, code = compile_one(context, kernel(1))
    (entry,) = (tmp_path / "cache").iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    assert compile_one(context, kernel(1))[1] == code
    assert entry.read_bytes() == whole


@with_toolkit
@pytest.mark.one_rank
def test_many_processes_fill_one_cache_at_once(context, tmp_path):
    sources = [kernel(number) for number in range(6)]
    script = """
import sys, doppiomd
*_, codes = doppiomd.gpu.Context(jit_cache_dir=sys.argv[1])._compile(sys.argv[2:])
print([list(map(int, code)) for code in codes])
"""
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(python, "-c", script, tmp_path / "cache", *sources) for _ in range(4)]
    compiled, _, codes = context._compile(sources)
    assert {output(run.result()) for run in runs} == {f"{[list(map(int, c)) for c in codes]}\n"}
    assert (compiled, len(list((tmp_path / "cache").iterdir()))) == (0, len(sources))


@with_toolkit
@pytest.mark.one_rank
@pytest.mark.parametrize("threads", [1, 3])
def test_jit_threads_bounds_the_compilers(context, threads):
    context.jit_threads = threads
    compiled, most_at_once, _ = context._compile([kernel(number) for number in range(12)])
    assert compiled == 12
    assert min(threads, 2) <= most_at_once <= threads


@with_toolkit
def test_a_failed_compile_names_library_call_and_status(context, tmp_path):
    with pytest.raises(GpuError, match='"missing" is undefined') as caught:
        compile_one(context, kernel("missing"))
    error = caught.value
    assert (error.library, error.call, error.status) == ("nvrtc", "nvrtcCompileProgram", 6)
    assert not list((tmp_path / "cache").iterdir())


@pytest.mark.parametrize("mode", [0o770, 0o707])
def test_a_folder_that_others_may_write_is_refused(context, tmp_path, mode):
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(mode)
    with pytest.raises(ValueError, match="others may write it"):
        context.jit_cache_dir = tmp_path / "open"
    assert context.jit_cache_dir == str(tmp_path / "cache")


def test_a_folder_of_another_user_is_refused(tmp_path):
    foreign = "/usr"
    if os.geteuid() == 0:
        foreign = tmp_path / "foreign"
        foreign.mkdir()
        os.chown(foreign, 12345, -1)
    with pytest.raises(ValueError, match="another user owns it"):
        Context(jit_cache_dir=foreign)


def test_the_default_folder_follows_the_environment(monkeypatch):
    monkeypatch.setenv("HOME", "/home/someone")
    monkeypatch.setenv("XDG_CACHE_HOME", "/scratch")
    assert Context().jit_cache_dir == "/scratch/doppio"
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert Context().jit_cache_dir == "/home/someone/.cache/doppio"
    monkeypatch.delenv("HOME")
    with pytest.raises(RuntimeError, match="neither XDG_CACHE_HOME nor HOME"):
        Context().jit_cache_dir  # noqa: B018
