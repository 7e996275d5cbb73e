"""What the real Snakemake and its SLURM plugin submit, to scripts that stand in for SLURM."""

import math
import os
import re
import time

import pytest

from deadheat.workflow import slurm

NODES = [
    *(f"a{n}|day*|48|190000|1-00:00:00|idle|zen,ib" for n in range(10)),
    *(f"b{n}|day*|128|500000|1-00:00:00|alloc|ice,ib" for n in range(4)),
    "c0|day*|256|500000|1-00:00:00|drain*|ice",
    "a0|quick|48|1|30:00|idle|zen,ib",
    "d0|long|8|9000|infinite|mix|(null)",
]
SCRIPTS = {
    "sinfo": 'case "$*" in *--Node*) cat "$0.txt";; *) echo "day*";; esac',
    "sbatch": 'echo "$*" | sed "s/ --wrap.*//" >> "$0.txt"; echo $$',
    "squeue": "exit 1",
    "scontrol": '[ "$2" = hostlist ] && echo "$3"',
    "sacct": "exit 1",
    "sacctmgr": "exit 1",
}


@pytest.fixture
def programs(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    for name, script in SCRIPTS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    (folder / "sinfo.txt").write_text("\n".join(NODES))
    (folder / "sbatch.txt").touch()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    slurm._nodes.cache_clear()
    yield folder
    slurm._nodes.cache_clear()


def test_a_partition_has_its_nodes_in_service_and_its_shortest_limit(programs):
    assert (len(slurm.partition("").nodes), slurm.partition("").minutes) == (14, 1440)
    assert slurm.partition("long").minutes == math.inf
    assert slurm.partition("long,quick").minutes == 30
    assert slurm.partition("quick").nodes[0].megabytes == math.inf
    assert {node.cores for node in slurm.partition("day", constraint="ice&ib").nodes} == {128}
    assert len(slurm.partition("day", constraint="ice|zen").nodes) == 14
    assert slurm.partition("day", extra="--nodelist=a1").is_narrowed
    assert not slurm.partition("day", extra="--mail-type=FAIL").is_narrowed


def test_a_users_own_exclusions_are_kept(programs):
    allowed = {node.name for node in slurm.partition("day").nodes}
    assert slurm.excluding("-x a1", allowed, "day") == "-x a1 --exclude=a1,'c0'"


def test_a_silent_slurm_is_not_an_empty_queue(programs):
    assert slurm.queue() is None


@pytest.mark.slow
def test_races_fill_the_nodes_within_the_limit_and_rivals_get_one_kind(lab, programs):
    pytest.importorskip("snakemake_executor_plugin_slurm")
    lab.set("budget", {"cpu_seconds": 60})
    lab.set("tuning", {"runs": 1000, "repeats": 10})
    lab.set("algorithms", {name: {"solver": name} for name in ("annealing", "tabu", "ils", "ea")})
    lab.run_here("split")
    head = lab.start(
        "--workflow-profile", "slurm", "--set-resources", "race:runtime=9999",
        "--default-resources", "slurm_extra='--mail-type=FAIL'",
    )  # fmt: skip
    try:
        while len(calls := (programs / "sbatch.txt").read_text().splitlines()) < 40:
            assert head.poll() is None
            time.sleep(0.2)
    finally:
        head.kill()
        head.wait()
    assert all(" -t 1440 " in call and "--mail-type=FAIL" in call for call in calls)
    asked = [re.search(r"task=(\d+) .*--exclude=(\w+)", call).groups() for call in calls]
    assert sorted(asked) == [("24", "b0")] * 20 + [("25", "a0")] * 20
