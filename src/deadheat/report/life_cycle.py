"""How new the instances were to the algorithms, and what follows for the claim."""

from collections import Counter

from deadheat.core.protocol import ClassFacts, Protocol
from deadheat.report.wording import count, listed


def caveats(protocol: Protocol) -> list[str]:
    """They go with every claim."""
    if protocol.pilot:
        return [
            "A pilot runs on the training instances, on which algorithms are developed and tuned, "
            "so its errors flatter and it supports no claim."
        ]
    sentences = []
    if used := [each for each in protocol.classes if _earlier(each)]:
        many = max(_earlier(each).total() for each in used)
        sentences.append(
            f"{'Up to ' * (len(used) > 1)}{count(many, 'earlier version')} of the algorithms met "
            f"test instances of {listed((each.name for each in used), 4)}. If those results guided "
            "any change, it was tuned on the test set, and only a fresh test set can confirm "
            "the results."
        )
    if ordered := [each.name for each in protocol.classes if each.ordered]:
        sentences.append(
            f"The instances of {listed(ordered, 4)} come in sequence and need not be independent. "
            "The results describe these later ones, not a class or those still to come; if "
            "neighbours resemble each other, p-values are too small and intervals too narrow."
        )
    return sentences


def versions_sentence(facts: ClassFacts) -> str:
    """Empty for a pilot."""
    if not facts.versions:
        return ""
    compared = len({each.version for each in facts.versions if each.role == "compared"})
    studied, earlier = sum(each.role == "studied" for each in facts.versions), _earlier(facts)
    total = count(compared + studied + earlier.total(), "version")
    parts = [f"{compared:,} in this comparison"] if studied or earlier else ["those compared here"]
    if studied:
        parts.append(f"{studied:,} in parameter studies")
    if earlier:
        names = listed((f"{many:,} of {name}" for name, many in earlier.items()), 12)
        parts.append(f"{earlier.total():,} earlier ({names})")
    return f"In all, {total} of the algorithms met the test set of {facts.name}: {listed(parts)}."


def _earlier(facts: ClassFacts) -> Counter[str]:
    return Counter(each.algorithm for each in facts.versions if each.role == "earlier")
