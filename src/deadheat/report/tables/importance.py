"""The table of the parameters that matter."""

from deadheat.report.record import Record
from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.text.importance import explained, interval, shares_of, whole_percent
from deadheat.report.view import ClassView
from deadheat.report.wording import count, listed

MOST_LISTED = 6


def importance_table(view: ClassView, record: Record) -> Table:
    own, names = view.rows(record.importance), explained(view, record)
    tuned = own["algorithm"].unique() if len(own) else ()
    if len(tuned) and not names:
        why = f"The tuning runs on the class {view.name} are too few to tell what matters."
        return Table.empty(view.marked(why))
    rows, scales = [], {}
    for name in names:
        shares = shares_of(view, record, name)
        scales[name] = shares["scale"].iloc[0]
        shown = MOST_LISTED if len(shares) == MOST_LISTED else MOST_LISTED - 1
        rows += [
            {
                "Algorithm": name,
                "Parameter": row.parameter,
                "Share": whole_percent(row.share) if len(shares) > 1 else "100%",
                "90% interval": interval(row.low, row.high) if len(shares) > 1 else UNKNOWN,
                "Acts with": row.partner or UNKNOWN,
            }
            for row in shares[:shown].itertuples()
        ]
        if len(rest := shares[shown:]):
            summed = {
                "Parameter": count(len(rest), "other"),
                "Share": whole_percent(rest["share"].sum()),
            }
            rows.append(dict.fromkeys(rows[-1], UNKNOWN) | {"Algorithm": name} | summed)
    logged = [name for name, scale in scales.items() if scale == "log error"]
    measure = "log time" if view.is_timed else "error"
    caption = (
        f"Each parameter's share of the variance in {measure} over the whole space, from the "
        f"tuning runs on the class {view.name}."
        + f" For {listed(logged)} it is the variance of the error's logarithm."
        * bool(logged)
    )
    if silent := [name for name in tuned if name not in scales]:
        caption += f" The runs of {listed(silent)} are too few to tell."
    return Table.of(view.marked(caption), rows, words=2)
