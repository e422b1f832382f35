"""CUDA's libraries are opened at first use."""

from pathlib import Path

import pytest

from doppiomd.gpu import Context, GpuError
from support.marks import with_toolkit, without_gpu

pytestmark = with_toolkit

NAMES = ["cufft", "cusparse", "cublas", "cusolver", "nvrtc"]


@pytest.mark.parametrize("name", NAMES)
def test_a_library_is_loaded_and_released_any_number_of_times(name):
    context = Context()
    assert list(context.libraries) == NAMES
    library = context.libraries[name]
    for _ in range(2):
        assert (library.loaded, library.version, library.path) == (False, None, None)
        library.load()
        library.load()
        assert context.libraries[name].loaded
        assert Path(library.path).name == f"lib{name}.so.{library.version[0]}"
        library.release()
        library.release()


@pytest.mark.one_rank
def test_the_named_folder_comes_first_and_a_failure_may_be_retried(tmp_path, monkeypatch):
    library = Context().libraries["nvrtc"]
    library.load()
    real = Path(library.path)
    library.release()

    monkeypatch.setenv("DOPPIO_CUDA_LIBRARY_DIR", str(tmp_path))
    (tmp_path / real.name).write_text("not a library")
    with pytest.raises(GpuError, match=str(tmp_path)) as caught:
        library.load()
    assert (caught.value.library, caught.value.call, library.loaded) == ("nvrtc", "dlopen", False)
    (tmp_path / real.name).unlink()
    library.load()
    assert library.loaded


@without_gpu
def test_a_handle_needs_a_gpu():
    libraries = Context().libraries
    assert libraries["nvrtc"].handle is None
    with pytest.raises(GpuError, match=r"^CUDA error: "):
        libraries["cusparse"].handle  # noqa: B018


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["cusparse", "cublas", "cusolver"])
def test_a_handle_is_made_on_demand(name):
    with Context() as context:
        library = context.libraries[name]
        for _ in range(2):
            assert library.handle == library.handle != 0
            assert library.loaded
            library.release()
