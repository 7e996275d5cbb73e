"""Tables that can be read in several ways raise a question, whose answers read them rightly."""

import pytest

from deadheat.core.errors import DeadheatError


def table(header, row, count=6):
    return "\n".join([header, *(row(n) for n in range(count))]) + "\n"


def cost(n):
    return 500 + 170 * (n * 3 % 7)


def costs(evidence):
    return evidence.runs.groupby("algorithm")["cost"].agg(list).to_dict()


PLAIN = {"GA": [cost(n) for n in range(6)], "SA": [cost(n) + 9 for n in range(6)]}


def pair(n):
    return f"{cost(n)},{cost(n) + 9}"


@pytest.mark.parametrize(
    "text",
    [
        table("instance,|V|,|E|,GA,SA", lambda n: f"p{n},{400 + n},{900 + n},{pair(n)}"),
        table("instance,Kunden,GA,SA", lambda n: f"p{n},{20 + 2 * n},{pair(n)}"),
        table("instance,GA,SA,Dauer", lambda n: f"p{n},{pair(n)},{3.5 + n}"),
        table("instance,GA,SA,gap %", lambda n: f"p{n},{pair(n)},{n}"),
        table("instance,GA,t,SA,t", lambda n: f"p{n},{cost(n)},60,{cost(n) + 9},1"),
        table("F,GA,SA", lambda n: f"{n + 1},{pair(n)}"),
        table(
            "instance,GA_best,GA_avg,GA_time,SA_best,SA_avg,SA_time",
            lambda n: f"p{n},1,{cost(n)},30,1,{cost(n) + 9},3",
        ),
        table(
            "instance,GA,,SA,\n,mean,time,mean,time",
            lambda n: f"p{n},{cost(n)},30,{cost(n) + 9},3",
        ),
        table(
            ",GA,,SA,\ninstance,mean,time,mean,time",
            lambda n: f"p{n},{cost(n)},30,{cost(n) + 9},3",
        ),
        table("function,stat,GA,SA", lambda n: f"p{n},Std,5,1\np{n},Mean,{pair(n)}"),
        table("function,GA,SA", lambda n: f"F{n} mean,{pair(n)}\nF{n} std,5,1"),
        table(
            "solver,file,cost", lambda n: f"GA,p{n},{cost(n)}\nSA,p{n},{cost(n) + 9}\nBKS,p{n},1"
        ),
        table("graph,metric,GA,SA", lambda n: f"p{n},Mean,{pair(n)}\np{n},Std,5,1"),
        table("instance,GA,SA", lambda n: f"p{n},{pair(n)}") + "Average,1,2\nWins,6,0\n",
        table("instance,GA,SA", lambda n: f"p{n},{pair(n)}")
        + table("instance,GA,SA", lambda n: f"p{n},60,3"),
        *(
            f"{corner},{names}\n" + "".join(f"{a},{str(PLAIN[a])[1:-1]}\n" for a in PLAIN)
            for corner in ("", "algorithm")
            for names in ("p1,p2,p3,p4,p5,p6", "att48,eil51,st70,pr76,rat99,rd100")
        ),
        table(
            "heuristic,graph,seconds taken,makespan",
            lambda n: f"GA,p{n},9,{cost(n)}\nSA,p{n},1,{cost(n) + 9}",
        ),
        table(
            "algorithm,instance,metric,run,value",
            lambda n: "\n".join(
                f"{a},p{n},IGD,1,{PLAIN[a][n]}\n{a},p{n},GD,2,0.5" for a in ("GA", "SA")
            ),
        ),
    ],
)
def test_the_first_answer_finds_the_results_among_other_numbers(answer, text):
    assert costs(answer(text)) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        table("instance,GA,SA,random", lambda n: f"p{n},{pair(n)},{20 * cost(n)}"),
        table("instance,alg1,alg2,alg3", lambda n: f"p{n},{pair(n)},{cost(n) + 4}"),
        table("instance,A,B,C", lambda n: f"p{n},{n + 1},{n + 2},{n + 3}"),
        table("graph,GA,SA,ILS", lambda n: f"p{n},{pair(n)},{cost(n) + 4}"),
        table("GA,SA,ILS", lambda n: f"{pair(n)},{cost(n) + 4}"),
        table(
            "algorithm,instance,run,seed,cost,gap,host",
            lambda n: "\n".join(
                f"{a},p{n},{r},{r + 7},{n + r},0.{r},{a}" for a in "ABC" for r in (1, 2)
            ),
        ),
    ],
)
def test_a_plain_table_raises_no_question(read, text):
    assert read(text).runs.groupby("algorithm")["instance"].nunique().tolist() == [6, 6, 6]


def test_numbered_columns_may_be_algorithms_or_runs(answer):
    text = table("instance,v1,v2,v3", lambda n: f"p{n},{pair(n)},{cost(n)}")
    assert list(costs(answer(text))) == ["v1", "v2", "v3"]
    assert len(costs(answer(text, case="are runs"))["log0"]) == 18


def test_a_file_for_each_algorithm(answer):
    files = [
        table("instance,best,worst,mean,std", lambda n, a=a: f"p{n},1,9999,{PLAIN[a][n]},2")
        for a in PLAIN
    ]
    assert costs(answer(*files)) == {"log0": PLAIN["GA"], "log1": PLAIN["SA"]}


