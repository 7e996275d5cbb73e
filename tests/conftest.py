import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("DEADHEAT_DATA"):
        pytest.skip("DEADHEAT_DATA does not name a folder of public data")
    return Path(os.environ["DEADHEAT_DATA"]).resolve()


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("DEADHEAT_TEST_SLOW"):
        pytest.skip("DEADHEAT_TEST_SLOW is not set")
