import math

import pandas as pd
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs.read import evidence_from_frame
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


def test_a_size_that_differs_makes_another_instance(read):
    instances = read("function,dim,A,B\nf,2,1,2\nf,5,3,4\n").instances["instance"]
    assert instances.tolist() == ["f dim=2", "f dim=5"]


def test_a_generators_settings_are_not_algorithms(read):
    runs = read("density,A,B\n" + "".join(f"0.{n // 5},{n},{-n}\n" for n in range(10))).runs
    assert runs["algorithm"].unique().tolist() == ["A", "B"]
    assert runs["instance"][5] == "density=0.1 #1"
    assert runs["instance"].nunique() == 10


def test_a_frame_may_name_its_instances_in_its_index():
    frame = pd.DataFrame({"A": [1], "B": [2]}, index=["p"])
    evidence = evidence_from_frame(frame, effort="cpu_seconds", budget=None, maximize=False)
    assert results(evidence) == [["A", "p", 1], ["B", "p", 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("instance,A,B\np,1,2\nq,,3\n", "line 3: 'A' has no result on 'q'"),
        ("instance,A,B,C\np,1,2,\nq,2,3,\n", "line 2: 'C' has no result on 'p'"),
        ("instance,A,B\np,1,2\nq,3*,3\n", r"line 3: A: '3\*' is not a number"),
        ("instance,A,B,C\np,1*,2,3\nq,3*,3,4\n", r"line 2: A: '1\*' is not a number"),
        ("instance,A,B,C\np,1,2,3 (1)\nq,3,3,4 (2)\n", r"line 2: C: '3 \(1\)' is not a number"),
        ("instance,A,B\np,1,2\nAverage,1,2\n", "line 3: this row sums up"),
        ("instance,A,A\np,1,2\n", "under a name each"),
        ("instance,A,B,\np,1,2,3\n", "under a name each"),
        ("judge,grass,mark\n1,x,4\n1,y,3\n", "neither algorithm, instance and cost"),
        ("grass,judge,mark\nx,1,4\nx,2,3\n", "line 3: 'x' has a row above"),
        ("instance,run,A,B\np,1,1,2\np,1,3,4\n", "line 3: run 1 of 'A' on 'p' has a row above"),
        ("algorithm,instance,cost,ms\nA,p,2,1\nA,p,1,2\n", "Add a column 'run'"),
    ],
)
def test_a_doubtful_table_is_refused(read, text, message):
    with pytest.raises(DeadheatError, match=message):
        read(text)


def test_final_results_cannot_be_cut_at_a_budget(read):
    with pytest.raises(DeadheatError, match="Leave out --budget"):
        read("instance,A,B\np,1,2\n", budget=1)


def test_public_tables_give_the_published_figures(read, public_data):
    garcia = read(public_data / "logs/data_gh_2008.csv", maximize=True)
    assert friedman(matrix(garcia)).statistic == pytest.approx(39.913, abs=1e-3)
    assert matrix(read(public_data / "logs/data_blum_2015.csv", maximize=True)).shape == (900, 8)
    grass = (public_data / "logs/grass.csv").read_text()
    conover = read(grass.replace("judge,trt,evaluation", "instance,algorithm,cost"))
    assert list(friedman(matrix(conover)).rank_sums) == [38, 23.5, 24.5, 34]
