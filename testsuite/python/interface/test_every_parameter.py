"""Every argument and parameter in the tables refuses an odd value by name, or works with it.

A new class or argument fails here until `support/valid_calls.py` can make a valid call with it.
"""

import pytest

from support import processes

pytestmark = pytest.mark.one_rank


@pytest.mark.parametrize("binding", ["Bridge", "CInterface"])
def test_odd_values(binding, tmp_path):
    # With a GPU, the addresses of streams would be taken on trust.
    variables = processes.WITH_SUPPORT | {"CUDA_VISIBLE_DEVICES": ""}
    result = processes.python("-m", "support.odd_values", binding, tmp_path, **variables)
    assert result.returncode == 0, result.stderr + (tmp_path / "trial.txt").read_text()
    *findings, count = result.stdout.splitlines()
    assert findings == []
    assert int(count) > 10_000
