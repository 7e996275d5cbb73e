"""An archive gives its tables anywhere with no run, and holds nothing that it should not."""

import contextlib
import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import matplotlib
import pandas as pd
import pytest

import deadheat
from deadheat.commands.archive.author import AuthorsPaths
from deadheat.commands.archive.contents import Options
from deadheat.commands.archive.runs import cached_jobs
from deadheat.commands.archive.write import write_archive
from deadheat.core.errors import DeadheatError
from deadheat.planning.plan import Plan
from deadheat.planning.upkeep import void_outputs
from deadheat.resolving.load import load_experiment
from deadheat.stages import job
from deadheat.store.homes import record_home
from tests.running.bench import observed
from tests.workflow.lab import CHECKOUT, Lab

EXPERIMENT = """
name: trial
seed: 5
problem: opaque
classes:
  near: {{files: data/*.txt, train: 2, test: 2, references: ../tables/best.csv}}
  far: {{test: {far}/*.txt, tuned_on: near, published: others.csv}}  # on another disk
budget: {{work: 1}}
tuning: {{runs: 12, tuner: f-race}}
testing: {{runs: 1}}
algorithms:
  python: {{solver: "solver.py:solve", space: space.pcs, restart: false, ablation: true}}
  shell: {{command: [./wrapper, "{{instance}}", "{{x}}"], fixed: {{x: 1}}, restart: false}}
  runner: {{command: [engine, "{{instance}}"], restart: false}}
"""
SOLVER = """
import fancy, moves, sibling
def solve(path, params, rng, run):
    print("python", file=open("calls", "a"))
    if open(path).read() == "21":
        raise ValueError(f"{path} in {fancy.__file__}")
    run.charge(1)
    run.report(fancy.COST + moves.COST + sibling.COST + params["x"])
"""
WRAPPER = """#!/bin/sh
echo shell >> calls
. ./.env
cat ../../licence > /dev/null
cd current && ./inner $2
"""


def archive(lab, name="paper.zip", source=None, add=(), without=(), megabytes=100, keep=False):
    with contextlib.chdir(lab.folder):
        options = Options(add, without, megabytes, keep)
        write_archive(Path(source or lab.file.name), Path(name), options)
    return lab.folder / name


def members(path):
    with zipfile.ZipFile(path) as packed:
        return {name.split("/", 1)[1]: packed.read(name) for name in packed.namelist()}


def unpack(path, folder, inside="trial"):
    """As Python does it, with no executable bit."""
    with zipfile.ZipFile(path) as packed:
        packed.extractall(folder)
    return Lab(folder / inside)


def naming(path, *texts):
    """The members that hold any of these, in their names, their bytes or their decoded tables."""
    found = []
    for name, content in members(path).items():
        table = pd.read_parquet(io.BytesIO(content)) if name.endswith(".parquet") else None
        whole = name.encode() + content + (b"" if table is None else table.to_csv().encode())
        found += [name] * any(str(text).encode() in whole for text in texts)
    return found


def tables(lab):
    return {path.name: path.read_bytes() for path in (lab.results / "tables").iterdir()}


def finish(lab, publishes=True):
    """Every job that is due, in this process."""
    with contextlib.chdir(lab.folder):
        plan = Plan(load_experiment(Path(lab.file.name)))
        for path in void_outputs(plan):
            path.unlink()
        jobs = [each for each in cached_jobs(plan) if publishes or each.stage != "statistics"]
        for each in jobs + [plan.report or plan.choices] * publishes:
            if not each.output.exists():
                job.do(each, threads=1)
    return lab


