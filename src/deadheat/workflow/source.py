"""Which experiment a Snakefile is to run: the file that was named, or its `config`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.experiment.model import Experiment
from deadheat.resolving.load import load_experiment, load_mapping
from deadheat.workflow.launch import EXPERIMENT_VARIABLE


def read_experiment(snakemake: Any, config: Mapping[str, Any], default: Path) -> Experiment:
    dry_run = snakemake.output_settings.dryrun
    told = [os.environ.pop(EXPERIMENT_VARIABLE)] if EXPERIMENT_VARIABLE in os.environ else []
    is_module = not snakemake.modifier.is_main_snakefile()
    if is_module and not config:
        raise DeadheatError("The module needs an experiment. Give it one under `config:`.")
    files = [*told, *snakemake.overwrite_configfiles]
    if is_module or (config and not files and not snakemake.config_settings.config):
        return load_mapping(config, dry_run, from_yaml=True)
    if len(files) > 1 or snakemake.config_settings.config:
        raise DeadheatError(
            "An experiment is one file, so that the file is its whole record. "
            "Give one --configfile, after any targets, and no --config."
        )
    path = Path(files[0] if files else default).absolute()
    path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return load_experiment(path, dry_run)
