import shutil

import pytest

from deadheat.core.files import locked
from tests.workflow.lab import FIRST_CALLS, Lab


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "a lab").furnish()


@pytest.fixture(scope="session")
def reference(tmp_path_factory, worker_id):
    """The experiment, run once to its report for all test processes. Do not change it."""
    base = tmp_path_factory.getbasetemp()
    lab = Lab((base if worker_id == "master" else base.parent) / "reference")
    with locked(lab.folder.with_suffix(".lock")):
        if not lab.folder.exists():
            lab.furnish().run()
            assert lab.calls() == FIRST_CALLS
    return lab


@pytest.fixture
def finished(reference, tmp_path):
    """A copy of it elsewhere, with new dates."""
    shutil.copytree(reference.folder, tmp_path / "copy", copy_function=shutil.copy)
    return Lab(tmp_path / "copy")
