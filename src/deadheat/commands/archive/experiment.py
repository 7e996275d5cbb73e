"""An experiment's archive, as a folder."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from deadheat.commands.archive import runs
from deadheat.commands.archive.author import AuthorsPaths
from deadheat.commands.archive.code import PackedCode, pieces_of
from deadheat.commands.archive.contents import Contents, Input, Options
from deadheat.commands.archive.places import Places, is_absolute
from deadheat.commands.archive.readme import experiment_readme
from deadheat.commands.archive.staging import Staged, refuse_paths
from deadheat.core.errors import DeadheatError, located
from deadheat.core.files import write_file
from deadheat.experiment.instances import Given, Instance
from deadheat.experiment.model import Experiment
from deadheat.parsing.validation import validate
from deadheat.parsing.yaml_file import read_yaml
from deadheat.planning.plan import Plan
from deadheat.planning.upkeep import void_outputs
from deadheat.report.folder import MANIFEST, own_files
from deadheat.resolving.archives import NotFetched
from deadheat.resolving.context import Folder
from deadheat.resolving.instance_files import archived_facts, recording_instances
from deadheat.resolving.load import load_experiment
from deadheat.resolving.programs import COMPILED
from deadheat.store.code_versions import listed_paths, was_observed
from deadheat.store.layout import Layout
from deadheat.store.migration import is_outdated

_COMPILED_WITH_PATHS = "compiled with paths of the author's machine"


def stage_experiment(file: Path, stage: Path, options: Options) -> Staged:
    try:
        with recording_instances() as instances:
            experiment = load_experiment(file, dry_run=True)
    except NotFetched:
        raise DeadheatError(f"{file} has not been run. Use `deadheat run {file}` first.") from None
    plan = Plan(experiment)
    _check_finished(plan)
    with plan.layout.lock():
        places, contents = Places(experiment), Contents(experiment.folder)
        is_dict = places.file.parent == plan.layout.given.resolve()
        home = places.file.parents[3] if is_dict else places.file.parent
        results = home / plan.layout.root
        _add_data(experiment, instances, places, contents)
        runs.add_generated(plan, results, contents)
        with located("--add"):
            _add_chosen(options.add, plan.layout, places, contents)
        code = [PackedCode(each, places, contents) for each in pieces_of(experiment)]
        for each in code:
            each.add_files()
        used = [Path(path) for each in pieces_of(experiment) for path in listed_paths(each.code)]
        used += [each.source for each in contents.inputs.values()]
        tops = {Path(*path.resolve().parent.parts[:3]) for path in used}
        author = AuthorsPaths(experiment.folder, [*places.outside, home, results, *tops], used)
        contents.trim(options)
        contents.made[places.file] = places.text.encode()
        if not options.keep_paths:
            _keep_out_paths(file, places, contents, author)
        for each in code:
            each.add_listing(results)
        runs.add_runs(plan, results, contents, author)
        runs.add_history(plan, results, contents, author)
        typed = os.path.relpath(places.file, home)
        _add_marks(experiment, typed, instances, Layout(results), contents)
        root = Path(os.path.commonpath([*contents.inputs, *contents.made, *contents.folders]))
        members = _write(contents, root, stage)
        start = stage / home.relative_to(root)
        published = _rehearse(file, typed, start, plan.layout)
    packages = {name: version for each in code for name, version in each.packages.items()}
    readme = experiment_readme(experiment, home.relative_to(root), typed, packages, contents)
    own = [place for place in contents.inputs if not place.is_relative_to(results)]
    return Staged(
        name=experiment.name,
        members=members + published,
        readme=readme,
        author=author,
        own=list(map(contents.name_of, own)),
        omissions=contents.omissions,
        remarks=_remarks(contents, options),
    )


def _check_finished(plan: Plan) -> None:
    file, last = plan.experiment.file, plan.report or plan.choices
    if not plan.layout.cache.exists():
        others = [home.root.parents[1] for home in plan.context.homes[1:]]
        way_out = f"Use `deadheat run {file}` first."
        way_out = f"Make the archive from {others[0]}, where it was run." if others else way_out
        raise DeadheatError(f"{file} has no results in {plan.layout.root}. {way_out}")
    algorithms = plan.experiment.algorithms
    if is_outdated(plan.layout) or not all(was_observed(each.code) for each in algorithms):
        raise DeadheatError(
            f"{plan.layout.root} is from an earlier release, which did not see all the files that "
            f"solvers use. Use `deadheat check {file}` and `deadheat run {file}` first."
        )
    outputs = {job.output for job in (*runs.cached_jobs(plan), last)}
    if not all(path.exists() for path in outputs) or outputs.intersection(void_outputs(plan)):
        raise DeadheatError(
            f"{file} is unfinished, or has changed since its report. Use `deadheat run {file}` "
            "first."
        )


def _add_data(
    experiment: Experiment,
    instances: dict[Path, Instance],
    places: Places,
    contents: Contents,
) -> None:
    """Add the instances, `sources`, tables and spaces."""
    entries = validate(read_yaml(experiment.file)).algorithms.values()
    folder = Folder(experiment.folder)
    sources = [path for entry in entries for each in entry.sources for path in folder.expand(each)]
    for path in (*instances, *sources):
        contents.add(places.of(path), Input(path, is_named=True))
    sets = (members for each in experiment.classes for members in each.sets)
    given = (each for members in sets if isinstance(members, Given) for each in members.instances)
    parts = [Path(path) for each in given for path, _ in each.parts]
    for path in (*parts, *places.tables):
        contents.add(places.of(path), Input(path, is_vital=True))


def _add_chosen(chosen: Sequence[str], layout: Layout, places: Places, contents: Contents) -> None:
    """A folder may hold the results too, whose files are picked by their use."""
    results = layout.root.parent.resolve()
    for written in chosen:
        for path in Folder(contents.folder).expand(written):
            if path.name == Path(written).name or not path.resolve().is_relative_to(results):
                place = (
                    places.moved(path, is_alone=True) if is_absolute(written) else places.of(path)
                )
                contents.add(place, Input(path, is_vital=True))


def _keep_out_paths(file: Path, places: Places, contents: Contents, author: AuthorsPaths) -> None:
    """Refuse a file with the author's paths. A compiled one cannot be edited, so it is left out."""
    if found := author.find(places.text.encode()):
        refuse_paths(file, found, "A changed command or value makes its runs anew.")
    for place, each in list(contents.inputs.items()):
        if found := author.find_in_file(each.source):
            if _is_compiled(each.source) and not each.is_vital:
                contents.leave_out(place, _COMPILED_WITH_PATHS)
            else:
                without = f"Or leave it out, with --without {contents.name_of(place)}."
                refuse_paths(each.source, found, "" if each.is_vital else without)


