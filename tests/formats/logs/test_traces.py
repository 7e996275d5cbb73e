"""Long tables of improvements."""

import io
import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.read import read_logs

HEADER = "algorithm,instance,run,cpu_seconds,cost\n"
CLEAN = HEADER + "NA,007,1,0.5,1200.5\nNA,007,1,2,7\nNA,007,1,10,7\nb,007,1,1,9\nb,007,1,10,8\n"


def assert_same(left, right):
    pd.testing.assert_frame_equal(left.runs, right.runs)
    pd.testing.assert_frame_equal(left.improvements, right.improvements)
    assert (left.effort, left.budget) == (right.effort, right.budget)


def test_a_clean_table(read):
    evidence = read(CLEAN)
    assert (evidence.effort, evidence.budget) == ("cpu_seconds", 10)
    assert evidence.runs.drop(columns="work").to_numpy().tolist() == [
        ["all", "NA", 1, "007", 1, "ok", 7, 10],
        ["all", "b", 1, "007", 1, "ok", 8, 10],
    ]
    assert evidence.improvements[["row", "cpu_seconds", "cost"]].to_numpy().tolist() == [
        [0, 0.5, 1200.5],
        [0, 2, 7],
        [1, 1, 9],
        [1, 10, 8],
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", " , ").replace("1200.5", "1.2005E3"),
        CLEAN.replace("1200.5", '"1,200.5"'),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\nb", "\n\n,,,,\nb"),
        CLEAN.replace("\nb", "\n  \nb"),
        CLEAN.replace("\nb,007,1,1,", f"\n{HEADER}b,007,1,1,"),
        CLEAN.replace(HEADER, "\ufeffSolver,Instance,RUN,CPU seconds,Objective\n"),
        'Results, second try\n\n"of\nMay",,,,\n' + CLEAN,
    ],
)
def test_every_way_of_saving_it_reads_alike(read, text):
    assert_same(read(text), read(CLEAN))


def test_parquet_and_frames_read_alike(read, tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False, dtype={"instance": object})
    frame.to_parquet(tmp_path / "log.parquet")
    assert_same(read(tmp_path / "log.parquet"), read(CLEAN))
    indexed = frame.astype({"algorithm": "category", "run": float}).set_index("instance")
    assert_same(read(indexed), read(CLEAN))


@given(
    rows=st.lists(st.tuples(st.integers(1, 3), st.integers(0, 9), st.integers(-9, 9)), max_size=30),
    budget=st.integers(1, 9),
    maximize=st.booleans(),
)
def test_improvements_give_the_best_so_far_in_any_order(rows, budget, maximize):
    rows = [(0, 0, 0), (0, 1, 1), (0, 2, -1), *rows]
    frame = pd.DataFrame(rows, columns=["run", "work", "cost"]).assign(algorithm="a", instance="i")
    evidence = read_logs(frame, Options(budget=budget, maximize=maximize))
    sign = -1 if maximize else 1
    for row, run in evidence.runs.iterrows():
        trace = evidence.improvements[evidence.improvements["row"] == row]
        assert (trace["cost"].diff().dropna() < 0).all()
        assert trace["work"].is_monotonic_increasing
        for now in range(budget + 1):
            seen = [sign * cost for number, at, cost in rows if number == run["run"] and at <= now]
            best = min(seen, default=math.inf)
            assert min(trace["cost"][trace["work"] <= now], default=math.inf) == best
        assert run["cost"] == best == min(trace["cost"], default=math.inf)


def test_the_effort_is_cpu_seconds_unless_work_is_asked_for(read):
    text = "algorithm,instance,run,cpu_seconds,work,cost\na,i,1,1,50,9\na,i,1,2,100,3\n"
    assert read(text, budget=50).runs["cost"][0] == 3
    assert read(text, budget=50, effort="work").runs["cost"][0] == 9


def test_no_run_is_dropped(read):
    runs = read(
        "algorithm,instance,run,work,cost,status\n"
        "a,i,1,1,5,\na,i,1,2,4,Crashed\na,i,2,1,1,invalid\na,i,3,11,1,ok\na,i,4,,,\n",
        budget=10,
    ).runs
    assert runs["status"].tolist() == ["crashed", "invalid", "no-solution", "no-solution"]
    assert runs["cost"].tolist() == [4, math.inf, math.inf, math.inf]


def test_classes_and_repeats_keep_runs_apart(read):
    rows = [f"{c},a,{r},i,x,1,{r}\n" for c in ("small", "big") for r in (1, 2)]
    evidence = read("class,algorithm,repeat,instance,run,work,cost\n" + "".join(rows))
    assert evidence.runs["cost"].tolist() == [1, 2, 1, 2]
    assert evidence.instances["class"].tolist() == ["small", "big"]


def test_a_file_per_algorithm_needs_no_column_for_it(read):
    logs = "run,work,cost\n1,1,3\n", "run,work,cost\n1,1,4\n"
    assert read(*logs).runs["algorithm"].tolist() == ["log0", "log1"]


def start_and_end(good_ends, bad_ends):
    rows = [
        f"{name},i,{run},0.01,{start}\n{name},i,{run},{end},{result}\n"
        for name, start, result, ends in (("good", 30, 10, good_ends), ("bad", 20, 12, bad_ends))
        for run, end in enumerate(ends)
    ]
    return HEADER + "".join(rows)


