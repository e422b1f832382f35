"""After any sequence of calls, a System agrees with a fresh one and with a NumPy sum.

doc/contributing.md has the variables for a long run.
"""

import itertools
import os

import hypothesis
import numpy as np
import pytest
from hypothesis import stateful
from hypothesis import strategies as st

from support.engines import ENGINES, HOST_ENGINES
from support.scripts import particle_calls, refused_calls, run_calls, setting_calls
from support.scripts.record import TYPES, Record
from support.scripts.script import Script
from support.systems import lattice

# The scripts check a trial's change of energy, and not the distribution that it samples.
pytestmark = pytest.mark.filterwarnings("ignore:trials (do not feel|move a particle)")

EXAMPLES = int(os.environ.get("DOPPIO_SCRIPT_EXAMPLES", "4"))
SEED = int(os.environ.get("DOPPIO_SCRIPT_SEED", "0"))
ENGINE_NAME = os.environ.get("DOPPIO_SCRIPT_ENGINE")

CALLS = {
    call.__name__: call
    for module in (particle_calls, setting_calls, run_calls, refused_calls)
    for call in module.CALLS
}
# Most of what can go stale is made by a run.
calls = st.tuples(st.sampled_from(["run"] * 6 + list(CALLS)), st.integers(0, 2**16))


@pytest.fixture(params=["host", pytest.param("device", marks=pytest.mark.gpu)])
def engines(request):
    """Those that a script switches between."""
    on_gpu = request.param == "device"
    if ENGINE_NAME is not None:
        named = {engine.name: engine for engine in ENGINES}[ENGINE_NAME]
        if named.on_gpu != on_gpu:
            pytest.skip(f"DOPPIO_SCRIPT_ENGINE is {ENGINE_NAME}")
        return [named]
    # Repeated, so that a script spends most of its time on the GPU.
    return HOST_ENGINES + 4 * on_gpu * [engine for engine in ENGINES if engine.on_gpu]


def start(engines, folder, rng):
    sites = lattice((4, 4, 4), rng, spacing=1.5, jitter=0.35)
    pos = rng.permutation(sites)[: rng.choice([3, 33, 50])]
    pairs = itertools.combinations_with_replacement(TYPES, 2)
    record = Record(
        box=rng.uniform(6, 8, 3) * rng.choice([1, 1, 1, 3]),
        pos=pos - 3,
        v=rng.normal(0, 3, pos.shape),
        types=rng.choice(TYPES, len(pos)),
        q=rng.choice([-1.0, 0.0, 1.0], len(pos)),
        pairs={pair: setting_calls.random_core(rng) for pair in pairs},
        bond_types=setting_calls.random_bond_types(rng),
        time_step=0.003,
    )
    script = Script(record, setting_calls.pick(engines, rng), engines, folder)
    setting_calls.change_the_thermostat(script, rng)
    particle_calls.add_bonds(script, rng)
    particle_calls.add_exclusions(script, rng)
    return script


def test_every_call_once(engines, tmp_path):
    rng = np.random.default_rng(SEED)
    script = start(engines, tmp_path, rng)
    for number, name in enumerate(rng.permutation(list(CALLS))):
        CALLS[name](script, rng)
        script.calm_down()
        script.assert_agrees(forces_first=number % 2)


def test_random_scripts(engines, tmp_path):
    @hypothesis.seed(SEED)
    class Machine(stateful.RuleBasedStateMachine):
        @stateful.initialize(seed=st.integers(0, 2**16))
        def begin(self, seed):
            self.seed = seed
            self.script = start(engines, tmp_path, np.random.default_rng([SEED, seed]))

        # A check brings all up to date, so some faults need several calls with none between.
        @stateful.rule(calls=st.lists(calls, min_size=1, max_size=4), forces_first=st.booleans())
        def step(self, calls, forces_first):
            for name, seed in calls:
                CALLS[name](self.script, np.random.default_rng([SEED, self.seed, seed]))
                self.script.calm_down()
            self.script.assert_agrees(forces_first)

    settings = hypothesis.settings(max_examples=EXAMPLES, stateful_step_count=20)
    stateful.run_state_machine_as_test(Machine, settings=settings)
