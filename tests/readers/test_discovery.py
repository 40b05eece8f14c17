import gzip

import pytest

from distmem import InputError
from tests.readers.reading import DUMP, SUBRIP, TEXT, read_passages, read_path


def test_directory_is_read_in_order_without_auxiliary_files(save_file, tmp_path, caplog):
    for name in ["b.txt", "a.txt", "sub/c.txt", ".hidden", "README.md", "metadata.csv", "cover.jpg"]:
        save_file(name, name)
    assert [text for text, _ in read_passages([tmp_path, tmp_path / "a.txt"])] == ["a.txt", "b.txt", "sub/c.txt"]
    assert "README.md, cover.jpg, metadata.csv" in caplog.text


def test_directory_tables_are_read_skipped_or_rejected(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,One.\n")
    (tmp_path / "b.txt").write_text("Two.\n")
    (tmp_path / "years.csv").write_text("file,year\nb.txt,1999\n")
    assert read_path(tmp_path).texts == ["One.", "Two."]
    (tmp_path / "c.csv").write_text("id,review\n1,We liked the soup.\n")
    with pytest.raises(InputError, match=r"c\.csv: .*`column`"):
        read_path(tmp_path)


@pytest.mark.parametrize(
    ("text", "options"),
    [("One.", {"column": "text"}), (SUBRIP, {"layout": "lines"}), ("<mediawiki/>", {"layout": "wrapped"})],
)
def test_find_sources_rejects_inapplicable_option(read_file, text, options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}=.* does not apply to .*corpus.txt"):
        read_file(text, **options)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.bin", bytes(range(256)) * 9, r"a.bin.*binary"),
        ("a.txt", b"Text.\n\0\0\0", r"a.txt, line 2.*binary"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj", r"a.pdf.*binary"),
        ("a.gz", gzip.compress(TEXT.encode(), mtime=0)[:-12], r"decompress .*a.gz"),
        ("a.xz", b"not compressed at all", r"decompress .*a.xz"),
        ("a.jsonl", '{"text": "Fine."}\n{"text": ', r"a.jsonl, line 2: .*not valid JSON"),
        ("a.jsonl", '{"story": "Hm."}', r"line 1 has the fields story.*`column`"),
        ("a.json", '[{"text": "Hm."}]', r"line 1: expected an object"),
        ("a.xml", DUMP[:200], r"a.xml: the XML is malformed or truncated"),
        ("a.html", "<!DOCTYPE html><p>Hi", r"a.html: this is HTML"),
    ],
)
def test_invalid_file_error_names_cause_and_location(save_file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_passages(save_file(content, name))
