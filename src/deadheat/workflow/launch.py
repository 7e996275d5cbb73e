"""The command that starts Snakemake on an experiment file."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from deadheat.core.errors import DeadheatError, suggest
from deadheat.workflow.bundle import SNAKEFILE, bundled

EXPERIMENT_VARIABLE = "DEADHEAT_EXPERIMENT"
"""Names the file to the Snakefile. Under --configfile, Snakemake would parse it too, by other rules
and with poorer messages."""
TARGETS = ("instances", "split", "tune", "pilot", "test", "all")

_RULES = (
    "generate_instances",
    "check_split",
    "race",
    "choices",
    "ablation_path",
    "first_runs",
    "test_runs",
    "statistics",
    "report",
    "pilot_report",
)
_DRY_RUN = {"-n", "--dry-run"}
_PROFILE = "--workflow-profile"


def snakemake_command(file: Path, words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Its words and its environment. `words` are targets and Snakemake's own options."""
    _check_targets(words)
    given = [part for w in words for part in (w.split("=", 1) if w.startswith(_PROFILE) else [w])]
    if _PROFILE not in given:
        given += [_PROFILE, "default"]
    place = given.index(_PROFILE) + 1
    # Snakemake would take any folder of that name for the profile.
    if place < len(given) and given[place] in ("default", "slurm"):
        is_users = given[place] in words and any(Path(given[place]).glob("config*.yaml"))
        given[place] = given[place] if is_users else str(bundled("profiles") / given[place])
    is_local = str(bundled("profiles") / "default") in given and _DRY_RUN.isdisjoint(given)
    has_server = is_local and sys.platform == "linux"
    program = "deadheat.workflow.main" if has_server else "snakemake"
    command = [sys.executable, "-P", "-m", program, *given, "--snakefile", SNAKEFILE]
    return command, os.environ | {EXPERIMENT_VARIABLE: str(file)}


def _check_targets(words: Sequence[str]) -> None:
    for word in (each for each in words if each not in (*_DRY_RUN, "-F", "--forceall")):
        if word.startswith("-"):
            return
        if "/" not in word and word not in TARGETS + _RULES:
            same_letters = [each for each in TARGETS if sorted(each) == sorted(word)]
            way_out = suggest(word, same_letters or TARGETS)
            raise DeadheatError(f"There is no target {word!r}. {way_out}")
