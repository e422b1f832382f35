"""Gives odd values to the functions of `python_calls`, and prints what goes wrong.

    python -m support.odd_python_arguments FOLDER [CALL...]

The output is that of `odd_values`.
"""

import contextlib
import inspect
import operator
import os
import re
import signal
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from doppiomd._objects import checkpoints
from support.bindings import RefusedError
from support.memory import at_most_more_memory
from support.odd_values import Member, last_of, odd_values
from support.python_calls import CALLS, Scene

# An infinite energy is that of an overlap. A sparse product only passes its operand on, NaN too.
OPEN_ENDED = {"E_pot_diff", "particle_insertion_potential_energy_samples", "operand"}
PASSED_ON = {"operand", "default"}
# Beyond what `odd_values` lets a message say in place of the name.
OTHER_NAMES = {"mode": r"\bmode\b", "operand": r"\bx\b", "values": r"parameters\.size"}
CONFLICTS = re.compile(
    "File name too long|No such file|box edges of the origin|does not have lattice-Boltzmann"
    r"|the particles have no 'parameters\."
)


class PythonCall(Member):
    def __init__(self, path):
        self.name, self.tried = path, 0

    def names_it(self, message, name, value, may_be_valid):
        return (
            super().names_it(message, name, value, may_be_valid)
            or (name in OTHER_NAMES and re.search(OTHER_NAMES[name], message))
            or (may_be_valid and CONFLICTS.search(message))
        )

    def new_world(self):
        scene = Scene()
        scene.function = operator.attrgetter(self.name)(scene)
        scene.examples = {
            name: value(scene) if inspect.isfunction(value) else value
            for name, value in CALLS[self.name].items()
        }
        return scene

    def call(self, scene, given):
        values = {name: given.get(name.strip("*"), one) for name, one in scene.examples.items()}
        by_position = [values.pop(name) for name in list(values) if name[0] == "*"]
        try:
            result = scene.function(*by_position, **values)
            if isinstance(result, contextlib.ContextDecorator):  # which looks at nothing before
                with result:
                    pass
            result = list(result) if isinstance(result, Iterator | tuple) else result
        except (ValueError, TypeError, LookupError, RuntimeError, OSError) as error:
            raise RefusedError(error) from None
        if OPEN_ENDED.isdisjoint(given):
            scene.results.append(result)

    def trials(self, scene):
        for key, example in scene.examples.items():
            field = SimpleNamespace(name=key.strip("*"))
            for value, may_be_valid in odd_values(field, example, object()):
                is_open = field.name in OPEN_ENDED and last_of(value) is np.inf
                is_passed_on = field.name in PASSED_ON
                yield field.name, value, may_be_valid or is_open or is_passed_on

    def snapshot(self, scene):
        scene.system.analysis.energy()  # lets the engine choose a skin
        scene.system._leave_notes()
        files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
        with np.printoptions(floatmode="unique", threshold=sys.maxsize):
            return repr([checkpoints._describe(scene.system), files])


def main(folder, *paths):
    warnings.simplefilter("ignore")
    log = os.open(Path(folder, "trial.txt"), os.O_WRONLY | os.O_CREAT)
    Path(folder, "first").mkdir(exist_ok=True)
    os.chdir(Path(folder, "first"))
    calls = list(map(PythonCall, paths or CALLS))
    with at_most_more_memory(2**30):
        for call in calls:
            for finding in call.findings(log):
                print(finding, flush=True)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(sum(call.tried for call in calls))


if __name__ == "__main__":
    main(*sys.argv[1:])
