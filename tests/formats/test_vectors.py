"""Word vectors in the formats of word2vec and GloVe."""

import gzip
import itertools

import numpy as np
import pytest

from distmem import InputError
from distmem.formats.vectors import read_vectors

WORDS = ["cop", "café", "nan", "#", '"', "2010"]
MATRIX = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32)


@pytest.fixture
def write_with_gensim(tmp_path):
    def write_vectors(**options):
        peer = pytest.importorskip("gensim.models").KeyedVectors(4)
        peer.add_vectors(WORDS, MATRIX)
        peer.save_word2vec_format(tmp_path / "vectors", **options)
        return tmp_path / "vectors"

    return write_vectors


FORMATS = {"text": {}, "binary": {"binary": True}, "glove": {"write_header": False}}


@pytest.mark.parametrize("file_format", FORMATS)
@pytest.mark.parametrize("is_compressed", [False, True])
def test_read_vectors_reads_gensim_output(write_with_gensim, file_format, is_compressed):
    path = write_with_gensim(**FORMATS[file_format])
    if is_compressed:
        path.with_suffix(".gz").write_bytes(gzip.compress(path.read_bytes()))
    space = read_vectors(path.with_suffix(".gz") if is_compressed else path)
    assert (list(space.rows), space.matrix.tolist()) == (WORDS, MATRIX.tolist())


@pytest.mark.parametrize("file_format", ["text", "glove"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_read_vectors_accepts_tabs_blank_lines_and_encodings(write_with_gensim, file_format, encoding):
    path = write_with_gensim(**FORMATS[file_format])
    path.write_bytes(path.read_text("utf-8").replace(" ", "\t").replace("\n", " \r\n\r\n").encode(encoding))
    assert (list(read_vectors(path).rows), read_vectors(path).matrix.tolist()) == (WORDS, MATRIX.tolist())


def test_read_vectors_normalizes_tags_and_drops_duplicates(tmp_path):
    (tmp_path / "v").write_text("dog_NOUN 1 2\nat home 3 4\ndog-n 5 6\n. . . 7 8\n")
    space = read_vectors(tmp_path / "v")
    assert (list(space.rows), space.matrix[:, 0].tolist()) == (["dog-n", "at home", ". . ."], [1, 3, 7])


@pytest.mark.parametrize("file_format", FORMATS)
def test_read_vectors_rejects_truncated_file(write_with_gensim, file_format):
    path = write_with_gensim(**FORMATS[file_format])
    path.write_bytes(path.read_bytes()[:-15])
    with pytest.raises(InputError, match=r"vectors.*cut short"):
        read_vectors(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1"),
        ("3 2\na 1 2\nb 1 2\n", "promises 3 vectors, but there are 2"),
        ("a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 2 3\nc 4 5\n", "line 2: .*put a tab after it"),
        ("3 2\na .1 .2\nb 0.25 .5 .3\nc .4 .5\n", "line 3: expected a word and 2 numbers"),
        ("2 2\na 1 2 3\nb 4 5 6\n", "more values than the header's 2"),
        ("a .1\nb .1 .2\nc .3 .4\n", "line 1: expected a word and 2 numbers"),
        ("1 2\na 1,25 2,5\n", "line 2: .*decimal points"),
        ("0.5\t1\t2\n-1\t3\t4\n", "start with values"),
        ("a 1,5 2,5\n", "line 1: .*decimal points"),
        ("a 1 2\nb nan 2\n", "'b' holds NaN"),
    ],
)
def test_read_vectors_rejects_malformed_text(tmp_path, text, message):
    (tmp_path / "v").write_text(text)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v")


def encode_vectors(rows, is_binary, row_count=None):
    """Return a word2vec file with `rows`, a dictionary from encoded words to two values."""
    lines = [b"%d 2\n" % (row_count or len(rows))]
    for word, values in rows.items():
        encoded_values = np.array(values, "<f4").tobytes() if is_binary else b"%f %f" % values
        lines.append(b"%s %s\n" % (word, encoded_values))
    return b"".join(lines)


@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize("words", list(itertools.permutations([b"Turkey_PROPN", b"Turkey_NOUN", b"turkey_NOUN"])))
def test_read_vectors_prefers_the_lower_case_common_noun(tmp_path, caplog, words, is_binary):
    rows = {word: (0, 1) if word == b"turkey_NOUN" else (1, 0) for word in words} | {b"Peru|PROPN": (1, 1)}
    (tmp_path / "v").write_bytes(encode_vectors(rows, is_binary))
    space = read_vectors(tmp_path / "v")
    assert (list(space.rows), space.matrix.tolist()) == (["turkey-n", "peru-n"], [[0, 1], [1, 1]])
    assert "dropped 2 of 4 rows" in caplog.text


@pytest.mark.parametrize("is_binary", [False, True])
def test_read_vectors_confines_a_truncated_character_to_its_word(tmp_path, caplog, is_binary):
    rows = {"crème".encode(): (1, 0), "дом".encode()[:-1]: (0, 1), "до".encode(): (1, 1)}
    (tmp_path / "v").write_bytes(encode_vectors(rows, is_binary))
    assert list(read_vectors(tmp_path / "v").rows) == ["crème", "до\ufffd", "до"]
    assert "1 of 3 words" in caplog.text


@pytest.mark.parametrize("header", ["", "3 2\n"])
@pytest.mark.parametrize("index", [0, 2])
@pytest.mark.parametrize("word", ["route 66", "web 2.0", "new york", "7 seas", "\xa0", "\x85", "1\xa0000"])
def test_read_vectors_reads_words_with_spaces_and_numbers(tmp_path, header, index, word):
    words = ["road", "lane"]
    words.insert(index, word)
    (tmp_path / "v").write_text(header + "".join(f"{label} 0.5 2\n" for label in words), encoding="utf-8")
    space = read_vectors(tmp_path / "v")
    assert (list(space.rows), space.matrix.tolist()) == (words, [[0.5, 2]] * 3)


def test_read_vectors_ends_a_word_at_a_tab_and_removes_quotes(tmp_path):
    (tmp_path / "v").write_text("2 2\npi 3.14\t1 2\ne 2.72\t3\t4\n")
    assert list(read_vectors(tmp_path / "v").rows) == ["pi 3.14", "e 2.72"]
    (tmp_path / "v").write_text('"oak" 1 2\n"elm" 3 4\n')
    assert list(read_vectors(tmp_path / "v").rows) == ["oak", "elm"]


def test_read_vectors_rejects_binary_records_beyond_the_header(tmp_path):
    (tmp_path / "v").write_bytes(encode_vectors({b"oak": (1, 0), b"elm": (0, 1)}, True, row_count=1))
    with pytest.raises(InputError, match="promises 1 vectors, but there are 2"):
        read_vectors(tmp_path / "v")


def test_read_vectors_rejects_binary_doubles(tmp_path):
    records = [b"w%d %s\n" % (index, np.array([1.0, 2.0]).tobytes()) for index in range(5)]
    (tmp_path / "v").write_bytes(b"5 2\n" + b"".join(records))
    with pytest.raises(InputError, match="float32"):
        read_vectors(tmp_path / "v")
