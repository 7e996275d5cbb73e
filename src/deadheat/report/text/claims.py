"""The sentences on what may be claimed, which follows from how the experiment was run.

The three claims are those of Birattari, Zlochin and Dorigo, "Towards a theory of practice in
metaheuristics design: a machine learning perspective" (2006).
"""

from collections import defaultdict
from enum import IntEnum

from deadheat.core.provenance import AlgorithmDescription, Provenance
from deadheat.report.text.budgets import tuning_conditions
from deadheat.report.text.life_cycle import caveats
from deadheat.report.view import ClassView
from deadheat.report.wording import agreeing, count, listed
from deadheat.stats.design import REPEATS_NEEDED


class Claim(IntEnum):
    """The kinds of claim that an experiment can support, from the weakest to the strongest."""

    CONFIGURATIONS = 0
    OWN_TUNERS = 1
    SAME_TUNER = 2

    @property
    def subject(self) -> str:
        return ("configurations", "own tuners", "same tuner")[self]

    @property
    def statement(self) -> str:
        return (
            "This configuration of A beats that configuration of B.",
            "A with one tuner beats B with another.",
            "A beats B under this tuner.",
        )[self]

    @property
    def grounds(self) -> str:
        return (
            f"Either ran on given values, or was tuned fewer than {REPEATS_NEEDED} times.",
            f"Each was tuned at least {REPEATS_NEEDED} times, by different tuners.",
            f"Each was tuned at least {REPEATS_NEEDED} times, by one tuner, with equal effort.",
        )[self]

    @property
    def opening(self) -> str:
        """The words that keep a headline within this claim."""
        return ("As configured", "Each with its tuner", "Tuned alike")[self]


def claim_of(view: ClassView, provenance: Provenance | None, a: str, b: str) -> Claim:
    if provenance is None or not view.class_row.covers_tuning:
        return Claim.CONFIGURATIONS
    tuners = {each.tuner for each in provenance.algorithms if each.name in (a, b)}
    if "none" in tuners:
        return Claim.CONFIGURATIONS
    return Claim.SAME_TUNER if len(tuners) == 1 else Claim.OWN_TUNERS


def claims_made(views: list[ClassView], provenance: Provenance | None) -> set[Claim]:
    if views[0].pilot:
        return set()
    return {claim_of(view, provenance, a, b) for view in views for a, b in view.ranked_pairs}


def claim_sentences(views: list[ClassView], provenance: Provenance | None) -> list[str]:
    """The claim, why it is no stronger, and the conditions that go with it."""
    if provenance is None:
        return [
            "The results concern these configurations, not the algorithms as such.",
            "The runs come from logs, so deadheat knows nothing of their tuning: whether it was "
            "equal, or kept away from these instances.",
        ]
    claims = claims_made(views, provenance)
    qualifications = [*tuning_conditions(provenance), *caveats(provenance), *conditions(provenance)]
    if not claims:
        return qualifications
    grounds = _reasons(provenance)
    if claims == {Claim.SAME_TUNER}:
        grounds = [
            f"Each was tuned {provenance.repeats} times with the same effort, and tested on "
            "instances that no tuning saw."
        ]
    return [scope_sentence(claims), *grounds, *qualifications]


def tuner_in_print(name: str) -> str:
    """A user's own is written as a file and a name in it."""
    return f"our own tuner {name.rpartition(':')[2]}" if ":" in name else name


def scope_sentence(claims: set[Claim]) -> str:
    if len(claims) == 1:
        scope = (
            "these configurations, not the algorithms as such",
            "each algorithm together with its own tuner",
            "the algorithms as tuned by one common method, not just the values that it chose",
        )[min(claims)]
        return f"The verdicts concern {scope}."
    scopes = {
        Claim.SAME_TUNER: "the algorithms under their tuner where they share one",
        Claim.OWN_TUNERS: "each with its own tuner where the tuners differ",
        Claim.CONFIGURATIONS: "only these configurations where either was not tuned",
    }
    made = [scope for claim, scope in scopes.items() if claim in claims]
    return f"The claim depends on the pair: a verdict concerns {listed(made)}."


def _reasons(provenance: Provenance) -> list[str]:
    given = [each.name for each in provenance.algorithms if each.tuner == "none"]
    tuned = [each for each in provenance.algorithms if each.tuner != "none"]
    reasons = []
    if given:
        who = listed(given, 4) if tuned else "every algorithm"
        reasons.append(f"The values of {who} were given, not tuned here.")
    if len({each.tuner for each in tuned}) > 1:
        uses = (f"{each.name} by {tuner_in_print(each.tuner)}" for each in tuned)
        reasons.append(f"The tuners differ: {listed(uses, 4)}.")
    if len(tuned) > 1 and provenance.repeats < REPEATS_NEEDED:
        reasons.append(
            f"A tuner is random too, and {count(provenance.repeats, 'tuning')} of each "
            f"cannot allow for that: set tuning.repeats to {REPEATS_NEEDED} or more to earn "
            "a stronger claim."
        )
    return reasons


def forgoes_restarts(algorithm: AlgorithmDescription, provenance: Provenance) -> bool:
    """Whether it went without restarts that might have helped it."""
    return not (algorithm.restart or algorithm.deterministic or provenance.objective == "time")


def conditions(provenance: Provenance) -> list[str]:
    """The ways in which effort may have been unequal, which go with every claim."""
    algorithms = provenance.algorithms
    sentences = []
    if names := [each.name for each in algorithms if forgoes_restarts(each, provenance)]:
        sentences.append(f"On finishing early, {agreeing(names, 'was', 'were')} not restarted.")
    if names := [each.name for each in algorithms if each.kind == "target-runner"]:
        sentences.append(f"The budget of {listed(names)} was measured but not enforced.")
    own = [each.name for each in algorithms if each.kind != "built-in"]
    if own and provenance.budget.effort == "work":
        sentences.append(f"The work counted by {listed(own)} is the solver's own word.")
    return sentences + _unlike_cpus(provenance)


def _unlike_cpus(provenance: Provenance) -> list[str]:
    """On one cluster this cannot be, but tunings may have been brought from another machine."""
    rivals = defaultdict[tuple[str, int], dict[str, str]](dict)
    for each in provenance.tunings:
        if each.cpu_model:
            rivals[each.class_name, each.repeat].setdefault(each.cpu_model, each.algorithm)
    if not (unlike := next((found for found in rivals.values() if len(found) > 1), None)):
        return []
    which = "; ".join(f"{name} had {model}" for model, name in unlike.items())
    return [f"The tunings had unlike CPUs, which may favour one: {which}."]
