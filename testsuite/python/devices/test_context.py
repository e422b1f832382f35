"""A context's settings, its life, and what it borrows."""

import gc

import numpy as np
import pytest

import doppiomd
from doppiomd.gpu import Context
from support.brute_force import assert_agrees
from support.engines import GPU, SCALAR, VECTOR
from support.marks import without_gpu
from support.systems import melt


def velocities_after_a_run(engine, **settings):
    model = melt()
    system = model.build(engine, **settings)
    system.integrator.run(100)
    return model.read(system, "v")


def test_a_system_makes_its_own_context_or_takes_the_given_one():
    first, second = (doppiomd.System(box_l=[5, 5, 5]) for _ in range(2))
    first.math_mode = "mixed"
    assert (first.context.math_mode, second.context.math_mode) == ("mixed", "default")
    sharing = doppiomd.System(box_l=[5, 5, 5], context=first.context)
    assert sharing.context is first.context
    assert sharing.math_mode == "mixed"
    assert first.context.stream is None
    assert ".".join(map(str, first.context.version)) == doppiomd.__version__


def test_the_math_mode_of_the_context_reaches_the_forces():
    model = melt()
    system = model.build(VECTOR)
    forces = {}
    for math_mode in "fp64", "mixed", "default":
        system.context.math_mode = math_mode
        system.integrator.run(0, recalc_forces=True)
        forces[math_mode] = model.read(system, "f")
    np.testing.assert_allclose(forces["default"], forces["fp64"], rtol=0, atol=1e-10)
    assert 1e-7 < np.abs(forces["mixed"] - forces["fp64"]).max() < 1e-2


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("math_mode", "mixed", "half"),
        ("jit_threads", 3, 0),
        ("compute_capability_target", (8, 6), (0, 0)),
        ("compute_capability_target", (8, 6), (8,)),
    ],
)
def test_a_bad_setting_leaves_the_earlier_one(name, good, bad):
    context = Context()
    setattr(context, name, good)
    with pytest.raises(ValueError, match=r"math_mode|jit_threads|compute.capability"):
        setattr(context, name, bad)
    assert getattr(context, name) == good


@pytest.mark.parametrize("name", ["cublas", "cusolver"])
def test_a_handle_needs_its_stream(name):
    with pytest.raises(ValueError, match="needs the stream"):
        Context(**{name: 4096})


def test_a_closed_context_refuses_all_use():
    with Context() as context:
        library = context.libraries["nvrtc"]
    context.close()
    for use in (
        library.load,
        context.__enter__,
        lambda: context.math_mode,
        lambda: doppiomd.System(box_l=[5, 5, 5], context=context),
    ):
        with pytest.raises(RuntimeError, match="closed"):
            use()


@without_gpu
def test_a_device_or_a_stream_takes_the_gpu_at_once(ranks):
    with pytest.raises(RuntimeError, match=r"^CUDA error: "):
        Context(device=0)
    refusal = (RuntimeError, r"^CUDA error: ") if ranks == 1 else (ValueError, "one rank only")
    with pytest.raises(refusal[0], match=refusal[1]):
        Context(stream=0)


@pytest.mark.gpu
def test_closing_leaves_the_particles_on_the_host():
    model = melt()
    system = model.build(GPU)
    system.integrator.run(20)
    system.context.close()
    with pytest.raises(RuntimeError, match="closed"):
        system.integrator.run(1)
    system.acceleration = "none"
    system.integrator.run(80)
    np.testing.assert_allclose(model.read(system, "v"), velocities_after_a_run(SCALAR), atol=1e-8)


@pytest.mark.gpu
def test_the_target_steers_the_launches_and_changes_no_physics():
    model = melt()
    system = model.build(GPU)
    own = system.context.compute_capability_target
    assert ("overlapped launches" in system.explain()) == (own >= (9, 0))
    system.integrator.run(50)
    system.context.compute_capability_target = (7, 5)
    system.integrator.run(50)
    assert "overlapped launches" not in system.explain()
    np.testing.assert_allclose(model.read(system, "v"), velocities_after_a_run(SCALAR), atol=1e-8)
    model.follow(system)
    assert_agrees(system, model, GPU)


@pytest.mark.gpu
def test_a_hundred_contexts_leak_no_device_memory():
    def use_one():
        with Context(device=0) as context:
            system = melt().build(GPU, context=context)
            system.integrator.run(50)
            assert context.libraries["cublas"].handle
        return system  # Closing must free the memory while the system lives on.

    def free_memory():
        gc.collect()
        return doppiomd.cuda_init.CudaInitHandle().list_ranks()[0]["free_memory"]

    kept = [use_one()]  # loads the kernels
    before = free_memory()
    kept += [use_one() for _ in range(100)]
    assert free_memory() >= before


@pytest.mark.gpu
@pytest.mark.one_rank
def test_a_cupy_stream_and_its_handles_are_lent_and_still_work():
    cupy = pytest.importorskip("cupy")
    from cupy_backends.cuda.libs import cublas

    stream, other = cupy.cuda.Stream(), cupy.cuda.Stream()
    handle = cublas.create()
    cublas.setStream(handle, stream.ptr)
    with pytest.raises(ValueError, match="not bound"):
        Context(stream=other, cublas=handle)
    with Context(stream=stream, cublas=handle) as context:
        assert (context.stream, context.libraries["cublas"].handle) == (stream.ptr, handle)
        lent = velocities_after_a_run(GPU, context=context)
    assert np.array_equal(lent, velocities_after_a_run(GPU))
    assert cublas.getStream(handle) == stream.ptr
    with stream:
        assert cupy.arange(5).sum().item() == 10
    cublas.destroy(handle)


@pytest.mark.gpu
@pytest.mark.one_rank
@pytest.mark.parametrize("which", ["Stream", "default_stream"])
def test_work_is_ordered_on_a_pytorch_stream_which_still_works(which):
    torch = pytest.importorskip("torch")
    stream = getattr(torch.cuda, which)()
    with Context(stream=stream) as context:
        system = melt().build(GPU, context=context)
        system.integrator.run(100)
        with torch.cuda.stream(stream):
            torch.cuda._sleep(10**9)
            earlier_work = stream.record_event()
        assert not earlier_work.query()
        system.integrator.run(100)
        assert earlier_work.query()
    with torch.cuda.stream(stream):
        assert torch.arange(5, device="cuda").sum().item() == 10
