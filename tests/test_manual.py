"""The manual agrees with the code, and its examples run."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml

import deadheat
from deadheat import solvers
from deadheat.core.parameters import Range
from deadheat.core.runs import Budget
from deadheat.parsing.validation import validate
from deadheat.parsing.yaml_file import read_yaml
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import SOLVERS
from deadheat.solvers.catalog.entry import CatalogEntry, Option
from deadheat.solvers.search import prepare
from tests.solvers.instances import landscape
from tests.workflow.lab import CHECKOUT, Lab

PAGES = [*CHECKOUT.glob("*.md"), *sorted((CHECKOUT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SMALLEST = {
    "name": "n",
    "seed": 1,
    "problem": "qap",
    "budget": {"work": 1},
    "classes": {"c": {"test": 1}},
    "algorithms": {"a": {}},
}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    found = FENCED.findall((CHECKOUT / page).read_text(encoding="utf-8"))
    return [text for kind, text in found if kind == language]


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def follow(page, folder, shell_blocks=None):
    """Save each block whose first line names a file, and run the page's `deadheat` commands."""
    for language in "python", "yaml", "latex":
        for text in blocks(page, language):
            if named := re.match(r"[#%] (\w+\.\w+)\n", text):
                (folder / named[1]).write_text(text, encoding="utf-8")
    lines = [line for text in blocks(page, "sh")[:shell_blocks] for line in text.splitlines()]
    script = "\n".join(line for line in lines if line.startswith(("deadheat", "pdflatex")))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_generated_parts_are_up_to_date():
    generate = runpy.run_path(CHECKOUT / "docs" / "generate.py")
    stale = [
        p.name for p in generate["PAGES"] if generate["regenerated"](p) != p.read_text("utf-8")
    ]
    assert not stale, "run python docs/generate.py"


@every_page
def test_every_link_within_the_project_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", prose(CHECKOUT / "README.md")))
    assert linked == {page.name for page in (CHECKOUT / "docs").glob("*.md")}


def test_every_yaml_example_fits_the_schema(tmp_path):
    for text in (text for page in PAGES for text in blocks(page, "yaml")):
        shown = yaml.safe_load(text)
        is_whole_file = shown.keys() & {*SMALLEST, "objective", "tuning", "testing", "analysis"}
        content = SMALLEST | (shown if is_whole_file else {"algorithms": {"a": shown}})
        (tmp_path / "x.yaml").write_text(yaml.safe_dump(content))
        assert validate(read_yaml(tmp_path / "x.yaml")).algorithms


@pytest.mark.slow
def test_the_readmes_experiment(tmp_path):
    said = follow("README.md", tmp_path)
    assert "Report: results/first/report.html" in said
    assert re.search("and prints `(.+)`", prose(CHECKOUT / "README.md"))[1] in said
    runs = deadheat.load(tmp_path / "results" / "first").runs
    assert (len(runs), set(runs.status)) == (200, {"ok"})
    assert runs.checked.all()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_getting_started_ends_in_a_paper(tmp_path):
    follow("docs/getting-started.md", tmp_path)
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert all(word in text for word in ("We ran", "Table 2", "Figure 1", "greedy", "flip"))
    assert "??" not in text
    assert "solvers.py" in map(os.path.basename, ZipFile(tmp_path / "referee.zip").namelist())


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("minisat") and shutil.which("picosat")), reason="needs minisat and picosat"
)
def test_minisat_is_tuned_for_time_without_a_wrapper(tmp_path):
    follow("docs/time.md", tmp_path, shell_blocks=1)  # the next compares a reader's own table
    results = deadheat.load(tmp_path / "results" / "sat")
    runs, tuning = results.runs, results.tuning.set_index("algorithm").loc["minisat-tuned"]
    assert runs.groupby("algorithm").size().tolist() == [30, 30, 30]
    assert set(runs.status) == {"ok"} and runs.solved.mean() > 0.9
    assert 7 < tuning.effort < 8 + 1 and tuning.capped > 0


@pytest.mark.slow
def test_the_solver_that_shows_how_to_add_one(tmp_path, monkeypatch):
    follow("docs/extending.md", tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(solvers, "__path__", [*solvers.__path__, str(tmp_path)])
    kicks = Option("kicks", Range(1, 9, integer=True), 1, "")
    monkeypatch.setitem(SOLVERS, "drift", CatalogEntry("drift", "", "", ("drift",), (kicks,)))
    instance = landscape(50)
    outcome = prepare("nk", "drift", instance)({}, 1, Budget("work", 1e5))
    assert PROBLEMS["nk"].evaluate(instance, outcome.solution) == outcome.trace.cost[-1]
    assert outcome.trace.cost[-1] < 0.7 * PROBLEMS["nk"].random_cost(instance)


@pytest.mark.slow
def test_the_python_solver_the_tuner_and_the_calls_of_the_reference_pages(tmp_path, monkeypatch):
    lab = Lab(tmp_path).furnish()
    lab.write("sketch.py", blocks("docs/python-solvers.md", "python")[0])
    lab.write("duels.py", blocks("docs/tuners.md", "python")[0])
    lab.set("name", "demo")
    lab.set("classes", {"uniform": lab.set("classes.small", None)})
    lab.set("tuning.tuner", "duels.py:Duels")
    lab.set("algorithms.mmas", lab.set("algorithms.guesser", None))
    lab.set("algorithms.fant", {"solver": "sketch.py:solve"})
    lab.run()
    lab.results = tmp_path / "results" / "demo"
    assert set(lab.table("runs").status) == {"ok"}

    monkeypatch.chdir(tmp_path)
    lab.table("runs")[["algorithm", "instance", "run", "cost", "cpu_seconds"]].to_csv("runs.csv")
    exec(blocks("docs/compare.md", "python")[0], {})
    assert all(map(os.path.isfile, ["comparison/report.html", "pair.pdf", "instance.pdf"]))
