# ruff: noqa: E501  # one table a line reads best

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.formats.published import read_published


@pytest.fixture
def read(tmp_path):
    def read_text(text, names=("x-1", "x-2"), **options):
        (tmp_path / "papers.csv").write_bytes(text.encode())
        instances = [(name, f"data/{name}.vrp") for name in names]
        found = {}
        for instance, method, value in read_published(
            tmp_path / "papers.csv", instances, **options
        ):
            found.setdefault(method, {})[instance] = value
        return found

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "instance,GA,MS-ILS\nx-1,27612.5,27591\nx-2,26390,\n",
        "Instance,GA,MS-ILS\nx-1*,27612.5†,27591*\nx–2,**26390**,--\n",
        "Instance,GA,MS-ILS\nx-1,27612.5,27591\nx-2,26390,-\nAverage,27001.2,–\n",
        "Instance,GA,MS-ILS\nx-1,27612.5,27591\nAvg,1,2\nx-2,26390,n.a.\nAvg,3,4\nGap,0.1%,0.2%\n#Best,3/10,7/10\n",
        "Instance,GA,MS-ILS\nx-1,27612.5,27591\nInstance,GA,MS-ILS\nx-2,26390,\n",
        "Table 3\nInstance,GA,MS-ILS\nSmall,,\nx-1,27612.5,27591\nLarge,,\nx-2,26390,\n* optimal\n",
        "No.,Inst.,n,K,|E|,LB,GA,MS-ILS,Notes\n1,x-1,100,25,7,27000,27612.5,27591,new\n2,x-2,105,14,8,26000,26390,,\n",
        ",instance,GA,MS-ILS\n0,x-1,27612.5,27591\n1,x-2,26390,\n",
        "Instance,GA,GA T(s),Gap to BKS (%),MS-ILS,time_MS-ILS\nx-1,27612.5,3,0.1,27591,4\nx-2,26390,5,0.2,,\n",
        "| Instance | GA | MS-ILS |\n|---|---:|:---|\n| x-1 | 27612.5 | 27591 |\n| x-2 | 26390 | |\n",
        "Instance\tGA\tMS-ILS\nx-1\t27,612.5\t27,591\nx-2\t26,390\t\n",
    ],
)  # fmt: skip
def test_a_table_as_papers_print_it_gives_its_results_and_nothing_else(read, text):
    assert read(text) == {"GA": {"x-1": 27612.5, "x-2": 26390}, "MS-ILS": {"x-1": 27591}}


def test_two_header_rows_name_the_columns_and_may_come_again(read):
    header = ",,GA,,,SA,,\nInstance,BKS,Avg,Gap,Time,Avg,Gap,Time\n"
    assert read(f"{header}x-1,10,11,10,3,12,20,4\n{header}x-2,20,21,5,3,22,10,4\n") == {
        "BKS": {"x-1": 10, "x-2": 20},
        "GA Avg": {"x-1": 11, "x-2": 21},
        "SA Avg": {"x-1": 12, "x-2": 22},
    }


def test_the_objective_says_which_columns_are_results(read):
    text = "instance,LB,UB,GA cost,GA time\nx-1,1,2,3,4\n"
    assert list(read(text)) == ["UB", "GA cost"]
    assert list(read(text, maximize=True)) == ["LB", "GA cost"]
    assert list(read(text, is_timed=True)) == ["GA time"]


def test_a_budget_in_a_heading_does_not_make_it_a_column_of_times(read):
    assert list(read("instance,GA,GA (60 sec),GA (sec)\nx-1,1,2,3\n")) == ["GA", "GA (60 sec)"]


def test_other_instances_settle_the_decimal_mark(read):
    assert read("instance;GA\nx-1;1,250\ny;3,5\n") == {"GA": {"x-1": 1.25}}


def test_a_mark_that_is_part_of_a_name_stays(read):
    assert read("instance,GA\na*,1\na,2\n", names=["a*", "a"]) == {"GA": {"a": 2, "a*": 1}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x-1,27612.5,27591\nx-2,26390,26370\n", "it starts with 'x-1', .* which is no header"),
        ("Instance,GA,,SA\n,Best,Avg,Cost\nx-1,1,2,3\n", "line 2: it has 'Best', .* further header"),
        ("Instance,GA,SA\nx-1,1,2\nInstance,SA,GA\nx-2,3,4\n", "line 3: .* further header"),
        ("Instance,GA,SA gap\nx-1,1,0.2\n", "the column 'SA gap' does not seem to hold costs"),
        ("Instance,GA,Instance,GA\nx-1,1,x-2,2\n", "has 'x-2', and no result"),
        ("instance,method,cost\nx-1,GA,1\nx-1,SA,2\n", "'method' has 'GA' and 'SA', and no result"),
        ("Instance,GA\nx-1,12.5 (0.3)\n", r"line 2: GA: '12.5 \(0.3\)' is not a number"),
        ("Instance,GA\nx-1,1\nx-1*,2\n", "line 3: 'x-1' is listed above with other values"),
        ("Instance,GA\nx-1,1\n,2\n", "line 3: the instance has no name"),
        ("Instance,n\nx-1,100\n", "it has 0 columns of results"),
    ],
)  # fmt: skip
def test_a_table_that_would_be_misread_is_refused_with_the_cause(read, text, message):
    with pytest.raises(DeadheatError, match=message):
        read(text)


@pytest.mark.parametrize("heading", ["AS_rank", "SD", "AS-SD"])
def test_a_method_with_a_measures_name_is_not_dropped_unsaid(read, heading):
    with pytest.raises(DeadheatError, match=f"'{heading}' has a measure's heading"):
        read(f"instance,AS,{heading}\nx-1,500,490\nx-2,700,710\n")
    assert list(read(f"instance,AS,{heading}\nx-1,500,2\nx-2,700,3\n")) == ["AS"]


def test_such_a_method_is_noticed_with_decimal_commas_too(read):
    with pytest.raises(DeadheatError, match="'AS_rank' has a measure's heading"):
        read("instance;AS;AS_rank\nx-1;500;490,5\nx-2;700;710,25\nAverage;600;(3)\n")
