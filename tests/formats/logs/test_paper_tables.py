"""Tables as papers and surveys print them: many columns, means, footers and slips."""

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.formats.question import MOST_ANSWERS, Question

METHODS = ["TabuWeight", "M+Tabu", "ls_one", "GA", "SA"]
FOOTER = ["nb total best", "nb times significantly worse", "ratio better/worse", "# optima"]


def survey(*more):
    header = "algo.id,ref.year,inst.id,system.cpu.name,n.runs,best.f.min,best.f.mean,total.time\n"
    rows = [
        f"{a},{2000 + k},p{n},cpu{n + k},{10 + k},{100 + n + k},{102.5 + n + k},{3 + n}\n"
        for k, a in enumerate("ABCDE")
        for n in range(4)
    ]
    return header + "".join([*rows, *more])


def workbook(footer=()):
    groups = "".join(f",{name} best,{name} avg,{name} #" for name in METHODS)
    lines = [f"instance,|V|,BKS,optim{groups},gap GA-SA diff,gap GA-SA pvalue"]
    for n in range(6):
        cells = "".join(f",{100 + n + k},{101.5 + n + k},1/20" for k in range(5))
        lines.append(f"p{n},{50 + n},{100 + n},{n < 2}{cells},-1,0.2")
    return "\n".join([*lines, *(f"{name},,,{',3,4,' * 5},," for name in footer)]) + "\n"


def asked(read, *logs, **options):
    with pytest.raises(Question) as raised:
        read(*logs, **options)
    return raised.value


def names(evidence):
    return list(evidence.runs["algorithm"].unique())


def test_dotted_headings_leave_only_the_cost_in_question(read):
    first, second, *_ = asked(read, survey()).answers.values()
    assert [first, second] == [{"column": {"cost": [f"best.f.{s}"]}} for s in ("mean", "min")]
    assert read(survey(), **first).instances["instance"].tolist() == ["p0", "p1", "p2", "p3"]


def test_a_repeated_row_is_named_once_with_few_answers(read, answer):
    text = survey("C,2002,p1,cpu3,12,103,105.5,4\n")
    lines = [line for line in str(asked(read, text)).split("\n") if line]
    assert "line 22: 'C' on 'p1' is in line 11 too" in lines[1]
    assert len(set(lines)) == len(lines) <= 2 + 2 * MOST_ANSWERS
    assert not any(heading in "".join(lines[1:]) for heading in ("ref.year", "n.runs"))
    assert names(answer(text)) == list("ABDE")


def test_the_faults_of_algorithms_that_are_not_chosen_stop_nothing(read):
    text = survey("C,2002,p1,cpu3,12,103,105.5,4\n", "D,2003,Average,,,see text,,\n")
    column = {"cost": ["best.f.min"]}
    other = text.replace("\n", "\nx")[:-1]
    assert names(read(text, other, column=column, algorithms=["A", "B"])) == ["A", "B"]
    with pytest.raises(DeadheatError, match=r"no algorithm 'F'. It has 'A', 'B', 'C'"):
        read(text, column=column, algorithms=["F"])


def test_groups_of_columns_are_offered_as_patterns(read, answer):
    assert list(asked(read, workbook()).answers.values()) == [
        {"algorithms": ["* avg"]},
        {"algorithms": ["* best"]},
    ]
    assert names(answer(workbook())) == METHODS
    assert len(names(read(workbook(), algorithms=["* avg", "* best"]))) == 10


def test_a_method_with_several_columns_needs_its_measure(read):
    assert list(asked(read, workbook(), algorithms=["GA", "SA"]).answers.values()) == [
        {"algorithms": [f"GA=GA {measure}", f"SA=SA {measure}"]} for measure in ("avg", "best")
    ]


def test_means_are_marked_by_their_headings_or_by_the_user(read):
    assert read(workbook(), algorithms=["* avg"]).are_means
    assert not read(workbook(), algorithms=["* avg"], means=False).are_means
    assert not read(workbook(), algorithms=["* best"]).are_means
    assert read("instance,A,B\np,1,2\n", means=True).are_means
    assert read("instance,stat,A,B\np,Mean,1,2\np,Std,3,3\n", where={"stat": ["Mean"]}).are_means
    runs = "algorithm,instance,run,mean_delay\nA,p,1,4\nA,p,2,5\n"
    assert not read(runs, column={"cost": ["mean_delay"]}).are_means


def test_a_footer_is_asked_about_and_a_functions_name_is_not(read):
    question = asked(read, workbook(FOOTER), algorithms=["* avg"])
    assert list(question.answers.values()) == [{"without": {"instance": FOOTER}}]
    assert len(read("function,A,B\nSphere,1,2\nAckley,2,3\nSum Squares,3,4\n").instances) == 3


def test_rows_are_chosen_by_pattern_and_a_value_must_fit_one(read):
    options = {"algorithms": ["* avg"], "without": {"instance": ["nb*"]}}
    assert len(read(workbook(FOOTER[:2]), **options).instances) == 6
    with pytest.raises(DeadheatError, match=r"no row has instance 'nb\*'"):
        read(workbook(), **options)
    files = "algorithm,instance,cost\nA*,p,1\nB,p,1\n", "algorithm,instance,cost\nACO,p,2\n"
    assert names(read(*files, without={"algorithm": ["A*"]})) == ["B", "ACO"]


def test_columns_of_references_and_of_proofs_may_have_any_heading(read, answer, tmp_path):
    options = {"algorithms": ["* best"], "column": {"proven_optimal": ["optim"]}}
    assert read(workbook(), **options).instances["proven"].tolist() == [True] * 2 + [False] * 4
    path = tmp_path / "best.txt"
    path.write_text("ref,inst.id,inst.bks.time,inst.bks,optim\nx,p0,7,99,no\nx,p1,8,98,yes\n")
    known = answer(workbook(), references=path, **options).instances[:2]
    assert known[["reference", "proven"]].to_numpy().tolist() == [[99, False], [98, True]]
