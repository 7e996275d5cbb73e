"""Other papers' columns beside logs, and the archive's command that gives the same numbers."""

import argparse
import shlex

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat import DeadheatError
from deadheat.cli import compare as command
from deadheat.commands.archive.comparison import stage_comparison
from deadheat.commands.archive.contents import Options


@pytest.fixture
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    best = "".join(f"p{n},{900 + n},{n < 2}\n" for n in range(5))
    (tmp_path / "best.csv").write_text("instance,best_known,proven\n" + best)
    rows = "".join(f"p{n},{950 + n},1/20,{960 + n},0.{n},0.5\n" for n in range(6))
    (tmp_path / "papers.csv").write_text("instance,X best,X #,Y best,Z,gap X-Y pvalue\n" + rows)
    return pd.DataFrame(
        [
            (name, f"p{n}", run, seconds, 1000 + 5 * k - 20 * seconds + rng.integers(9))
            for k, name in enumerate(["a", "-b c", "d"])
            for n in range(6)
            for run in (1, 2)
            for seconds in (0.1, 1.0)
        ],
        columns=["algorithm", "instance", "run", "cpu_seconds", "cost"],
    )


def test_columns_are_picked_as_the_refusal_says(runs):
    with pytest.raises(DeadheatError, match=r"--published-columns, such as '\* best'"):
        deadheat.compare(runs, published="papers.csv")
    results = deadheat.compare(runs, published="papers.csv", published_columns="* best")
    assert results.comparison.published.groupby("method")["value"].min().to_dict() == {
        "X": 950,
        "Y": 960,
    }


@pytest.mark.parametrize(
    ("options", "scale"),
    [({}, "run"), ({"references": "best.csv"}, "known has 900"), ({"maximize": True}, "run")],
)
def test_a_column_of_gaps_is_not_taken_for_costs(runs, options, scale):
    with pytest.raises(DeadheatError, match=f"'Z' is not on the costs' scale.*best {scale}"):
        deadheat.compare(
            runs[runs["cpu_seconds"] == 1], published="papers.csv", published_columns="Z", **options
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_final", "options"),
    [
        (False, {"references": "best.csv", "control": "-b c", "statistic": "median", "alpha": 0.1,
                 "margin": 0.01, "targets": [0.1, 0.09], "budget": 0.5, "speed_factor": 3}),
        (False, {"objective": "integral", "error": "absolute"}),
        (True, {"maximize": True, "means": True, "published": "papers.csv",
                "published_columns": ["Y best", "X time=X best"]}),
        (True, {"objective": "time", "column": {"cost": "cost"}, "budget": 990, "penalty": 2,
                "effort": "work"}),
    ],
)  # fmt: skip
def test_the_archives_second_check_gives_the_same_tables(
    runs, monkeypatch, tmp_path, is_final, options
):
    runs = runs[runs["cpu_seconds"] == 1].drop(columns="cpu_seconds") if is_final else runs
    first = deadheat.compare(runs, **options)
    first.write_report("out")
    (stage := tmp_path / "stage").mkdir()
    staged = stage_comparison(tmp_path / "out", stage, Options((), (), 100, keep_paths=False))
    assert {*stage.glob("*.parquet")} <= {*staged.members}
    (line,) = (line for line in staged.readme.splitlines() if "anew" in line)
    monkeypatch.chdir(stage)
    command.add_arguments(parser := argparse.ArgumentParser())
    command.run(parser.parse_args(shlex.split(line)[2:]))
    for name, value in vars(deadheat.load("anew").comparison).items():
        expected = getattr(first.comparison, name)
        if isinstance(value, pd.DataFrame):
            assert name == "runs" or value.to_csv() == expected.to_csv(), name
        elif name != "reading":
            np.testing.assert_equal(value, expected, name)


def test_published_values_of_the_other_sign_are_refused(runs, tmp_path):
    (tmp_path / "signs.csv").write_text("instance,X\np0,-950\np1,-960\n")
    with pytest.raises(DeadheatError, match="the other sign"):
        deadheat.compare(runs, published="signs.csv")
