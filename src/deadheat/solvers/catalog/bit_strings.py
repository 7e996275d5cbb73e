"""The solvers for bit strings alone."""

from deadheat.solvers.catalog.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
