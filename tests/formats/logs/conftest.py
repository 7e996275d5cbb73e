import pandas as pd
import pytest

from deadheat.formats.logs.options import Options
from deadheat.formats.logs.read import read_logs
from deadheat.formats.question import Question, amended


@pytest.fixture
def read(tmp_path):
    """Read tables given as text, paths, or a DataFrame."""

    def read_all(*logs, **options):
        if isinstance(logs[0], pd.DataFrame):
            return read_logs(logs[0], Options(**options))
        paths = []
        for number, log in enumerate(logs):
            paths.append(tmp_path / f"log{number}.csv" if isinstance(log, str) else log)
            if isinstance(log, str):
                paths[-1].write_bytes(log.encode())
        return read_logs(paths, Options(**options))

    return read_all


@pytest.fixture
def answer(read):
    """Read logs that must raise a question, with the options of its first answer, or of `case`."""

    def read_again(*logs, case="", **options):
        with pytest.raises(Question) as asked:
            read(*logs, **options)
        changes = next(each for text, each in asked.value.answers.items() if case in text)
        return read(*logs, **amended(options, changes))

    return read_again
