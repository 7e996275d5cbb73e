import pytest

from deadheat.resolving.dependencies import command_files, with_their_code


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def names(paths, folder):
    return {str(path.relative_to(folder)) for path in paths if path.is_relative_to(folder)}


def test_imports_are_followed_however_they_are_written(tmp_path):
    used = {
        "main.py": "import numpy, pkg.a\ndef f():\n  from late import x\n  import_module('dyn')",
        "pkg/__init__.py": "from . import b",
        "pkg/a.py": "from .sub.c import *\nimport main",
        "pkg/b.py": "import fast",
        "pkg/sub/c.py": "from ..d import y",
        "pkg/d.py": "",
        "late.py": "",
        "dyn.py": "",
        "fast.cpython-311-x86_64-linux-gnu.so": "",
    }
    lay_out(tmp_path, used | {"unused.py": "", "pkg/unused.py": ""})
    assert names(with_their_code([tmp_path / "main.py"], tmp_path), tmp_path) == set(used)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["./wrapper"], {"wrapper", "bin/solver"}),
        (["sh", "-c", "bin/solver $1 > log.txt"], {"bin/solver"}),
        (
            ["python3", "tools/run.py", "--settings=s.ini"],
            {"tools/run.py", "tools/lib.py", "s.ini"},
        ),
        (["python3", "-m", "tools.lib", "x" * 5000], {"tools/lib.py"}),
    ],
)
def test_a_command_depends_on_what_it_names_and_on_the_code_that_calls(tmp_path, words, expected):
    files = {
        "wrapper": '#!/bin/sh\n"$(dirname "$0")/bin/solver" "$@" > log.txt\n',
        "bin/solver": "\x7fELF",
        "tools/run.py": "import lib",
        "tools/lib.py": "",
        "s.ini": "",
        "log.txt": "",
    }
    lay_out(tmp_path, files)
    assert names(command_files(words, tmp_path), tmp_path) == expected


@pytest.mark.parametrize(
    ("script", "text", "expected"),
    [
        ("w.sh", "cd build && exec ./inner", "build/inner"),
        ("w.sh", "EXE=FOLDER/build/inner; /usr/bin/env $EXE", "build/inner"),
        ("w.sh", 'DIR=$(dirname "$0"); exec $DIR/build/inner', "build/inner"),
        (
            "w.py",
            '"""Unlike unused.py."""\nsubprocess.run([Path("build") / "inner"])',
            "build/inner",
        ),
        (
            "w.py",
            "sys.path.insert(0, str(HERE / 'lib' / 'src'))\nimport helper",
            "lib/src/helper.py",
        ),
        ("w", "#!/usr/bin/env python3\nfrom lib.src import helper", "lib/src/helper.py"),
    ],
)
def test_the_usual_ways_of_wrapping_are_followed(tmp_path, script, text, expected):
    others = {"build/inner": "\x7fELF", "lib/src/helper.py": "", "unused.py": "", "run.log": ""}
    lay_out(tmp_path, others | {script: text.replace("FOLDER", str(tmp_path))})
    found = command_files(["env", script, "--log", "run.log"], tmp_path)
    assert names(found, tmp_path) == {script, expected}
