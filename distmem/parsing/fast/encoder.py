"""Run the tok2vec network: hashed embeddings, then layers of convolution, maxout and normalization."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDS
from spacy.language import Language
from spacy.strings import get_string_id
from thinc.api import Model, NumpyOps

from distmem.numeric.arrays import allocate_aligned, compute_offsets
from distmem.numeric.categorical import LabelEncoder
from distmem.parsing.fast.architecture import (
    UnsupportedArchitectureError,
    find_layers,
    read_parameter,
    to_aligned_float32,
)
from distmem.parsing.fast.tokenizer import TokenType
from distmem.runtime.jit import compile_kernel

_KNOWN_FEATURES = {"NORM", "LOWER", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}

# Winograd's F(4, 3) (Lavin and Gray 2016) gives four outputs of a three-token window for six products
# where the direct sum takes twelve. This matrix turns the three filter taps into the six;
# `_transform_inputs` and `_combine_products` hold the other two transforms.
_FILTER_TRANSFORM = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], np.float64) / 24
TILE_SIZE = 4
_PRODUCTS_PER_TILE, _WINDOW_SIZE = _FILTER_TRANSFORM.shape
_BLOCK_TILES = 32  # few enough that a block's products stay in the processor's cache
_LAYER_NORM_EPSILON = 1e-8


class _Maxout(NamedTuple):
    """The parameters that follow a layer's product: its three pieces' bias, and the normalization's gain and shift."""

    bias: np.ndarray
    gain: np.ndarray
    shift: np.ndarray


def _read_layers(model: Model) -> list[tuple[np.ndarray, _Maxout]]:
    """Read each maxout layer. Its weights have shape (inputs, outputs), with each piece's outputs contiguous."""
    layers = []
    for maxout, norm in zip(find_layers(model, "maxout"), find_layers(model, "layernorm"), strict=True):
        weights = read_parameter(maxout, "W").transpose(2, 1, 0)
        parameters = _Maxout(
            bias=to_aligned_float32(read_parameter(maxout, "b").T.ravel()),
            gain=to_aligned_float32(read_parameter(norm, "G")),
            shift=to_aligned_float32(read_parameter(norm, "b")),
        )
        layers.append((weights.reshape(len(weights), -1), parameters))
    return layers


class Embedder:
    """The embedding layer, whose vector for a token depends only on the token's type and trailing space.

    Args:
        nlp: The pipeline.

    Raises:
        UnsupportedArchitectureError: The pipeline embeds an unsupported feature.
    """

    def __init__(self, nlp: Language) -> None:
        model = nlp.get_pipe("tok2vec").model.get_ref("embed")  # type: ignore[attr-defined]
        self._feature_names = find_layers(model, "extract_features")[0].attrs["columns"]
        if unknown_features := set(self._feature_names) - _KNOWN_FEATURES:
            raise UnsupportedArchitectureError(f"it embeds {', '.join(map(str, unknown_features))}")
        self._feature_getters = nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
        hash_layers = find_layers(model, "hashembed")
        tables = [read_parameter(layer, "E") for layer in hash_layers]
        self._seeds = [layer.attrs["seed"] for layer in hash_layers]
        self._table_bounds = compute_offsets([len(table) for table in tables])
        ((weights, self._maxout),) = _read_layers(model)
        # Multiplying the tables by the weights beforehand leaves only a sum of rows for each type, and a
        # sum does not depend on which other types happen to be embedded with it.
        blocks = np.split(weights, len(tables))
        products = [table @ block for table, block in zip(tables, blocks, strict=True)]
        self._table = to_aligned_float32(np.vstack(products))

    def extract_features(self, types: Sequence[TokenType]) -> np.ndarray:
        """Compute the values that spaCy hashes for each type.

        Args:
            types: The token types.

        Returns:
            A uint64 array of shape (types, features). SPACY and IS_SPACE are left at 0.
        """
        features = np.zeros((len(types), len(self._feature_names)), np.uint64)
        for column, name in enumerate(self._feature_names):
            if name in ("SPACY", "IS_SPACE"):
                continue
            get_feature = self._feature_getters[IDS[name]]
            if name == "NORM":
                strings = [norm or get_feature(form) for form, norm in types]
            else:
                strings = [get_feature(form) for form, _ in types]
            encoder = LabelEncoder[str]()
            codes = encoder.encode_all(strings)
            features[:, column] = np.fromiter(map(get_string_id, encoder), np.uint64)[codes]
        return features

    def embed_types(self, features: np.ndarray, spaces: np.ndarray) -> np.ndarray:
        """Compute the embedding of each type.

        Args:
            features: Rows from `extract_features`, shape (types, features).
            spaces: 1 if a space follows the token and 0 if not, shape (types,).

        Returns:
            A float32 array of shape (types, width).
        """
        rows = []
        for column, name in enumerate(self._feature_names):
            keys = np.ascontiguousarray(spaces if name == "SPACY" else features[:, column], np.uint64)
            start, end = self._table_bounds[column : column + 2].tolist()
            rows.append(start + NumpyOps().hash(keys, self._seeds[column]) % (end - start))
        vectors = np.zeros((len(features), len(self._maxout.gain)), np.float32)
        _embed_rows(self._table, np.hstack(rows), *self._maxout, vectors)
        return vectors


