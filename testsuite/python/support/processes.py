"""Scripts that need a process of their own."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path


def _launch(arguments, ranks, wrapper, variables):
    launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    return {
        "args": [*launcher, *wrapper, sys.executable, *map(str, arguments)],
        "env": {k: str(v) for k, v in (os.environ | variables).items() if v is not None},
        "text": True,
    }


def python(*arguments, ranks=1, wrapper=(), **variables):
    """Runs the interpreter. A variable that is None is removed from the environment."""
    launch = _launch(arguments, ranks, wrapper, variables)
    return subprocess.run(**launch, capture_output=True, timeout=300, check=False)


@contextlib.contextmanager
def started(*arguments, ranks=1, **variables):
    """The same as a job whose output can be read while it runs. It ends with the block."""
    with subprocess.Popen(
        **_launch(arguments, ranks, (), variables), stdout=subprocess.PIPE
    ) as job:
        try:
            yield job
        finally:
            job.terminate()


# For a script that imports `support`.
WITH_SUPPORT = {
    "PYTHONPATH": os.pathsep.join(
        [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    )
}


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