def test_no_last_result_is_lost_to_a_clock_that_ran_a_little_over(read, answer):
    text = start_and_end([60.03, 60.05], [59.99, 60.01])
    for evidence in read(text), answer(text, budget=60):
        assert evidence.runs["cost"].tolist() == [10, 10, 12, 12]
        assert evidence.budget == 60.05
    assert read(text, budget=30).runs["cost"].tolist() == [30, 30, 20, 20]


def test_each_instance_may_have_its_own_limit(read):
    rows = [f"{a},{i},1,1,9\n{a},{i},1,{end},5\n" for a in "ab" for i, end in (("p", 5), ("q", 50))]
    assert read(HEADER + "".join(rows)).runs["cost"].tolist() == [5] * 4


def test_runs_may_be_the_columns_of_a_trace(read):
    evidence = read("iteration,r1,r2\n1,9,8\n2,5,8\n", column={"cost": ["r*"]})
    assert evidence.runs["cost"].tolist() == [5, 8]
    assert evidence.improvements["cost"].tolist() == [9, 5, 8]


TOTALS = "run_id,algorithm,instance,run,seed,status,cost,error,cpu_seconds\n"


def test_runs_csv_adds_statuses_and_unsolved_runs_to_the_traces(read):
    totals = TOTALS + "p,'=a,i,1,5,ok,3,0,1.001\nq,'=a,i,2,6,crashed,inf,inf,0.1\n"
    assert read(totals).runs["cost"].tolist() == [3, math.inf]
    evidence = read(HEADER + "=a,i,1,0.2,3\n", totals, budget=1)
    assert evidence.runs["status"].tolist() == ["ok", "crashed"]
    assert evidence.improvements["cpu_seconds"].tolist() == [0.2]


def test_runs_csv_is_no_copy_of_traces_that_have_one_step(read):
    assert len(read(HEADER + "a,i,1,1,3\n", TOTALS + "p,a,i,1,5,ok,3,0,1\n", budget=2).runs) == 1


@pytest.mark.parametrize(
    ("logs", "options", "message"),
    [
        ([CLEAN + "b,007,1,20,1\n"], {}, r"different cpu_seconds \(NA 10; b 20\).* as the budget"),
        ([CLEAN + "b,x,1,10,1\n"], {}, "'NA' lacks a result on 'x'"),
        ([CLEAN + "\nb,007,1,3,fast\n"], {}, "line 8: cost: 'fast' is not a number"),
        ([CLEAN + "b,007,1,#REF!,1\n"], {}, "line 7: cpu_seconds: '#REF!' is not a number"),
        ([CLEAN + "b,007,1,-3,1\n"], {}, "line 7: cpu_seconds is negative"),
        ([CLEAN + "b,007,1,,1\n"], {}, "run 1 of 'b' on '007' has a cost with no cpu_seconds"),
        ([CLEAN + ",007,1,3,1\n"], {}, "line 7: 'algorithm' is empty"),
        ([CLEAN + "b,007,1,3,1,5\n"], {}, "line 7: 6 cells under 5 headings"),
        ([CLEAN + "b,007,1,2,20\nb,007,1,10,15\n"], {}, "run 1 of 'b' on '007' starts again"),
        ([CLEAN, TOTALS + "p,c,007,1,5,ok,3,0,10\n"], {}, "Name the traces.parquet"),
        ([CLEAN, CLEAN], {}, "would count twice"),
        ([CLEAN, HEADER + "b,007,1,10,1\n"], {}, "both have run 1 of 'b' on '007'"),
        ([CLEAN, "algorithm,instance,cost\nc,007,1\n"], {}, "log1.csv: there is no cpu_seconds"),
        ([CLEAN], {"effort": "work"}, "(?s)there is no work in it.*effort='cpu_seconds'"),
        ([CLEAN], {"maximize": True}, "(?s)only ever fall .*maximize=False"),
        ([HEADER + "a,i,1,1,1\na,i,1,2,5\n"], {}, "(?s)only ever rise .*maximize=True"),
        ([CLEAN], {"budget": 0}, "the budget is 0"),
        ([CLEAN], {"budget": 0.1}, "no run has a solution"),
        ([CLEAN.replace("cost", "price")], {}, "no column 'cost' among"),
        ([CLEAN.replace("instance", "graph")], {}, "no column 'instance' among"),
        ([CLEAN.replace(",run", "").replace(",1,", ",", 4)[:-13]], {}, "is in line 2 too"),
        ([CLEAN.replace("cpu_seconds", "ms")], {}, "(?s)line 3: .*'cpu_seconds': ..ms"),
        (["dim," + HEADER + "2,a,i,1,1,1\n5,a,i,1,2,1\n"], {}, "'2' and '5' under 'dim'"),
        (["status," + HEADER + "odd,a,i,1,1,1\n"], {}, "line 2: the status 'odd'"),
        (["algorithm;instance;cost\na;i;1.234\n"], {}, "may be 1.234 or 1234"),
        ([HEADER], {}, "there is no row"),
    ],
)
def test_what_would_need_a_guess_is_refused(read, logs, options, message):
    with pytest.raises(DeadheatError, match=message):
        read(*logs, **options)


def test_weises_runs_have_the_published_means(read, public_data):
    path = public_data / "logs/weise_maxsat.csv"
    runs = read(path, effort="work", budget=2e7).runs
    assert len(runs) == 1200
    assert runs.groupby("algorithm", sort=False)["cost"].mean().tolist() == pytest.approx(
        [1.135, 0.065, 1.11, 0.02, 0.94, 0.02]
    )
    with pytest.raises(DeadheatError, match="effort='work', budget=20000000"):
        read(path)
