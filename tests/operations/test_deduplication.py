import gzip
import json

import pytest

import distmem
from distmem.readers import sharding
from tests.parses import make_conllu, make_event, make_random_events, read_counts

NOTICE = "Nobody may use this weapon without the written permission of the local police."
SHORT_NOTICE = "The bank keeps all rights. Readers must not copy pages. Lawyers enforce these rules."


def make_paragraph(number):
    return f"The farmer sold {number} horses at the market. His wife counted {number} coins in the kitchen."


def get_counts(memory):
    manifest = memory.manifest
    return manifest.vocabulary, manifest.tensors, manifest.tokens, manifest.sentences, manifest.documents


def test_boilerplate_counts_once_and_is_reported(tmp_path, command, monkeypatch):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 200)
    lines = [line for number in range(20) for line in (make_paragraph(number), NOTICE, SHORT_NOTICE, "Dogs bark.")]
    (tmp_path / "a.txt").write_text("\n".join([*lines, NOTICE.replace(".", "!"), NOTICE.replace("police", "Police")]))
    (tmp_path / "copy.txt").write_bytes((tmp_path / "a.txt").read_bytes())
    code, _, notes = command("build", tmp_path, "-o", tmp_path / "m.dm", "--workers", 1)
    memory = distmem.open(tmp_path / "m.dm")
    counts = read_counts(memory)
    assert (code, counts["weapon-n", "obj", "use-v"], counts["rule-n", "obj", "enforce-v"]) == (0, 1, 1)
    assert counts["horse-n", "obj", "sell-v"] == 20
    assert memory.manifest.sentences == 20 * 3 + 4
    assert memory.manifest.report["sentences of duplicate text left out"] == 19 * 4 + 2
    for line in ("Files read: 1 text", "duplicate files left out: 1", "sentences of duplicate text left out: 78"):
        assert line in notes
    assert distmem.parse(tmp_path, tmp_path / "out.conllu", workers=1) == memory.manifest.tokens
    assert read_counts(distmem.build(tmp_path / "out.conllu", tmp_path / "again.dm", workers=1)) == counts


def test_keep_duplicates_is_recorded_and_followed(tmp_path):
    (tmp_path / "a.conllu").write_text(make_conllu(make_event("cat", "eat", "fish")))
    (tmp_path / "b.conllu").write_text(make_conllu(make_event("cat", "eat", "fish")))
    memory = distmem.build(tmp_path, tmp_path / "m.dm", keep_duplicates=True)
    memory.add(tmp_path / "a.conllu")
    assert read_counts(memory)["fish-n", "obj", "eat-v"] == 3
    memory = distmem.build(tmp_path, tmp_path / "n.dm")
    memory.add(tmp_path / "a.conllu", keep_duplicates=True)
    assert (read_counts(memory)["fish-n", "obj", "eat-v"], memory.manifest.keep_duplicates) == (2, False)


def test_changed_file_adds_only_its_new_text(tmp_path):
    def write_records(name, texts, encoding="utf-8"):
        content = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    texts = ["The cook cut the bread.", *map(make_paragraph, range(4)), "The cop arrested the crook."]
    corrected = [*texts[:2], texts[2].replace("coins", "sheep"), *texts[3:]]
    extended = [*corrected[:-1], corrected[-1] + " The judge freed the thief.", texts[0]]
    paths = [
        write_records("a.jsonl", texts),
        write_records("b.jsonl.gz", texts, "utf-16"),
        write_records("c.jsonl", corrected),
        write_records("d.jsonl", extended),
    ]
    memory = distmem.build(paths[0], tmp_path / "m.dm", workers=1)
    sentence_counts = []
    for path in paths[1:]:
        memory.add(path, workers=1)
        sentence_counts.append(memory.manifest.sentences)
    assert sentence_counts == [10, 11, 13]
    objects = {cell[0]: count for cell, count in read_counts(memory).items() if cell[1] == "obj"}
    assert objects == {"bread-n": 2, "horse-n": 4, "coin-n": 4, "sheep-n": 1, "crook-n": 1, "thief-n": 1}
    assert get_counts(memory) == get_counts(distmem.build(paths, tmp_path / "fresh.dm", workers=1))


def test_repeated_string_or_doc_counts_once(tmp_path, nlp):
    texts = ["The cop arrested the crook.", "Dogs bark.", "The cop arrested the crook.", "Dogs bark."]
    memory = distmem.build(texts, tmp_path / "m.dm")
    assert memory.manifest.documents == 3
    for inputs in (texts, texts[:1], nlp.pipe(texts), ["Cats chase small birds.", texts[0], "Cows eat fresh grass."]):
        memory.add(inputs)
    assert memory.manifest.documents == 5


@pytest.mark.parametrize("workers", [1, 2])
def test_documents_that_span_shards_keep_their_names(tmp_path, monkeypatch, workers):
    monkeypatch.setattr(sharding, "PIECE_TOKENS", 150)
    first, second, third = (make_random_events(seed, 100) for seed in range(3))
    documents = {"first": first, "copy": first, "extended": first + second, "third": third}
    (tmp_path / "a.conllu").write_text("".join(f"# newdoc id = {name}\n{text}" for name, text in documents.items()))
    (tmp_path / "b.conllu").write_text("".join(f"# newdoc\n{text}" for text in (first, second, third)))
    memory = distmem.build(tmp_path / "a.conllu", tmp_path / "m.dm", workers=workers)
    assert get_counts(memory) == get_counts(distmem.build(tmp_path / "b.conllu", tmp_path / "b.dm", workers=1))
    names = [name for shard in memory.shards() for name in shard.document_name.tolist()]
    assert names == ["first", "extended", "third"]
    assert {path.name for path in (memory.path / "shards").iterdir()} == set(memory.manifest.shards)