def furnish(home):
    """An author's home with links, secrets, a package, a program on the PATH and data far away."""
    files = {
        "project/.git/config": "SECRET",
        "project/tables/best.csv": "instance,best_known\n" + "".join(f"n{n},1\n" for n in range(5)),
        "project/tables/unused.csv": "SECRET",
        "project/code/solver.py": SOLVER,
        "project/code/sibling.py": "COST = 1",
        "project/paper/experiment.yaml": EXPERIMENT.format(far=home / "far"),
        "project/paper/others.csv": "instance,Smith\nf0,40\n",
        "project/paper/space.pcs": "x [0, 1] [0.5]",
        "project/paper/wrapper": WRAPPER,
        "project/paper/v2/inner": "#!/bin/sh\necho cost 5$1 work 1",
        "project/paper/.env": "TOKEN=SECRET",
        "project/paper/notes.txt": "SECRET",
        **{f"instances/n{n}.txt": f"1{n}" for n in range(5)},
        **{f"far/f{n}.txt": f"2{n}" for n in range(2)},
        "far/large.txt": "3" * 50_000,
        "licence": "SECRET",
        "bin/engine": "#!/bin/sh\necho runner >> calls; echo cost 70 work 1",
        "lib/moves.py": "COST = 2",
        "site-packages/fancy.py": "COST = 30",
        "site-packages/fancy-1.5.dist-info/METADATA": "Name: fancy\nVersion: 1.5\n",
        "site-packages/fancy-1.5.dist-info/RECORD": "fancy.py,,\n",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        Lab(home).write(name, text)
    lab = Lab(home / "project" / "paper")
    links = {"data": home / "instances", "current": "v2", "solver.py": "../code/solver.py"}
    for name, target in links.items():
        (lab.folder / name).symlink_to(target)
    return lab


@observed
@pytest.mark.slow
def test_an_awkward_experiment_gives_its_tables_in_another_home(tmp_path, monkeypatch):
    home = tmp_path / "Ann Örn"
    matplotlib.get_cachedir()  # fixed by its first use, which must not be in the home that goes
    with monkeypatch.context() as authors:
        authors.setenv("HOME", str(home))
        authors.setenv("PATH", str(home / "bin"), prepend=":")
        authors.setenv("PYTHONPATH", f"{home}/site-packages:{home}/lib")
        lab = finish(furnish(home), publishes=False)
        lab.set("algorithms.shell.fixed.x", 2)
        paper = archive(finish(lab), megabytes=0.02).rename(tmp_path / "paper.zip")
    original, ids = tables(lab), {*lab.table("runs").run_id, *lab.table("study_runs").run_id}
    shutil.rmtree(home)

    packed = members(paper)
    assert naming(paper, "Ann ", tmp_path.name, CHECKOUT, sys.base_prefix, "SECRET") == []
    assert {name for name in packed if "/results/" not in name and name[-1:] != "/"} == {
        "README.md", "tables/best.csv",
        *(f"paper/{name}" for name in (
            "experiment.yaml", "others.csv", "space.pcs", "solver.py", "sibling.py", "wrapper",
            "v2/inner", "current/inner", "search-paths/PYTHONPATH/moves.py", "outside/far/f0.txt",
            "outside/far/f1.txt", "outside/far/large.txt", *(f"data/n{n}.txt" for n in range(5)),
        )),
    }  # fmt: skip
    assert not [name for name in packed if "/logs/" in name or name.endswith(".spec")]
    journals = [text for n, text in packed.items() if "/journals/" in n and "/tuning/" not in n]
    assert {json.loads(line)["run_id"] for text in journals for line in text.splitlines()} == ids
    readme = packed["README.md"].decode()
    for text in ("fancy 1.5", "$PATH/engine", ".env", "licence", "in `paper`"):
        assert text in readme
    assert naming(paper, hashlib.sha256(b"TOKEN=SECRET").hexdigest()) == []
    assert hashlib.sha256(b"3" * 50_000).hexdigest() in readme

    there = unpack(paper, tmp_path / "referee", "trial/paper")
    shortened = {"failures.csv": tables(there)["failures.csv"]}
    assert tables(there) == (original := original | shortened)
    assert "Nothing to be done" in there.run()
    assert "paper/search-paths/PYTHONPATH/moves.py" in members(archive(there, "../again.zip"))
    for made_afresh in ("analyses", "shards", "tunings", "jobs"):
        shutil.rmtree(there.results / "cache" / made_afresh)
    finish(there)
    assert tables(there) == original
    assert "earlier" in set(there.table("versions").role)
    protocol = json.loads((there.results / "protocol.json").read_text())
    assert protocol["algorithms"][0]["packages"]["fancy"] == "1.5"
    assert "outside/far" in str(protocol["classes"][1])
    assert "f1.txt in …/fancy.py" in str(protocol["failures"])
    assert not list(there.folder.glob("calls"))


@pytest.fixture
def tuned(tmp_path, monkeypatch):
    """Tuning alone has the quickest report."""
    lab = Lab(tmp_path / "lab").furnish()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    lab.write("../engine", "#!/bin/sh\necho a >> calls")
    lab.write("a", "#!/bin/sh\nengine\n./inner $2")
    lab.write("inner", "#!/bin/sh\necho cost $1 work 1")
    lab.write("i.txt", "1" * 1000)
    lab.set("problem", "opaque")
    lab.set("classes.small", {"train": "i.txt"})
    lab.set("tuning", {"runs": 4, "tuner": "brute-force"})
    entry = {"command": ["./a", "{instance}", "{x}"], "space": {"x": {"choices": [1, 2]}}}
    lab.set("algorithms", {"a": entry | {"restart": False}})
    return lab


@observed
@pytest.mark.slow
def test_runs_join_an_archives_only_where_all_is_as_the_author_had_it(tuned, tmp_path):
    first = archive(finish(tuned)).read_bytes()
    (tuned.folder / "a").touch()
    assert archive(tuned).read_bytes() == first
    there = unpack(tuned.folder / "paper.zip", tmp_path / "referee")
    there.set("tuning.runs", 6)
    assert there.run_here() == {"a": 2}
    tuned.write("../engine", "#!/bin/sh\necho a >> calls # another release")
    assert there.run_here() == {}
    there.set("tuning.runs", 8)
    with pytest.raises(DeadheatError, match="engine is another build or version") as refusal:
        there.run_here()
    way_out = str(refusal.value).splitlines()[-1]
    assert way_out == "  rm -r results/trial/cache results/trial/code"
    said = there.deadheat("check", there.file.name, fails=True)
    assert said.count(str(refusal.value)) == 1 and "Mend" not in said
    there.calls()
    subprocess.run(way_out.split(), cwd=there.folder, check=True)
    assert there.run_here() == {"a": 8}


@observed
def test_no_run_is_made_on_a_file_that_was_left_out(tuned, tmp_path):
    there = unpack(archive(finish(tuned), without=["i.txt"]), tmp_path / "referee")
    assert there.run_here() == {}
    there.set("tuning.runs", 6)
    with pytest.raises(DeadheatError, match=hashlib.sha256(b"1" * 1000).hexdigest()):
        there.run_here()
    shutil.copy(tuned.folder / "i.txt", there.folder)
    assert there.run_here() == {"a": 2}
    there.write("inner", "#!/bin/sh\necho cost 1$1 work 1")
    assert there.run_here() == {"a": 6}


@observed
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_program_with_debug_paths_stays_behind_and_its_source_can_be_added(tuned, tmp_path):
    tuned.write("a.c", '#include <stdio.h>\nint main() { puts("cost 1 work 1"); }')
    subprocess.run(["cc", "-g", "a.c", "-o", "a"], cwd=tuned.folder, check=True)
    with contextlib.chdir(finish(tuned).folder):
        paper, options = tuned.folder / "paper.zip", Options(["a.c"], (), 100, False)
        (remark,) = write_archive(Path(tuned.file.name), paper, options).remarks
    assert "-ffile-prefix-map" in remark
    assert naming(paper, tmp_path) == []
    assert members(paper).keys() & {"a", "a.c"} == {"a.c"}
    assert tables(finish(unpack(paper, tmp_path / "referee"))) == tables(tuned)


@observed
def test_code_that_names_the_authors_folder_is_refused_unless_allowed(tuned, tmp_path):
    tuned.write("a", f"#!/bin/sh\n{tuned.folder}/inner $2")
    with pytest.raises(DeadheatError, match=r"lab/a, line 2: .* --without a\. With --keep-paths"):
        archive(finish(tuned))
    assert not list(tuned.folder.glob("*.zip")) + list(tuned.folder.glob(".archiving*"))
    assert naming(archive(tuned, keep=True), tmp_path) == ["a"]


@observed
def test_an_irace_scenario_run_from_another_folder_unpacks_as_one_folder(tuned, tmp_path):
    (tmp_path / "instances").mkdir()
    tuned.write("../instances/one", "1")
    (tuned.folder / "data").symlink_to(tmp_path / "instances")
    tuned.write("list.txt", "one --size 3")
    tuned.write("runner", "#!/bin/sh\necho a >> calls\necho 1")
    tuned.set("classes.small.train", {"list": "list.txt", "folder": "data"})
    tuned.set("budget", {"cpu_seconds": 1})
    tuned.set("algorithms.a", {"target_runner": "runner", "space": {"x": {"choices": [1, 2]}}})
    (tmp_path / "elsewhere").mkdir()
    with contextlib.chdir(tmp_path / "elsewhere"):
        plan = Plan(load_experiment(tuned.file))
        record_home(plan.layout, tuned.file, tuned.folder)
        for each in plan.jobs.values():
            job.do(each, threads=1)
    with pytest.raises(DeadheatError, match=r"Make the archive from .*elsewhere"):
        archive(tuned)
    paper = archive(Lab(tmp_path / "elsewhere"), source=tuned.file)
    assert naming(paper, tmp_path) == []
    there = unpack(paper, tmp_path / "referee")
    assert there.run_here() == {}
    there.set("tuning.runs", 6)
    assert there.run_here() == {"a": 2}


def test_what_cannot_be_archived_is_refused_with_the_way_out(tuned, tmp_path):
    def refusal(lab=tuned, **options):
        with pytest.raises(DeadheatError) as error:
            archive(lab, **options)
        return str(error.value)

    assert "has no results in results/trial" in refusal()
    tuned.run_here("split")
    assert "is unfinished" in refusal()
    finish(tuned)
    assert "ends in .zip" in refusal(name="experiment.yaml")
    assert "no folder gone" in refusal(name="gone/paper.zip")
    tuned.write("mine.zip", "mine")
    assert "did not write it" in refusal(name="mine.zip")
    assert "matches no file" in refusal(without=["nothing"])
    assert "--add: there is no file" in refusal(add=["nothing"])
    tuned.write("a", "#!/bin/sh\necho cost 1 work 1")
    assert "has changed since its report" in refusal()
    tuned.set("algorithms.a.directory", str(tuned.folder))
    assert "algorithms.a.directory" in refusal(finish(tuned))


@pytest.mark.slow
def test_an_experiment_from_a_dict_travels_with_its_functions(tmp_path):
    (lab := Lab(tmp_path / "lab")).furnish()
    lab.write(
        "script.py",
        """
import deadheat, effort
def draw(path, rng): path.write_text(str(rng.random()))
def solve(path, params, rng, run):
    print("a", file=open("calls", "a"))
    run.charge(1); run.report(params["x"] + effort.PAUSE)
deadheat.run({
    "name": "trial", "seed": 1, "problem": "opaque", "budget": {"work": 1},
    "classes": {"c": {"generator": draw, "train": 1}},
    "tuning": {"runs": 4, "tuner": "brute-force"},
    "algorithms": {"a": {"solver": solve, "restart": False, "space": {"x": {"choices": [1, 2]}}}},
})""",
    )
    subprocess.run([sys.executable, lab.folder / "script.py"], cwd=lab.folder, check=True)
    file = "results/trial/given/experiment.yaml"
    assert file in lab.deadheat("archive", "results/trial", "paper.zip", fails=True)
    assert "Your files in it: effort.py." in lab.deadheat("archive", file, "paper.zip")
    assert naming(lab.folder / "paper.zip", tmp_path, CHECKOUT, sys.base_prefix) == []
    there = unpack(lab.folder / "paper.zip", tmp_path / "referee")
    shutil.rmtree(lab.folder)
    there.write(file, (there.folder / file).read_text().replace('"runs": 4', '"runs": 6'))
    there.deadheat("run", file)
    assert there.calls() == {"a": 2}


@pytest.mark.slow
def test_a_report_from_logs_is_archived_without_their_paths(tmp_path):
    rows = [(a, f"i{i}", 1, i + len(a)) for a in ("a", "bb") for i in range(7)][:-1]
    (lab := Lab(tmp_path / "lab")).furnish()
    log = lab.folder / "log.csv"
    pd.DataFrame(rows, columns=["algorithm", "instance", "run", "cost"]).to_csv(log, index=False)
    deadheat.compare(log, shared_instances=True).write_report(lab.folder / "out")
    lab.write("out/notes.txt", "SECRET")
    paper = archive(lab, source="out")
    assert naming(paper, tmp_path, "SECRET") == []
    report = unpack(paper, tmp_path / "referee", "out").folder / "report"
    assert "i6" in (report.parent / "README.md").read_text()  # which was left out
    anew = deadheat.compare([report / "traces.parquet", report / "tables" / "runs.csv"])
    for results in (deadheat.load(report), anew):
        assert results.pairwise.p_value.equals(deadheat.load(lab.folder / "out").pairwise.p_value)


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ('File "/lab/my work/x/s.py", line 3', 'File "./s.py", line 3'),
        ("/lab/my work/x2/s.py and /mnt/ann/data/i.txt", "…/s.py and …/i.txt"),
        ("work/x/s.py, cut short", "…/s.py, cut short"),
        ("No such file: '/mnt/c/Ann Lee/i.txt'", "No such file: '…/i.txt'"),
        ("-I/srv/ann/include PATH=/usr/bin:/srv/ann/bin", "-I…/include PATH=/usr/bin:…/bin"),
        ("/usr/bin/env: 1/2/3 https://a.org/b/c", "/usr/bin/env: 1/2/3 https://a.org/b/c"),
    ],
)
def test_a_message_loses_the_authors_folders(text, scrubbed):
    assert AuthorsPaths(Path("/lab/my work/x")).scrubbed(text) == scrubbed


