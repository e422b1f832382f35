"""Bad input raises the documented exception, names what is wrong, and changes nothing."""

import numpy as np
import pytest

import doppiomd
from doppiomd.interactions import FeneBond, HarmonicBond

# Each row: a statement, the exception, and a part of its message.
CASES = [
    ("doppiomd.System()", ValueError, "box_l"),
    ("doppiomd.System(box_l=[1, 1, 1], timestep=1)", ValueError, "'time_step'"),
    ("system.box_l = [1, 0, 1]", ValueError, "box_l"),
    ("system.box_l = [1, 1]", RuntimeError, "box_l"),
    ("system.time_step = 0", ValueError, "time_step"),
    ("system.time = nan", ValueError, "finite"),
    ("system.timestep = 1", AttributeError, "'time_step'"),
    ("system.min_global_cut = -2", ValueError, "min_global_cut"),
    ("system.max_cut_bonded = 1", RuntimeError, "read-only"),
    ("system.part = None", RuntimeError, "read-only"),
    ("system.acceleration = 'warp'", ValueError, "cpu-simd"),
    ("system.math_mode = 'half'", ValueError, "fp64"),
    ("system.change_volume_and_rescale_particles(-1)", ValueError, "d_new"),
    ("system.change_volume_and_rescale_particles(5, 'w')", ValueError, "dir"),
    ("system.setup_type_map([-1])", RuntimeError, "type_list"),
    ("system.cell_system.skin = -0.1", ValueError, "skin"),
    ("system.cell_system.node_grid = [7, 1, 1]", ValueError, "node_grid"),
    ("part.add(v=[1, 2, 3])", ValueError, "pos"),
    ("part.add(pos=[1, 2])", ValueError, "pos"),
    ("part.add(pos=[1, 2, nan])", ValueError, "finite"),
    ("part.add(pos=[1, 2, 1e300])", ValueError, "pos"),
    ("part.add(pos='here')", RuntimeError, "pos"),
    ("part.add(pos=[1, 2, 3], charge=1)", RuntimeError, "'q'"),
    ("part.add(pos=[1, 2, 3], mass=0)", ValueError, "mass"),
    ("part.add(pos=[1, 2, 3], type=1.0)", RuntimeError, "type"),
    ("part.add(pos=[1, 2, 3], type=2**40)", ValueError, "type"),
    ("part.add(pos=[1, 2, 3], type=2**70)", ValueError, "type.*64 bits"),
    ("part.add(pos=[1, 2, 3], id=-1)", ValueError, "id"),
    ("part.add(pos=[1, 2, 3], id=2**32 + 3)", ValueError, "id"),
    ("part.add(pos=np.eye(3), id=[3, 4, 7])", ValueError, "7"),
    ("part.add(pos=np.eye(3), id=[3, 4, 3])", ValueError, "3"),
    ("part.add(pos=np.eye(3), id=3)", ValueError, "id"),
    ("part.add(pos=np.eye(3), q=[1, 2])", ValueError, "shape"),
    ("part.add(pos=[[1, 2, 3], [1, 2]])", ValueError, "rows"),
    ("part.add(pos=[1, 2, 3], bonds=(spring, 0), exclusions=[1, 55])", RuntimeError, "55"),
    ("part.add(pos=[1, 2, 3], id=20, bonds=[(spring, 0), (spring, 0)])", RuntimeError, "already"),
    ("part.add(pos=[1, 2, 3], id=30, exclusions=30)", RuntimeError, "itself"),
    ("part.by_id(3).pos", RuntimeError, "3"),
    ("part.by_id(-3).pos", ValueError, "-3"),
    ("part.by_id(2**32).pos", ValueError, "id"),
    ("part.by_id(1.0)", RuntimeError, "id"),
    ("part.by_id(3).q = 1", RuntimeError, "3"),
    ("part.by_id(3).remove()", RuntimeError, "3"),
    ("part.by_ids([0, 3])", IndexError, "3"),
    ("part.select(charge=1)", RuntimeError, "'q'"),
    ("part.add_bonds(spring, [[1, 2], [3, 2]])", RuntimeError, "3"),
    ("part.add_bonds(spring, [[1, 2, 7]])", ValueError, "partner"),
    ("p.charge = 1", AttributeError, "'q'"),
    ("p.velocity", AttributeError, "'v'"),
    ("p.id = 3", RuntimeError, "read-only"),
    ("p.pos_folded = [1, 2, 3]", RuntimeError, "read-only"),
    ("p.q = None", RuntimeError, "q"),
    ("p.v = 1", RuntimeError, "shape"),
    ("p.type = -1", ValueError, "type"),
    ("p.fix = [0, 1, 2]", RuntimeError, "fix"),
    ("p.update({'q': 5, 'mass': -1})", ValueError, "mass"),
    ("p.update({'q': 5, 'bonds': [], 'exclusions': [55]})", RuntimeError, "55"),
    ("p.update({'id': 5})", RuntimeError, "id"),
    ("p.add_bond(spring)", ValueError, "partner"),
    ("p.add_bond((spring,))", ValueError, "partner"),
    ("p.add_bond((spring, 1.5))", ValueError, "1.5"),
    ("p.add_bond((spring, 1))", RuntimeError, "already"),
    ("p.add_bond((spring, 0))", Exception, "itself"),
    ("p.add_bond((spring, -1))", ValueError, "-1"),
    ("p.add_bond((4, 2))", Exception, "4"),
    ("p.add_bond((HarmonicBond(k=1, r_0=1), 2))", Exception, "bonded_inter"),
    ("p.delete_bond((spring, 2))", RuntimeError, "no bond"),
    ("p.add_exclusion(2)", RuntimeError, "already"),
    ("p.add_exclusion(p)", RuntimeError, "itself"),
    ("p.delete_exclusion(1)", RuntimeError, "does not exclude"),
    ("chain.mass = [1, 2, 3, 0, 5]", ValueError, "mass"),
    ("chain.pos = np.where(np.eye(5, 3, -4), nan, 1)", ValueError, "row 4"),
    ("chain.pos = np.ones((4, 3))", Exception, "shape"),
    ("chain.charge = 1", AttributeError, "'q'"),
    ("chain.bonds = [[], [], [], [], [(spring, 9)]]", ValueError, "itself"),
    ("chain.exclusions = [[], []]", ValueError, "exclusions"),
    ("chain.delete_bond((spring, 1))", Exception, "bond"),
    ("chain.add_exclusion(7)", RuntimeError, "itself"),
    ("chain.delete_exclusion(2)", RuntimeError, "does not exclude"),
    ("system.non_bonded_inter[0]", ValueError, "types"),
    ("system.non_bonded_inter[0, -1]", ValueError, "types"),
    ("system.non_bonded_inter[0, 0].lenard_jones", AttributeError, "'lennard_jones'"),
    ("wca.set_params(epsilon=2, sigma=-1)", ValueError, "sigma"),
    ("wca.set_params(epsilon=2, sigma=1, cutoff=3)", RuntimeError, "cutoff"),
    ("wca.sigma = 2", RuntimeError, "read-only"),
    ("lj.set_params(epsilon=1, sigma=1, cutoff=2)", RuntimeError, "shift"),
    ("lj.set_params(epsilon=1, sigma=1, cutoff=2, shift='yes')", ValueError, "auto"),
    ("lj.set_params(epsilon=1, sigma=1, cutoff=2, shift=nan)", ValueError, "shift"),
    ("HarmonicBond(k=1)", RuntimeError, "r_0"),
    ("FeneBond(k=1, drmax=1)", RuntimeError, "'d_r_max'"),
    ("spring.k = 2", RuntimeError, "read-only"),
    ("system.bonded_inter.add('spring')", TypeError, "bond"),
    ("system.bonded_inter.add(system)", TypeError, "System"),
    ("system.bonded_inter[3]", ValueError, "3"),
    ("system.bonded_inter[0] = FeneBond(k=1, d_r_max=1)", ValueError, "class"),
    ("system.integrator.run(-1)", ValueError, "steps"),
    ("system.integrator.run(1.0)", RuntimeError, "steps"),
    ("system.integrator.run(1, recalc_forces=True, reuse_forces=True)", ValueError, "forces"),
    ("system.integrator.set_steepest_descent(0, -1, 1)", RuntimeError, "gamma"),
    ("system.thermostat.set_langevin(kT=1, gamma=1)", ValueError, "seed"),
    ("system.thermostat.set_langevin(kT=-1, gamma=1, seed=1)", ValueError, "kT"),
    ("system.thermostat.set_langevin(kT=1, gamma=[1, -1, 1], seed=1)", ValueError, "gamma"),
    ("system.analysis.min_dist(p1=[0])", ValueError, "p2"),
]


