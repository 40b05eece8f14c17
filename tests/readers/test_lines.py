import bz2
import gzip
import lzma
import unicodedata

import pytest

from distmem import InputError
from distmem.readers import lines
from distmem.readers.formats import conllu, vertical
from tests.parses import make_conllu, make_event, make_wacky
from tests.readers.reading import PASSAGES, PASSIVE, TEXT, list_passages, read_passages

FILE_VARIANTS = {
    "plain.txt": TEXT,
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.encode("utf-16"),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "mac.txt": TEXT.replace("\n", "\r"),
    "decomposed.txt": unicodedata.normalize("NFD", TEXT),
    "untidy.txt": TEXT.replace(" ", " \xa0\t").replace("story", "sto\xadry").rstrip(),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.BZ2": bz2.compress(TEXT.encode()),
    "a.xz": lzma.compress(TEXT.encode("utf-16")),
}


@pytest.mark.parametrize("name", FILE_VARIANTS)
def test_file_variants_give_same_passages(save_file, name):
    assert read_passages(save_file(FILE_VARIANTS[name], name)) == PASSAGES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_detect_encoding_accepts_sample_that_splits_character(save_file, encoding, shift):
    lines = ["a" * (shift + 1)] + ["€€€€€€€€ €€€€€€€€."] * 35_000
    assert [text for text, _ in read_passages(save_file("\n".join(lines).encode(encoding)))] == lines


def test_encoding_error_names_line_beyond_sample(save_file):
    path = save_file(b"Plain text goes on here.\n" * 50_000 + "crème\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"corpus.txt, line 50001: .*`encoding"):
        read_passages(path)
    assert read_passages(path, "cp1252")[-1][0] == "crème"


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_decode_stream_rejects_unknown_encoding(save_file, encoding):
    with pytest.raises(InputError, match="There is no encoding"):
        read_passages(save_file(TEXT), encoding)


def test_detect_encoding_tolerates_invalid_bytes(read_file):
    content = read_file("Zoë’s naïve.\n".encode() + b"Pay \x805.\nCut\xe2\x80 short.")
    assert content.texts == ["Zoë’s naïve.", "Pay €5.", "Cut short."]
    assert content.events == {"invalid UTF-8 sequences repaired": 2}


def test_wrong_encoding_option_is_rejected(read_file):
    with pytest.raises(InputError, match="line 2: this is not utf-8"):
        read_file("Hello.\nCrème.".encode("cp1252"), encoding="utf-8")


def test_combining_mark_does_not_merge_with_syntax(read_file):
    dump = (
        "<mediawiki><page><title>\u0338</title><revision><text>Cafe\u0301s open.</text></revision></page></mediawiki>"
    )
    assert read_file(dump).texts == ["Cafés open."]
    assert read_file('{"text": "One.\\n\u0303"}').texts[0] == "One."


def test_overlong_lines_and_sentences_are_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_LENGTH", 50)
    monkeypatch.setattr(conllu, "MAX_SENTENCE_TOKENS", 4)
    monkeypatch.setattr(vertical, "MAX_SENTENCE_TOKENS", 4)
    for name, content, problem in (
        ("a.jsonl", f'{{"text": "a"}}\n{{"text": "{"a " * 30}"}}', "line 2: the line has more than 50"),
        (
            "a.conllu",
            make_conllu(make_event("a", "b", "c"), make_event("a", "b", "c", "d")),
            "line 5: the sentence has more",
        ),
        ("a.vrt", make_wacky(PASSIVE), "line 3: the sentence has more"),
    ):
        (tmp_path / name).write_text(content)
        with pytest.raises(InputError, match=problem):
            list_passages(tmp_path / name)
