"""Check that the fast parser supports a pipeline, and read the pipeline's weights."""

import numpy as np
from spacy.language import Language
from thinc.api import Model

from distmem.numeric.arrays import allocate_aligned

_COMPONENTS = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]
_REQUIRED_SETTINGS = {
    "tok2vec.model.@architectures": "spacy.Tok2Vec.v2",
    "tok2vec.model.embed.@architectures": "spacy.MultiHashEmbed.v2",
    "tok2vec.model.embed.include_static_vectors": False,
    "tok2vec.model.encode.@architectures": "spacy.MaxoutWindowEncoder.v2",
    "tok2vec.model.encode.window_size": 1,
    "tok2vec.model.encode.maxout_pieces": 3,
    "tagger.model.@architectures": "spacy.Tagger.v2",
    "tagger.model.tok2vec.@architectures": "spacy.Tok2VecListener.v1",
    "parser.model.@architectures": "spacy.TransitionBasedParser.v2",
    "parser.model.tok2vec.@architectures": "spacy.Tok2VecListener.v1",
    "parser.model.extra_state_tokens": False,
    "parser.model.maxout_pieces": 2,
    "parser.model.use_upper": True,
    "parser.learn_tokens": False,
    "lemmatizer.mode": "rule",
    "lemmatizer.overwrite": False,
}


class UnsupportedArchitectureError(Exception):
    """A pipeline that the fast parser cannot reproduce. The message says how it differs."""


def check_architecture(nlp: Language) -> None:
    """Check a pipeline's components and their configuration.

    Args:
        nlp: The pipeline.

    Raises:
        UnsupportedArchitectureError: A component or a setting is not the one that the fast parser implements.
    """
    factories = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    if factories != _COMPONENTS or nlp.pipe_names != _COMPONENTS:
        raise UnsupportedArchitectureError(f"its components are {', '.join(nlp.pipe_names)}")
    components = nlp.config["components"]
    for path, expected in _REQUIRED_SETTINGS.items():
        setting = components
        for key in path.split("."):
            setting = setting.get(key, {})
        if setting != expected:
            raise UnsupportedArchitectureError(f"its {path} is not {expected}")


def find_layers(model: Model, name: str) -> list[Model]:
    """Find the layers of one kind in a network.

    Args:
        model: The network.
        name: The layers' name in thinc, such as `maxout`.

    Returns:
        The layers, in the order in which data flows through them.
    """
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def read_parameter(layer: Model, name: str) -> np.ndarray:
    """Read a layer's weights in double precision, so that transforming them rounds only once.

    Args:
        layer: The layer.
        name: The parameter's name, such as `W`.

    Returns:
        A float64 array of the parameter's shape.
    """
    return np.asarray(layer.get_param(name), np.float64)


def to_aligned_float32(weights: np.ndarray) -> np.ndarray:
    """Convert weights to the precision and layout that the kernels take.

    Args:
        weights: An array of any shape.

    Returns:
        An aligned float32 copy in C order.
    """
    aligned = allocate_aligned(weights.shape)
    aligned[...] = weights
    return aligned
