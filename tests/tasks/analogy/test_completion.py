"""Open analogies agree with gensim and with worked examples."""

import numpy as np
import pytest

from distmem import QueryError, UnknownWordError


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("method", "gensim_method"), [("add", "most_similar"), ("mul", "most_similar_cosmul")])
def test_offset_methods_agree_with_gensim(toy, random_vectors, method, gensim_method):
    space, keyed_vectors = random_vectors
    neighbours = getattr(keyed_vectors, gensim_method)(positive=["w1", "w2"], negative=["w0"], topn=5)
    assert toy.analogy("w0", "w1", "w2", 5, space, method)["word"] == [word for word, _ in neighbours]


def test_evaluated_accuracy_agrees_with_gensim(toy, random_vectors, tmp_path):
    space, keyed_vectors = random_vectors
    questions = np.random.default_rng(1).permutation(np.tile(np.arange(39).reshape(-1, 3), (5, 1)))
    lines = [": section", "w1 w2 w3 unicorn"]
    for a, b, c in questions:
        (best, _), (second_best, _) = keyed_vectors.most_similar([f"w{b}", f"w{c}"], [f"w{a}"], topn=2)
        answer = second_best if len(lines) % 3 == 0 else best
        lines.append(f"W{a} w{b} w{c} {answer}")
    path = tmp_path / "questions.txt"
    path.write_text("\n".join(lines))
    expected_accuracy, _ = keyed_vectors.evaluate_word_analogies(str(path))
    row = toy.evaluate(path, spaces=space)[0]
    assert row.value == pytest.approx(expected_accuracy)
    assert row.items == len(questions)


def test_combined_adds_link_cosine_to_mul(relation_memory, monkeypatch):
    monkeypatch.setattr("distmem.tasks.analogy.search.RERANKED_CANDIDATE_COUNT", 99)
    combined = dict(relation_memory.query("analogy wheel : car :: key : ? top 99 by combined").rows)
    mul = dict(relation_memory.query("analogy wheel : car :: key : ? top 99 by mul").rows)
    expected = dict.fromkeys(mul, 0) | {"piano-n": 0.2}
    assert {word: combined[word] - mul[word] for word in mul} == pytest.approx(expected)


def test_pairs_ranks_words_linked_to_third_word(relation_memory):
    choices = relation_memory.query("analogy wheel : car :: ? among key : piano, key : pocket by pairs")
    expected = {row.word2: row.score for row in choices}
    assert dict(relation_memory.query("analogy wheel : car :: key : ? by classic").rows) == pytest.approx(expected)


@pytest.mark.parametrize("clause", ["", "in inflect(meaning)"])
def test_inflected_question_is_answered_with_form(relation_memory, clause):
    assert relation_memory.query(f"analogy walk : walked :: go : ? {clause}")[0].word == "went"


def test_inflected_question_rejects_space_of_lemmas(relation_memory):
    with pytest.raises(QueryError, match=r"only lemmas. Use inflect\(meaning\)"):
        relation_memory.query("analogy walk : walked :: go : ? in meaning")


def test_inflected_question_uses_vectors_trained_on_forms(own_toy):
    pytest.importorskip("gensim")
    own_toy.train("word2vec", dimensions=4, workers=1)
    own_toy.train("word2vec", name="other", unit="form", dimensions=4, workers=1)
    assert own_toy.query("analogy crook : crooks :: cop : ? in word2vec").notes[-1] == "3CosAdd in other."


def test_answers_exclude_question_words(relation_memory):
    assert "go-v" not in relation_memory.query("analogy walker : walk :: go : ? top 99")["word"]


def test_analogy_rejects_unknown_word(relation_memory):
    with pytest.raises(UnknownWordError, match="no word 'unicorn'"):
        relation_memory.analogy("wheel", "car", "unicorn")


def test_analogy_requires_third_word_or_candidates(relation_memory):
    with pytest.raises(QueryError, match="either a third word"):
        relation_memory.analogy("wheel", "car")