def test_files_with_the_same_columns_and_instances_are_not_pooled(answer):
    files = ["instance,Kosten,Strafe\np,5,4\n", "instance,Kosten,Strafe\np,6,4\n"]
    assert costs(answer(*files)) == {"log0": [5], "log1": [6]}


def test_a_file_for_each_instance(answer):
    evidence = answer("algorithm,cost\nA,1\nB,2\n", "algorithm,cost\nA,3\nB,4\n")
    assert evidence.instances["instance"].tolist() == ["log0", "log1"]


def test_files_of_one_name_are_different_algorithms(read, tmp_path):
    for name, result in ("ga", 1), ("sa", 2):
        (tmp_path / name).mkdir()
        (tmp_path / name / "results.csv").write_text(f"instance,cost\np,{result}\n")
    assert list(costs(read(tmp_path)).values()) == [[1], [2]]


def test_runs_as_columns_above_a_second_table_are_settled_at_once(answer):
    files = [f"instance,z0,z1,z2\np,{c},6,7\ninstance,z0,z1,z2\np,60,61,60\n" for c in (4, 5)]
    assert costs(answer(*files)) == {"log0": [4, 6, 7], "log1": [5, 6, 7]}


def test_runs_as_columns_of_several_algorithms(answer):
    text = "instance,GA_run1,GA_run2,SA_run1,SA_run2\np,1,2,3,4\n"
    assert costs(answer(text)) == {"GA": [1, 2], "SA": [3, 4]}


@pytest.mark.parametrize("heading", ["dim", "alpha"])
@pytest.mark.parametrize("clock", ["", "time"])
def test_a_setting_may_be_the_class_or_a_part_of_the_instance(answer, heading, clock):
    rows = [
        f"{a},f,{d},{r},{d + r},{d * bool(clock) or ''}\n"
        for a in "AB"
        for d in (10, 30)
        for r in (1, 2, 3)
    ]
    text = f"algorithm,function,{heading},run,fitness,{clock}\n" + "".join(rows)
    assert answer(text).instances["class"].tolist() == [f"{heading}=10", f"{heading}=30"]
    names = answer(text, case="part of the instance").instances["instance"]
    assert names.tolist() == [f"f {heading}=10", f"f {heading}=30"]


def test_every_indicator_has_a_whole_answer_with_its_direction(answer):
    rows = [
        f"{a},p,{name},{r},{v}\n"
        for a in "AB"
        for name, v in (("EP", 1), ("HV", 7))
        for r in (0, 1)
    ]
    text = "Algorithm,Problem,IndicatorName,ExecutionId,IndicatorValue\n" + "".join(rows)
    assert costs(answer(text, case="'EP'")) == {"A": [1, 1], "B": [1, 1]}
    assert costs(answer(text, case="'HV'")) == {"A": [-7, -7], "B": [-7, -7]}


def test_a_measure_that_sounds_maximised_needs_its_direction(read, answer):
    text, column = "algorithm,instance,profit\nA,p,1\n", {"cost": ["profit"]}
    assert answer(text, column=column).maximize
    assert not read(text, column=column, maximize=False).maximize


def test_a_solvers_own_words(read, answer):
    text = (
        "algorithm,instance,cost,status\nA,p,1,TIME_LIMIT\nB,p,2,GAP\nC,p,0,INFEASIBLE\nD,p,,?!x\n"
    )
    runs = answer(text).runs
    assert runs["status"].tolist() == ["ok", "ok", "invalid", "no-solution"]
    assert runs["logged_status"].tolist() == ["TIME_LIMIT", "GAP", "INFEASIBLE", "?!x"]
    assert costs(answer("instance,A,B\np,1,OOM\nq,2,3\n"))["B"] == [float("inf"), 3]


@pytest.mark.parametrize(
    ("heading", "good", "bad"), [("feasible", True, False), ("violations", 0, 2)]
)
def test_an_infeasible_cost_does_not_win(answer, heading, good, bad):
    runs = answer(f"algorithm,instance,cost,{heading}\nA,p,5,{good}\nB,p,1,{bad}\n").runs
    assert runs["cost"].tolist() == [5, float("inf")]


def test_a_quick_crash_is_no_short_running_time(read):
    text = "algorithm,instance,runtime,status\nA,p,50,ok\nB,p,0.1,crash\n"
    runs = read(text, column={"cost": ["runtime"]}).runs
    assert runs["cost"].tolist() == [50, float("inf")]
    assert runs["cpu_seconds"].tolist() == [50, 0.1]


def test_algorithms_are_chosen_from_a_long_table_too(read):
    text = "algorithm,instance,cost\nA,p,1\nB,p,2\nC,q,3\n"
    assert costs(read(text, algorithms=["A", "B"])) == {"A": [1], "B": [2]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": {"costs": ["A"]}}, "Did you mean 'cost'"),
        ({"column": {"cost": ["z*"]}}, r"no column 'z\*'. It has 'instance', 'A' and 'B'"),
        ({"algorithms": ["A", "C"]}, "no column 'C'"),
        ({"where": {"instance": ["x"]}}, "no row has instance 'x'. Choose among 'p'"),
        ({"status": {"TL": "fine"}}, "'fine' is no status"),
        ({"sheet": ["one"]}, "no log is a workbook"),
    ],
)
def test_an_option_that_does_not_fit_is_named(read, options, message):
    with pytest.raises(DeadheatError, match=message):
        read("instance,A,B\np,1,2\n", **options)
