import pytest

from deadheat.core.measures import ReferenceCosts
from deadheat.core.runs import Trace
from deadheat.experiment.instances import Instance
from deadheat.experiment.references import held_to_references
from deadheat.running.result import Result


@pytest.mark.parametrize(
    ("optimum", "printed", "counted"),
    [
        (801.27631, 801.276, 801.27631),
        (801.27651, 801.277, 801.27651),
        (801.27331, 801.27, 801.27331),
        (801.28, 801.27631, 801.28),
        (1234564, 1.23456e6, 1234564),
        (1234567, 1.23457e6, 1234570),
        (801.27631, 801.3, 801.3),
        (801.27631, 801.2, None),
        (800, 799, None),
    ],
)
def test_a_cost_may_round_a_proven_optimum_but_not_beat_it(optimum, printed, counted):
    instance = Instance("i", "i", "", "i", ReferenceCosts(optimum, proven=True))
    result = held_to_references(Result(trace=Trace([1e9, printed], [1, 2], [1, 2])), instance)
    assert (result.status, result.trace.cost) == (
        ("ok", [1e9, counted]) if counted else ("invalid", [])
    )
