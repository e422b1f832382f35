"""Gives odd values to every argument and parameter, and prints what goes wrong.

    python -m support.odd_values Bridge|CInterface FOLDER [CLASS...]

The last line is the number of trials. `trial.txt` in the folder names the last one, in case that
crashes or takes too long.
"""

import contextlib
import os
import re
import signal
import sys
import warnings

import numpy as np

from support import bindings
from support.bindings import TABLES, RefusedError
from support.memory import at_most_more_memory
from support.valid_calls import World

CPU_SECONDS_FOR_A_CALL = 10

NEEDS_GPU = re.compile("GPU|CUDA")

# These only pass their values on, or look at them only on a GPU.
UNCHECKED = re.compile(
    r"Checkpoints\.save\.extra|Operator\.multiply\.x|\w+Placement\.refresh\.bonds"
)
# Valid, but they ask for as much time or memory as they say.
COUNTS_OF_WORK = {"steps", "until_step", "size", "int_steps", "reaction_steps"}
# Messages call these by what they stand for.
OTHER_NAMES = {"mode": "acceleration", "values": r"values|species\.A"}
# For a value that is valid by itself, a message may instead name what it does not go with.
CONFLICTS = re.compile(
    "the pair cutoff|needs at least . particles|tau_max must|a chain must|a lent handle|named twice"
    "|weight function|at most .* beads|not charge neutral|constant pH takes|already holds|holds no"
    "|unable to open file|invalid file name|JIT cache directory"
)
# These take addresses on trust, or change how the process meets signals.
LEFT_OUT = {"Operator.multiply_on_device", "Checkpoints.leave_signal_to_root"}


def with_last(example, number):
    """With `number` in the place of its last number."""
    if isinstance(example, np.ndarray):
        changed = example.astype(np.result_type(example, number))
        changed.flat[-1] = number
        return changed
    return [*example[:-1], with_last(example[-1], number)] if isinstance(example, list) else number


def last_of(example):
    if isinstance(example, np.ndarray):
        return example.flat[-1].item()
    return last_of(example[-1]) if isinstance(example, list) and example else example


def odd_values(field, example, stranger):
    """Each with whether it may be valid."""
    yield from ((with_last(example, number), False) for number in (np.nan, np.inf))
    yield stranger, False
    yield np.ones((2, 1, 2, 7)), False
    last = last_of(example)
    if isinstance(last, str):
        yield from ((with_last(example, text), True) for text in ("", "?" * 300))
    else:
        yield "text", False
    if isinstance(example, list):
        yield from (([], True), (example[:-1], True), (example + example[-1:], True))
    numbers = [-1, 2**62]
    if isinstance(last, float):
        numbers = [-1.0, 0.0, 1e-300, 1e9, 1e300, -1e300]
    elif type(last) is int:
        yield with_last(example, 0.5), False
        numbers = [-1, 0, -(2**31)] + [2**31 - 2, 2**63 - 1] * (field.name not in COUNTS_OF_WORK)
    yield from ((with_last(example, number), True) for number in numbers)


def names_it(message, name, value, may_be_valid):
    if re.search(rf"\b({OTHER_NAMES.get(name, name.removesuffix('s') + 's?')})\b", message):
        return True
    if not may_be_valid:
        return False
    last = last_of(value)
    quoted = f"'{last}'" if isinstance(last, str) else f"{last:g}" if type(last) is float else last
    is_quoted = re.search(rf"(?<![\w.]){re.escape(str(quoted))}(?![\w.])", message)
    return is_quoted or CONFLICTS.search(message) or NEEDS_GPU.search(message)


def is_finite(result):
    if isinstance(result, list):
        return all(map(is_finite, result))
    return not isinstance(result, float | np.ndarray) or np.isfinite(result).all()


