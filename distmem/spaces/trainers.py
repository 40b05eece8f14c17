"""Register the methods that train word vectors on a memory's tokens.

A new method is one module with a training function, and one entry in `TRAINERS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from distmem.errors import resolve_choice

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Trainer:
    """A method that trains word vectors.

    Attributes:
        function_path: The training function, as "module:function". It takes a `TokenStream` and annotated settings,
            `workers` among them, and returns the word and the context vectors.
        adds_contexts: Whether a query adds the context vectors to the word vectors by default.
        citation: The authors and the year, as the methods paragraph cites them.
        reference: The full reference.
        methods_template: The sentence for the methods paragraph. Its fields are the settings, `citation` and `tokens`.
    """

    function_path: str
    adds_contexts: bool
    citation: str
    reference: str
    methods_template: str

    def load_function(self) -> "Callable[..., tuple[np.ndarray, np.ndarray]]":
        """Import the training function, which may load numba or gensim.

        Returns:
            The function that `function_path` names.
        """
        return resolve_name(self.function_path)


TRAINERS = {
    "word2vec": Trainer(
        function_path="distmem.spaces.word2vec:train_word2vec",
        adds_contexts=False,
        citation="Mikolov et al. 2013",
        reference="Mikolov, T., Sutskever, I., Chen, K., Corrado, G. and Dean, J. (2013). Distributed representations "
        "of words and phrases and their compositionality. NIPS 26.",
        methods_template="A word2vec model ({citation}; {architecture}) was trained on {tokens}, with {dimensions} "
        "dimensions, a window of {window}, {epochs} epochs, {neg} negative samples, a smoothing exponent of {cds:g} "
        "and a subsampling threshold of {threshold:g}.",
    ),
    "glove": Trainer(
        function_path="distmem.spaces.glove:train_glove",
        adds_contexts=True,  # as its authors do
        citation="Pennington et al. 2014",
        reference="Pennington, J., Socher, R. and Manning, C. (2014). GloVe: global vectors for word representation. "
        "EMNLP.",
        methods_template="A GloVe model ({citation}) was trained on {tokens}, with {dimensions} dimensions, a window "
        "of {window}, {epochs} epochs, a weighting cutoff of {x_max:g}, a weighting exponent of {alpha:g} and a "
        "learning rate of {learning_rate:g}.",
    ),
}


def resolve_training_method(method: object) -> str:
    """Resolve a method's name, in any letter case.

    Args:
        method: The user's value.

    Returns:
        A key of `TRAINERS`.

    Raises:
        QueryError: There is no such method.
    """
    return resolve_choice("baseline", method, TRAINERS)
