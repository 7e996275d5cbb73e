import numpy as np
import pandas as pd
import pytest

from deadheat.stats.evidence import Evidence


def _evidence(results, budget=np.nan, maximize=False, **reference_costs):
    """`results[algorithm][instance]` lists runs: each a final cost, or {seconds: cost}."""
    runs, improvements = [], []
    for algorithm, instances in results.items():
        for instance, outcomes in enumerate(instances):
            for run, outcome in enumerate(outcomes):
                cost = outcome
                if isinstance(outcome, dict):
                    improvements += [(len(runs), c, t, 10 * t) for t, c in outcome.items()]
                    cost = min(outcome.values(), default=np.inf)
                runs.append((algorithm, f"i{instance}", run, float(cost)))
    runs = pd.DataFrame(runs, columns=["algorithm", "instance", "run", "cost"]).assign(
        **{"class": "c"}, repeat=0, status="ok", cpu_seconds=budget, work=10 * budget
    )
    unknown = {"reference": np.nan, "proven": False, "random_cost": np.nan, "worst_cost": np.nan}
    instances = pd.DataFrame(
        {"class": "c", "instance": runs["instance"].unique()} | unknown | reference_costs
    )
    improvements = pd.DataFrame(improvements, columns=["row", "cost", "cpu_seconds", "work"])
    return Evidence(runs, improvements, instances, "cpu_seconds", budget, maximize)


@pytest.fixture
def evidence_of():
    return _evidence
