"""Typed words, phrases and tags resolve_label to the words that users mean, and `score` says when they do not."""

from dataclasses import replace

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import distmem
from distmem import InputError, QueryError, UnknownWordError
from distmem.spaces.space import Space
from distmem.tasks.resolution.resolver import WordResolver
from tests.parses import make_conllu, make_event

CORPUS = make_conllu(
    *[
        make_event("fox", "ate=eat", "plum"),
        make_event("fox", "eaten=eat", "hens=hen"),
        make_event("owl", "eat", "mouse"),
    ]
    * 2,
    make_event("owl", "eating=eat", "hen"),
    *[make_event("owl", "saw=see", "mouse"), make_event("fox", "found=find", "plum")] * 5,
    *[make_event("monk", "founded=found", "abbey")] * 6,
    make_event("monk", "found", "school"),
    make_event("monk", "sawed=saw", "plank", "saw"),
    *[make_event("hen", "lay", "egg"), make_event("hen", "laid=lay", "egg")] * 2,
    *[make_event("fox", "lay=lie", "bed")] * 3,
    make_event("monk", "has=have", "supper"),
    make_event("monk", "was=be", "abbot"),
    make_event("monk", "did=do", "penance"),
    make_event("monk", "going=go", "Straße"),
    make_event("monk", "cut", "plank"),
    make_event("monk", "gave=give", "plum"),
    make_event("monk", "canned=can", "plum", "cans=can"),
    make_event("US", "mined=mine", "mine", "will"),
    make_event("he", "downed=down", "well"),
    make_event("fox", "ate=eat", "the"),
    make_event("family", "eat", "slowly"),
    *["slow/ADJ/2/amod fox/NOUN/0/root", "dead/ADJ/2/amod hen/NOUN/0/root"] * 2,
    "deadly/ADJ/2/amod plum/NOUN/0/root",
    *["the/DET/2/det owl/NOUN/3/nsubj sleeps=sleep/VERB/0/root slowly/ADV/3/advmod"] * 3,
    *["she/PRON/2/nsubj saw=see/VERB/0/root him=he/PRON/2/obj"] * 2,
)


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    path = tmp_path_factory.mktemp("resolution") / "farm.conllu"
    path.write_text(CORPUS, encoding="utf-8")
    return distmem.build(path, path.with_suffix(".dm"))


def score_row(memory, **cells):
    return memory.score(pandas.DataFrame([cells])).iloc[0]


def resolve_label(memory, text, pos=None):
    return memory.vocabulary.words[WordResolver(memory.vocabulary).require_word(text, pos)]


@pytest.mark.parametrize(
    ("verb", "expected"),
    [
        *[(phrase, "eat-v") for phrase in ["was eaten", "HAS BEEN EATEN", "is going to eat", "will eat", "did eat"]],
        *[(phrase, "eat-v") for phrase in ["to eat", "greedily ate", "ate slowly", "would've eaten", "has_to_eat"]],
        *[("has", "have-v"), ("was", "be-v"), ("is going", "go-v"), ("was cut", "cut-v"), ("can", "can-v")],
        *[("saw", "see-v"), ("saw-v", "saw-v"), ("saw_VERB", "saw-v"), ("saw/VBD", "see-v"), ("will saw", "saw-v")],
        *[("found", "find-v"), ("has found", "find-v"), ("to found", "found-v"), ("founded", "found-v")],
        ("lay", "lay-v"),  # lie-v is only slightly more frequent
    ],
)
def test_score_resolves_verb(memory, verb, expected):
    row = score_row(memory, verb=verb, noun="the plum", role="agent")
    assert (row["verb_word"], row["noun_word"], row["status"], row["note"]) == (expected, "plum-n", "scored", "")
    assert row["fit"] == pytest.approx(memory.fit("plum-n", "agent", expected)[0].score)


@pytest.mark.parametrize(
    ("cells", "plain_cells", "reason"),
    [
        ({"verb": "didn’t eat"}, {}, "negation"),
        ({"verb": "never ate"}, {}, "negation"),
        ({"verb": "gave up"}, {"verb": "give"}, "head of the phrase"),
        ({"verb": "has supper"}, {"verb": "have"}, "head of the phrase"),
        ({"verb": "did penance"}, {"verb": "do"}, "head of the phrase"),
        ({"noun": "a ripe plum"}, {}, "head of the phrase"),
        ({"noun": "with a plum"}, {}, "head of the phrase"),
        ({"agent": "red fox"}, {"agent": "fox"}, "'red fox' as fox-n"),
        ({"verb": "sleep"}, {"verb": "sleep"}, "no patient of sleep-v"),
    ],
)
def test_score_marks_approximation(memory, cells, plain_cells, reason):
    item = {"verb": "eat", "noun": "plum", "role": "patient"}
    row = score_row(memory, **item | cells)
    assert row["status"] == "approximate"
    assert reason in row["note"]
    assert row["fit"] == pytest.approx(score_row(memory, **item | plain_cells)["fit"])


@pytest.mark.parametrize(
    ("cells", "status", "reason"),
    [
        ({"verb": "was devoured"}, "unknown verb", "no verb 'was devoured'"),
        ({"verb": "can devour"}, "unknown verb", "no verb"),
        ({"noun": "He"}, "unknown noun", "pronoun"),
        ({"agent": "unicorn"}, "unknown given", "no noun 'unicorn'"),
        ({"verb": "saw_NOUN"}, "wrong part of speech", "takes verbs, not saw-n"),
        ({"noun": "slow_ADJ"}, "wrong part of speech", "takes nouns, not slow-j"),
    ],
)
def test_score_rejects_row(memory, cells, status, reason):
    row = score_row(memory, **{"verb": "eat", "noun": "plum", "role": "patient"} | cells)
    assert row["status"] == status
    assert reason in row["note"]
    assert np.isnan(row["fit"])


