from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from sklearn.decomposition import PCA

from distmem import Space

MARKUP_WORDS = [r"$\nonsense{$", "<script>", "_x"]
MARKUP_SPACE = Space.from_matrix(np.eye(3), MARKUP_WORDS)


def test_map_matches_pca_of_unit_vectors(toy):
    matrix = np.random.default_rng(0).normal(size=(9, 5))
    words = list("abcdefghi")
    plot = toy.plot(words, space=Space.from_matrix(matrix, words))
    expected = PCA(2).fit_transform(matrix / np.linalg.norm(matrix, axis=1, keepdims=True))
    assert abs(np.array([plot["x"], plot["y"]]).T) == pytest.approx(abs(expected))


def test_map_labels_do_not_overlap(starter):
    plot = starter.plot(starter.similar("war", 50)["word"], into=3)
    plot.figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in plot.figure.axes[0].texts]
    assert len(boxes) == 50
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_map_labels_stay_plain_text(toy, tmp_path):
    toy.plot(MARKUP_WORDS, tmp_path / "a.svg", space=MARKUP_SPACE)
    assert set(MARKUP_WORDS) <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_maps_from_several_threads_are_identical_and_restore_settings(toy):
    def render_map(_index):
        return toy.plot(MARKUP_WORDS, space=MARKUP_SPACE)._repr_png_()

    with ThreadPoolExecutor(4) as executor:
        images = set(executor.map(render_map, range(4)))
    assert len(images) == 1
    assert matplotlib.rcParams["text.parse_math"]
