from pathlib import Path

import pytest

from distmem.readers import discovery, sharding
from distmem.readers.discovery import ReaderOptions, find_sources
from distmem.readers.passages import Passage
from distmem.readers.registry import READERS
from distmem.readers.spec import ReaderSpec
from tests.parses import make_conllu, make_wacky
from tests.readers.reading import DUMP, PROPBANK_2, SUBRIP, read_path


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
def test_reader_has_one_read_function_and_known_options(reader):
    assert sum(map(bool, [reader.read_lines, reader.read_bytes, reader.read_shards])) == 1
    assert set(reader.options) <= set(ReaderOptions._fields)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.spacy", b"\0\xff", "docbin"),
        ("a.conll", make_wacky("owl/NN/0/ROOT"), "vertical"),
        ("a.vrt", PROPBANK_2, "conllu"),
        ("a.txt", make_conllu("owl/NOUN/0/root"), "conllu"),
        ("a.json", DUMP, "mediawiki"),
        ("a.csv", '{"text": "Owls hunt."}', "jsonl"),
        ("a.csv", SUBRIP, "subtitles"),
        ("a.txt", "@Begin\n*CHI:\towl .", "chat"),
        ("a.txt", "id,text\n1,Owls hunt.", "csv"),
        ("a.xml", '<doc id="1">\nOwls hunt.\n</doc>', "wikiextractor"),
        ("a.csv", "", "text"),
        ("a.srt", "Owls hunt.", "text"),
    ],
)
def test_detection_follows_priority_order(save_file, name, content, expected):
    (source,) = find_sources([save_file(content, name)], Path("unused"), ReaderOptions())
    assert source.format == expected


def test_new_format_needs_only_registry_entry(save_file, monkeypatch):
    reader = ReaderSpec(
        name="reversed",
        detect=lambda sample: sample.has_extension([".rev"]),
        read_lines=lambda lines, _: (Passage(text, number, "story") for number, text in lines),
        extract_paragraphs=lambda passage, _: [passage._replace(text=passage.text[::-1])],
    )
    for module in (discovery, sharding):
        monkeypatch.setattr(module, "READERS", {reader.name: reader, **READERS})
    assert read_path(save_file(".tnuh slwO", "a.rev"))[:2] == (["Owls hunt."], ["story"])
