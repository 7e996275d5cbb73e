"""Which of a class's files are for training, and which for the test."""

from deadheat.core.errors import DeadheatError
from deadheat.experiment.instances import Instance
from deadheat.parsing.schema import ClassEntry


def check_draw(entry: ClassEntry, draw: int) -> None:
    """Only a random split has files in reserve that are as good as its first test set."""
    if draw > 1 and (entry.split == "ordered" or not entry.files):
        way_out = "add later files" if entry.files else "name other files under `test`"
        raise DeadheatError(
            f"testing.draw is {draw}, but this test set is not drawn at random. For a fresh one, "
            f"remove `draw` and {way_out}."
        )


def split(
    ordered: list[Instance], entry: ClassEntry, draw: int, copies: int
) -> tuple[list[Instance], list[Instance]]:
    """The training set and the test set.

    Training takes from the front and each draw from the back, so that asking for more instances
    only adds to a set.
    """
    assert isinstance(entry.train, int) and isinstance(entry.test, int)
    if entry.train + draw * entry.test > len(ordered):
        besides = f" (and {copies} that only repeat them)" if copies else ""
        test = f"{draw} draws of {entry.test}" if draw > 1 else entry.test
        raise DeadheatError(
            f"train and test ask for {entry.train} + {test} instances, but the files hold "
            f"{len(ordered)}{besides}. Ask for fewer, or add files."
        )
    return ordered[: entry.train], ordered[::-1][(draw - 1) * entry.test : draw * entry.test]
