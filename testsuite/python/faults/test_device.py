"""A GPU that is too small is an error, after which the system still works."""

import numpy as np
import pytest

from support.engines import Engine
from support.model import Model, lennard_jones, set_potentials


@pytest.mark.gpu
def test_a_list_that_exceeds_the_memory_of_the_device():
    # A million particles with 113,000 neighbours each need 450 GB.
    sites = np.indices((100, 100, 100)).reshape(3, -1).T
    model = Model(100, sites, pairs={(0, 0): lennard_jones(cutoff=30.0)})
    system = model.build(Engine("gpu-cuda", "mixed"))
    with pytest.raises((MemoryError, RuntimeError), match="memory"):
        system.integrator.run(1)
    set_potentials(system, (0, 0), lennard_jones(cutoff=1.2, shift=0.25))
    system.integrator.run(1)
    # Each particle has three pairs at distance 1, where only the shift is left.
    assert system.analysis.energy()["non_bonded"] == pytest.approx(3e6, rel=1e-5)
