"""Prints the tables of doc/performance.md that compare with peers, cores, sizes and scripts.

Further arguments go to compare.py, such as the paths of the peers.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

# At this size a peer takes half a minute to set up, so each workload gets only its fastest.
TWO_MILLION = ["compare.py", "--gpu", "--tiles", "8", "--steps", "1000"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="those of the GPU, and not of the host")
    options, for_peers = parser.parse_known_args()
    cores = str(len(os.sched_getaffinity(0)))
    on_host = [
        ["compare.py", *for_peers],
        ["scaling.py", "--tables", "cores", "--cores", "2"],
        ["scaling.py", "--tables", "cores", "shapes", "--tiles", "4", "--cores", cores],
        ["scaling.py", "--tables", "sizes", "systems"],
        ["scripting.py"],
        ["accuracy.py"],
    ]
    on_gpu = [
        ["compare.py", "--gpu", "--workloads", "lj", "melt", "salt", *for_peers],
        [*TWO_MILLION, "--workloads", "lj", "--peers", "gromacs", *for_peers],
        [*TWO_MILLION, "--workloads", "melt", "--peers", "openmm", *for_peers],
        ["scaling.py", "--gpu", "--sizes", "2", "8"],
        ["scaling.py", "--gpu", "--tables", "sizes", "--sizes", "24", "--repeats", "1"],
        ["accuracy.py", "--accelerations", "gpu-cuda"],
    ]
    for script, *arguments in on_gpu if options.gpu else on_host:
        print("==", script, *arguments, flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)


if __name__ == "__main__":
    main()
