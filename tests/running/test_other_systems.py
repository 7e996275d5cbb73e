"""What macOS does otherwise, brought about on Linux. CI also runs the tests of clocks and Python
solvers with DEADHEAT_NO_PROC and DEADHEAT_UNOBSERVED."""

import errno
import os
import socket
import subprocess

import psutil
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.running import processes, without_proc
from deadheat.running.observing.observer import UNOBSERVED_VARIABLE
from tests.running.bench import seconds


@pytest.fixture
def no_proc(monkeypatch):
    monkeypatch.setenv(processes.NO_PROC_VARIABLE, "1")
    monkeypatch.setenv(UNOBSERVED_VARIABLE, "1")


@pytest.fixture
def refusals(monkeypatch):
    """Makes datagram sockets start small, and refuse as macOS's do. Lists what they refused."""
    refused, pair = [], socket.socketpair

    class Small(socket.socket):
        def send(self, data):
            try:
                return super().send(data)
            except BlockingIOError:
                refused.append(data)
                raise OSError(errno.ENOBUFS, "No buffer space available") from None

    def small_pair(**options):
        ends = pair(**options)
        if options.get("type") != socket.SOCK_DGRAM:
            return ends
        for end in ends:
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2048)
        return tuple(Small(fileno=end.detach()) for end in ends)

    monkeypatch.setattr(socket, "socketpair", small_pair)
    return refused


def test_a_small_queue_takes_many_and_long_requests(bench, refusals):
    solver = bench.function("run.report(params['n'])")
    configurations = [{"n": n, "long": "x" * 20_000} for n in range(40)]
    results = bench.runs(solver, seconds(1), configurations, problem="opaque")
    assert [each.cost for each in results] == list(range(40))
    assert refusals


def test_a_request_too_long_for_the_queue_is_refused(bench):
    with pytest.raises(DeadheatError, match="65,536 is the most"):
        bench.run(bench.function("pass"), configuration={"long": "x" * 70_000})


def test_psutil_sees_the_tree_that_proc_shows_and_asks_each_stranger_once(monkeypatch):
    with subprocess.Popen(["sh", "-c", "sleep 5; true"]) as shell:
        while not (tree := without_proc.children(shell.pid)):
            pass
        assert tree == processes.children(shell.pid)
        assert without_proc.usage(shell.pid)[2] == pytest.approx(
            processes.usage([shell.pid])[1] - processes.usage(tree)[1], abs=3
        )
        asked, ppid = [], psutil.Process.ppid
        monkeypatch.setattr(psutil.Process, "ppid", lambda p: asked.append(p.pid) or ppid(p))
        for _ in range(20):
            assert without_proc.children(shell.pid) == tree
        assert asked.count(os.getpid()) <= 2
        processes.signal_all([shell.pid], processes.signal.SIGKILL)
    assert without_proc.children(shell.pid) == []


def test_a_python_solver_without_children_reads_its_clock_without_psutil(bench, no_proc):
    body = """
    import psutil
    from deadheat.running import processes
    assert not processes.HAS_PROC
    pids, psutil.pids = psutil.pids, None
    for cost in range(100, 0, -1):
        run.report(cost)
    psutil.pids = pids
    """
    result = bench.run(bench.function(body), problem="opaque")
    assert (result.status, result.cost) == (Status.OK, 1)


def test_a_commands_children_are_on_psutils_clock_and_end_with_it(bench, no_proc):
    solver = bench.shell("echo cost 92; (while :; do :; done) & wait")
    result = bench.run(solver, seconds(0.2))
    assert (result.status, result.cost) == (Status.OK, 92)
    assert 0.2 <= result.cpu_seconds < 1
