"""Any sequence of edits leaves the System equal to a plain Python model of it."""

import itertools

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import doppiomd

EDGE, RANGE = 8.0, 3.0
ids = st.integers(0, 11)
# Quarters fold exactly, and often land on the faces between ranks.
positions = st.tuples(*[st.integers(-40, 80).map(lambda quarters: quarters / 4)] * 3)


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.system = doppiomd.System(box_l=[EDGE] * 3)
        self.spring = doppiomd.interactions.HarmonicBond(k=2, r_0=0)
        self.system.bonded_inter.add(self.spring)
        # With sigma = 0 only the shift is left, so the energy counts the pairs in range.
        self.system.non_bonded_inter[0, 1].lennard_jones.set_params(
            epsilon=0.25, sigma=0, cutoff=RANGE + 0.01, shift=1
        )
        self.particles, self.bonds, self.exclusions = {}, [], set()

    def some(self, data, **sizes):
        return data.draw(st.lists(st.sampled_from(sorted(self.particles)), unique=True, **sizes))

    @rule(new=st.dictionaries(ids, positions, min_size=1, max_size=4), kind=st.integers(0, 1))
    def add(self, new, kind):
        def add():
            self.system.part.add(id=new.keys(), pos=new.values(), type=kind)

        if new.keys() & self.particles.keys():
            with pytest.raises(ValueError, match="already exists"):
                add()
        else:
            add()
            self.particles |= {i: {"pos": pos, "type": kind} for i, pos in new.items()}

    @precondition(lambda self: self.particles)
    @rule(data=st.data())
    def remove(self, data):
        gone = set(self.some(data, max_size=2))
        self.system.part.by_ids(gone).remove()
        self.particles = {i: p for i, p in self.particles.items() if i not in gone}
        self.bonds = [bond for bond in self.bonds if gone.isdisjoint(bond)]
        self.exclusions = {pair for pair in self.exclusions if gone.isdisjoint(pair)}

    @precondition(lambda self: self.particles)
    @rule(data=st.data(), name=st.sampled_from(["pos", "type"]))
    def write(self, data, name):
        for i in self.some(data, max_size=3):
            value = data.draw(positions if name == "pos" else st.integers(0, 2))
            setattr(self.system.part.by_id(i), name, value)
            self.particles[i][name] = value

    @precondition(lambda self: len(self.particles) > 1)
    @rule(data=st.data())
    def toggle_bond(self, data):
        a, b = self.some(data, min_size=2, max_size=2)
        if (a, b) in self.bonds:
            self.system.part.by_id(a).delete_bond((self.spring, b))
            self.bonds.remove((a, b))
        else:
            self.system.part.by_id(a).add_bond((self.spring, b))
            self.bonds.append((a, b))

    @precondition(lambda self: len(self.particles) > 1)
    @rule(data=st.data())
    def replace_exclusions(self, data):
        a, *others = self.some(data, min_size=1, max_size=4)
        self.system.part.by_id(a).exclusions = others
        self.exclusions = {pair for pair in self.exclusions if a not in pair}
        self.exclusions |= {frozenset((a, b)) for b in others}

    def distance(self, a, b):
        d = np.subtract(self.particles[a]["pos"], self.particles[b]["pos"])
        return np.linalg.norm(d - EDGE * np.round(d / EDGE))

    @rule()
    def measure(self):
        close = [
            self.distance(a, b)
            for a, b in itertools.combinations(self.particles, 2)
            if {self.particles[a]["type"], self.particles[b]["type"]} == {0, 1}
            and {a, b} not in self.exclusions
            and self.distance(a, b) <= RANGE
        ]
        if 0 not in close:  # where the potential is not defined
            energy = self.system.analysis.energy()
            assert energy["non_bonded"] == pytest.approx(len(close))
            assert energy["bonded"] == pytest.approx(
                sum(self.distance(*b) ** 2 for b in self.bonds)
            )

    @rule()
    def read(self):
        everyone = self.system.part.all()
        model = [self.particles[i] for i in sorted(self.particles)]
        assert everyone.pos.tolist() == [list(p["pos"]) for p in model]
        assert everyone.type.tolist() == [p["type"] for p in model]

    @invariant()
    def same_topology(self):
        assert self.system.part.all().id.tolist() == sorted(self.particles)
        for p in self.system.part:
            assert p.bonds == tuple((self.spring, b) for a, b in self.bonds if a == p.id)
            excluded = {b for b in self.particles if {p.id, b} in self.exclusions}
            assert set(p.exclusions.tolist()) == excluded

    def teardown(self):
        self.read()
        self.measure()


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=40, stateful_step_count=25, deadline=None, derandomize=True, database=None
)
