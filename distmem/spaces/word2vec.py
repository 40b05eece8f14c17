"""word2vec (Mikolov et al. 2013), trained by gensim."""

import tempfile
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from distmem.corpus.tokens import END_OF_SENTENCE, TokenStream
from distmem.errors import QueryError, convert_write_errors
from distmem.runtime.progress import show_progress
from distmem.runtime.resources import get_core_count, require_memory
from distmem.runtime.settings import Count, Fraction, Iterations, Range, Rank, Seed, WindowSize, validate_settings

_TOKEN_BATCH_SIZE = 1 << 22
_BYTES_PER_VALUE = 20  # five float32 arrays: gensim's two, our reordered copies, and a temporary


@validate_settings("word2vec")
def train_word2vec(
    stream: TokenStream,
    dimensions: Rank = 300,
    window: WindowSize = 5,
    epochs: Iterations = 5,
    architecture: Literal["skipgram", "cbow"] = "skipgram",
    neg: Annotated[int, Range(1, 1000)] = 5,
    cds: Fraction = 0.75,
    threshold: Annotated[float, Range(0, 0.5)] = 1e-3,
    seed: Seed = 0,
    workers: Count | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Train word2vec by negative sampling.

    Args:
        stream: The corpus's tokens.
        dimensions: The length of each vector.
        window: The maximum number of tokens to each side.
        epochs: The number of passes over the corpus.
        architecture: "skipgram" predicts each context from the word; "cbow" predicts the word from its contexts.
        neg: The number of negative samples per example.
        cds: The exponent of the frequencies in the distribution of negative samples.
        threshold: The relative frequency above which tokens are subsampled. 0 disables subsampling.
        seed: The random seed.
        workers: The number of threads. None uses every core. Only 1 gives the same vectors every time.

    Returns:
        The word vectors and the context vectors, each float32 of shape (len(stream.labels), dimensions).

    Raises:
        QueryError: A setting is invalid, gensim is not installed, or there is not enough free memory.
        StorageError: The temporary copy of the corpus cannot be written.
    """
    try:
        from gensim.models import Word2Vec  # defers gensim
        from gensim.models.callbacks import CallbackAny2Vec  # defers gensim
    except ImportError as error:
        raise QueryError(
            f"Training word2vec needs gensim, which cannot be imported ({error}). Run `pip install gensim`. On "
            "Python 3.14, where it has no wheel, install it from conda-forge or train under Python 3.13. "
            "GloVe works without it."
        ) from error
    byte_count = _BYTES_PER_VALUE * len(stream.labels) * dimensions
    require_memory(byte_count, "word2vec", "Use fewer `dimensions` or a higher `min_count`.")
    model = Word2Vec(
        vector_size=dimensions,
        window=window,
        sg=architecture == "skipgram",
        negative=neg,
        ns_exponent=cds,
        sample=threshold,
        min_count=1,
        seed=seed,
        workers=workers or get_core_count(),
    )
    # gensim gets each token's id as its key, so it need not count the tokens, and a token may contain a space.
    keys = list(map(str, range(len(stream.labels))))
    model.build_vocab_from_freq(dict(zip(keys, stream.frequency.tolist(), strict=True)))
    token_count = int(stream.frequency.sum())
    with convert_write_errors(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as directory:
        # gensim's threads read a file without taking the GIL, which they need for an iterable.
        path = Path(directory, "tokens.txt")
        _write_sentences(stream, keys, path)
        with show_progress("word2vec", epochs) as advance_progress:
            callback = CallbackAny2Vec()
            callback.on_epoch_end = lambda _: advance_progress(1, token_count)
            model.train(corpus_file=str(path), total_words=token_count, epochs=epochs, callbacks=[callback])
    order = [model.wv.key_to_index[key] for key in keys]
    return model.wv.vectors[order], model.syn1neg[order]


def _write_sentences(stream: TokenStream, keys: list[str], path: Path) -> None:
    """Write one sentence per line, as the space-separated keys of its tokens."""
    text_by_id = np.array([f"{key} " for key in keys] + ["", ""], "S")  # the last two are for the negative ids
    text_by_id[END_OF_SENTENCE] = "\n"
    with path.open("wb") as file:
        for start in range(0, len(stream.ids), _TOKEN_BATCH_SIZE):
            padded_text = text_by_id[stream.ids[start : start + _TOKEN_BATCH_SIZE]].tobytes()
            file.write(padded_text.translate(None, b"\0"))
