import re
import shutil
from argparse import Namespace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from deadheat.cli import init
from deadheat.core.errors import DeadheatError
from deadheat.formats.irace.draft import quote, quote_list
from deadheat.formats.irace.instances import read_instance_list

IDS = ["{configurationID}", "{instanceID}", "{seed}", "{instance}"]


@pytest.fixture
def convert(write, tmp_path, capsys):
    write("old/parameters.txt", 'x "--x " r (0, 1)')
    write("old/target-runner", "#!/bin/sh\necho 1\n").chmod(0o755)
    for number in range(5):
        write(f"old/Instances/size {number % 2}/{number}.txt", str(number))

    def converted(scenario):
        init.run(Namespace(folder=tmp_path / "new", from_irace=write("old/scenario.txt", scenario)))
        notes = capsys.readouterr().out.partition("Wrote ")[0]
        return yaml.safe_load((tmp_path / "new/experiment.yaml").read_text()), notes

    return converted


def test_an_empty_scenario_gets_the_defaults_and_a_split(convert, write):
    write("old/Instances/copy.txt", "4")
    write("old/Instances/.hidden", "x")
    experiment, notes = convert("# nothing\n")
    assert experiment["classes"]["instances"] == {
        "files": "../old/Instances",
        "train": 3,
        "test": 2,
    }
    assert experiment["algorithms"]["tuned"].pop("parallel") is False
    assert experiment["algorithms"] == {
        "tuned": {
            "target_runner": "../old/target-runner",
            "directory": "../old",
            "space": "../old/parameters.txt",
        }
    }
    assert "3 to tune on and 2 to test on" in notes
    assert "60 CPU seconds a run is a guess" in notes
    assert "1000 runs are a guess" in notes


def test_each_setting_is_carried_over_or_named(convert, write):
    write("old/a b.txt", "size\\ 0/0.txt\n")
    write("old/test.txt", "name --size 3\n")
    write("old/start.txt", "x\n0.5\n")
    write("old/no.txt", "x > 0.9\n")
    write("old/target-runner", "#!/bin/sh\nEXE=../bin/solver\n$EXE\n")
    write("old/bin/solver", "").chmod(0o755)
    write("old/run/.keep", "")
    experiment, notes = convert(
        """
        instanceFile = "a b.txt"  # irace 1's name, and its default folder
        testInstancesFile <- './test.txt';
        execDir = "run"
        configurationsFile = "start.txt"
        forbiddenFile =
            "no.txt"
        maxExperiments = 2e3
        digits = 2L
        seed = 7
        deterministic = TRUE
        parallel = 8
        firstTest = 5
        tpyo = 1
        recoveryFile = ""
        repairConfiguration = function(configuration, parameters) {
            seed = 9
        }
        """
    )
    assert experiment["classes"]["instances"] == {
        "train": {"list": "../old/a b.txt", "folder": "../old/Instances"},
        "test": {"list": "../old/test.txt"},
    }
    tuned = {
        "target_runner": "../old/target-runner",
        "directory": "../old/run",
        "space": "../old/parameters.txt",
        "digits": 2,
        "forbidden": "../old/no.txt",
        "start": "../old/start.txt",
        "deterministic": True,
    }
    assert experiment["algorithms"] == {"tuned": tuned, "default": tuned | {"tuner": "none"}}
    assert experiment["seed"] == 7
    assert experiment["tuning"]["runs"] == 2000
    dropped = re.findall(r"^- (.*): not carried over", notes, re.MULTILINE)
    assert dropped == ["parallel", "firstTest", "tpyo", "repairConfiguration"]


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ('targetRunnerLauncher = "sh"', ["sh", "../old/target-runner"]),
        ("boundMax = 5", ["../old/target-runner", *IDS, "{bound}", "{targetRunnerArgs}"]),
        (
            'targetRunnerLauncher = "java"\n'
            'targetRunnerLauncherArgs = "-jar {targetRunner} {targetRunnerArgs}"',
            ["java", "-jar", "../old/target-runner"],
        ),
        (
            "targetCmdline = \"-i {instance} 'a b' --seed={seed} {bound} {targetRunnerArgs}\"",
            ["../old/target-runner", "-i", IDS[3], "a b", "--seed={seed}", "{targetRunnerArgs}"],
        ),
    ],
)
def test_the_runner_is_called_as_irace_calls_it(convert, scenario, words):
    assert convert(scenario)[0]["algorithms"]["tuned"]["target_runner"] == words


@pytest.mark.parametrize(
    ("settings", "penalty"),
    [("", 1), ("capping = TRUE\nboundPar = 10", 10), ("capping = 0", None), ("elitist = 0", None)],
)
def test_a_time_allowance_is_kept_and_capping_tunes_for_time(convert, settings, penalty):
    experiment, _ = convert(f"maxTime = 3000\nboundMax = 5\n{settings}")
    assert experiment["tuning"] == {"cpu_seconds": 3000, "repeats": 1}
    assert experiment["budget"] == {"cpu_seconds": 5}
    assert experiment.get("objective") == (penalty and "time")
    assert experiment.get("analysis") == (penalty and {"penalty": penalty})


