"""This builds a whole environment, so it runs only with DEADHEAT_TEST_INSTALL=1."""

import os
import subprocess
import sys
import venv

import pytest

from tests.workflow.lab import CHECKOUT

pytestmark = pytest.mark.skipif(
    not os.environ.get("DEADHEAT_TEST_INSTALL"), reason="DEADHEAT_TEST_INSTALL is not set"
)


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *words], check=True)


def report_from_read_only(home, folder):
    folder.mkdir()
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        before = set(home.rglob("*"))
        for words in (["init", "my trial"], ["run", "my trial/experiment.yaml"]):
            subprocess.run([home / "bin" / "deadheat", *words], cwd=folder, check=True)
        assert set(home.rglob("*")) == before  # root could have written there regardless
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    return (folder / "results" / "python-solver" / "report.html").read_text()


def test_a_read_only_install_from_a_wheel_or_from_git_gives_a_report(tmp_path):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    (wheel,) = tmp_path.glob("*.whl")
    venv.create(home := tmp_path / "an environment", symlinks=True)
    there = "--python", home / "bin" / "python"
    for source, package in {"wheel": wheel, "git": f"git+{CHECKOUT.as_uri()}"}.items():
        pip(*there, "install", package)
        assert "tabu" in report_from_read_only(home, tmp_path / source)
        pip(*there, "uninstall", "--yes", "deadheat")