def test_fit_notes_empty_slot_and_other_reading(memory):
    assert "from the role as a whole" in " ".join(memory.fit("plum", "patient", "sleep").notes)
    assert "found as find-v, not found-v" in " ".join(memory.fit("plum", "patient", "found").notes)


@pytest.mark.parametrize(
    "text", ["hen_NOUN", "hen_N", "hen/NN", "hens/NNS", "hen.n", "hen.n.01", "hen|noun", "hen (n)", "Hen-N", "hen_NN1"]
)
def test_score_understands_tag(memory, text):
    row = score_row(memory, word1=text, word2="fox_NOUN")
    assert (row["word1_word"], row["word2_word"], row["status"]) == ("hen-n", "fox-n", "scored")
    assert row["similarity"] == pytest.approx(memory.similarity("hen", "fox"))


def test_score_applies_pos_column(memory):
    items = pandas.DataFrame(
        {
            "word1": ["saw", "saw", "saw", "saw_NOUN", "hen", "wild hen"],
            "word2": ["plank", "cut", "cut", "cut", "cut", "fox"],
            "pos": ["NN", "verb", "VBD", "V", "V", ""],
        }
    )
    scored = memory.score(items)
    assert scored["status"].tolist() == [*["scored"] * 3, "wrong part of speech", "unknown word1", "approximate"]
    assert scored["word1_word"].tolist()[:3] == ["saw-n", "saw-v", "see-v"]
    assert scored["word1_frequency"].tolist()[:3] == [1, 1, 7]
    assert scored["similarity"].isna().tolist() == [False, False, False, True, True, False]


def test_score_rejects_unknown_pos_and_tensor(memory):
    items = pandas.DataFrame({"word1": ["hen"], "word2": "fox"})
    with pytest.raises(InputError, match="'nuon', which is no part of speech"):
        memory.score(items.assign(pos="nuon"))
    with pytest.raises((QueryError, InputError), match="tensor"):
        memory.score(items, tensor="dep")


def test_score_gives_no_frequency_of_tagger_error(memory):
    row = memory.score(pandas.DataFrame({"word1": ["he"], "word2": "owl"}), space="topical").iloc[0]
    assert (row["word1_word"], row["status"]) == ("he", "scored")
    assert row["word1_frequency"] is pandas.NA


@pytest.mark.parametrize(
    ("word", "word_class"), [("he", "pronoun"), ("him", "pronoun"), ("The", "function word"), ("slowly", "adverb")]
)
def test_similar_names_closed_class_and_spaces_that_have_it(memory, word, word_class):
    with pytest.raises(UnknownWordError, match=word_class) as error:
        memory.similar(word)
    spaces = [name for name in ("forms", "relatedness") if f"`{name}`" in str(error.value)]
    assert spaces
    for space in spaces:
        assert memory.query(f"similarity {word}, owl in {space}")[0].word1 == word.lower()


@pytest.mark.parametrize(
    ("text", "pos", "expected"),
    [
        *[("can", "n", "can-n"), ("will", None, "will-n"), ("mine", "v", "mine-v"), ("US", None, "us-n")],
        *[("well", "n", "well-n"), ("down", "v", "down-v"), ("deadly", None, "deadly-j"), ("family", "n", "family-n")],
        *[("he-n", None, "he-n"), ("STRASSE", None, "straße-n"), ("saw", None, "see-v"), ("saw", "n", "saw-n")],
        *[("band saw", None, "saw-n"), ("the saw", None, "saw-n"), ("she saw", None, "see-v")],
    ],
)
def test_resolver_keeps_homographs(memory, text, pos, expected):
    assert resolve_label(memory, text, pos) == expected


def test_resolver_resolves_every_label_to_itself(memory):
    assert [resolve_label(memory, label) for label in memory.vocabulary.words] == list(memory.vocabulary.words)


def test_resolver_applies_no_english_rule_to_other_languages(memory):
    vocabulary = replace(memory.vocabulary, language=["other"])
    assert vocabulary.words[WordResolver(vocabulary).require_word("he")] == "he-n"


@pytest.mark.parametrize("suffix", ["", "-n"])
def test_resolver_prefers_input_case_in_vectors(memory, tmp_path, suffix):
    labels = [word + suffix for word in ["Turkey", "turkey", "McCoy", "Fuß", "she", "sea_lion"]]
    matrix = np.random.default_rng(0).random((len(labels), 3))
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"{label} {x} {y} {z}\n" for label, (x, y, z) in zip(labels, matrix, strict=True)), "utf-8")
    imported = distmem.import_file(path, tmp_path / "imported.dm")
    items = pandas.DataFrame({"word1": ["Turkey", "turkey", "mccoy", "FUSS"], "word2": "turkey_NOUN"})
    for scored in (imported.score(items), memory.score(items, space=Space.from_matrix(matrix, labels))):
        assert scored["word1_word"].tolist() == labels[:4]
        assert scored["status"].tolist() == ["scored", "scored", "approximate", "approximate"]
    assert imported.query('similarity she, "sea lion"')[0][:2] == tuple(labels[4:])


@given(st.lists(st.sampled_from([*"to not was the 's n't up eat hen going _ /NN (n) -v . ß".split(), " "]), max_size=6))
def test_resolver_matches_or_explains_any_text(memory, parts):
    for text in (" ".join(parts), "".join(parts)):
        for pos in (None, "n", "v"):
            resolver = WordResolver(memory.vocabulary, suggestions=0)
            assert (resolver.find_row(memory.space(), text, pos) is None) == bool(resolver.failures)
