import json
import shutil

import pytest

from deadheat.core.errors import DeadheatError


@pytest.fixture
def log(tmp_path):
    """A folder with one run of 100 evaluations, the 7th of which finds `best`."""

    def write(folder, name, best, *, maximize=False, instance=1, info=""):
        worse = best + (-5 if maximize else 5)
        run = {"instance": instance, "evals": 100, "best": {"evals": 7, "y": best}}
        index = {
            "function_id": 1,
            "function_name": "Sphere",
            "maximization": maximize,
            "algorithm": {"name": name, "info": info},
            "scenarios": [{"dimension": 2, "path": "data/f1.dat", "runs": [run]}],
        }
        (tmp_path / folder / "data").mkdir(parents=True)
        (tmp_path / folder / "IOHprofiler_f1_Sphere.json").write_text(json.dumps(index))
        (tmp_path / folder / "data/f1.dat").write_text(
            f"evaluations raw_y x0\n1 {worse} 0.1\n7 {best:.10f} 0.2\n100 {worse} 0.3\n"
        )
        return tmp_path / folder

    return write


def test_a_runs_result_is_its_best_in_full_precision(log, read):
    evidence = read(log("a", "A", 1e-13), log("b", "B", 2e-13))
    assert (evidence.effort, evidence.budget, evidence.maximize) == ("work", 100, False)
    assert evidence.runs["cost"].tolist() == [1e-13, 2e-13]
    assert evidence.improvements["work"].tolist() == [1, 7, 1, 7]
    assert evidence.instances[["class", "instance"]].to_numpy().tolist() == [["2D", "f1 Sphere"]]


def test_the_logs_say_whether_to_maximise(log, read):
    evidence = read(log("a", "A", 9, maximize=True))
    assert evidence.maximize
    assert evidence.runs["cost"].tolist() == [-9]
    with pytest.raises(DeadheatError, match="Compare them separately"):
        read(log("b", "B", 9, maximize=True), log("c", "C", 9))
    with pytest.raises(DeadheatError, match="--maximize was passed"):
        read(log("d", "D", 9), maximize=True)


def test_one_algorithm_may_span_folders(log, read, tmp_path):
    log("a", "A", 1)
    log("a-1", "A", 2)
    assert read(tmp_path).runs[["algorithm", "run"]].to_numpy().tolist() == [["A", 1], ["A", 2]]


def test_one_name_with_two_descriptions_is_two_algorithms(log, read):
    runs = read(log("a", "EA", 1, info="mu=1"), log("b", "EA", 2, info="mu=9")).runs
    assert runs["algorithm"].tolist() == ["EA (mu=1)", "EA (mu=9)"]


def test_a_copied_folder_does_not_count_twice(log, read, tmp_path):
    shutil.copytree(log("a", "A", 1), tmp_path / "backup")
    with pytest.raises(DeadheatError, match="would count twice"):
        read(tmp_path)


def test_algorithms_must_have_met_the_same_instances(log, read):
    with pytest.raises(DeadheatError, match="'A' has no run on the numbered instance 2 of f1"):
        read(log("a", "A", 1), log("b", "B", 1, instance=2))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("IOHprofiler_f1_Sphere.json", '{"scenarios": [', "not a whole IOHprofiler file"),
        ("IOHprofiler_f1_Sphere.json", "{}", "it has no 'scenarios'"),
        ("data/f1.dat", "", "0 runs start with"),
        ("data/f1.dat", "evaluations raw_y\n1 x\n", r"f1\.dat, run 1"),
        ("data/f1.dat", "evaluations raw_y\n1 6\n", "run 1: the rows stop before evaluation 7"),
        ("data/f1.dat", "evaluations raw_y\n7 1\n100 0", "another row is better than evaluation 7"),
        ("data/f1.dat", "evaluations raw_y\n1 0\n7 1", "If the problem has constraints"),
        ("data/f1.dat", "evaluations raw_y penalty\n1 6 0\n7 1 2", "violates the constraints"),
        ("data/f1.dat", "evaluations raw_y F2\n7 1 3", "'F2' shows a second objective"),
    ],
)
def test_a_damaged_file_is_named(log, read, name, text, message):
    folder = log("a", "A", 1)
    (folder / name).write_text(text)
    with pytest.raises(DeadheatError, match=message):
        read(folder)


def test_points_that_violate_a_constraint_are_no_solutions(log, read):
    folder = log("a", "A", 1)
    (folder / "data/f1.dat").write_text("evaluations raw_y violation\n1 -5 2\n3 4 0\n7 1 0\n")
    assert read(folder).improvements["cost"].tolist() == [4, 1]


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_an_archive_reads_as_its_folder_does(log, read, tmp_path, form):
    log("logs/a", "A", 1)
    log("logs/b", "B", 2)
    archive = shutil.make_archive(tmp_path / "packed", form, tmp_path / "logs")
    assert read(tmp_path / archive).runs.equals(read(tmp_path / "logs").runs)


@pytest.mark.parametrize("spell", [float, str])
def test_a_json_file_that_another_program_saved_again_reads_the_same(log, read, spell):
    index = log("a", "A", 1) / "IOHprofiler_f1_Sphere.json"
    saved = index.with_suffix(".JSON")
    saved.write_text(json.dumps(json.loads(index.read_text(), parse_int=spell)))
    assert read(saved).runs.equals(read(index).runs)


def test_a_folder_without_logs_is_refused(read, tmp_path):
    with pytest.raises(DeadheatError, match="no IOHprofiler_"):
        read(tmp_path)


def test_public_logs_have_the_published_medians(read, public_data):
    runs = read(public_data / "logs/ioh_json").runs
    medians = runs[runs["instance"] == "f1 Sphere"].groupby("algorithm")["cost"].median()
    assert medians.to_dict() == pytest.approx(
        {"HillClimber": 0.00191031, "RandomSearch": 0.049588}, rel=1e-5
    )
    split = read(public_data / "logs/ioh_json_split").runs
    assert split.groupby("algorithm").size().to_dict() == {"algorithm_A": 15, "algorithm_B": 10}
