"""The files that list things: forbidden expressions, configurations and instances."""

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.formats.irace.configurations import read_configurations
from deadheat.formats.irace.forbidden import read_forbidden
from deadheat.formats.irace.instances import read_instance_list
from deadheat.formats.irace.parameters import read_parameters

PARAMETERS = """
mode  "-m " c (1, 2)
flag  ""    c ("", "--fast ")
rho   "-r " r (0, 1) | mode == 2
jobs  "-j " c (4)
"""


def test_a_forbidden_expression_may_span_lines(write):
    path = write("forbidden.txt", "# why\na%%2 != 0\n(a > 1 &\n b > 1) |  # or\n b == 0\n")
    assert [rule.text for rule in read_forbidden(path)] == [
        "a % 2 != 0",
        "a > 1 and b > 1 or b == 0",
    ]


@pytest.mark.parametrize("text", ["\na = 1\n", "\n(a == 1\nb == 2\n"])
def test_a_faulty_forbidden_expression_is_named_by_its_line(write, text):
    with pytest.raises(DeadheatError, match=r"forbidden\.txt, line 2"):
        read_forbidden(write("forbidden.txt", text))


@pytest.mark.parametrize(
    "text",
    [
        'mode flag rho\n1 "" NA\n2 "--fast " 0.25\n',
        '# best\nrho\tmode\tflag\tjobs\n""\t1\t""\t4\n\n0.250004\t"2"\t\'--fast \'\t4\n',
        '  .ID. mode flag rho .PARENT.\n7 7 1 "" <NA> NA\n9 9 2 "--fast " .25 7\n',
        'mode flag rho\n1 "" 0.5\n2 "--fast " 0.25\n1 "" NA\n',
    ],
)
def test_configurations_in_each_form(write, space_of, text):
    assert read_configurations(write("start.txt", text), space_of(PARAMETERS)) == (
        {"mode": 1, "flag": "", "jobs": 4},
        {"mode": 2, "flag": "--fast ", "rho": 0.25, "jobs": 4},
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mode flag rh\n", "line 1: 'rh' is no parameter. Did you mean 'rho'"),
        ("mode flag rho\n1 NA\n", "line 2: 2 values under 3 names"),
        ('mode flag rho\n2 "" NA\n', "line 2: rho has no value"),
        ('mode flag rho\n2 "" 7\n', "line 2: rho is 7, but it must be a number from 0 to 1"),
        ('mode flag rho\n1 "" NA\n2 1 "" NA\n', "line 3: 4 values under 3 names"),
    ],
)
def test_a_faulty_configuration_is_named_by_its_line(write, space_of, text, message):
    with pytest.raises(DeadheatError, match=message):
        read_configurations(write("start.txt", text), space_of(PARAMETERS))


def test_instances_keep_their_arguments_and_get_their_folder(write, tmp_path):
    path = write("list.txt", "# all\n  a.tsp\r\n\n'my b.tsp' --time 1 $(x)  # slow\n")
    assert read_instance_list(path, None) == [("a.tsp", ()), ("my b.tsp", ("--time", "1", "$(x)"))]
    assert read_instance_list(path, tmp_path / "é x")[0][0] == f"{tmp_path}/é x/a.tsp"


@pytest.mark.parametrize(("text", "message"), [("# no\n", "no instance"), ("a\n'b\n", "line 2")])
def test_a_faulty_instance_list_is_refused(write, text, message):
    with pytest.raises(DeadheatError, match=message):
        read_instance_list(write("list.txt", text), None)


def test_public_configurations_satisfy_their_space(public_data):
    (path,) = public_data.glob("irace/*/configurations.txt")
    configurations = read_configurations(path, read_parameters(path.with_name("parameters.txt")))
    assert len(configurations) == 9
    assert configurations[0]["elitism"] == "--elitism "
    assert "upsilon" not in configurations[0]
    assert len(read_forbidden(path.with_name("forbidden.txt"))) == 7