def _add_marks(
    experiment: Experiment,
    typed: str,
    instances: dict[Path, Instance],
    layout: Layout,
    contents: Contents,
) -> None:
    contents.made[layout.format_mark()] = b""
    contents.made[layout.experiment_files] = json.dumps([typed]).encode()
    if facts := {i.sha256: replace(i, name="", path="").to_json() for i in instances.values()}:
        place = archived_facts(layout, experiment.algorithms[0].problem_key)
        contents.made[place] = json.dumps(facts, sort_keys=True).encode()


def _write(contents: Contents, root: Path, stage: Path) -> list[Path]:
    files = {place: each.source for place, each in contents.inputs.items()} | contents.made
    for place, content in files.items():
        (path := stage / place.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copy(content, path)
        else:
            write_file(path, content)
    folders = [stage / place.relative_to(root) for place in contents.folders]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    return [*(stage / place.relative_to(root) for place in files), *folders]


def _rehearse(file: Path, typed: str, start: Path, layout: Layout) -> list[Path]:
    """Run the staged experiment as a referee would, and give the files of its report."""
    command = [sys.executable, "-BPm", f"{__package__}.rehearsal", f"./{typed}"]
    done = subprocess.run(command, cwd=start, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise DeadheatError(
            f"{file}: unpacked elsewhere, it would not find its results, so no archive was "
            f"written: {done.stderr.strip()} Keep its files in or below its folder, name them by "
            "relative paths, and give any that is missing with --add."
        )
    report, output = start / layout.root, start / done.stdout.splitlines()[-1]
    return [output, *(report / name for name in (MANIFEST, *own_files(report)))]


def _is_compiled(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in COMPILED


def _remarks(contents: Contents, options: Options) -> list[str]:
    names = [
        contents.name_of(p) for p, each in contents.inputs.items() if _is_compiled(each.source)
    ]
    left_out = [each.name for each in contents.omissions if each.reason == _COMPILED_WITH_PATHS]
    remarks = [
        f"To get {name} in, build it with -ffile-prefix-map=$PWD=. and run the experiment again."
        for name in left_out[:1]
    ]
    if not options.add and (names := names + left_out):
        remarks.append(
            f"{names[0]} is compiled, and no run reads its source. Give that with --add FILE."
        )
    return remarks
