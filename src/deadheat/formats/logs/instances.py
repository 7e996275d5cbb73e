"""The instances of a comparison: those that every algorithm has, and their references."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from deadheat.core.errors import located
from deadheat.core.measures import ReferenceCosts
from deadheat.formats.logs.log import positions
from deadheat.formats.logs.options import OF_REFERENCES, Options
from deadheat.formats.question import Changes, Question
from deadheat.formats.reference_names import Row, match_references
from deadheat.formats.references import read_references
from deadheat.report.wording import count, listed
from deadheat.stats.errors import shown

_KEY = ["class", "instance"]
_NO_COLUMN: dict[str, Changes] = {"it is not to be used": {"column": {"best_known": [""]}}}


def shared_runs(runs: pd.DataFrame, allowed: bool) -> tuple[np.ndarray, str]:
    """The runs on instances with no gap, and a sentence on the other instances."""
    instance, (algorithm, names) = positions(runs, _KEY), pd.factorize(runs["algorithm"])
    known = runs[_KEY].drop_duplicates()
    whole = ~runs["blank"].groupby([instance, algorithm]).any()
    is_shared = (whole.groupby(level=0).sum() == len(names)).to_numpy()
    if is_shared.all():
        return is_shared[instance], ""
    several = known["class"].nunique() > 1
    gaps = [f"{i!r} in {c}" if several else repr(i) for c, i in known[~is_shared].to_numpy()]
    if not (allowed and is_shared.any()):
        own = whole.loc[is_shared.argmin()].reindex(range(len(names)), fill_value=False)
        others = f", and {count(len(gaps) - 1, 'other instance')} lack one too" if gaps[1:] else ""
        doubt = (
            f"{names[own.argmin()]!r} lacks a result on {gaps[0]}{others}. A run that found no "
            "solution needs the cost inf."
        )
        if not is_shared.any():
            counts = whole.groupby(level=1).sum().sort_values(ascending=False, kind="stable")
            coverage = (f"{names[place]} ({many:,})" for place, many in counts.items())
            raise Question(
                f"{doubt} No instance has a result of every algorithm. Choose fewer with "
                f"--algorithms. The most instances have {listed(coverage, 12)}.",
                {},
            )
        case = f"only the {count(is_shared.sum(), 'instance')} with no gap are to be compared"
        raise Question(doubt, {case: {"shared_instances": True}})
    plain = [f"{i} in {c}" if several else i for c, i in known[~is_shared].to_numpy()]
    has_all = whole.unstack(fill_value=False).to_numpy(int)
    most = np.triu(has_all.T @ has_all, 1).max(initial=0)
    hint = f" Two of them share {most:,}." if most > is_shared.sum() else ""
    return is_shared[instance], (
        f"Only the {is_shared.sum():,} of {len(known):,} instances on which every algorithm has "
        f"its results are compared.{hint} Left out: {listed(plain, 6)}."
    )


def distinct_names(instances: pd.DataFrame) -> pd.Series:
    """Each instance's name, or class/name where two classes have it: they may be two instances."""
    names = instances["instance"]
    return names.mask(names.duplicated(keep=False), instances["class"] + "/" + names)


def matched_rows(rows: Mapping[str, Row], instances: pd.DataFrame) -> dict[int, Row]:
    """The rows of a table of references, by the index of the instance that each names."""
    names, paths = instances["instance"], distinct_names(instances)
    return match_references(rows, zip(instances.index, names, paths, strict=True))


def instances_of(runs: pd.DataFrame, options: Options, maximize: bool) -> pd.DataFrame:
    """The evidence's instances. A file of references goes before the logs' own column."""
    by_instance = runs.groupby(_KEY, sort=False)
    own = by_instance["best_known"].agg(["min", "max"]).reset_index()
    if len(differ := own[own["min"] < own["max"]]):
        _, name, low, high = differ.iloc[0]
        raise Question(
            f"the column of best-known values has both {low:.12g} and {high:.12g} for {name!r}.",
            _NO_COLUMN,
        )
    best = shown(own["min"].where(np.isfinite(own["min"])), maximize)
    worst_found = runs["cost"].where(np.isfinite(runs["cost"])).groupby(by_instance.ngroup()).max()
    if (
        not (worst_found > best).any()
        and (by_instance["cost"].min().to_numpy() < best).mean() > 0.5
    ):
        raise Question(
            "the runs beat the column of best-known values on most instances, and are never worse.",
            {f"{'lower' if maximize else 'higher'} is better": {"maximize": not maximize}}
            | _NO_COLUMN,
        )
    proven = best.notna() & by_instance["proven"].all().to_numpy()
    instances = own[_KEY].assign(
        reference=best, proven=proven, random_cost=np.nan, worst_cost=np.nan
    )
    if not options.references:
        return instances
    best_known, flag = (next(iter(options.column.get(role, ())), None) for role in OF_REFERENCES)
    rows = read_references(options.references, maximize, best_known, options.where, flag)
    with located(options.references):
        matched = matched_rows(rows, instances)
    known = pd.DataFrame(vars(matched.get(at, ReferenceCosts())) for at in instances.index)
    costs = shown(known[["reference", "worst_cost"]].astype(float), maximize)
    return instances.assign(proven=known["proven"], **costs.fillna({"reference": best}))
