"""Whatever a solver is seen to load or read reruns it when it changes, and nothing else does."""

import json
import shutil
import subprocess
import sys
import venv

import pytest

import deadheat
from deadheat.core.errors import DeadheatError
from deadheat.running.observing.observer import UNOBSERVED_VARIABLE
from tests.running.bench import observed
from tests.workflow.lab import Lab

PYTHON = """
def solve(path, params, rng, run):
    print('a', file=open('calls', 'a'))
    {}
    run.charge(1); run.report(cost)
"""
SHELL = "#!/bin/sh\necho a >> calls\n{}"
RUNS = {"a": 2}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    (tmp_path / "outside").mkdir()
    for variable in ("PATH", "PYTHONPATH"):
        monkeypatch.setenv(variable, str(tmp_path / "outside"), prepend=":")
    lab = Lab(tmp_path / "lab").furnish()
    lab.write("i.txt", "1")
    lab.set("problem", "opaque")
    lab.set("classes.small", {"test": "i.txt"})
    return lab


def use(lab, code, **entry):
    is_shell = "cost =" not in code and "import" not in code
    lab.write("a" if is_shell else "a.py", (SHELL if is_shell else PYTHON).format(code))
    command = {"command": ["./a", "{instance}", "{parameters}"]}
    lab.set(
        "algorithms",
        {"a": (command if is_shell else {"solver": "a.py:solve"}) | entry | {"restart": False}},
    )


@observed
@pytest.mark.parametrize(
    ("code", "file", "content"),
    [
        ("from moves import cost", "../outside/moves.py", "cost = {}"),
        ("cost = float(open('settings').read())", "settings", "{}"),
        ("cost = __import__('numpy').fromfile('data', sep=' ')[0]", "data", "{}"),
        ("cost = __import__('os').popen('inner').read()", "../outside/inner", "#!/bin/sh\necho {}"),
        ("exec inner", "../outside/inner", "#!/bin/sh\necho cost {} work 1"),
        (". ./settings.sh; echo cost $C work 1", "settings.sh", "C={}"),
        ("echo cost $(cat override || echo 1) work 1", "override", None),
    ],
    ids=["module", "settings", "read by C", "child", "on the PATH", "sourced", "missing at first"],
)
def test_a_change_to_what_it_used_reruns_it_and_the_way_back_is_free(lab, code, file, content):
    use(lab, code)
    content and lab.write(file, content.format(900))
    assert lab.run_here() == RUNS
    lab.write("unrelated.py", "")
    assert lab.run_here() == {}
    lab.write(file, (content or "{}").format(100))
    assert lab.run_here() == RUNS
    lab.write(file, content.format(900)) if content else (lab.folder / file).unlink()
    assert lab.run_here() == {}


@observed
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_rebuilt_shared_library_reruns_it(lab):
    def build(source, *words):
        subprocess.run(
            ["cc", "-xc", "-", *words], input=source, text=True, cwd=lab.folder, check=True
        )

    use(lab, "exec ./main")
    build("int cost(void) { return 900; }", "-shared", "-fPIC", "-o", "libcost.so")
    main = '#include <stdio.h>\nint cost(); int main() { printf("cost %d work 1\\n", cost()); }'
    build(main, "-L.", "-lcost", "-Wl,-rpath,$ORIGIN", "-o", "main")
    assert lab.run_here() == RUNS
    build("int cost(void) { return 100; }", "-shared", "-fPIC", "-o", "libcost.so")
    assert lab.run_here() == RUNS


@observed
def test_another_program_earlier_on_the_path_reruns_it(lab, monkeypatch):
    use(lab, "exec inner")
    lab.write("../outside/inner", "#!/bin/sh\necho cost 900 work 1")
    assert lab.run_here() == RUNS
    (lab.folder / "v2").mkdir()
    lab.write("v2/inner", "#!/bin/sh\necho cost 100 work 1")
    monkeypatch.setenv("PATH", str(lab.folder / "v2"), prepend=":")
    assert lab.run_here() == RUNS


