import math

import pandas as pd
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.stats.significance.friedman import friedman


def results(evidence):
    return evidence.runs[["algorithm", "instance", "cost"]].to_numpy().tolist()


def matrix(evidence):
    return evidence.runs.pivot(index="instance", columns="algorithm", values="cost").to_numpy()


@pytest.mark.parametrize(
    "text",
    [
        "algorithm,instance,cost\nA,p,1.5\nA,q,2\nB,p,3\nB,q,inf\n",
        "algorithm,instance,seed,cost,time\nA,p,9,1.5,10\nA,q,9,2,10.01\nB,p,9,3,10\nB,q,9,,10\n",
        "instance,A,B\np,1.5,3\nq,2,inf\n",
        '"","A","B"\n"p",1.5,3\n"q",2,Inf\n',
        "set,graph,A,B\nx,p,1.5,3\nx,q,2,inf\n",
        ",graph,n,best known,A,B,notes\n0,p,10,1,1.5,3,\n1,q,20,2,2,inf,slow\n",
        "Table 1;;\n\nGraph;A;B\np;1,5;3\n;;\nq;2;inf\n",
        "Results,May\ngraph,A,B\np,1.5,3\nq,2,inf\n",
    ],
)
def test_long_and_wide_tables_read_alike(read, text):
    evidence = read(text)
    assert results(evidence) == [
        ["A", "p", 1.5],
        ["A", "q", 2],
        ["B", "p", 3],
        ["B", "q", math.inf],
    ]
    assert evidence.runs["status"].tolist() == ["ok", "ok", "ok", "no-solution"]
    assert evidence.improvements.empty
    assert math.isnan(evidence.budget)


def test_values_to_maximise_are_negated(read):
    evidence = read("instance,A,B\np,1,inf\n", maximize=True)
    assert evidence.maximize
    assert evidence.runs["cost"].tolist() == [-1, math.inf]


def test_unnumbered_runs_stay_apart_within_and_between_files(read):
    runs = read("instance,A,B\np,1,2\np,3,4\n", "algorithm,instance,cost\nA,p,5\n").runs
    assert runs[runs["algorithm"] == "A"][["run", "cost"]].to_numpy().tolist() == [
        [1, 1],
        [2, 3],
        [3, 5],
    ]


def test_a_frame_may_name_its_instances_in_its_index(read):
    frame = pd.DataFrame({"A": [1], "B": [2]}, index=["p"])
    assert results(read(frame)) == [["A", "p", 1], ["B", "p", 2]]


TIMED = "algorithm,instance,run,cost,time\nA,p,1,5,60.2\nA,p,2,6,3\nB,p,1,9,59.9\nB,p,2,9,\n"


def test_a_total_time_is_kept_but_is_no_trace_and_no_deadline(read, answer):
    for evidence in read(TIMED), answer(TIMED, budget=60):
        assert evidence.runs["cost"].tolist() == [5, 6, 9, 9]
        assert evidence.runs["cpu_seconds"].tolist()[:3] == [60.2, 3, 59.9]
        assert evidence.improvements.empty


def test_runs_appended_under_the_same_number_are_not_merged_into_a_trace(answer):
    text = "algorithm,instance,run,cost,time\nA,p,1,5,60.2\nB,p,1,9,60\nA,p,1,4,60.3\n"
    assert answer(text).runs["cost"].tolist() == [5, 9, 4]


def test_a_time_that_is_no_number_can_be_left_out(answer):
    assert answer(TIMED.replace("60.2", ">60")).runs["cost"].tolist() == [5, 6, 9, 9]


@pytest.mark.parametrize("as_frame", [False, True])
def test_whole_costs_are_exact_or_refused(read, as_frame):
    def table(cost):
        frame = pd.DataFrame({"instance": ["p"], "A": [2**60], "B": [cost]})
        return frame if as_frame else frame.to_csv(index=False)

    assert int(read(table(2**60 + 256)).runs["cost"][1]) == 2**60 + 256
    with pytest.raises(DeadheatError, match=f"B: {2**60 + 100} would be rounded"):
        read(table(2**60 + 100))


