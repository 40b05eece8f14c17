"""Read the parts that one version of a manifest lists, each when it is first needed."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import cast

from distmem.corpus.parsed import ParsedCorpus, ShardText
from distmem.corpus.vocabulary import Vocabulary
from distmem.errors import make_no_corpus_error
from distmem.spaces.axes import Axis
from distmem.storage.diagnosis import make_moved_error
from distmem.storage.layout import SHARDS, TENSORS, TRAINED, VOCABULARY
from distmem.storage.manifest import Manifest, read_manifest
from distmem.storage.parts import Columns, read_part, read_record
from distmem.storage.transactions import ManifestChange, update_memory
from distmem.tensor.cells import Cells
from distmem.tensor.tensor import Tensor

_MAX_OPEN_SHARDS = 24  # each keeps a few files open


class MemoryStore:
    """The stored data of one version of a memory.

    Args:
        path: The memory directory.

    Attributes:
        path: The memory directory, as an absolute path.
        manifest: The version that this store reads. It never changes; `reload_store` gives a later one.

    Raises:
        StorageError: `path` is not a readable memory.
    """

    def __init__(self, path: Path) -> None:
        self.manifest = read_manifest(path)
        self.path = path.absolute()
        self._tensors: dict[str, Tensor] = {}
        # Caching a bound method would make a reference cycle that keeps the files open.
        self._read_cached_text = lru_cache(_MAX_OPEN_SHARDS)(partial(_read_text, self.path, self.manifest.shards))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The words, with their frequencies and forms."""
        return read_record(Vocabulary, self.vocabulary_path)

    @cached_property
    def words(self) -> Axis:
        """The axis of words that all tensors share."""
        return Axis(self.vocabulary.words)

    @property
    def vocabulary_path(self) -> Path:
        """The part that holds the vocabulary."""
        return self.path / VOCABULARY / self.manifest.vocabulary

    @property
    def shard_paths(self) -> list[Path]:
        """The parts that hold the parse, in corpus order."""
        return [self.path / SHARDS / name for name in self.manifest.shards]

    def get_tensor_path(self, scheme: str) -> Path:
        """Locate a tensor.

        Args:
            scheme: A key of `manifest.tensors`.

        Returns:
            The part that holds its cells.
        """
        return self.path / TENSORS / self.manifest.tensors[scheme]

    def get_trained_path(self, name: str) -> Path:
        """Locate trained vectors or an imported matrix.

        Args:
            name: A key of `manifest.trained`.

        Returns:
            The part that holds them.
        """
        return self.path / TRAINED / self.manifest.trained[name]["part"]

    def load_tensor(self, scheme: str) -> Tensor:
        """Read a tensor, once.

        Args:
            scheme: A key of `manifest.tensors`.

        Returns:
            The tensor of raw counts, or of imported weights.

        Raises:
            StorageError: Its part is missing or damaged.
        """
        if scheme not in self._tensors:
            cells = read_record(Cells, self.get_tensor_path(scheme))
            self._tensors[scheme] = Tensor(scheme, self.words, cells)
        return self._tensors[scheme]

    def read_trained_columns(self, name: str) -> Columns:
        """Read trained vectors or an imported matrix.

        Args:
            name: A key of `manifest.trained`.

        Returns:
            The columns `tokens`, `vectors` and `contexts`, or those of an imported space.

        Raises:
            StorageError: The part is missing or damaged.
        """
        return read_part(self.get_trained_path(name))

    def iter_shards(self) -> Iterator[ParsedCorpus]:
        """Read the stored parse.

        Returns:
            An iterator that reads one shard at a time, in corpus order.
        """
        return (read_record(ParsedCorpus, path) for path in self.shard_paths)

    def read_shard_text(self, shard_index: int) -> ShardText:
        """Read the text of a shard. The most recently used shards stay open.

        Args:
            shard_index: An index into `manifest.shards`.

        Returns:
            The columns, whose strings are decoded on access.

        Raises:
            StorageError: The shard is missing or damaged.
        """
        return self._read_cached_text(shard_index)

    def require_directory(self) -> None:
        """Check that the memory directory still exists, so that a write does not recreate its path.

        Raises:
            StorageError: The memory has been moved or deleted.
        """
        if not self.path.is_dir():
            raise make_moved_error(self.path)

    def require_corpus(self, operation: str) -> None:
        """Check that the memory holds a parse.

        Args:
            operation: What needs it, as the subject of the error message.

        Raises:
            QueryError: The memory was imported.
        """
        if not self.manifest.shards:
            raise make_no_corpus_error(operation)

    def update_manifest(self, change: ManifestChange, staging: Path | None = None) -> Manifest:
        """Change the stored manifest. This store continues to read the old version.

        Args:
            change: A function from the latest manifest to the new one.
            staging: A directory, laid out like a memory, with the new parts to move in.

        Returns:
            The new manifest.

        Raises:
            StorageError: The memory is read-only or was moved, or its corpus has changed since this version.
        """
        self.require_directory()
        return update_memory(self.path, self.manifest, change, staging)

    def reload_store(self) -> "MemoryStore":
        """Open the current version of the memory.

        Returns:
            A new store, which shares the loaded data that is still current.

        Raises:
            StorageError: The manifest cannot be read.
        """
        latest = MemoryStore(self.path)
        if not latest.manifest.has_corpus_of(self.manifest):
            return latest
        reloaded = copy(self)
        reloaded.manifest = latest.manifest
        reloaded._tensors = {
            scheme: tensor
            for scheme, tensor in self._tensors.copy().items()  # another thread may be adding one
            if latest.manifest.tensors.get(scheme) == self.manifest.tensors[scheme]
        }
        return reloaded


@lru_cache(maxsize=1)
def load_word_ids(vocabulary_path: Path) -> dict[str, int]:
    """Read a vocabulary as a mapping. The result is cached, since a worker needs it for every shard.

    Args:
        vocabulary_path: The part that holds the vocabulary.

    Returns:
        Each word's index.

    Raises:
        StorageError: The part is missing or damaged.
    """
    words = read_record(Vocabulary, vocabulary_path).words
    return {word: index for index, word in enumerate(words)}


def _read_text(memory_path: Path, shard_names: list[str], shard_index: int) -> ShardText:
    """Read the text columns of one shard."""
    shard_path = memory_path / SHARDS / shard_names[shard_index]
    return cast(ShardText, read_part(shard_path, ShardText.__required_keys__, lazy=True))
