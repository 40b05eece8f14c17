"""Define the command `train`."""

import time
from collections.abc import Mapping
from typing import Annotated

from typer import Argument, Option

import distmem
from distmem.cli.options import MemoryPath, WorkerCount
from distmem.cli.output import report_speed
from distmem.errors import DistmemError
from distmem.runtime.settings import Settings
from distmem.spaces.trainers import TRAINERS


def run_train_command(
    memory_path: MemoryPath,
    method: Annotated[str, Argument(metavar="|".join(TRAINERS))],
    name: Annotated[str | None, Option(help="The name of the vectors in queries.  [default: the method]")] = None,
    dimensions: Annotated[int | None, Option(help="[default: 300]")] = None,
    window: Annotated[int | None, Option(help="[default: 5 for word2vec, 10 for GloVe]")] = None,
    epochs: Annotated[int | None, Option(help="[default: 5 for word2vec, 10 for GloVe]")] = None,
    cbow: Annotated[bool, Option("--cbow", help="word2vec's CBOW instead of its skip-gram.")] = False,
    unit: Annotated[str | None, Option(metavar="lemma|form", help="[default: lemma]")] = None,
    min_count: Annotated[int | None, Option(metavar="N", help="[default: the memory's]")] = None,
    seed: Annotated[int | None, Option(help="[default: 0]")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any other setting: neg=15.")
    ] = None,
    workers: WorkerCount = None,
    force: Annotated[bool, Option("--force", help="Replace vectors of the same name.")] = False,
) -> None:
    """Train a baseline on exactly the memory's tokens."""
    from distmem.operations.train import check_training_settings, get_training_parameters  # defers numpy

    start_time = time.monotonic()
    if cbow and "architecture" not in get_training_parameters(method):
        raise DistmemError(f"--cbow is an architecture of word2vec, and does not apply to {method.lower()}. Remove it.")
    flag_settings = {
        "dimensions": dimensions,
        "window": window,
        "epochs": epochs,
        "architecture": "cbow" if cbow else None,
        "unit": unit,
        "min_count": min_count,
        "seed": seed,
        "workers": workers,
    }
    # --set may name anything, so the settings are validated before they become keyword arguments.
    settings = check_training_settings(method, _merge_settings(flag_settings, assignments or []))
    memory = distmem.open(memory_path)
    space = memory.train(method, name=name, force=force, **settings)
    report_speed(f"Trained {space.name}", memory.manifest.tokens, start_time)


def _merge_settings(flag_settings: Mapping[str, object], assignments: list[str]) -> Settings:
    """Add the values of --set to those of the other options, and reject any that contradicts one."""
    from distmem.query.parser import parse_settings  # defers lark

    settings = {key: value for key, value in flag_settings.items() if value is not None}
    for key, value in parse_settings(assignments).items():
        if settings.setdefault(key, value) != value:
            option = "--cbow" if key == "architecture" else f"--{key.replace('_', '-')} {settings[key]}"
            raise DistmemError(f"--set {key}={value} contradicts {option}. Pass only one of them.")
    return settings
