import pickle

import pytest

import doppiomd


@pytest.fixture(params=["save", "pickle"])
def restored(request, tmp_path):
    """Takes a System, and other things with it, through a checkpoint."""

    def through_a_file(system, *others):
        system.save(tmp_path / "state.h5", extra={"others": others})
        loaded = doppiomd.load(tmp_path / "state.h5")
        return loaded, *loaded.extra.pop("others")

    def through_pickle(*things):
        return pickle.loads(pickle.dumps(things))

    return through_a_file if request.param == "save" else through_pickle
