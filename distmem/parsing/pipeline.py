"""Find a spaCy pipeline, and download the default one. Only the workers import spaCy itself."""

import logging
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path
from xxhash import xxh3_128_hexdigest

from distmem.errors import PipelineError
from distmem.runtime.downloads import fetch_conda_files

DEFAULT_PIPELINE = "en_core_web_sm"

# spaCy's pipelines are not on PyPI, and `spacy download` needs GitHub, which not every machine can reach.
_DEFAULT_VERSION = "3.8.0"
_CONDA_PACKAGE = f"noarch/spacy-model-{DEFAULT_PIPELINE}-{_DEFAULT_VERSION}-pyhd8ed1ab_0.conda"
_CONDA_PACKAGE_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_CONFIG_FILE = "config.cfg"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pipeline:
    """A picklable reference to a pipeline, which each worker loads once.

    Attributes:
        location: A package name or a directory that `spacy.load` accepts.
        stamp: A digest that changes if the pipeline's files or spaCy's version do.
        keeps_foreign_text: Whether all text is parsed as English, which naming the default pipeline requests.
    """

    location: str
    stamp: str
    keeps_foreign_text: bool = False

    @classmethod
    def find(cls, model: str | Path | None) -> Self:
        """Find a pipeline, and identify its version.

        Args:
            model: A pipeline's name or directory, or None for the default one.

        Returns:
            The reference.

        Raises:
            PipelineError: There is no such pipeline, or the default one cannot be downloaded.
        """
        location = find_pipeline(model)
        return cls(location, _compute_stamp(location), keeps_foreign_text=model == DEFAULT_PIPELINE)


def find_pipeline(model: str | Path | None = None) -> str:
    """Locate a pipeline. The default one is downloaded to the user's cache directory if it is not installed.

    Args:
        model: A pipeline's name or directory, or None for the default one.

    Returns:
        A package name or a directory that `spacy.load` accepts.

    Raises:
        PipelineError: There is no such pipeline, or the default one cannot be downloaded.
    """
    name = str(model or DEFAULT_PIPELINE)
    directory = Path(name).expanduser()
    # The directory of a pipeline's package holds the pipeline one level down.
    for config_path in (directory / _CONFIG_FILE, *directory.glob(f"{directory.name}-*/{_CONFIG_FILE}")):
        if config_path.is_file():
            return str(config_path.parent.resolve())
    if directory.is_dir():
        raise PipelineError(f"The directory {name} is not a spaCy pipeline: it has no {_CONFIG_FILE}.")
    if name.isidentifier() and find_spec(name):
        return name
    if name != DEFAULT_PIPELINE:
        raise PipelineError(
            f"There is no spaCy pipeline {name!r}. Install it (python -m spacy download NAME), "
            "or give the path of its directory."
        )
    return str(_fetch_default_pipeline())


def _fetch_default_pipeline() -> Path:
    """Return the cached directory of the default pipeline, downloading it first if it is absent."""
    cache_directory = user_cache_path("distmem")
    destination = cache_directory / f"{DEFAULT_PIPELINE}-{_DEFAULT_VERSION}"
    if destination.is_dir():
        return destination
    logger.warning(
        "Fetching spaCy's %s %s (12 MB) from conda-forge into %s", DEFAULT_PIPELINE, _DEFAULT_VERSION, cache_directory
    )
    patterns = [f"site-packages/{DEFAULT_PIPELINE}/{destination.name}/*"]
    try:
        fetch_conda_files(_CONDA_PACKAGE, _CONDA_PACKAGE_SHA256, patterns, destination)
    except OSError as error:
        raise PipelineError(
            f"Cannot fetch spaCy's {DEFAULT_PIPELINE} into {cache_directory}: {error}. Check the network, "
            f"or install it with `python -m spacy download {DEFAULT_PIPELINE}`, or give its directory with `model`."
        ) from error
    return destination


def _compute_stamp(location: str) -> str:
    """Return a digest of spaCy's version and of the path, size and time of each file of the pipeline."""
    package = find_spec(location) if location.isidentifier() else None
    directory = Path(package.origin).parent if package and package.origin else Path(location)
    file_stamps = []
    for path in sorted(directory.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            status = path.stat()
            file_stamps.append((str(path), status.st_size, status.st_mtime_ns))
    return xxh3_128_hexdigest(ascii((version("spacy"), file_stamps)).encode())