def snapshot(system):
    return [
        dict(system.analysis.energy()),  # first, since it lets the engine choose a skin
        system.get_params(),
        system.cell_system.get_state(),
        system.integrator.get_state(),
        system.thermostat.get_state(),
        system.part.all().to_dict(),
        list(system.bonded_inter),
    ]


@pytest.mark.parametrize(("statement", "exception", "text"), CASES, ids=[row[0] for row in CASES])
def test_is_refused(system, chain, spring, statement, exception, text):
    p, pair = system.part.by_id(0), system.non_bonded_inter[0, 0]
    p.update({"bonds": (spring, 1), "exclusions": 2})
    pair.wca.set_params(epsilon=1, sigma=1.3)
    names = {"doppiomd": doppiomd, "np": np, "nan": np.nan}
    names |= {"FeneBond": FeneBond, "HarmonicBond": HarmonicBond, "spring": spring}
    names |= {"system": system, "part": system.part, "chain": chain, "p": p}
    names |= {"wca": pair.wca, "lj": pair.lennard_jones}
    before = snapshot(system)
    with pytest.raises(exception, match=text):
        exec(statement, names)
    np.testing.assert_equal(snapshot(system), before)


def test_a_list_that_holds_itself(system):
    loop = []
    loop.append(loop)
    with pytest.raises(doppiomd.ArgumentError, match="nested"):
        system.part.add(pos=loop)


def test_a_failed_add_keeps_the_bonds_that_wait_for_its_id(system, chain, spring):
    system.part.by_id(0).add_bond((spring, 20))
    with pytest.raises(RuntimeError):
        system.part.add(id=20, pos=[1, 1, 1], exclusions=55)
    assert system.part.by_id(0).bonds == ((spring, 20),)
