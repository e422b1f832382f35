"""The Python snippets of the manual run: those of each page in order, as one script."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEEDS_GPU_PACKAGE = re.compile(r"\b(cupy|torch)\.")
WITH_FRAGMENTS = {"architecture.md"}  # it quotes a line of a test
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]
    if page.name not in WITH_FRAGMENTS and BLOCK.search(page.read_text())
]

# What doc/scripting.md says that a snippet presumes. The System suits every page: it is neutral,
# bonded, of two types, clear of a wall at z = 1, and below a gap of 10.
PREPARATION = """\
import numpy as np
import doppiomd

system = doppiomd.System(box_l=[8, 8, 20], time_step=0.01)
sites = np.indices((2, 2, 4)).reshape(3, -1).T
system.part.add(pos=2 + 1.1 * sites, type=sites[:, 0], q=(-1) ** sites.sum(axis=1))
system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, sigma=1)
system.bonded_inter.add(doppiomd.interactions.HarmonicBond(k=10, r_0=1))
system.part.add_bonds(system.bonded_inter[0], [[4, 5], [5, 6]])
"""
# A snippet that only sets something up must leave a System that runs.
ENDING = "system.integrator.run(10)\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_of_a_page_run(page, tmp_path):
    blocks = BLOCK.findall(page.read_text())
    for block in blocks:
        compile(block, page, "exec")
    runnable = [block for block in blocks if not NEEDS_GPU_PACKAGE.search(block)]
    # The README is all that a new user has.
    preparation = "" if page.name == "README.md" else PREPARATION
    (script := tmp_path / "snippets.py").write_text("\n".join([preparation, *runnable, ENDING]))
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
