import pytest

import doppiomd


@pytest.fixture
def system():
    return doppiomd.System(box_l=[10.0, 12.0, 14.0], time_step=0.01)


@pytest.fixture
def spring(system):
    bond = doppiomd.interactions.HarmonicBond(k=10.0, r_0=1.0)
    system.bonded_inter.add(bond)
    return bond


@pytest.fixture
def chain(system):
    """Five particles in a row that crosses the faces between ranks, with gaps in their ids."""
    return system.part.add(id=[0, 1, 2, 7, 9], pos=[[3.0 + i, 4.0 + i, 7.0] for i in range(5)])
