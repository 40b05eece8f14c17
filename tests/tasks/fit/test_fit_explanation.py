"""Test explanations of thematic fit against dense calculations from the counts."""

import numpy as np
import pytest

import distmem
from tests.parses import TOY, make_conllu, read_counts
from tests.tasks.oracles import compute_cosine, get_contributions


def test_density_is_split_among_fillers_by_kernel_value(toy):
    space = toy.space("syntactic")
    agents = [(w1, w2, count) for (w1, link, w2), count in read_counts(toy, "role").items() if link == "A0"]
    values = {w1: np.exp(compute_cosine(space, "cook-n", w1) / 0.18) for w1, _, _ in agents}
    totals = {word: sum(count for w1, _, count in agents if w1 == word) for word in values}
    prior = np.average(list(values.values()), weights=np.sqrt(list(totals.values())))
    in_slot = {w1: np.sqrt(count) * values[w1] for w1, w2, count in agents if w2 == "arrest-v"}
    total_weight = 5 + np.sqrt(3) + np.sqrt(2)  # the prior, three cops and two officers
    term = 2 * np.log((5 * prior + sum(in_slot.values())) / total_weight)
    expected = {word: term * value / sum(in_slot.values()) for word, value in in_slot.items()}
    explanation = toy.explain("fit cook as agent of arrest", top=None)
    assert get_contributions(explanation, "fillers") == pytest.approx(expected, rel=1e-4)


def test_held_out_score_excludes_own_tuple(toy):
    seen = toy.explain("fit cop as agent of arrest")[0]
    unseen = toy.explain("fit cook as agent of arrest")[0]
    assert seen.without_tuple < seen.score
    assert unseen.without_tuple == pytest.approx(unseen.score)
    # Without the cop, the prototype is the officer alone.
    row = toy.explain("fit cop as agent of arrest by prototype")[0]
    assert row.without_tuple == pytest.approx(toy.similarity("cop", "officer", method="classic"))


def test_held_out_score_equals_score_in_corpus_without_tuple(toy, tmp_path):
    path = tmp_path / "more.conllu"
    path.write_text(TOY + make_conllu(*["cook/NOUN/2/nsubj arrest/VERB/0/root"] * 2))
    row = distmem.build(path, tmp_path / "more.dm").explain("fit cook as agent of arrest by pmi")[0]
    assert row.count1 == 2
    assert row.without_tuple == pytest.approx(toy.fit("cook", "agent", "arrest", method="pmi")[0].score)
