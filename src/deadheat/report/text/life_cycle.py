"""The sentences on how new the test instances were to the algorithms, and what follows."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from deadheat.core.provenance import ClassDescription, Provenance, Role
from deadheat.report.view import tested_classes
from deadheat.report.wording import agreeing, count, listed


def caveats(provenance: Provenance) -> list[str]:
    """They go with every claim."""
    if provenance.pilot:
        return [
            "A pilot runs on the training instances, on which algorithms are developed and tuned, "
            "so its results flatter and it supports no claim."
        ]
    classes = tested_classes(provenance)
    sentences = [*_met_before(classes), *_tested_elsewhere(classes)]
    if ordered := [each.name for each in classes if each.ordered]:
        sentences.append(
            f"The instances of {listed(ordered, 4)} come in sequence and need not be independent. "
            "The results describe these later ones, not a class or those still to come; if "
            "neighbours resemble each other, p-values are too small and intervals too narrow."
        )
    return sentences


def _met_before(classes: Sequence[ClassDescription]) -> list[str]:
    nouns: dict[Role, str] = {
        "earlier": "earlier version",
        "studied earlier": "former study setting",
    }
    sentences = []
    for role, noun in nouns.items():
        if used := {each.name: found for each in classes if (found := _by_name(each, role))}:
            many = count(max(found.total() for found in used.values()), noun)
            who = dict.fromkeys(name for found in used.values() for name in found)
            sentences.append(
                f"{'Up to ' * (len(used) > 1)}{many} of {listed(who, 4)} met test instances of "
                f"{listed(used, 4)}."
            )
    if sentences:
        sentences.append(
            "If those results guided a change to an algorithm, that algorithm was tuned on the "
            "test set, and only a fresh test set can confirm the verdicts."
        )
    return sentences


def _tested_elsewhere(classes: Sequence[ClassDescription]) -> list[str]:
    compared = [
        version for each in classes for version in each.versions if version.role == "compared"
    ]
    if not (tried := [each for each in compared if each.other_instances]):
        return []
    names = list(dict.fromkeys(each.algorithm for each in tried))
    counts = {each.other_instances for each in tried}
    return [
        f"As compared here, {agreeing(names, 'was', 'were', 4)} also tested on "
        f"{'up to ' * (len(counts) > 1)}{count(max(counts), 'other instance')} (another draw, or "
        "files since removed), whose results are left out. If this test set was kept for its "
        "results, the p-values are too small."
    ]


def versions_sentences(provenance: Provenance) -> list[str]:
    """One for all the classes that were met alike, and none for a pilot."""
    classes = defaultdict(list)
    for each in provenance.classes:
        if each.versions:
            classes[_versions_of(each)].append(each.name)
    return [
        f"In all, {total} of the algorithms met the test set of {listed(names)}: {parts}."
        for (total, parts), names in classes.items()
    ]


def _versions_of(instance_class: ClassDescription) -> tuple[str, str]:
    compared = len({each.version for each in instance_class.versions if each.role == "compared"})
    others = sum(each.role != "compared" for each in instance_class.versions)
    parts = [f"{compared:,} in this comparison" if others else "those compared here"]
    if studied := _by_name(instance_class, "studied").total():
        parts.append(f"{studied:,} in parameter studies")
    if studied := _by_name(instance_class, "studied earlier").total():
        parts.append(f"{studied:,} in former studies")
    if gone := _by_name(instance_class, "left out"):
        parts.append(f"{gone.total():,} since left out ({listed(gone, 12)})")
    if earlier := _by_name(instance_class, "earlier"):
        names = listed((f"{many:,} of {name}" for name, many in earlier.items()), 12)
        parts.append(f"{earlier.total():,} earlier ({names})")
    return count(compared + others, "version"), listed(parts)


def fresh_test_set(provenance: Provenance) -> str:
    """How to get one. A single class that cannot be drawn again rules out `testing.draw`."""
    if any(each.ordered for each in provenance.classes):
        return "add later files"
    return "raise testing.draw or, where the test files are named, name others"


def _by_name(instance_class: ClassDescription, role: Role) -> Counter[str]:
    return Counter(each.algorithm for each in instance_class.versions if each.role == role)
