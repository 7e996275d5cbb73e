import pytest

from deadheat.formats.logs.read import read_logs


@pytest.fixture
def read(tmp_path):
    """Read tables given as text, or paths."""

    def read_all(*logs, effort=None, budget=None, maximize=False):
        paths = []
        for number, log in enumerate(logs):
            paths.append(tmp_path / f"log{number}.csv" if isinstance(log, str) else log)
            if isinstance(log, str):
                paths[-1].write_bytes(log.encode())
        return read_logs(paths, effort=effort, budget=budget, maximize=maximize)

    return read_all
