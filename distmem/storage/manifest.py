"""Read and write `manifest.json`: what a memory was built from, and which parts are its current ones."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from distmem.errors import StorageError
from distmem.links.syntax import LINK_RULES
from distmem.runtime.atomic import open_atomic
from distmem.storage.diagnosis import CORRUPTED, MISSING, make_damaged_error
from distmem.storage.layout import CHECKSUMS, MANIFEST, PART_NAME, SHARDS, TENSORS, TRAINED, VOCABULARY
from distmem.storage.migrations import MIGRATIONS, ManifestContent

FORMAT = "distmem"
FORMAT_VERSION = 2
IMPORTED = "imported"  # in `Manifest.trained`, the name and the method of an imported matrix


@dataclass(frozen=True)
class Manifest:
    """One version of a memory's metadata. The field names are the keys of `manifest.json`.

    Attributes:
        built_by: The program and version that built the memory.
        sources: The inputs, each with at least its `name` and `format`.
        pipeline: The spaCy pipeline's `name`, `version`, `spacy` version and `runner`; None for parsed input.
        min_count: The lowest frequency of a word in the vocabulary.
        documents: The number of documents.
        sentences: The number of sentences.
        tokens: The number of tokens.
        shards: The parts that hold the parse, in corpus order. An imported memory has none.
        vocabulary: The part that holds the vocabulary.
        tensors: The part of each link scheme's tensor.
        trained: The `part`, `method` and `settings` of each set of trained vectors, and `outdated` after an `add`.
        names: The text of the resolved expression behind each name that `let` has defined.
        is_min_count_fixed: Whether the user chose `min_count`. Otherwise it grows with the corpus.
        link_rules: The version of the rules that counted the vocabulary and the tensors.
        keep_duplicates: Whether `build` and `add` store repeated text.
        report: The count of each kind of change to, or omission from, the input.
        format_version: The format of the file that was read.
    """

    built_by: str
    sources: list[dict[str, Any]]
    pipeline: dict[str, str] | None
    min_count: int
    documents: int
    sentences: int
    tokens: int
    shards: list[str]
    vocabulary: str
    tensors: dict[str, str]
    trained: dict[str, dict[str, Any]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    is_min_count_fixed: bool = False
    link_rules: int = LINK_RULES
    keep_duplicates: bool = False
    report: dict[str, int] = field(default_factory=dict)
    format_version: int = field(default=FORMAT_VERSION, compare=False)

    def has_corpus_of(self, other: "Manifest") -> bool:
        """Compare the corpus of two versions.

        Args:
            other: Another version of the manifest.

        Returns:
            Whether both have the same shards and the same vocabulary.
        """
        return self.shards == other.shards and self.vocabulary == other.vocabulary

    def list_parts(self) -> list[Path]:
        """List the current parts.

        Returns:
            Their paths relative to the memory directory, each once.
        """
        names_by_kind = {
            SHARDS: self.shards,
            VOCABULARY: [self.vocabulary],
            TENSORS: list(self.tensors.values()),
            TRAINED: [entry["part"] for entry in self.trained.values()],
        }
        return [Path(kind, name) for kind, names in names_by_kind.items() for name in dict.fromkeys(names)]


def write_manifest(directory: Path, manifest: Manifest) -> None:
    """Write a manifest atomically, in the current format.

    Args:
        directory: The memory directory.
        manifest: The manifest.

    Raises:
        StorageError: The file cannot be written.
    """
    content = {"format": FORMAT, **asdict(manifest), "format_version": FORMAT_VERSION}
    with open_atomic(directory / MANIFEST) as file:
        file.write(json.dumps(content, indent=1).encode() + b"\n")


def read_manifest(directory: Path) -> Manifest:
    """Read, migrate and validate a manifest. The file is not changed.

    Args:
        directory: The memory directory.

    Returns:
        The manifest.

    Raises:
        StorageError: `directory` is not a memory, or the manifest is unreadable, damaged or of a later format.
    """
    path = directory / MANIFEST
    try:
        if not directory.exists():
            raise StorageError(f"There is no memory at {directory}. Make one with: distmem build INPUT -o {directory}")
        if not is_memory(directory):
            raise StorageError(f"{directory} is not a memory: it has no {MANIFEST} that distmem wrote.")
        content = json.loads(path.read_bytes())
        del content["format"]
        manifest = Manifest(**_migrate_content(content, path))
        if not _is_well_formed(manifest):
            raise make_damaged_error(path, CORRUPTED)
    except FileNotFoundError:
        raise make_damaged_error(path, MISSING) from None
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, AttributeError):
        raise make_damaged_error(path, CORRUPTED) from None
    return manifest


def read_manifest_stamp(directory: Path) -> tuple[int, ...] | None:
    """Identify the current version of a manifest without reading it.

    Args:
        directory: The memory directory.

    Returns:
        A value that changes whenever the file is replaced, or None if the file cannot be accessed.
    """
    try:
        status = (directory / MANIFEST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def is_memory(directory: Path) -> bool:
    """Test whether distmem made a directory.

    Args:
        directory: Any path.

    Returns:
        Whether it is a memory, even one whose manifest has since been lost.
    """
    try:
        return json.loads((directory / MANIFEST).read_bytes())["format"] == FORMAT
    except (OSError, ValueError, TypeError, KeyError):
        return any(PART_NAME.fullmatch(path.parent.name) for path in directory.glob(f"{VOCABULARY}/*/{CHECKSUMS}"))


def _migrate_content(content: ManifestContent, path: Path) -> ManifestContent:
    """Apply the migrations from the format of `content`, which was read from `path`, to the current one."""
    version = content["format_version"]
    if version != FORMAT_VERSION and version not in MIGRATIONS:
        raise StorageError(
            f"{path} gives format version {version}, and this distmem reads versions 1 to {FORMAT_VERSION}. "
            "Upgrade distmem."
        )
    for earlier_version in range(version, FORMAT_VERSION):
        content = MIGRATIONS[earlier_version](content)
    return content


def _is_well_formed(manifest: Manifest) -> bool:
    """Return whether the fields have the structure that their readers assume."""
    integers = [manifest.min_count, manifest.documents, manifest.sentences, manifest.tokens, manifest.link_rules]
    integers += manifest.report.values()
    return (
        bool(manifest.tensors or manifest.trained)
        and all(PART_NAME.fullmatch(part.name) for part in manifest.list_parts())
        and all(source.keys() >= {"name", "format"} for source in manifest.sources)
        and (manifest.pipeline is None or manifest.pipeline.keys() >= {"name", "version", "spacy", "runner"})
        and all(isinstance(definition, str) for definition in manifest.names.values())
        and all(entry.keys() >= {"method", "settings"} for entry in manifest.trained.values())
        and all(isinstance(value, int) for value in integers)
    )
