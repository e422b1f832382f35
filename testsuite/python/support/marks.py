"""Marks for tests that depend on the machine or the build."""

import pytest

import doppiomd

without_gpu = pytest.mark.skipif(doppiomd.gpu_available(), reason="there is a GPU")
with_toolkit = pytest.mark.skipif(
    not doppiomd.cuda_init.architectures(), reason="this build has no CUDA"
)
