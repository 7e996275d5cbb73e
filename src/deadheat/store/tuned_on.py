"""The first principle: an instance that was ever tuned or piloted on is never tested on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Drawn, Given, Instance
from deadheat.experiment.model import InstanceClass
from deadheat.store.layout import Layout, read_cached, write_json


def record_training(instances: Sequence[Instance], layout: Layout) -> None:
    names = {key: instance.name for instance in instances for key in instance.keys}
    write_json(layout.tuned_on / f"{digest(sorted(names))}.json", names)


def check_separation(
    classes: Sequence[InstanceClass], homes: Sequence[Layout], given_only: bool = False
) -> None:
    """Refuse a test instance that is or was trained on. `given_only` skips generated ones."""

    def members(source: Given | Drawn) -> list[Instance]:
        return [] if given_only and isinstance(source, Drawn) else source.read()

    training = {i.content: (c.name, i.name) for c in classes for i in members(c.train.members)}
    for each in classes:
        test = members(each.test.members)
        for instance in test:
            if twin := training.get(instance.content):
                way_out = "Keep it in one class only."
                if isinstance(each.test.members, Drawn):
                    way_out = "Give the generator settings that allow more instances."
                raise DeadheatError(
                    f"classes.{each.name}: the test instance {instance.name} is the same as the "
                    f"training instance {twin[1]} of {twin[0]}. {way_out}"
                )
        check_never_trained_on(test, each.name, homes)


def check_never_trained_on(
    test: Sequence[Instance], class_name: str, homes: Sequence[Layout]
) -> None:
    for home, path in ((h, path) for h in homes for path in h.tuned_on.glob("[!.]*.json")):
        tuned_on = read_lasting(path)
        for instance in test:
            if earlier := next((tuned_on[key] for key in instance.keys if key in tuned_on), None):
                where = "" if home == homes[0] else f", in {home.root}"
                raise DeadheatError(
                    f"classes.{class_name}: {instance.name} would be tested on, but this "
                    f"experiment has tuned on it, or piloted on it (as {earlier}{where}). Undo the "
                    "change to the files or the seed, give `train` and `test` as lists that keep "
                    "it out of the test set, or start afresh under another `name`."
                )


def read_lasting(path: Path) -> Any:
    """A record of who has met which instances, which nothing could make again."""
    if not isinstance(content := read_cached(path), dict):
        raise DeadheatError(
            f"{path} is damaged, so deadheat cannot tell which instances are still unseen. "
            "Restore it, or delete it if you are sure that the test set played no part in tuning."
        )
    return content