@observed
def test_a_file_that_only_some_configuration_reads_counts_too(lab):
    use(lab, "echo cost $(cat $3) work 1", fixed={"weights": "one"})
    for name in ("one", "two"):
        lab.write(name, "900")
    assert lab.run_here() == RUNS
    lab.set("algorithms.a.fixed.weights", "two")
    assert lab.run_here() == RUNS
    lab.write("two", "100")
    assert lab.run_here() == RUNS


@observed
def test_what_it_writes_reruns_nothing(lab):
    use(lab, "echo x >> log; echo 1 > best.sol; echo 5 > tmp; echo cost $(cat tmp) work 1")
    assert lab.run_here() == RUNS
    for name in ("log", "best.sol", "tmp"):
        lab.write(name, "other")
    assert lab.run_here() == {}


def test_sources_names_what_cannot_be_seen(lab):
    use(lab, "echo cost $(ls flags | wc -l) work 1", sources=["flags"])
    (lab.folder / "flags").mkdir()
    for name in ("one", "two"):
        lab.write(f"flags/{name}", name)
        assert lab.run_here() == RUNS


@pytest.mark.parametrize(
    ("code", "file", "content"),
    [
        ("from moves import cost", "../outside/moves.py", "cost = {}"),
        ("./in.sh", "in.sh", "#!/bin/sh\necho cost {} work 1"),
    ],
)
def test_where_programs_cannot_be_observed_their_code_is_still_followed(
    lab, monkeypatch, code, file, content
):
    monkeypatch.setenv(UNOBSERVED_VARIABLE, "1")
    use(lab, code)
    for cost in (900, 100):
        lab.write(file, content.format(cost))
        assert (lab.run_here(), lab.run_here()) == (RUNS, {})


@pytest.mark.slow
def test_an_installed_package_is_named_with_its_version_and_its_upgrade_reruns(lab, monkeypatch):
    site = lab.folder.parent / "site-packages"
    monkeypatch.setenv("PYTHONPATH", str(site))

    def install(version):
        shutil.rmtree(site, ignore_errors=True)
        (info := site / f"fancy-{version}.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: fancy\nVersion: {version}\n")
        (info / "RECORD").write_text("fancy.py,,\n")
        (site / "fancy.py").write_text(f"cost = {version}")

    use(lab, "from fancy import cost")
    for version in ("1.5", "2.25"):
        install(version)
        lab.run()
        assert lab.calls() == RUNS
    (algorithm,) = json.loads((lab.results / "protocol.json").read_text())["algorithms"]
    assert algorithm["packages"] == {"fancy": "2.25", "numpy": sys.modules["numpy"].__version__}
    assert "For a we used fancy 2.25 and numpy" in (lab.results / "report.html").read_text()
    assert set(deadheat.load(lab.results).runs.cost) == {2.25}


@pytest.mark.slow
def test_what_a_problem_or_a_generator_reads_counts_too(lab):
    lab.write(
        "p.py",
        "class P:\n def read(s, path): return 1\n def evaluate(s, i, x): return "
        "int(open('cost').read())",
    )
    lab.write(
        "g.py",
        "from stem import STEM\ndef draw(path, rng): path.write_text(f'{STEM}{rng.random()}')",
    )
    lab.write("a.py", PYTHON.replace("(cost)", "(5, [0])").format("pass"))
    lab.set("algorithms", {"a": {"solver": "a.py:solve", "restart": False}})
    lab.set("problem", "p.py:P")
    lab.set("classes.small", {"generator": "g.py:draw", "test": 1})
    for cost, stem in [("5", "1"), ("5\n", "1"), ("5\n", "2")]:
        lab.write("cost", cost)
        lab.write("stem.py", f"STEM = {stem}")
        lab.run("test")
        assert lab.calls() == RUNS
    assert "Nothing to be done" in lab.run("test")


