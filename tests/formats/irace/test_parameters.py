import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Choices, Range
from deadheat.formats.irace.parameters import read_parameters
from deadheat.formats.irace.r_syntax import translate

EVERYTHING = """\ufeff# name  switch  type  values  | condition\r
rank      "--rank "   i      (1, "min(ants / 2, 10)") | mode %in% c("ras")  # refers forward
mode      "--"        c      (as, "ras", "a,b|c#d")
ants\t"--ants="\ti,log\t(2, 10^2)
rho       "--rho "    r,log  (1e-5, 1)
q0        "-q"        r      (-1, 1)
level     "--level "  o      (low, 0.50, 010)
elite     ""          c      ("", "--elite --fast ")
threads   "-j "       c      (1)

[forbidden]
mode == "as" && ants > 50
[global]
digits = 2
"""


def test_each_kind_of_domain(space_of):
    domains = {parameter.name: parameter.domain for parameter in space_of(EVERYTHING).parameters}
    assert domains["mode"].values == ("as", "ras", "a,b|c#d")
    assert domains["ants"] == Range(2, 100, integer=True, log=True)
    assert domains["rho"] == Range(1e-5, 1, log=True, digits=5)
    assert domains["q0"] == Range(-1, 1, digits=2)
    assert domains["level"] == Choices(("low", 0.5, 10), True, ("low", "0.50", "010"))
    assert domains["rank"].bounds({"ants": 7}) == (1, 3)


def test_a_solver_gets_the_words_that_irace_gives(space_of):
    space = space_of(EVERYTHING)
    given = {"mode": "ras", "rank": 2, "ants": 7, "rho": 1e-5, "q0": 1, "level": 0.5, "elite": ""}
    assert " ".join(space.arguments(space.complete(given))) == (
        "--rank 2 --ras --ants=7 --rho 0.00001 -q1 --level 0.50 -j 1"
    )
    other = space.complete(given | {"mode": "as", "elite": "--elite --fast "})
    assert space.arguments(other)[0] == "--as"
    assert space.arguments(other)[-4:] == ["--elite", "--fast", "-j", "1"]


def test_quotes_inside_a_value_group_words_as_in_irace(space_of):
    space = space_of("""search "--search " c ("'astar(h, 2)'", greedy)""")
    assert space.arguments(space.decode([0.0])) == ["--search", "astar(h, 2)"]


def test_forbidden_configurations_are_never_decoded(space_of):
    space = space_of(EVERYTHING)
    assert space.decode([0.5, 0.0, 0.99, 0.5, 0.5, 0.5, 0.5]) is None
    assert space.decode([0.5, 0.0, 0.01, 0.5, 0.5, 0.5, 0.5])["mode"] == "as"


def test_reals_have_four_decimals_by_default(space_of):
    assert space_of('x "" r (0, 100)').decode([0.123456789]) == {"x": 12.3457}


def test_a_dependent_integer_bound_is_truncated(space_of):
    space = space_of('a "" i (1, 9)\nb "" i (a / 2, 9)')
    assert space.by_name["b"].domain.bounds({"a": 5}) == (2, 9)


def test_values_that_are_equal_as_numbers_stay_apart(space_of):
    space = space_of('version "-v " c (1.1, 1.10, 2, true, 1)')
    assert space.by_name["version"].domain.values == ("1.1", "1.10", 2, "true", "1")


@given(
    spellings=st.lists(st.text("01.e-aTé,|)#=", max_size=4), min_size=1, max_size=6, unique=True)
)
def test_quoted_values_reach_the_solver_as_typed(tmp_path_factory, spellings):
    path = tmp_path_factory.getbasetemp() / "spellings.txt"
    path.write_text('x "-x=" c ("' + '", "'.join(spellings) + '")', encoding="utf-8")
    space = read_parameters(path)
    words = [space.arguments({"x": value}) for value in space.by_name["x"].domain.values]
    assert words == [[f"-x={spelling}"] for spelling in spellings]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b --b i (1, 2)", "line 3: expected a switch in double quotes"),
        ('b "" x (1, 2)', "line 3: expected a type"),
        ('b "" i 1, 2', "line 3: expected the values in parentheses"),
        ('b "" i (1, 2) a == 1', "line 3: expected nothing, or | and a condition"),
        ('b "" i (1, 2, 3)', "line 3: b: .* is no range"),
        ('b "" i (1.5, 3)', "line 3: b: an integer range needs whole bounds"),
        ('b "" r,log (0, 1)', "line 3: b: a log range must be above 0"),
        ('b "" r (2, 1)', "line 3: b: a range goes from"),
        ('b "" c (x, x)', "line 3: b: the value 'x' is listed twice"),
        ('b "" c ()', "line 3: b: there is no value"),
        ('b "" c ("it\'s", x)', "line 3: b: .* not closed"),
        ('a "" i (1, 2)', "line 3: a is defined twice"),
        ('b "" i (1, 2) | aa == 1', "line 3: 'aa' is no parameter. Did you mean 'a'"),
        ('b "" i (1, 2) | a = 1', "line 3: b: .*Compare with =="),
        ('b "" i (1, 2) | c > 1\nc "" i (1, b)', "a cycle"),
        ('b "" c (1, 1.0)\nc "" i (1, 2) | b == "1"', "line 4: a condition cannot tell"),
        ("[forbidden]\nz > 1", "line 4: 'z' is no parameter"),
        ("[forbiden]", "line 3: .* is no section"),
        ("[global]\ndigits = 40", "line 4: .* digits = 1 to 15"),
    ],
)
def test_a_faulty_line_is_named(space_of, line, message):
    with pytest.raises(DeadheatError, match=f"parameters.txt.*{message.replace('|', '.')}"):
        space_of(f'# a comment\na "-a " i (1, 2)\n{line}\n')


def test_public_files_read_as_irace_reads_them(public_data):
    with (public_data / "irace/expected_parameters.tsv").open() as table:
        expected = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    files = sorted((public_data / "irace").glob("*/parameters.txt"))
    assert len(files) == len({row["file"] for row in expected})
    for path in files:
        rows = [row for row in expected if row["file"] == f"{path.parent.name}/{path.name}"]
        for parameter, row in zip(read_parameters(path).parameters, rows, strict=True):
            domain = parameter.domain
            assert (parameter.name, f'"{parameter.switch}"') == (row["name"], row["switch"])
            assert parameter.when == (translate(row["condition"]) if row["condition"] else None)
            if row["type"] in "co":
                assert domain.ordered == (row["type"] == "o")
                assert ",".join(f'"{text}"' for text in domain.spellings) == row["domain"]
            else:
                assert (domain.integer, domain.log) == (row["type"] == "i", row["log"] == "TRUE")
                assert [domain.low, domain.high] == [float(x) for x in row["domain"].split(",")]
