"""A class made of the user's files: copies, references and the split."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from deadheat.core.errors import DeadheatError, Key, located
from deadheat.core.measures import ReferenceCosts
from deadheat.core.ordering import natural
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Given, Instance, TestSet, TrainingSet
from deadheat.experiment.model import InstanceClass
from deadheat.formats.reference_names import match_references
from deadheat.parsing.schema import ClassEntry, InstanceList
from deadheat.resolving.context import Context
from deadheat.resolving.instance_files import InstanceFiles, with_distinct_names
from deadheat.resolving.splits import check_draw, split


def build_file_class(
    name: str, entry: ClassEntry, draw: int, files: InstanceFiles, context: Context
) -> InstanceClass:
    entry = _with_one_source(entry)
    _check_keys(entry)
    check_draw(entry, draw)
    table = context.folder.locate(entry.references) if entry.references else None
    in_order = entry.split == "ordered"
    find = partial(_in_order, files) if in_order else files.find
    found: dict[str, list[Instance]] = {}
    for key in ("files", "train", "test"):
        with located(Key(key)):
            written = getattr(entry, key)
            found[key] = [] if isinstance(written, int | None) else find(written, table)
    _check_disjoint(found["train"], found["test"], context.folder.path)
    everything = [instance for instances in found.values() for instance in instances]
    originals, copies = _originals(everything, context.folder.path)
    if table:
        with located(Key("references")):
            originals = _with_references(originals, everything, table, context)
    if in_order:
        by_content = {instance.content: instance for instance in originals}
        ordered = [by_content[each] for each in dict.fromkeys(i.content for i in everything)]
    else:  # adding a file then moves few others
        ordered = sorted(originals, key=lambda instance: digest(context.seed, instance.content))
    if entry.files:
        train, test = split(ordered, entry, draw, len(copies))
        how = "taken from the start and from the end of" if in_order else "split at random from"
        origin, named = f"{how} a set of {len(ordered)}", _describe(entry.files)
    else:
        training = {instance.content for instance in found["train"]}
        train = [instance for instance in ordered if instance.content in training]
        test = [instance for instance in ordered if instance.content not in training]
        uses = {"test": entry.test, "train": entry.train}
        named = "; ".join(f"to {use} on {_describe(each)}" for use, each in uses.items() if each)
        origin = "given as two separate sets" if train and test else "given as a fixed set"
    return InstanceClass(
        name=name,
        origin=origin,
        train=TrainingSet(Given(tuple(train))),
        test=TestSet(Given(tuple(test))),
        copies=copies,
        budget=context.budget,
        tuning_budget=context.tuning_budget,
        ordered=in_order,
        files=named,
    )


def _in_order(
    files: InstanceFiles, written: str | list[str] | InstanceList, table: Path | None
) -> list[Instance]:
    """In the order of a list, and within a glob or a folder in the natural order of paths."""
    if isinstance(written, InstanceList):
        return files.find(written, but=table)
    parts = (
        files.find(each, but=table) for each in ([written] if isinstance(written, str) else written)
    )
    return [each for part in parts for each in sorted(part, key=lambda each: natural(each.path))]


def _with_one_source(entry: ClassEntry) -> ClassEntry:
    if sum(bool(each) for each in (entry.files, entry.instances, entry.folders)) > 1:
        raise DeadheatError("give it only one of files, instances and folders.")
    if not (entry.instances or entry.folders):
        return entry
    source = InstanceList.model_construct(instances=entry.instances, folders=entry.folders)
    return entry.model_copy(update={"files": source})


def _check_keys(entry: ClassEntry) -> None:
    if entry.settings or entry.suffix:
        raise DeadheatError("`settings` and `suffix` go with a generator. Add one, or remove them.")
    if entry.split and not entry.files:
        raise DeadheatError("`split` divides `files`. Give those, or remove it.")
    if entry.files and not (isinstance(entry.train, int) and isinstance(entry.test, int)):
        raise DeadheatError(
            "with `files`, train and test are numbers. For your own split, remove `files`."
        )
    counts = [each for each in (entry.train, entry.test) if isinstance(each, int)]
    if not entry.files and (any(counts) or len(counts) == 2):
        raise DeadheatError(
            "it has no instances. Add a `generator` or `files`, or give train and test as paths."
        )


def _check_disjoint(train: list[Instance], test: list[Instance], folder: Path) -> None:
    training = {instance.content: instance for instance in train}
    for instance in test:
        if twin := training.get(instance.content):
            raise DeadheatError(
                f"the test instance {_shown(instance, folder)} is the same as the training "
                f"instance {_shown(twin, folder)}. Remove it from one of the sets."
            )


def _originals(instances: list[Instance], folder: Path) -> tuple[list[Instance], dict[str, str]]:
    kept: dict[str, Instance] = {}
    copies = {}
    for instance in sorted(
        instances, key=lambda each: (each.path.count("/"), len(each.path), each.path)
    ):
        if (original := kept.setdefault(instance.content, instance)).path != instance.path:
            copies[_shown(instance, folder)] = _shown(original, folder)
    return with_distinct_names(list(kept.values())), copies


def _with_references(
    originals: list[Instance], everything: list[Instance], table: Path, context: Context
) -> list[Instance]:
    from deadheat.formats.references import read_facts  # pandas is slow to import

    rules = context.rules
    rows = read_facts(table, rules.maximize, context.features, rules.objective == "time")
    # A copy's row will do. Instances that share a file and differ in arguments go by name alone.
    names = [(i.content, i.name, i.name if i.arguments else i.path) for i in originals + everything]
    with located(table):
        given = match_references(rows, names)
    return [
        replace(
            _annotated(each, row.costs, rules.sign),
            features=each.features | row.features,
            answer=row.answer,
        )
        if (row := given.get(each.content))
        else each
        for each in originals
    ]


def _annotated(instance: Instance, row: ReferenceCosts, sign: int) -> Instance:
    reference, worst = (None if v is None else sign * v for v in (row.reference, row.worst_cost))
    own = instance.reference_costs
    worst = own.worst_cost if worst is None else worst
    return replace(
        instance, reference_costs=ReferenceCosts(reference, row.proven, own.random_cost, worst)
    )


def _shown(instance: Instance, folder: Path) -> str:
    return instance.path.removeprefix(f"{folder}/")


def _describe(written: object) -> str:
    if isinstance(written, list):
        return ", ".join(written[:3]) + (" and others" if len(written) > 3 else "")
    if isinstance(written, InstanceList):
        return written.list or written.folders or "the experiment's own list"
    return str(written)