def test_a_space_does_not_end_the_path_of_a_file_that_was_used():
    used = Path("/mnt/c/Users/Ann Lee/My Code/s.py")
    author = AuthorsPaths(Path("/mnt/c/Users/Ann Lee/paper"), used=[used])
    assert author.scrubbed(f"{used}:3: and /mnt/c/Users/Ann Lee/x/y") == "…/s.py:3: and …/y"


@pytest.mark.parametrize(
    ("train", "references"),
    [("../data/*.txt", "{}/data/best.csv"), ("{}/data/*.txt", "../data/best.csv"),
     ("../data/*.txt", "{}/best.csv")],
)  # fmt: skip
def test_a_folder_may_be_named_both_relatively_and_absolutely(tuned, tmp_path, train, references):
    (tmp_path / "data").mkdir()
    tuned.write("../data/i.txt", "1")
    tuned.write(references.format(".."), "instance,best_known\ni,1\n")
    paths = {"train": train.format(tmp_path), "references": references.format(tmp_path)}
    tuned.set("classes.small", paths)
    paper = archive(finish(tuned), name="../paper.zip")
    there = finish(unpack(paper, tmp_path / "referee", "trial/lab"))
    assert not list(there.folder.glob("calls")) and naming(paper, tmp_path) == []


@observed
def test_a_secret_behind_a_link_stays_out_and_any_other_file_can_be_added(tuned, tmp_path):
    tuned.write("vendor.lic", "SECRET")
    (tuned.folder / "terms.txt").symlink_to("vendor.lic")
    tuned.write("a", "#!/bin/sh\ncat terms.txt > /dev/null\n./inner $2")
    assert naming(archive(finish(tuned), name="../paper.zip"), "SECRET") == []
    packed = members(archive(tuned, name="../paper.zip", add=[".", str(tmp_path / "engine")]))
    assert f"outside/{tmp_path.name}/engine" in packed and "vendor.lic" in packed
    assert not [name for name in packed if name.endswith(".spec")]


def test_a_path_is_found_in_compressed_files_too(tmp_path):
    author, text = AuthorsPaths(Path("/lab/work")), "/lab/work/x " * 50
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.encode()))
    pd.DataFrame({"a": [text]}).to_parquet(
        tmp_path / "a.parquet", compression="gzip", write_statistics=False
    )
    with zipfile.ZipFile(tmp_path / "a.jar", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a", text)
    for path in tmp_path.iterdir():
        assert author.find(path.read_bytes()) is None
        assert author.find_in_file(path) == ("/lab/work", 1)
    assert author.find(b"/lab/works") is None
