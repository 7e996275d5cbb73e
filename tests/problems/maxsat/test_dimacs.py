import csv
import lzma
from fractions import Fraction
from itertools import pairwise, takewhile

import numpy as np
import pytest
from scipy import optimize, sparse

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS

MAXSAT = PROBLEMS["maxsat"]
CNF = "p cnf 3 2\n1 -2 0\n3 0\n"
MALFORMED = {"dubois100.cnf": "states 800 clauses", "frb10-6-1.wcnf": "every clause is hard"}


def read(tmp_path, text, name="mine.wcnf"):
    (tmp_path / name).write_bytes(text.encode("latin-1"))
    return MAXSAT.read(tmp_path / name)


def clauses_of(instance):
    literals = instance.literals.tolist()
    parts = instance.weights.tolist(), instance.hard, pairwise(instance.starts)
    return [
        ("h" if hard else Fraction(weight, instance.scale), literals[start:stop])
        for weight, hard, (start, stop) in zip(*parts, strict=True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "c één\nc\np cnf  3  2 \n 1 -2 0\nc p cnf 9 9, 5%\n3 0",
        "p cnf 3 2\r\n1\t-2\t0\r\n\r\n+3 0\r\n",
        "p cnf 3 2\n1\n-2\n 0 3\n0\n",
        CNF + "%\n0\n\n",
        CNF + "0\n",
        "p wcnf 3 2\n1 1 -2 0 1\n3 0\n",
        "p wcnf 3 2 3\n1.0 1 -2 0\n1e0 3 0\n",
        "c no header\n1 1 -2 0\n1 3 0\n",
    ],
)
def test_the_layout_does_not_change_the_instance(tmp_path, text):
    instance = read(tmp_path, text)
    assert clauses_of(instance) == [(1, [1, -2]), (1, [3])]
    assert MAXSAT.fingerprint(instance) == MAXSAT.fingerprint(read(tmp_path, CNF))


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("p cnf 9 4\n1 -1 0\n2 2 0\n2 2 0\n0\n", [(1, [1, -1]), (1, [2, 2]), (1, [2, 2]), (1, [])]),
        ("p wcnf 2 3 5\n5 1 0\n4 2 0\n6 -2 0\n", [("h", [1]), (4, [2]), ("h", [-2])]),
        ("p wcnf 2 2\n500 1 0\n0.25 2 0\n", [(500, [1]), (Fraction(1, 4), [2])]),
        (f"p wcnf 2 2 {2**64 - 1}\n{2**64 - 1} 1 0\n{2**52} 2 0\n", [("h", [1]), (2**52, [2])]),
        ("h 1 2 0\n3 -1 0\nh 0\n", [("h", [1, 2]), (3, [-1]), ("h", [])]),
        ("0 0\n0 1 0\n0 0\n7 0\n0 2 0\n", [(0, []), (0, [1]), (0, []), (7, []), (0, [2])]),
    ],
)
def test_clauses_are_kept_as_written(tmp_path, text, clauses):
    assert clauses_of(read(tmp_path, text)) == clauses


