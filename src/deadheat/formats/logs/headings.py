"""The vocabulary of headings.

`ROLES` and `BYSTANDERS` settle what a column is. The other words only raise a question, or put
its answers in order.
"""

import re

from deadheat.formats.references import BEST_KNOWN
from deadheat.formats.table import Table, keyword

ROLES = {
    "class": "class",
    "algorithm": "algorithm solver method algo alg algorithm_name algo_name solver_name "
    "algorithm_id algo_id alg_id solver_id",
    "repeat": "repeat",
    "instance": "instance dataset problem function benchmark file instance_id instance_name "
    "inst inst_name inst_id",
    "run": "run trial replicate rep seed run_id repetition",
    "status": "status runstatus",
    "cost": "cost objective fitness value score result best_so_far",
    "cpu_seconds": "cpu_seconds cpu_time seconds time_s time runtime",
    "work": "work evaluations evals iterations iteration generation",
    "elapsed_seconds": "elapsed_seconds",
}
TIME_ROLES = {
    "budget": "budget cutoff cutoff_time time_limit",
    "solved": "solved is_solved success",
    "answer": "answer result",
}
"""The further roles in a table of times to solve."""
WALL_CLOCK = "wall_time wall_seconds wall_clock wallclock_time elapsed elapsed_time"
KEYWORDS = frozenset(map(keyword, [*" ".join(ROLES.values()).split(), *BEST_KNOWN]))
REMARKS = "note notes comment comments remark remarks"
LABELS = f"id index no {REMARKS}"
BYSTANDERS = f"{LABELS} n size dim dimension seed run_id best lb ub {' '.join(BEST_KNOWN)}"
"""These are never algorithms, unless the user says so."""

ALGORITHM = f"{ROLES['algorithm']} heuristic metaheuristic optimizer classifier model approach"
INSTANCE = "instance inst dataset problem function func benchmark file graph name"
RUN = "run trial replicate rep repetition execution seed fold"
SIZE = "n size dim dimension node vertex vertices edge job machine city cities customer item"
METRIC = "metric indicator measure statistic stat"
SETTING = f"config configuration variant batch experiment {METRIC}"
TIME = "time runtime second sec ms cpu duration elapsed"
EFFORT = f"{TIME} iter iteration eval evaluation nfe fes step epoch generation limit budget"
SPREAD = "std stdev stddev sd dev deviation var variance iqr"
AVERAGE = "mean avg average median"
STATISTIC = f"{AVERAGE} {SPREAD} best worst min max total sum rank win count success hit"
COST = f"{ROLES['cost']} obj makespan length distance weight gap rpd error loss ub par"
HIGHER_IS_BETTER = "hv hypervolume accuracy acc precision recall auc profit reward"
MEASURES = (STATISTIC, EFFORT, COST, HIGHER_IS_BETTER, "igd")
CONTRAST = "diff difference pvalue pval"
TALLY = "total nb number count better worse best win ratio average mean avg"


def words(heading: str) -> list[str]:
    """`GA_bestTime2` as ga, best and time."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def mentions(heading: str, *vocabularies: str) -> bool:
    known = " ".join(vocabularies).split()
    return any(word in known or word.removesuffix("s") in known for word in words(heading))


def labels_runs(heading: str) -> bool:
    """`seed` and `ExecutionId` do, but `n.runs` counts them."""
    own = words(heading)
    return bool({*own} & {*RUN.split()}) if own[1:] else mentions(heading, RUN)


def unlikeliness(heading: str) -> tuple[bool, ...]:
    """The order in which columns are offered as the costs."""
    return (
        mentions(heading, EFFORT, RUN, SIZE, SPREAD),
        not mentions(heading, AVERAGE),
        not mentions(heading, COST, "best accuracy"),
    )


def holds_names(table: Table, heading: str) -> bool:
    """Whether the column has text, and is not one of remarks."""
    return not (table.is_numeric(heading) or mentions(heading, REMARKS))


def direction(name: str) -> tuple[str, dict[str, bool]]:
    """What to add to a case, and to its options, that take the measure `name` as the cost."""
    higher = mentions(name, HIGHER_IS_BETTER)
    return (", where higher is better", {"maximize": True}) if higher else ("", {})