class Member:
    """A constructor, a setter or a method."""

    names_it = staticmethod(names_it)

    def __init__(self, binding, kind, method, role):
        self.binding, self.kind, self.method, self.role = binding, kind, method, role
        self.name = kind if role == "create" else f"{kind}.{method.name}"
        self.tried = 0

    def new_world(self):
        world = World(self.binding)
        if self.role != "create":
            world.ready(self.kind, self.method.name)
        return world

    def call(self, world, given):
        """Returns the object that is concerned."""
        if self.role == "create":
            return world.make(self.kind, **given)
        if self.role == "call":
            world.invoke(world.target, self.method.name, **given)
        else:
            (field,) = self.method.arguments
            value = (given or {field.name: world.example(self.kind, field.name, field)})[field.name]
            self.binding.set(world.target, field.name, value)
        return world.target

    def trials(self, world):
        stranger = self.binding.create("Build")
        for field in self.method.arguments:
            example = world.example(self.kind, self.method.name, field)
            for value, may_be_valid in odd_values(field, example, stranger):
                yield (
                    field.name,
                    value,
                    may_be_valid or UNCHECKED.fullmatch(f"{self.name}.{field.name}"),
                )

    def snapshot(self, world):
        with contextlib.suppress(RefusedError):  # lets the engine choose a skin
            world.call(world.part("Analysis"), "energy")
        facts = [world.call(world.make("Checkpoints"), "_describe", object=world.system)]
        for parameter in world.target.table.parameters if self.role != "create" else ():
            try:
                facts.append(self.binding.get(world.target, parameter.field.name))
            except RefusedError as error:
                facts.append(str(error))
        with np.printoptions(floatmode="unique", threshold=sys.maxsize):
            return repr(facts)

    def findings(self, log):
        try:
            self.call(self.new_world(), {})
        except RefusedError as error:
            if not NEEDS_GPU.search(str(error)):
                yield f"{self.name} has no valid example: {error}"
                return
        refused = []
        world = self.new_world()
        for name, value, may_be_valid in list(self.trials(world)):
            shown = getattr(getattr(value, "table", None), "name", None) or str(value)[-50:]
            trial = f"{self.name}({name}={' '.join(shown.split())})"
            self.tried += 1
            os.pwrite(log, trial.ljust(200).encode(), 0)
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_FOR_A_CALL)
            try:
                try:
                    thing = self.call(world, {name: value})
                except RefusedError as error:
                    refused.append({name: value})
                    if not self.names_it(str(error), name, value, may_be_valid):
                        yield f"{trial} is refused without its name: {error}"
                    continue
                if not may_be_valid:
                    yield f"{trial} is accepted"
                with contextlib.suppress(RefusedError):
                    if not is_finite(world.use(thing)):
                        yield f"{trial} leads to numbers that are not finite"
            except Exception as error:
                yield f"{trial} ends in {error!r}"
            world = self.new_world()

        world = self.new_world()
        before = self.snapshot(world)
        for given in refused:
            with contextlib.suppress(RefusedError):
                self.call(world, given)
        if self.snapshot(world) != before:
            yield f"{self.name} changes something when it refuses"


def members(binding, kind):
    table = TABLES[kind]
    roles = [(table.constructor, "create"), *((method, "call") for method in table.methods)]
    roles += [(parameter.setter, "set") for parameter in table.parameters if parameter.setter]
    for method, role in roles:
        member = Member(binding, kind, method, role)
        if method.arguments and method.name[0] != "_" and member.name not in LEFT_OUT:
            yield member


def sweep(binding, kind, log):
    """Returns the number of trials."""
    world = World(binding)
    try:
        world.use(world.make(kind))
    except RefusedError as error:
        if not NEEDS_GPU.search(str(error)) and kind != "Placeholder":  # which stands for none
            print(f"{kind} cannot be put to work: {error}")
    trials = 0
    for member in members(binding, kind):
        for finding in member.findings(log):
            print(finding, flush=True)
        trials += member.tried
    return trials


def main(binding_name, folder, *kinds):
    binding = getattr(bindings, binding_name)()
    warnings.simplefilter("ignore")
    os.chdir(folder)
    log = os.open("trial.txt", os.O_WRONLY | os.O_CREAT)
    with at_most_more_memory(2**30):
        print(sum(sweep(binding, kind, log) for kind in kinds or TABLES))
    signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