def test_one_instance_is_tuned_and_not_tested(convert, write):
    write("old/one.txt", "only\n")
    write("old/start.txt", "x\n0.5\n")
    experiment, _ = convert('trainInstancesFile = "one.txt"\nconfigurationsFile = "start.txt"')
    assert experiment["classes"]["instances"] == {"train": {"list": "../old/one.txt"}}
    assert list(experiment["algorithms"]) == ["tuned"]


@pytest.mark.parametrize("scenario", ["", 'trainInstancesDir = "./"', 'instanceFile = "none.txt"'])
def test_a_scenario_without_instances_is_tuned_on_a_word(convert, write, tmp_path, scenario):
    shutil.rmtree(tmp_path / "old/Instances")
    write("old/irace.Rdata", "an earlier log")
    if "none.txt" in scenario:
        write("old/none.txt", "# nothing\n")
    assert convert(scenario)[0]["classes"]["instances"] == {"train": {"instances": ["none"]}}


def test_a_scenarios_own_files_are_no_instances(convert, write, tmp_path):
    write("old/first.txt", "x\n0.5\n")
    experiment, _ = convert('trainInstancesDir = "."\nconfigurationsFile = "first.txt"')
    listed = read_instance_list(
        tmp_path / "new" / experiment["classes"]["instances"]["files"]["list"], None
    )
    assert {name for name, _ in listed} == {f"Instances/size {n % 2}/{n}.txt" for n in range(5)}


def test_the_same_instances_for_both_sets_are_split(convert):
    experiment, notes = convert('trainInstancesDir = "Instances"\ntestInstancesDir = "Instances/"')
    assert experiment["classes"]["instances"]["test"] == 2
    assert "Every training instance is also a test instance" in notes


def test_training_gives_up_the_instances_whose_content_is_tested(convert, write, tmp_path):
    write("old/Test/renamed.txt", "3")
    write("old/Test/other.txt", "9")
    experiment, notes = convert('testInstancesDir = "Test"')
    train = experiment["classes"]["instances"]["train"]
    assert train["folder"] == "../old/Instances"
    kept = read_instance_list(tmp_path / "new" / train["list"], None)
    assert [name for name, _ in kept] == [f"size {n % 2}/{n}.txt" for n in (0, 2, 4, 1)]
    assert "shares 1 of the training instances" in notes


def test_listed_files_are_found_from_where_the_runner_starts(convert, write):
    write("old/list.txt", "0.txt\n2.txt\n")
    experiment, _ = convert('trainInstancesFile = "list.txt"\nexecDir = "Instances/size 0"')
    assert experiment["classes"]["instances"]["files"]["folder"] == "../old/Instances/size 0"


def test_a_configurations_file_with_none_adds_no_default(convert, write):
    write("old/start.txt", "# only a template\nx\n")
    assert list(convert('configurationsFile = "start.txt"')[0]["algorithms"]) == ["tuned"]


def test_missing_files_are_named(convert):
    notes = convert('targetRunner = "bin\\\\run"\ntrainInstancesFile = "gone.txt"')[1]
    assert "../old/bin/run does not exist" in notes
    assert "../old/gone.txt does not exist" in notes


def test_nothing_is_overwritten(convert, write):
    mine = write("new/experiment.yaml", "mine")
    with pytest.raises(DeadheatError, match="there already"):
        convert("")
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ('targetEvaluator = "./evaluate"', "targetEvaluator is not supported"),
        ("aclib = 1", "aclib's wrappers are not supported"),
        ('maxExperiments = "many"', "maxExperiments is 'many'"),
        ('parameterFile = "gone.txt"', r"gone\.txt: cannot be read"),
        ("capping = 1", "Set boundMax"),
        ("capping = 1\nboundMax = 5\nboundPar = 0.5", "boundPar is 0.5"),
        ("\nf = function() {", "line 2: .* never ends"),
    ],
)
def test_a_scenario_that_cannot_work_writes_nothing(convert, tmp_path, scenario, message):
    with pytest.raises(DeadheatError, match=message):
        convert(scenario)
    assert not (tmp_path / "new").exists()


@given(st.text(" \"'\\#:,{}[]*&-./1e$é") | st.sampled_from(["no", "Null", "1e3", "-", ".inf"]))
def test_any_name_survives_yaml(text):
    assert yaml.safe_load(f"a: {quote(text)}\nb: {quote_list([text])}") == {"a": text, "b": [text]}


def test_public_scenarios_convert(public_data, tmp_path):
    scenarios = list(public_data.glob("irace/*/scenario.txt"))
    assert scenarios
    for scenario in scenarios:
        folder = tmp_path / scenario.parent.name
        init.run(Namespace(folder=folder, from_irace=scenario))
        tuned = yaml.safe_load((folder / "experiment.yaml").read_text())["algorithms"]["tuned"]
        assert (folder / tuned["space"]).samefile(scenario.with_name("parameters.txt"))
