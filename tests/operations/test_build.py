import shutil
import subprocess
import sys

import pytest
import spacy

import distmem
from distmem.expressions import defaults
from distmem.expressions.workspace import Workspace
from distmem.readers import sharding
from distmem.readers.discovery import ReaderOptions
from distmem.readers.inputs import open_corpus
from distmem.runtime.resources import get_core_count
from distmem.tensor import cells, counting
from tests.parses import TOY, make_conllu, make_event, make_random_events, read_counts


@pytest.fixture(scope="module")
def texts(news):
    return news[:60]


@pytest.fixture(scope="module")
def reference(texts, tmp_path_factory):
    return distmem.build(texts, tmp_path_factory.mktemp("reference") / "m.dm")


def test_build_is_identical_on_any_worker_count(texts, tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 500)
    serial, parallel = (distmem.build(texts, tmp_path / str(workers), workers=workers) for workers in (1, 3))
    assert len(serial.manifest.shards) > 5
    assert serial.manifest == parallel.manifest


def test_build_counts_many_shards_like_one(toy, toy_file, tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 2)
    split = distmem.build(toy_file, tmp_path / "m.dm", workers=1)
    assert len(split.manifest.shards) > 10
    assert (split.manifest.tensors, split.manifest.vocabulary) == (toy.manifest.tensors, toy.manifest.vocabulary)
    assert split.manifest.documents == 1


def test_build_counts_docs_like_their_text(reference, texts, nlp, tmp_path):
    memory = distmem.build(nlp.pipe(texts), tmp_path / "m.dm")
    assert read_counts(memory) == read_counts(reference)
    assert (memory.manifest.pipeline, memory.manifest.documents) == (None, 60)


def test_parse_output_counts_like_its_text(reference, texts, tmp_path):
    assert distmem.parse(iter(texts), tmp_path / "parsed.conllu.gz") == reference.manifest.tokens
    memory = distmem.build(tmp_path / "parsed.conllu.gz", tmp_path / "m.dm")
    assert read_counts(memory) == read_counts(reference)
    assert memory.manifest.documents == 60


def test_build_stores_full_parse_with_document_sources(tmp_path):
    (tmp_path / "a.txt").write_text("Dogs don't bark. Cats do.\n\nThe end")
    (tmp_path / "b.conllu").write_text(make_conllu("birds/NOUN/2/nsubj sing/VERB/0/root"))
    (tmp_path / "empty.txt").touch()
    (shard,) = distmem.build(tmp_path, tmp_path / "m.dm").shards()
    text = "".join(form + " " * space for form, space in zip(shard.form.tolist(), shard.space.tolist(), strict=True))
    assert text == "Dogs don't bark. Cats do. The end birds sing "
    assert shard.sentence_starts.tolist() == [0, 5, 8, 10]
    assert shard.document_starts.tolist() == [0, 8, 10]
    assert [name[-5:] for name in shard.document_source.tolist()] == ["a.txt", "a.txt", "onllu"]
    assert shard.document_name.tolist() == ["line 1", "line 3", "line 1"]


def test_min_count_drops_rare_words_and_prepositions(tmp_path):
    (tmp_path / "a.conllu").write_text(
        make_conllu(make_event("cat", "eat", "fish", "fish"), make_event("dog", "eat", "bone"))
    )
    memory = distmem.build(tmp_path / "a.conllu", tmp_path / "m.dm", min_count=2)
    assert read_counts(memory) == {("fish-n", "obj", "eat-v"): 1}


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ([], {}, "corpus is empty"),
        (["Dogs bark.", 7], {}, "Item 2 .* type int"),
        (7, {}, "type int"),
        ([spacy.blank("en")("Dogs bark.")], {}, "Doc 1 has no dependency parse"),
        (["Dogs bark."], {"min_count": 0}, "must be an integer >= 1"),
        (["Dogs bark."], {"min_count": True}, ">= 1; got True"),
        (["Dogs bark."], {"keep_duplicates": "no"}, "True or False"),
        (["Dogs bark."], {"workers": 2, "scheduler": "unused"}, "`workers=2` has no effect"),
        (["Dogs bark."], {"encoding": "utf-8"}, "no effect when the input is strings"),
        (["Dogs bark."], {"column": "text"}, "no effect when the input is strings"),
        ([spacy.blank("en")("Dogs bark.")], {"layout": "lines"}, "no effect when the input is spaCy Docs"),
        ([spacy.blank("en")("Dogs bark.")], {"model": "en_core_web_sm"}, "parsed already"),
        *[
            ([path], {}, "There is no file or ")
            for path in (
                "sequles/",
                "sequles",
                "my films/a b.srt",
                "~/no such/dir",
                "bücher/*",
                "my books/",
                "bücher",
                "a.vert",
            )
        ],
        (["sequles/", "Dogs bark."], {}, "Item 1 .* is a path"),
        (["Dogs bark.", __file__], {}, "Item 2 .* is a path"),
        (["Dogs bark."], {"min_count": 5}, "no links.*`min_count`"),
        (["Dogs bark."], {"workers": 0}, "must be an integer >= 1"),
        (["Dogs bark."], {"links": "magic"}, "no link scheme 'magic'"),
        (["Dogs bark."], {"layout": "columns"}, "no layout 'columns'"),
        (["Dogs bark."], {"model": "en_core_web_xxl"}, "no spaCy pipeline 'en_core_web_xxl'"),
    ],
)
def test_build_rejects_invalid_arguments_and_writes_nothing(tmp_path, inputs, options, message):
    with pytest.raises(distmem.DistmemError, match=message):
        distmem.build(inputs, tmp_path / "m.dm", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("texts", [["Yes."], ["猫吃鱼"], ["He sang and/or danced"], ["data", "The dog barked."]])
def test_short_texts_are_not_read_as_paths(texts, tmp_path):
    assert open_corpus(texts, tmp_path, ReaderOptions()).name == "(strings)"


def test_build_reads_generator_of_path_strings(toy, toy_file, tmp_path):
    memory = distmem.build((f"{path}\n" for path in [toy_file]), tmp_path / "m.dm")
    assert read_counts(memory) == read_counts(toy)


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), MemoryError()])
def test_build_keeps_memory_when_spaces_cannot_be_saved(toy_file, tmp_path, command, monkeypatch, error):
    def raise_error(*_):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr("distmem.storage.cache.write_part", raise_error)
        for arguments in (["build", toy_file, "-o", tmp_path / "m.dm"], ["add", tmp_path / "m.dm", "--links", "lex"]):
            code, _, notes = command(*arguments)
            assert (code, "is complete, but these spaces" in notes, ".distmem-" in notes) == (1, True, False)
    memory = distmem.open(tmp_path / "m.dm")
    assert "lex" in memory.manifest.tensors
    assert len(memory.similar("cop"))


