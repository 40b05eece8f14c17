"""Vectors for word forms."""

import numpy as np
import pytest


def test_form_vector_weights_lemmas_and_tags_by_count(toy):
    lemmas = toy.space("topical")
    forms = toy.space("inflect(topical, tags=0.36)")
    # "saw" occurs twice as a form of the verb "see", and once as a noun.
    meaning, tags = np.split(forms.vector("saw"), [len(lemmas.columns)])
    lemma_sum = 2 * lemmas.vector("see-v") + lemmas.vector("saw-n")
    assert meaning == pytest.approx(0.8 * lemma_sum / np.linalg.norm(lemma_sum), abs=1e-6)
    assert sorted(tags[tags > 0]) == pytest.approx(0.6 * np.sqrt([1 / 3, 2 / 3]))
