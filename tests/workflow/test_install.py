"""These build whole environments, so they run only with DEADHEAT_TEST_INSTALL=1."""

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


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_read_only_install_outside_the_checkout_gives_a_report(source, tmp_path):
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{CHECKOUT.as_uri()}"
    home = tmp_path / "an environment"
    venv.create(home, symlinks=True)
    pip("--python", home / "bin" / "python", "install", package)
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        before = set(home.rglob("*"))
        for words in (["init", "my trial"], ["run", "my trial/experiment.yaml"]):
            subprocess.run([home / "bin" / "deadheat", *words], cwd=tmp_path, check=True)
        assert set(home.rglob("*")) == before  # root could have written there regardless
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert "tabu" in (tmp_path / "results" / "python-solver" / "report.html").read_text()