def test_one_worker_limits_space_preparation_to_one_core(toy_file, tmp_path, monkeypatch):
    core_counts = set()
    monkeypatch.setattr(Workspace, "prepare_expression", lambda *_: core_counts.add(get_core_count()))
    distmem.build(toy_file, tmp_path / "m.dm", workers=1).add(links="lex", workers=1)
    assert core_counts == {1}


def test_build_rejects_foreign_label_set_beside_valid_file(tmp_path):
    (tmp_path / "a.conllu").write_text(TOY, encoding="utf-8")
    (tmp_path / "b.conllu").write_text(make_conllu("der/DET/2/nk Hund/NOUN/3/sb bellt/VERB/0/ROOT"))
    with pytest.raises(distmem.InputError, match=r"b.conllu: .*TIGER's \(nk, sb\)"):
        distmem.build(tmp_path, tmp_path / "m.dm")


def test_build_is_identical_in_many_ranges_and_batches(tmp_path, monkeypatch):
    (tmp_path / "a.conllu").write_text(make_random_events(0, 500))
    whole = distmem.build(tmp_path / "a.conllu", tmp_path / "whole.dm", links="lex")
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 100)
    monkeypatch.setattr(counting, "PARTITION_SIZE", 50)
    monkeypatch.setattr(cells, "CELL_BATCH_SIZE", 7)
    split = distmem.build(tmp_path / "a.conllu", tmp_path / "split.dm", links="lex", workers=1)
    assert split.manifest.tensors == whole.manifest.tensors
    assert split.tensor().cells.by_w2.tolist() == split.tensor().cells.w2.argsort(kind="stable").tolist()


def test_very_large_corpus_gets_thinned_spaces(starter, tmp_path, monkeypatch):
    monkeypatch.setattr(defaults, "TOKENS_IN_SPACES", starter.manifest.tokens // 3 + 1)
    memory = distmem.open(shutil.copytree(starter.path, tmp_path / "m.dm"))
    thinned = memory.space("dep.w1_lw2(min_count=3)")
    assert thinned.matrix.sum() == 2 * sum(count for count in read_counts(starter).values() if count >= 3)
    assert thinned.matrix.sum(axis=1).min() >= 3
    sampled_total = memory.space("window(size=1, every=3)").matrix.sum()
    assert 0.2 < sampled_total / memory.space("window(size=1)").matrix.sum() < 0.4
    assert set(memory.space().rows) <= set(thinned.rows)
    similar_pairs = [("city", "town"), ("war", "battle"), ("year", "month"), ("man", "woman"), ("large", "small")]
    similar_total = sum(memory.similarity(first, second) for first, second in similar_pairs)
    assert similar_total > sum(memory.similarity(first, "kill") for first, _ in similar_pairs)


@pytest.mark.parametrize("ending", [". ", " "])
def test_build_accepts_corpus_on_one_line(tmp_path, ending):
    (tmp_path / "a.txt").write_text(f"The cop arrested the crook{ending}" * 12_000)
    memory = distmem.build(tmp_path / "a.txt", tmp_path / "m.dm", keep_duplicates=ending == " ")
    assert memory.manifest.tokens == 12_000 * (4 + len(ending))


def test_build_needs_no_main_guard(tmp_path):
    (tmp_path / "a.conllu").write_text(make_random_events(0, 20_000))
    script = "import distmem\nprint(len(distmem.build('a.conllu', 'm.dm', workers=2).manifest.shards))"
    (tmp_path / "script.py").write_text(script)
    assert int(subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path)) > 1


def test_query_imports_no_heavy_library(toy):
    heavy = {"spacy", "numba", "gensim", "tensorly", "sklearn", "pandas", "matplotlib", "sparse"}
    queries = ["similar cop", "fit cop as agent of arrest", "expect patient of cut given cook as agent"]
    script = (
        f"import distmem, sys; [*map(distmem.open(sys.argv[1]).query, {queries})]; print({heavy} & {{*sys.modules}})"
    )
    assert subprocess.check_output([sys.executable, "-c", script, toy.path], text=True).strip() == "set()"
