"""The .info files of COCO and of the older IOHprofiler."""

import pytest

from deadheat.core.errors import DeadheatError

COCO = "suite = 'bbob', funcId = 3, DIM = {dim}, Precision = 1.000e-08, algId = 'ES, v2'"
NEW = (
    "% f evaluations | g evaluations | best noise-free fitness - Fopt (7e+01) | measured | x1...\n"
)
OLD = "% function evaluation | noise-free fitness - Fopt (7e+01) | best noise-free fitness | x1\n"
IOH = '"function evaluation" "current f(x)" "best-so-far f(x)" "current af(x)+b" "best af(x)+b"\n'


@pytest.fixture
def log(tmp_path):
    def write(settings, runs, dat, name="f3", **others):
        (tmp_path / "data").mkdir(exist_ok=True)
        (tmp_path / f"{name}.info").write_text(f"{settings}\n% by me\ndata\\{name}.dat, {runs}")
        for suffix, text in {"dat": dat, **others}.items():
            (tmp_path / f"data/{name}.{suffix}").write_text(text)
        return tmp_path

    return write


@pytest.mark.parametrize("header", [NEW, OLD])
def test_cocos_cost_is_the_distance_from_the_optimum_down_to_the_final_target(log, read, header):
    dat = f"{header}1 0 +5e+00 75\n40 0 +2e-001 70.2\n{header}1 0 9 79\n9 0 3e-12 70\n"
    tdat = f"{header}1 0 5 75\n20 0 4 74\n% restart\n{header}1 0 9 79\n"
    evidence = read(log(COCO.format(dim=2), "1:50|2e-01, 2:9|3e-12", dat, tdat=tdat), budget=50)
    assert evidence.runs[["class", "algorithm", "instance", "cost", "work"]].values.tolist() == [
        ["2D", "ES, v2", "f3", 0.2, 50],
        ["2D", "ES, v2", "f3", 1e-8, 9],
    ]
    assert evidence.improvements["work"].tolist() == [1, 20, 40, 1, 9]
    assert (evidence.maximize, evidence.instances["reference"][0]) == (False, 0)


def test_a_dimension_can_be_chosen(log, read):
    log(COCO.format(dim=2), "1:5|1", f"{NEW}1 0 1 71\n")
    folder = log(COCO.format(dim=5), "1:5|2", f"{NEW}1 0 2 72\n", name="other")
    assert read(folder, where={"dimension": ["5"]}).runs["cost"].tolist() == [2]
    with pytest.raises(DeadheatError, match="Did you mean 'dimension'"):
        read(folder, where={"dimensions": ["5"]})


def test_a_condition_may_be_a_pattern_and_must_fit_a_run(log, read):
    for dim in (2, 10, 20):
        folder = log(COCO.format(dim=dim), f"1:5|{dim}", f"{NEW}1 0 {dim} 71\n", name=f"d{dim}")
    assert read(folder, without={"dimension": ["?0"]}).runs["cost"].tolist() == [2]
    for option in ("where", "without"):
        with pytest.raises(DeadheatError, match=r"no run has function 'f4'\. Choose among 'f3'"):
            read(folder, **{option: {"function": ["f4"]}})
    with pytest.raises(DeadheatError, match="leave no run"):
        read(folder, without={"function": ["3"]})


@pytest.mark.parametrize("stated", ["", ', maximization = "T"'])
def test_the_older_iohprofiler_states_or_shows_its_direction(log, read, stated):
    settings = f'funcId = 1, funcName = "OneMax", DIM = 16{stated}, algId = "ea"'
    evidence = read(log(settings, "1:9|12;42", f"{IOH}1 8 8 0 0\n4 12 12 0 0\n9 3 12 0 0\n"))
    assert evidence.maximize
    assert evidence.runs[["instance", "cost"]].values.tolist() == [["f1 OneMax", -12]]


@pytest.mark.parametrize(
    ("settings", "runs", "message"),
    [
        (COCO.replace("bbob", "bbob-constrained"), "1:5|1", "has constraints"),
        (COCO.replace("bbob", "bbob-biobj"), "1:5|1", "a second objective"),
        (COCO, "1:5|1, 2", "line 3: this is not a list of finished runs"),
        (COCO, "1:5|1, 2:5|1", "1 runs start with a header, but its index lists 2"),
        (COCO.replace("1.000e-08", "high"), "1:5|1", "line 3: this is not a list"),
        ("Some notes", "", "line 1: this is not a list"),
    ],
)
def test_what_cannot_be_compared_is_named(log, read, settings, runs, message):
    with pytest.raises(DeadheatError, match=message):
        read(log(settings.format(dim=2), runs, f"{NEW}1 0 1 71\n"))