@pytest.mark.parametrize(
    "text",
    [
        "instance,A,B\np,1,2\nq,3,\nr,5,6\n",
        "instance,A,B\np,1,2\nq,3,4\nq,3,-\nr,5,6\n",
        "algorithm,instance,cost\nA,p,1\nA,q,3\nA,r,5\nB,p,2\nB,r,6\n",
    ],
)
def test_a_gap_is_refused_until_shared_instances_are_asked_for(read, answer, text):
    with pytest.raises(DeadheatError, match=r"'B' lacks a result on 'q'(.|\n)*shared_instances"):
        read(text)
    evidence = answer(text)
    assert results(evidence) == [["A", "p", 1], ["A", "r", 5], ["B", "p", 2], ["B", "r", 6]]
    assert "2 of 3 instances" in evidence.left_out
    assert "Left out: q." in evidence.left_out


@pytest.mark.parametrize(
    "text",
    [
        "instance,BKS,A,B\np,10,11,12\nq,,21,22\n",
        "instance,LB,UB,A,B\np,8,10,11,12\nq,1,,21,22\n",
        "algorithm,instance,optimum,cost\nA,p,10,11\nB,p,10,12\nA,q,,21\nB,q,,22\n",
    ],
)
def test_a_best_known_column_gives_the_references(read, text):
    assert read(text).instances["reference"].fillna(0).tolist() == [10, 0]


def test_a_flag_called_optimal_is_no_reference(read):
    text = "algorithm,instance,optimal,cost\nA,p,1,11\nB,p,0,12\n"
    assert read(text).instances["reference"].isna().all()


def test_runs_that_all_beat_the_best_known_values_put_the_direction_in_doubt(answer):
    evidence = answer("instance,optimum,A,B\np,10,9,10\nq,20,18,17\n")
    assert evidence.maximize
    assert evidence.instances["reference"].tolist() == [-10, -20]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("instance,A,B,C\np,1,2,\nq,2,3,\n", "No instance has a result of every algorithm"),
        ("instance,A,B\np,1,2\nq,3*,3\n", r"line 3: A: '3\*' is not a number"),
        ("instance,A,B,C\np,1*,2,3\nq,3*,3,4\n", r"line 2: A: '1\*' is not a number"),
        ("instance,A,B,C\np,1,2,3 (1)\nq,3,3,4 (2)\n", r"line 2: C: '3 \(1\)' is not a number"),
        ("p,1.5,2\nq,2,3\n", "as if the header were missing"),
        ("instance,A,A\np,1,2\n", "'A column 2' and 'A column 3' may be"),
        ("instance,A,B,\np,1,2,3\n", "'column 4' may be"),
        ("judge,grass,mark\n1,x,4\n1,y,3\n2,x,1\n", "no column 'algorithm', 'instance' or 'cost'"),
        ("grass,judge,mark\nx,1,4\nx,2,3\n", "no column 'algorithm', 'instance' or 'cost'"),
        ("instance,run,A,B\np,1,1,2\np,1,3,4\n", "line 3: run 1 of 'p' is in line 2 too"),
        (
            "algorithm,instance,cost,ms\nA,p,2,1\nA,p,1,2\nB,p,1,3\n",
            "line 3: 'A' on 'p' is in line 2 too",
        ),
        ("algorithm,instance,score,value\nA,p,2,1\n", "no column 'cost'"),
        ("algorithm,instance,bks,cost\nA,p,1,3\nB,p,2,3\n", "has both 1 and 2 for 'p'"),
        ('instance,A,B,notes\np,1,2,"slow\nq,1,2,\n', "ends inside a cell"),
    ],
)
def test_a_doubtful_table_is_refused(read, text, message):
    with pytest.raises(DeadheatError, match=message):
        read(text)


def test_final_results_cannot_be_cut_at_a_budget(read):
    with pytest.raises(DeadheatError, match="cannot be cut at a budget"):
        read("instance,A,B\np,1,2\n", budget=1)


def test_public_tables_give_the_published_figures(read, answer, public_data):
    garcia = read(public_data / "logs/data_gh_2008.csv", maximize=True)
    assert friedman(matrix(garcia)).statistic == pytest.approx(39.913, abs=1e-3)
    assert matrix(answer(public_data / "logs/data_blum_2015.csv", maximize=True)).shape == (900, 8)
    conover = answer(public_data / "logs/grass.csv")
    assert list(friedman(matrix(conover)).rank_sums) == [38, 23.5, 24.5, 34]
