"""Reproduce spaCy's greedy, non-monotonic arc-eager parser (Honnibal and Johnson 2015)."""

from typing import Any

import numpy as np
from spacy.language import Language

from distmem.numeric.arrays import allocate_aligned
from distmem.numeric.categorical import LabelEncoder
from distmem.parsing.fast.architecture import (
    UnsupportedArchitectureError,
    find_layers,
    read_parameter,
    to_aligned_float32,
)
from distmem.runtime.jit import compile_kernel

_MOVE_LETTERS = "SDLRB"
SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(len(_MOVE_LETTERS))
NONE = -1  # no token, action or label
ROOT = 0  # the code of the root's label
_FEATURE_COUNT = 8  # the tokens that describe a parser state
_HIDDEN_STEP = 16  # the hidden units that `_score_actions` adds in one pass
_ACTION_ALIGNMENT = 32  # the scores are padded to a multiple of this, which fills vector registers
_MIN_SCORE = -1e38  # near the lowest float32; fastmath assumes that there are no infinities


class ArcEager:
    """The dependency parser, which computes heads, relations and sentence starts from the encoder's vectors.

    Args:
        nlp: The pipeline.

    Attributes:
        relations: The dependency labels, by code.

    Raises:
        UnsupportedArchitectureError: The pipeline's parser has untrained labels or an unsupported width.
    """

    def __init__(self, nlp: Language) -> None:
        parser: Any = nlp.get_pipe("parser")
        if parser.model.attrs["unseen_classes"]:
            raise UnsupportedArchitectureError("its parser has labels that it was not trained on")
        (projection,) = find_layers(parser.model.get_ref("tok2vec"), "linear")
        lower = parser.model.get_ref("lower")
        upper = parser.model.get_ref("upper")
        if lower.get_dim("nO") % _HIDDEN_STEP:
            raise UnsupportedArchitectureError(f"its parser's hidden width is not a multiple of {_HIDDEN_STEP}")

        self._projection = to_aligned_float32(read_parameter(projection, "W").T)
        self._projection_bias = to_aligned_float32(read_parameter(projection, "b"))
        weights = read_parameter(lower, "W").transpose(3, 0, 2, 1)  # input, feature, piece, unit
        self._feature_weights = to_aligned_float32(weights.reshape(len(weights), -1))
        self._missing_token_features = to_aligned_float32(read_parameter(lower, "pad")[0].transpose(0, 2, 1).ravel())
        self._feature_buffer = np.empty((0, 0), np.float32)  # reused, since new pages cost as much as the product
        self._hidden_bias = to_aligned_float32(read_parameter(lower, "b").T.ravel())

        # Actions are grouped by move, so that each move's actions are one range of the scores.
        action_names = [parser.moves.get_class_name(action) for action in range(parser.moves.n_moves)]
        moves = np.array([_MOVE_LETTERS.index(name[0]) for name in action_names])
        order = np.argsort(moves, kind="stable")
        self._move_bounds = np.searchsorted(moves[order], np.arange(len(_MOVE_LETTERS) + 1))
        padding = -len(order) % _ACTION_ALIGNMENT
        self._action_weights = to_aligned_float32(np.pad(read_parameter(upper, "W")[order].T, [(0, 0), (0, padding)]))
        self._action_bias = to_aligned_float32(np.pad(read_parameter(upper, "b")[order], (0, padding)))

        # An action is named like "L-dobj". The label "dobj||xcomp" marks a dobj that was lifted from its xcomp head
        # to make the tree projective.
        labels = LabelEncoder[str]({"ROOT": ROOT})
        self._action_labels = labels.encode_all(action_names[action].partition("-")[2] for action in order)
        label_parts = [label.partition("||") for label in labels]
        self._plain_labels = labels.encode_all(plain for plain, _, _ in label_parts)
        self._true_head_labels = np.array([labels[head] if head else NONE for _, _, head in label_parts])
        self.relations = list(labels)

    def parse_vectors(self, vectors: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Parse consecutive paragraphs.

        Args:
            vectors: The encoder's float32 vectors, shape (tokens, width).
            bounds: The offsets of the paragraphs, shape (paragraphs + 1,).

        Returns:
            An int32 array of shape (3, tokens): the distance to the head, the code of the relation, and 1 at the
            start of a sentence.
        """
        if len(self._feature_buffer) <= len(vectors):
            self._feature_buffer = allocate_aligned((2 * len(vectors), len(self._missing_token_features)))
        features = self._feature_buffer[: len(vectors) + 1]
        np.matmul(vectors @ self._projection + self._projection_bias, self._feature_weights, out=features[:-1])
        features[NONE] = self._missing_token_features
        heads, labels = _decode_paragraphs(
            features.reshape(len(features), _FEATURE_COUNT, -1),
            bounds,
            self._hidden_bias,
            self._action_weights,
            self._action_bias,
            self._move_bounds,
            self._action_labels,
        )
        return _restore_trees(heads, labels, self._plain_labels, self._true_head_labels)


@compile_kernel(fastmath=True, inline="always")
def _score_actions(
    features: np.ndarray,
    tokens: tuple[int, ...],
    hidden_bias: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
    pieces: np.ndarray,
    hidden: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Write every action's score in the state that `tokens` describe to `scores`. `pieces` and `hidden` are buffers."""
    for i in range(len(pieces)):
        total = hidden_bias[i]
        for feature in range(_FEATURE_COUNT):
            total += features[tokens[feature], feature, i]
        pieces[i] = total
    width = len(weights)
    second_pieces = pieces[width:]
    for i in range(width):
        hidden[i] = max(pieces[i], second_pieces[i])
    for action in range(len(scores)):
        scores[action] = bias[action]
    for step in range(width // _HIDDEN_STEP):
        for action in range(len(scores)):
            total = scores[action]
            for offset in range(_HIDDEN_STEP):
                unit = step * _HIDDEN_STEP + offset
                total += hidden[unit] * weights[unit, action]
            scores[action] = total


@compile_kernel(fastmath=True)
def _decode_paragraphs(
    features: np.ndarray,
    bounds: np.ndarray,
    hidden_bias: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
    move_bounds: np.ndarray,
    action_labels: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the head (NONE for a root) and label of each token, for the paragraphs between `bounds`."""
    size = len(features)  # one more than the tokens: the index NONE selects the extra entry at the end
    heads = np.full(size, NONE)
    labels = np.full(size, ROOT)
    last_left = np.full(size, NONE)
    last_right = np.full(size, NONE)
    previous_right = np.full(size, NONE)
    starts_sentence = np.full(size, False)
    is_unshifted = np.full(size, False)
    # Both are stacks, and an index below 0 wraps around to an extra entry of NONE.
    stack = np.full(size + 3, NONE)
    buffer = np.full(size + 2, NONE)
    pieces = np.empty_like(hidden_bias)
    hidden = np.empty(len(weights), np.float32)
    scores = np.empty_like(bias)

    for paragraph in range(len(bounds) - 1):
        depth = 0
        buffer_size = bounds[paragraph + 1] - bounds[paragraph]
        for i in range(buffer_size):
            buffer[i] = bounds[paragraph + 1] - 1 - i
        while depth or buffer_size:
            s0 = stack[depth - 1]
            b0 = buffer[buffer_size - 1]
            b1 = buffer[buffer_size - 2]
            can_attach = depth > 0 and buffer_size > 0 and not starts_sentence[b0]
            can_shift = depth == 0 or (can_attach and buffer_size > 1 and not is_unshifted[b0])
            can_break = buffer_size > 1 and b1 == b0 + 1 and not starts_sentence[b1]
            move = REDUCE if depth else SHIFT
            action = NONE
            if can_attach or can_break:  # otherwise there is no choice
                s1 = stack[depth - 2]
                s2 = stack[depth - 3]
                tokens = (b0, b1, s0, s1, s2, last_left[b0], last_left[s0], last_right[s0])
                _score_actions(features, tokens, hidden_bias, weights, bias, pieces, hidden, scores)
                best_score = np.float32(_MIN_SCORE)
                for candidate, is_valid in enumerate((can_shift, depth > 0, can_attach, can_attach, can_break)):
                    if is_valid:
                        for i in range(np.uint64(move_bounds[candidate]), np.uint64(move_bounds[candidate + 1])):
                            if scores[i] > best_score:
                                best_score = scores[i]
                                move = candidate
                                action = np.int64(i)  # type: ignore[assignment]

            if move == BREAK:
                starts_sentence[b1] = True
            elif move == LEFT:
                if heads[s0] != NONE:  # the new arc overrules the one that attached s0 before
                    last_right[heads[s0]] = previous_right[s0]
                heads[s0] = b0
                labels[s0] = action_labels[action]
                last_left[b0] = s0
                is_unshifted[b0] = False
                depth -= 1
            elif move == REDUCE:
                depth -= 1
                if depth and heads[s0] == NONE:  # s0 still needs a head, so it goes back to the buffer
                    buffer[buffer_size] = s0
                    is_unshifted[s0] = True
                    buffer_size += 1
            else:
                if move == RIGHT:
                    heads[b0] = s0
                    labels[b0] = action_labels[action]
                    previous_right[b0] = last_right[s0]
                    last_right[s0] = b0
                stack[depth] = b0
                depth += 1
                buffer_size -= 1
    return heads[:-1], labels[:-1]


@compile_kernel()
def _restore_trees(
    heads: np.ndarray, labels: np.ndarray, plain_labels: np.ndarray, true_head_labels: np.ndarray
) -> np.ndarray:
    """Undo the lifting of non-projective arcs (Nivre and Nilsson 2005), and find where each tree starts."""
    size = len(heads)
    left_edge = np.arange(size)
    right_edge = np.arange(size)
    queue = np.arange(size)
    for token in range(size):
        if heads[token] > token:
            left_edge[heads[token]] = min(left_edge[heads[token]], left_edge[token])
    for token in range(size - 1, -1, -1):
        if NONE < heads[token] < token:
            right_edge[heads[token]] = max(right_edge[heads[token]], right_edge[token])

    trees = np.zeros((3, size), np.int32)
    for token in range(size):
        head_label = true_head_labels[labels[token]]
        # Breadth first, and like spaCy only within the edges that each subtree had before any arc moved.
        queue[0] = heads[token]
        visited = 0
        queued = 1
        while head_label != NONE and visited < queued:
            parent = queue[visited]
            visited += 1
            for child in range(left_edge[parent], right_edge[parent] + 1):
                if heads[child] == parent and child != token:
                    if labels[child] == head_label:
                        heads[token] = child
                        head_label = NONE
                        break
                    queue[queued] = child
                    queued += 1
        labels[token] = plain_labels[labels[token]]
        trees[1, token] = labels[token]
        if heads[token] == NONE:
            trees[2, left_edge[token]] = 1
        else:
            trees[0, token] = heads[token] - token
    return trees
