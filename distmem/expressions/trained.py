"""Load a memory's trained vectors, or its imported matrix, as a space."""

from distmem.errors import QueryError
from distmem.expressions.registry import FUNCTIONS
from distmem.query.nodes import Call
from distmem.runtime.settings import get_settings, validate_settings
from distmem.spaces.axes import Axis
from distmem.spaces.space import Space
from distmem.spaces.trainers import TRAINERS
from distmem.storage.manifest import IMPORTED, Manifest
from distmem.storage.space_columns import restore_space
from distmem.storage.store import MemoryStore


def refers_to_trained_vectors(call: Call, manifest: Manifest) -> bool:
    """Test whether a call names trained vectors.

    Vectors that were stored before a function took their name keep it, unless the call has the function's settings.

    Args:
        call: A call.
        manifest: The version of the memory.

    Returns:
        True for trained vectors and an imported matrix.
    """
    if call.inputs or call.function not in manifest.trained:
        return False
    return call.function not in FUNCTIONS or call.settings.keys() <= get_settings(load_trained_vectors).keys()


@validate_settings("trained vectors")
def load_trained_vectors(
    store: MemoryStore, name: str, add_context: bool | None = None, outdated: bool = False
) -> Space:
    """Load trained vectors. The settings are part of the expression language.

    Args:
        store: The memory.
        name: A key of `store.manifest.trained`.
        add_context: Whether to add each word's context vector to its own. The default depends on the trainer:
            GloVe's are added, as by Pennington, Socher and Manning (2014), and word2vec's are not.
        outdated: Whether to accept vectors that were trained before documents were added.

    Returns:
        The space.

    Raises:
        QueryError: The vectors are outdated, and `outdated` is false.
    """
    entry = store.manifest.trained[name]
    if entry.get("outdated") and not outdated:
        raise QueryError(
            f"{name} was trained before documents were added. Train it again, "
            f"or ask for the old vectors as {name}(outdated=true)."
        )
    columns = store.read_trained_columns(name)
    method = entry["method"]
    if method == IMPORTED:
        return restore_space(columns, name)
    if add_context is None:
        add_context = method in TRAINERS and TRAINERS[method].adds_contexts
    matrix = columns["vectors"] + columns["contexts"] if add_context else columns["vectors"]
    return Space(matrix, Axis(columns["tokens"]), Axis(range(matrix.shape[1])), name)
