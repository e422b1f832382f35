"""A GPU that is too small, hidden or taken is an error, after which the system still works."""

import numpy as np
import pytest

from doppiomd import cuda_init
from support.engines import GPU_MIXED
from support.model import Model, lennard_jones, set_potentials
from support.processes import output, python


@pytest.mark.gpu
def test_a_list_that_exceeds_the_memory_of_the_device():
    # Eight million particles with 9,100 neighbours each, which is no crowd yet, need 290 GB.
    sites = np.indices((200, 200, 200)).reshape(3, -1).T
    model = Model(200, sites, pairs={(0, 0): lennard_jones(cutoff=12.0)})
    system = model.build(GPU_MIXED)
    with pytest.raises((MemoryError, RuntimeError), match="memory"):
        system.integrator.run(1)
    set_potentials(system, (0, 0), lennard_jones(cutoff=1.2, shift=0.25))
    system.integrator.run(1)
    # Each particle has three pairs at distance 1, where only the shift is left.
    assert system.analysis.energy()["non_bonded"] == pytest.approx(3 * 8e6, rel=1e-5)


HIDDEN = """
import doppiomd
system = doppiomd.System(box_l=[9, 9, 9], time_step=0.01)
handle = system.cuda_init_handle
for request in (system, "acceleration", "gpu-cuda"), (handle, "device", 99):
    try:
        setattr(*request)
    except doppiomd.gpu.GpuError:
        system.integrator.run(1)
print(system.step, system.acceleration)
"""


@pytest.mark.one_rank
@pytest.mark.parametrize("machine", ["any", pytest.param("with_a_gpu", marks=pytest.mark.gpu)])
def test_the_host_runs_when_all_devices_are_hidden(machine):
    assert output(python("-c", HIDDEN, CUDA_VISIBLE_DEVICES="")) == "2 cpu-simd\n"


@pytest.mark.gpu
@pytest.mark.one_rank
def test_a_local_id_from_slurm_does_not_put_all_ranks_on_one_device():
    script = """
import doppiomd
print(*(row["device"] for row in doppiomd.System([1, 1, 1]).cuda_init_handle.list_ranks()))
"""
    devices = output(python("-c", script, ranks=4, SLURM_LOCALID=0)).split()
    assert devices == [str(rank % cuda_init.device_count()) for rank in range(4)]


FORK = """
import multiprocessing, sys, doppiomd
def new_system():
    system = doppiomd.System(box_l=[9, 9, 9], time_step=0.01)
    system.acceleration = "gpu-cuda"
    system.part.add(pos=[1, 1, 1])
    return system
def attempt(inherits):
    try:
        (system if inherits else new_system()).integrator.run(100)
    except RuntimeError:
        return "refused"
    return "ran"
def in_a_child(inherits):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(attempt, [inherits]).get(timeout=60)
print(in_a_child(False))
system = new_system()
print(attempt(True), in_a_child(False), in_a_child(True), attempt(True))
"""


@pytest.mark.gpu
@pytest.mark.one_rank
def test_a_fork_may_use_the_device_only_if_its_parent_has_not():
    assert output(python("-c", FORK)).split() == ["ran", "ran", "refused", "refused", "ran"]
