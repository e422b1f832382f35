"""The samples and the benchmarks of the repository, run as a user would."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def rows_printed_by(script, *arguments):
    command = [sys.executable, ROOT / script, *arguments]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [line.split() for line in output.splitlines()]
