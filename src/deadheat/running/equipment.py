"""What a worker has for making runs, whatever their kind of solver."""

from functools import cached_property

from deadheat.running.commands.launcher import Launcher
from deadheat.running.contract import Rules
from deadheat.running.observing.observer import Observer
from deadheat.running.python.shared_trace import SharedTrace
from deadheat.running.python.supervisor import Supervisor
from deadheat.running.verification import Verifier


class Equipment:
    """A worker's tools. `lifeline` becomes readable when its job has gone, and `lasting` holds the
    ids of its children that outlast a run."""

    def __init__(self, rules: Rules, observer: Observer, lifeline: int) -> None:
        self.rules, self.observer, self.lifeline = rules, observer, lifeline
        self.verifier = Verifier(rules)
        self.lasting: set[int] = set()

    @cached_property
    def launcher(self) -> Launcher:
        return Launcher(self.observer, self.lifeline, self.lasting)

    @cached_property
    def shared_trace(self) -> SharedTrace:
        return SharedTrace.new()

    @cached_property
    def built_in_supervisor(self) -> Supervisor:
        """The built-in solvers share one process, since each would pay for loading numba."""
        return Supervisor(self, is_users=False)
