import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ReferenceCosts
from deadheat.formats.numbers import read_number
from deadheat.formats.reference_names import match_references
from deadheat.formats.references import read_references


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "best.csv").write_bytes(text.encode())
        return read_references(tmp_path / "best.csv", **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "instance,best_known,proven_optimal\nNA,1234.5,true\n007,-2,false\n",
        "\ufeffInstance;Best Known;Proven optimal\r\nNA;1234,5;TRUE\r\n007;-2;FALSE\r\n",
        "instance;best_known;proven_optimal\nNA;1.234,5;yes\n007;−2;\n",
        "instance\tbest_known\tproven_optimal\n\nNA\t1 234.5\t1\n\t\t\n007\t-2\n",
        'Costs, as of May\n,,\ninstance,best_known,proven_optimal\nNA,"1,234.5",x\n007,-2e0,no\n',
        "Costs;;;\n;BEST_KNOWN;instance;proven_optimal\n; 1234,5 ; NA ;true\n;-2;007;false\n",
        'note, file, best_known, proven\n"a, b", NA, 1234.5, true\n, 007, -2, false',
    ],
)
def test_every_way_of_saving_a_table_reads_alike(read, text):
    assert read(text) == {"NA": ReferenceCosts(1234.5, proven=True), "007": ReferenceCosts(-2.0)}


def test_the_bound_that_a_solution_attains_is_the_reference(read):
    text = "Name,Lower bound,UB\na,5,5\nb,5,7\n"
    assert read(text) == {"a": ReferenceCosts(5, proven=True), "b": ReferenceCosts(7)}
    assert read(text, maximize=True)["b"] == ReferenceCosts(5)
    with pytest.raises(DeadheatError, match="no column 'best_known'"):
        read("instance,LB\na,5\n")


def test_any_column_and_rows_may_be_named(read):
    text = "set,graph name,instance,z\nx,-,a,1\ny,-,a,2\n"
    assert read(text, heading="z", where={"set": ["y"], "run": ["1"]}) == {"a": ReferenceCosts(2)}


def matched(rows, paths):
    rows = {name: ReferenceCosts(at) for at, name in enumerate(rows)}
    found = match_references(rows, [(path, path, path) for path in paths])
    return [found[path].reference if path in found else None for path in paths]


@pytest.mark.parametrize(
    ("rows", "paths", "expected"),
    [
        (["la01", "LA02.dat"], ["data/la01.txt", "data\\la02.txt.gz"], [0, 1]),
        (["sets/x.vrp", "y.sol"], ["x", "y.vrp"], [0, 1]),
        (["C101.n25", "C101.n50"], ["C101.n50", "C101.n100", "C101"], [1, None, None]),
        (["x.cnf"], ["x.cnf", "x.wcnf"], [0, None]),
        (["a/x", "b/x"], ["all/b/x.tsp", "all/c/x.tsp", "all/a/x.tsp"], [1, None, 0]),
        (["a1"], ["A1", "a1"], [None, 0]),
    ],
)
def test_a_row_goes_to_its_own_instance_and_no_other(rows, paths, expected):
    assert matched(rows, paths) == expected


@pytest.mark.parametrize(
    ("rows", "paths", "message"),
    [
        (["x"], ["a/x.txt", "b/x.txt"], "the row 'x' fits both 'a/x.txt' and 'b/x.txt'"),
        (["a/x", "b/x"], ["x"], "both fit 'x'"),
    ],
)
def test_a_row_that_might_be_anothers_is_refused(rows, paths, message):
    with pytest.raises(DeadheatError, match=message):
        matched(rows, paths)


def test_a_cost_may_be_unknown(read):
    assert read("instance,best_known,proven_optimal,worst\na,,true,9\nb,3,,NA\n") == {
        "a": ReferenceCosts(worst_cost=9.0),
        "b": ReferenceCosts(3.0),
    }


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("instance,best_known\na,1.234\n", 1.234),
        ("instance;best_known\na;1.234\nb;0.5\n", 1.234),
        ("instance;best_known\na;1.234\nb;0,5\n", 1234),
        ("instance;best_known\na;1.234\nb;5.426.670\n", 1234),
        ("instance;best_known;worst\na;1,234;2,25\n", 1.234),
        ('instance,best_known\na,"1,234"\nb,"5,426,670"\n', 1234),
    ],
)
def test_the_rest_of_the_table_settles_a_doubtful_number(read, text, cost):
    assert read(text)["a"].reference == cost


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("instance;best_known\na;1.234\nb;7\n", "'1.234' may be 1.234 or 1234"),
        ('instance,best_known\na,"1,234"\n', "'1,234' may be 1234 or 1.234"),
        ("instance;best_known\na;1,5\nb;2.5\n", "line 3: best_known: '2.5' does not go with"),
        ("instance,best_known\na,1,5\n", "line 2: 3 cells under 2 headings"),
        ("instance,best_known\n\na,12*\n", r"line 3: best_known: '12\*' is not a number"),
        ("instance,best_known\na,inf\n", "line 2: the cost is not finite"),
        ("instance,best_known\na,1\na,2\n", "line 3: 'a' is listed above"),
        ("instance,best_known\n,1\n", "line 2: the instance has no name"),
        ("instance,best_known,proven_optimal\na,1,maybe\n", "line 2: proven_optimal is 'maybe'"),
        ("instance,value\na,1\n", "no column 'best_known' among 'instance' and 'value'"),
        ("instance,best_known,Best known\na,1,2\n", "two columns are called 'best_known'"),
        ("instance,best_known\n", "there is no row"),
        ("", "there is no table here"),
    ],
)
def test_a_faulty_table_gets_a_message_with_its_place(read, text, message):
    with pytest.raises(DeadheatError, match=f"best.csv.*{message}"):
        read(text)


@given(st.floats(allow_nan=False), st.sampled_from(["{!r}", "{:,}", "{:.17E}"]))
def test_numbers_survive_either_decimal_mark(number, style):
    text = style.format(number)
    assert read_number(text, ".") == number
    assert read_number(text.translate(str.maketrans(".,", ",.")), ",") == number


def test_public_references(public_data):
    qaplib = read_references(public_data / "qaplib/best_known.csv")
    assert qaplib["bur26a"] == ReferenceCosts(5426670, proven=True)
    assert qaplib["esc16f"].reference == 0
    assert read_references(public_data / "tsplib/best_known.csv")["a280"].reference == 2579
    maxsat = read_references(public_data / "maxsat/best_known.csv")
    assert maxsat["dimacs/dubois100.cnf"].reference == 1
