"""Scripts that need a process of their own."""

import os
import subprocess
import sys


def python(*arguments, ranks=1, wrapper=(), **variables):
    """Runs the interpreter. A variable that is None is removed from the environment."""
    launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    environment = {k: str(v) for k, v in (os.environ | variables).items() if v is not None}
    return subprocess.run(
        [*launcher, *wrapper, sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        env=environment,
        check=False,
    )


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