class Encoder:
    """The residual convolution layers that mix each token's vector with its neighbours'.

    Args:
        nlp: The pipeline.

    Attributes:
        padding: The number of rows of zeros that spaCy puts around each text.
    """

    def __init__(self, nlp: Language) -> None:
        model = nlp.get_pipe("tok2vec").model.get_ref("encode")  # type: ignore[attr-defined]
        self.padding: int = model.attrs["pad"]
        self._layers = [
            (to_aligned_float32(np.tensordot(_FILTER_TRANSFORM, np.split(weights, _WINDOW_SIZE), axes=1)), maxout)
            for weights, maxout in _read_layers(model)
        ]
        first_filters, _ = self._layers[0]
        _, input_width, output_width = first_filters.shape
        self._inputs = allocate_aligned((_PRODUCTS_PER_TILE, _BLOCK_TILES, input_width))
        self._products = allocate_aligned((_PRODUCTS_PER_TILE, _BLOCK_TILES, output_width))

    def encode_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """Apply every layer. Overwrites `vectors` to avoid an allocation.

        Args:
            vectors: Float32 rows in complete tiles, between a first and a last row of zeros: shape
                (tiles × TILE_SIZE + 2, width).

        Returns:
            The encoded rows, in the same layout.
        """
        tile_count = (len(vectors) - 2) // TILE_SIZE
        buffers = [vectors, allocate_aligned(vectors.shape)]
        for filters, maxout in self._layers:
            source, target = buffers
            for first_tile in range(0, tile_count, _BLOCK_TILES):
                block_tiles = min(_BLOCK_TILES, tile_count - first_tile)
                rows = slice(first_tile * TILE_SIZE, (first_tile + block_tiles) * TILE_SIZE + 2)
                _transform_inputs(source[rows], self._inputs)
                np.matmul(self._inputs[:, :block_tiles], filters, out=self._products[:, :block_tiles])
                _combine_products(self._products, *maxout, source[rows], target[rows])
            buffers.reverse()
        return buffers[0]


@compile_kernel(fastmath=True, error_model="numpy", inline="always")
def _add_normalized_maxout(
    pieces: np.ndarray, gain: np.ndarray, shift: np.ndarray, residual: np.ndarray, out: np.ndarray
) -> None:
    """Write `residual` plus the layer-normalized maximum of three contiguous pieces to `out`."""
    width = len(gain)
    first = pieces[:width]
    second = pieces[width : 2 * width]
    third = pieces[2 * width :]
    total = np.float32(0)
    squares = np.float32(0)
    for i in range(width):
        best = max(first[i], second[i], third[i])
        out[i] = best
        total += best
    mean = total / np.float32(width)
    for i in range(width):
        squares += (out[i] - mean) * (out[i] - mean)
    scale = np.float32(1) / np.sqrt(squares / np.float32(width) + np.float32(_LAYER_NORM_EPSILON))
    for i in range(width):
        out[i] = residual[i] + (out[i] - mean) * scale * gain[i] + shift[i]


