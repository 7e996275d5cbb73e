import pytest

from deadheat.formats.irace.parameters import read_parameters


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write_file


@pytest.fixture
def space_of(write):
    return lambda text: read_parameters(write("parameters.txt", text))
