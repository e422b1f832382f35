"""A bound on the memory of this process."""

import contextlib
import re
import resource
from pathlib import Path


@contextlib.contextmanager
def at_most_more_memory(size=2**26):
    """Within the block, to allocate `size` bytes more than at its start raises MemoryError."""
    used = 1024 * int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (used + size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