@observed
@pytest.mark.parametrize(
    ("code", "entry"),
    [
        ("cd current && exec sh s.sh", {}),
        ("exec sh $(realpath current/s.sh)", {}),
        ("", {"command": ["sh", "s.sh", "{instance}"], "directory": "current"}),
    ],
    ids=["entered", "resolved", "its directory"],
)
def test_a_link_that_points_to_another_version_reruns_it(lab, code, entry):
    use(lab, code, **entry)
    for version in "12":
        (lab.folder / version).mkdir()
        lab.write(
            f"{version}/s.sh", f"{'echo a >> ../calls;' * bool(entry)} echo cost {version} work 1"
        )
    for version in "12":
        (lab.folder / "current").unlink(missing_ok=True)
        (lab.folder / "current").symlink_to(version)
        assert (lab.run_here(), lab.run_here()) == (RUNS, {})


@observed
def test_another_environment_on_the_path_reruns_it(lab, monkeypatch):
    use(lab, "exec python s.py")
    lab.write("s.py", "import core; print('cost', core.COST, 'work 1')")
    for cost in "12":
        venv.create(home := lab.folder.parent / cost, symlinks=True)
        (next(home.glob("lib/*/site-packages")) / "core.py").write_text(f"COST = {cost}")
        monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
        assert (lab.run_here(), lab.run_here()) == (RUNS, {})


@observed
def test_so_does_a_scripts_interpreter(lab):
    use(lab, "exec ./model")
    lab.write("model", f"#!{lab.folder}/interpreter\n")
    for cost in "12":
        lab.write("interpreter", f"#!/bin/sh\necho cost {cost} work 1")
        assert lab.run_here() == RUNS


@observed
def test_so_does_a_module_that_it_could_not_import_before(lab):
    use(lab, "try: from fast import cost\n    except ImportError: cost = 9")
    assert lab.run_here() == RUNS
    lab.write("fast.py", "cost = 1")
    assert lab.run_here() == RUNS


@observed
def test_a_program_that_finds_a_new_module_never_adds_to_the_runs_without_it(lab):
    use(lab, f"exec {sys.executable} s.py")
    lab.write("s.py", "try: import fast\nexcept ImportError: pass\nprint('cost 1 work 1')")
    assert lab.run_here() == RUNS
    lab.write("fast.py", "")
    lab.set("testing.runs", 3)
    with pytest.raises(DeadheatError, match=r"fast\.py is newer than the runs"):
        lab.run_here()
    lab.calls()
    assert lab.run_here() == {"a": 3}


@observed
def test_a_listing_that_was_cut_short_is_not_trusted(lab):
    use(lab, "echo cost $(cat settings) work 1")
    lab.write("settings", "1")
    assert lab.run_here() == RUNS
    (listing,) = lab.results.glob("code/*/0*.jsonl")
    listing.write_bytes(listing.read_bytes()[:-20])
    assert lab.run_here() == RUNS


@observed
def test_deadheats_own_files_and_the_shell_are_not_listed(lab):
    own = deadheat.__file__
    use(lab, "", command=["sh", "-c", f"cat /{own} > /dev/null; echo cost 1 work 1", "{instance}"])
    lab.run_here()
    (listing,) = lab.results.glob("code/*/0*.jsonl")
    assert listing.read_text().splitlines()[1:] == []


@observed
@pytest.mark.parametrize("is_absolute", [True, False])
def test_a_copy_follows_the_original_only_if_its_solver_names_that(lab, is_absolute):
    use(lab, f"echo cost $(cat {lab.folder if is_absolute else '.'}/settings) work 1")
    lab.write("settings", "900")
    assert lab.run_here() == RUNS
    copy = Lab(shutil.copytree(lab.folder, lab.folder.with_name("copy")))
    assert copy.run_here() == {}
    lab.write("settings", "100")
    assert copy.run_here() == (RUNS if is_absolute else {})
    assert copy.run_here() == {}


@pytest.mark.slow
def test_bytecode_under_a_prefix_stands_for_its_source(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    body = "    import effort\n    run.charge(1)\n    run.report(1)"
    lab.write("s.py", f"def solve(path, params, rng, run):\n{body}")
    lab.set("algorithms", {"s": {"solver": "s.py:solve"}})
    subprocess.run([sys.executable, "-c", "import effort"], cwd=lab.folder, check=True)
    lab.run("test")
    listed = "".join(path.read_text() for path in lab.results.glob("code/*/*.jsonl"))
    assert "effort.py" in listed and ".pyc" not in listed