@compile_kernel(fastmath=True, error_model="numpy")
def _embed_rows(
    table: np.ndarray, rows: np.ndarray, bias: np.ndarray, gain: np.ndarray, shift: np.ndarray, out: np.ndarray
) -> None:
    """Sum each token's `rows` of `table`, and write the normalized maxout of the sum to `out`."""
    pieces = np.empty_like(bias)
    no_residual = np.zeros_like(gain)
    for token in range(len(rows)):
        for i in range(len(bias)):
            pieces[i] = bias[i]
        for row in rows[token]:
            for i in range(len(bias)):
                pieces[i] += table[row, i]
        _add_normalized_maxout(pieces, gain, shift, no_residual, out[token])


@compile_kernel(fastmath=True)
def _transform_inputs(vectors: np.ndarray, out: np.ndarray) -> None:
    """Apply Winograd's input transform to each tile of `vectors`, with the row on each side of it."""
    # float32 constants keep the arithmetic in single precision.
    two = np.float32(2)
    four = np.float32(4)
    five = np.float32(5)
    for tile in range((len(vectors) - 2) // TILE_SIZE):
        x = vectors[tile * TILE_SIZE :]
        width = x.shape[1]
        # A loop for each output, since the compiler does not vectorize a loop that writes many rows.
        for i in range(width):
            out[0, tile, i] = four * x[0, i] - five * x[2, i] + x[4, i]
        for i in range(width):
            out[1, tile, i] = x[3, i] + x[4, i] - four * (x[1, i] + x[2, i])
        for i in range(width):
            out[2, tile, i] = x[4, i] - x[3, i] + four * (x[1, i] - x[2, i])
        for i in range(width):
            out[3, tile, i] = x[4, i] - x[2, i] + two * (x[3, i] - x[1, i])
        for i in range(width):
            out[4, tile, i] = x[4, i] - x[2, i] - two * (x[3, i] - x[1, i])
        for i in range(width):
            out[5, tile, i] = four * x[1, i] - five * x[3, i] + x[5, i]


@compile_kernel(fastmath=True, error_model="numpy")
def _combine_products(
    products: np.ndarray, bias: np.ndarray, gain: np.ndarray, shift: np.ndarray, vectors: np.ndarray, out: np.ndarray
) -> None:
    """Apply Winograd's output transform to each tile's products, and write `vectors` plus their maxout to `out`."""
    two = np.float32(2)
    four = np.float32(4)
    eight = np.float32(8)
    y0 = np.empty_like(bias)
    y1 = np.empty_like(bias)
    y2 = np.empty_like(bias)
    y3 = np.empty_like(bias)
    for tile in range((len(vectors) - 2) // TILE_SIZE):
        for i in range(len(bias)):
            m1 = products[1, tile, i]
            m2 = products[2, tile, i]
            m3 = products[3, tile, i]
            m4 = products[4, tile, i]
            y0[i] = bias[i] + (m1 + m2) + (m3 + m4) + products[0, tile, i]
            y1[i] = bias[i] + (m1 - m2) + two * (m3 - m4)
            y2[i] = bias[i] + (m1 + m2) + four * (m3 + m4)
            y3[i] = bias[i] + (m1 - m2) + eight * (m3 - m4) + products[5, tile, i]
        for row, pieces in enumerate((y0, y1, y2, y3), tile * TILE_SIZE + 1):
            _add_normalized_maxout(pieces, gain, shift, vectors[row], out[row])
