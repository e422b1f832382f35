"""Which GPUs there are, and which each rank uses."""

import socket
import subprocess

import pytest

import doppiomd
from doppiomd import cuda_init
from support.marks import with_toolkit, without_gpu
from support.processes import output, python


@pytest.fixture
def handle():
    return doppiomd.System(box_l=[5, 5, 5]).cuda_init_handle


def test_every_rank_has_a_row(handle, ranks):
    rows = handle.list_ranks()
    assert [row["rank"] for row in rows] == list(range(ranks))
    assert {row["host"] for row in rows} == {socket.gethostname()}
    assert set(rows[0]) == {"rank", "host", "device", "uuid", "free_memory"}


def test_devices_needs_one_id_per_rank(handle, ranks):
    with pytest.raises(ValueError, match=f"each of the {ranks} rank"):
        handle.devices = [0] * (ranks + 1)


@without_gpu
def test_without_a_gpu_lists_are_empty_and_requests_raise(handle, ranks):
    assert (handle.list_devices(), handle.list_devices_properties()) == ({}, {})
    assert cuda_init.device_count() == 0
    assert {row["device"] for row in handle.list_ranks()} == {None}
    for ask in (
        lambda: handle.device,
        lambda: setattr(handle, "device", 0),
        lambda: setattr(handle, "devices", [0] * ranks),
        lambda: cuda_init.device_name(0),
        lambda: cuda_init.total_memory(0),
        lambda: cuda_init.is_supported(0),
    ):
        with pytest.raises(RuntimeError, match=r"^CUDA error: "):
            ask()
    with pytest.raises(doppiomd.gpu.GpuError, match=f"rank 0 on {socket.gethostname()}"):
        handle.check_device()


@pytest.mark.one_rank
@pytest.mark.parametrize("count", [1, 2])
def test_info_describes_the_build_and_every_rank(count):
    report = output(python("-m", "doppiomd", "info", ranks=count))
    for words in doppiomd.__version__, "SIMD target", "MPI", f"rank {count - 1}", "device check":
        assert words in report
    assert report.count("SIMD target") == 1


@pytest.mark.one_rank
@with_toolkit
def test_a_run_on_the_host_opens_nothing_of_cuda():
    script = """
import doppiomd
system = doppiomd.System(box_l=[5, 5, 5], time_step=0.01)
system.part.add(pos=[1, 1, 1])
system.integrator.run(5)
print(open("/proc/self/maps").read())
"""
    mapped = output(python("-c", script))
    assert "libdoppio" in mapped
    for name in "cuda.", "cudart", "cufft", "cublas", "cusparse", "cusolver", "nvrtc":
        assert f"lib{name}" not in mapped


@pytest.mark.gpu
def test_the_devices_are_those_that_the_driver_lists(handle):
    query = ["nvidia-smi", "--query-gpu=uuid,name,compute_cap", "--format=csv,noheader"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    known = {uuid: rest for uuid, *rest in (line.split(", ") for line in lines)}
    ((host, devices),) = handle.list_devices_properties().items()
    assert host == socket.gethostname()
    assert {id: gpu["name"] for id, gpu in devices.items()} == handle.list_devices()
    for row in handle.list_ranks():
        gpu = devices[row["device"]]
        assert set(gpu) == {"name", "compute_capability", "cores", "total_memory"}
        assert known[row["uuid"]] == [gpu["name"], "{}.{}".format(*gpu["compute_capability"])]
        assert 0 < row["free_memory"] < gpu["total_memory"]
        assert cuda_init.total_memory(row["device"]) == gpu["total_memory"]
        assert cuda_init.is_supported(row["device"])
    handle.check_device()


@pytest.mark.gpu
def test_a_bad_id_leaves_the_old_device(handle, ranks):
    count = cuda_init.device_count()
    assert handle.devices == [rank % count for rank in range(ranks)]
    handle.device = count - 1
    for bad in -1, count:
        with pytest.raises(RuntimeError, match=f"^CUDA error: there is no device {bad}"):
            handle.device = bad
    with pytest.raises(RuntimeError, match=f"rank {ranks - 1} on"):
        handle.devices = [0] * (ranks - 1) + [count]
    assert handle.devices == [count - 1] * ranks


@pytest.mark.gpu
@pytest.mark.one_rank
def test_hidden_devices_are_told_from_a_missing_driver():
    script = "import doppiomd; doppiomd.cuda_init.CudaInitHandle().check_device()"
    assert "no GPU is visible" in python("-c", script, CUDA_VISIBLE_DEVICES="").stderr
