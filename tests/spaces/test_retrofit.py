"""Retrofitting to a lexicon."""

import numpy as np

from distmem import Space
from distmem.spaces.retrofit import retrofit_space


def test_retrofit_prefers_neighbours_of_same_part_of_speech(tmp_path):
    lexicon = tmp_path / "lexicon.txt"
    lexicon.write_text("# run walk\nwalk, Run_VERB\nrun dash\n")
    space = Space.from_matrix(2 * np.eye(4), ["run-n", "run-v", "dash-v", "walk-n"])
    expected = [[1, 0, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 1, 0], [0, 0.5, 0, 0.5]]
    assert retrofit_space(space, lexicon, iterations=1).matrix.tolist() == expected
