import pytest

from tests.running.bench import Bench


@pytest.fixture
def bench(tmp_path):
    yield (bench := Bench(tmp_path))
    assert bench.survivors() == []