def test_decimal_weights_add_up_exactly(tmp_path):
    assert MAXSAT.evaluate(read(tmp_path, "0.1 1 0\n0.2 1 0\n"), [0]) == 0.3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("c nothing\n", "no header and no literal"),
        ("p cnf 3\n1 0\n", "the header is 'p cnf 3'"),
        ("p edge 3 1\ne 1 2\n", "the header is 'p edge 3 1'"),
        ("p wcnf 3 1 inf\n1 1 0\n", "the header is 'p wcnf 3 1 inf'"),
        ("p cnf 99999999999 1\n1 0\n", "variables is '99999999999'.* 1 to 50000000"),
        ("p cnf 3 0\n", "clauses is '0'"),
        ("p cnf 3 2\n", "states 2 clauses, but there are 0"),
        ("p wcnf 3 2\n", "states 2 clauses, but there are 0"),
        (CNF.replace("2 0", "2"), "states 2 clauses, but there are 1"),
        (CNF + "1 0\n", "states 2 clauses, but there are 3"),
        (CNF.replace("3 0", "3"), "line 3: the clause does not end in 0"),
        (CNF.replace("3 0", "-4 0"), "clause 2 has the literal -4"),
        (CNF.replace("3 0", "4294967297 0"), "clause 2 has the literal 4294967297"),
        (CNF.replace("-2", "- 2"), "line 2: '-' is not a literal"),
        (CNF.replace("3 0", "h 3 0"), "line 3: 'h' is not a literal"),
        (CNF + "%\n1 0\n", "line 4: '%'"),
        (CNF + CNF, "line 4: 'p'"),
        ("h 1 2\n3 1 0\n", "line 1: the clause does not end in 0"),
        ("h 1 0\n3", "line 2: the clause does not end in 0"),
        ("h 1 0\n-3 1 0\n", "line 2: '-3' is not a weight"),
        ("h 1 0\n3 1.5 0\n", "line 2: '1.5' is not a literal"),
        ("h 1 0\n3 99999999 0\n", "literal 99999999, but the last variable may be 50000000"),
        ("p wcnf 2 2 1\n1 1 0\n3 -1 -2 0\n", "top weight is 1, so every clause is hard"),
        ("p wcnf 2 1 0\n1 1 0\n", "top weight is 0"),
        ("0.1234567891 1 0\n", "clause 1 weighs 0.1234567891.* 9 decimals"),
        (f"{2**52} 1 0\n{2**52} 2 0\n", "a cost could reach 9.01e\\+15"),
        ("0.000001 1 0\n1e12 2 0\n", "a cost could reach .* decimals"),
        (f"p wcnf 2 1 {2**63}\n{2**59} 1 0\n", "a cost could reach"),
        pytest.param(f"{2**52} 1 0\n" + "h 2 0\n" * 1023, "1023 hard clauses", id="penalties"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(DeadheatError, match=f"mine.wcnf: .*{cause}"):
        read(tmp_path, text)


def test_a_cnf_file_that_lost_its_header_does_not_pass_for_weighted(tmp_path):
    with pytest.raises(DeadheatError, match=r"mine\.cnf: it does not start with `p cnf"):
        read(tmp_path, "1 -2 0\n3 2 0\n", "mine.cnf")


def read_slowly(path):
    text = (lzma.open if path.suffix == ".xz" else open)(path, "rt", errors="replace")
    with text:
        lines = [line.split() for line in text if not line.startswith("c") and line.strip()]
    header = lines.pop(0) if lines[0][0] == "p" else ["p", "wcnf"]
    words = takewhile("%".__ne__, (word for line in lines for word in line))
    for first in words:
        if first == "0" and header[1] == "cnf":
            continue
        clause = [first, *takewhile("0".__ne__, words)]
        weight = clause.pop(0) if header[1] == "wcnf" else "1"
        is_hard = weight == "h" or (header[4:] and int(weight) >= int(header[4]))
        yield "h" if is_hard else Fraction(weight), [int(word) for word in clause]


@pytest.fixture(scope="module")
def optima(public_data):
    with (public_data / "maxsat/best_known.csv").open() as file:
        rows = csv.DictReader(file)
        return {public_data / "maxsat" / row["file"]: int(row["best_known"]) for row in rows}


def test_every_public_file_is_read_as_a_plain_loop_reads_it(public_data, optima):
    assert set(public_data.glob("maxsat/*/*cnf*")) == optima.keys()
    for path in optima:
        if path.name in MALFORMED:
            with pytest.raises(DeadheatError, match=f"{path.name}: .*{MALFORMED[path.name]}"):
                MAXSAT.read(path)
        else:
            assert clauses_of(MAXSAT.read(path)) == list(read_slowly(path)), path


def best_assignment(instance):
    """By integer programming, with a variable that excuses each soft clause."""
    count, literals = len(instance.weights), instance.literals
    rows = np.repeat(np.arange(count), np.diff(instance.starts))
    signs = sparse.coo_array((np.sign(literals), (rows, abs(literals) - 1)), (count, instance.size))
    matrix = sparse.hstack([signs, sparse.diags_array(1.0 - instance.hard)])
    covered = optimize.LinearConstraint(matrix, lb=1 - np.bincount(rows, literals < 0, count))
    costs = np.append(np.zeros(instance.size), instance.weights)
    found = optimize.milp(costs, integrality=1, bounds=(0, 1), constraints=covered)
    return found.x[: instance.size].round()


@pytest.mark.parametrize(
    "name",
    [
        "uf020-01.cnf",
        "ii8a1.cnf",
        "8.wcsp.log.wcnf",
        "MANN_a9.clq.wcnf.xz",
        "ram_k3_n6.ra1.wcnf",
        "t3g3-5555.spn.wcnf",
        "auctions_wt-cat_paths_60_70_0003.txt.wcnf.xz",
        "warehouses_wt-warehouse0.wcsp.wcnf.xz",
    ],
)
def test_small_public_files_have_their_known_optimum(optima, name):
    (path,) = [path for path in optima if path.name == name]
    instance = MAXSAT.read(path)
    assert MAXSAT.evaluate(instance, best_assignment(instance)) == optima[path]
