import bz2

import pytest

import distmem
from distmem import InputError
from distmem.readers.formats import vertical
from tests.parses import make_wacky, read_counts
from tests.readers.reading import PASSIVE, list_columns, read_vertical, reverse_columns

WACKY = make_wacky("foxes=fox/NNS/2/SBJ dig/VVP/0/ROOT holes=hole/NNS/2/OBJ", "word/NN/2/SBJ spreads=spread/VVZ/0/ROOT")
WACKY_HEADER = "word\tlemma\tpos\tindex\thead\trelation\n"


def remove_markup(text):
    return "\n".join(line for line in text.split("\n") if not line.startswith("<"))


def test_vertical_file_keeps_documents_and_fine_tags(tmp_path):
    text = make_wacky(PASSIVE, "café/NN/0/ROOT </SYM/1/P") + make_wacky(PASSIVE, name="wikipedia:R&B")
    (tmp_path / "wackypedia_en1.bz2").write_bytes(bz2.compress(text.replace("\n", "\r\n").encode("latin1")))
    memory = distmem.build(tmp_path / "wackypedia_en1.bz2", tmp_path / "m.dm")
    (shard,) = memory.shards()
    assert read_counts(memory)["crook-n", "obj", "arrest-v"] == 2
    assert (shard.document_name.tolist(), shard.tag[4], shard.form[9]) == (["one", "wikipedia:R&B"], "VVN", "café")


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("dog\tNN\tdog", "line 4: expected 6 columns"),
        ("dog\tdog\tNN\t7\t1\tOBJ", "line 4: expected word number 2"),
        ("dog\tdog\tNN\t2\t9\tOBJ", "line 4: the head must be"),
        ("dog\tdog\tNN\t2\t1\tOBJ", "line 3: the heads .* cycle"),
    ],
)
def test_parse_sentences_names_malformed_line(tmp_path, row, problem):
    (tmp_path / "a.xml").write_text(f'<text id="a">\n<s>\nsee\tsee\tVV\t1\t2\tROOT\n{row}\n</s>\n</text>\n')
    with pytest.raises(InputError, match=problem):
        distmem.build(tmp_path / "a.xml", tmp_path / "m.dm")


@pytest.mark.parametrize(
    "text",
    [
        WACKY_HEADER + WACKY,
        "\n# Token Lemma Tag ID Parent DepRel\n" + WACKY,
        "<!-- #vrt positional-attributes: word lemma pos ref dephead deprel -->\n" + WACKY,
        WACKY_HEADER + WACKY.replace("</s>\n<s>\n", WACKY_HEADER),
        reverse_columns(WACKY_HEADER + WACKY),
        WACKY_HEADER + remove_markup(WACKY),
        remove_markup(WACKY),
    ],
    ids=["header", "comment", "VRT comment", "repeated", "reordered", "header without tags", "no tags"],
)
def test_header_variants_give_same_parse(text):
    assert list_columns(read_vertical(text)) == list_columns(read_vertical(WACKY))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word\tlemma\tpos\thead\tother\trelation\n" + WACKY, "line 1: cannot identify the columns"),
        (make_wacky("owls=_/NNS/2/SBJ hoot=_/VVP/0/ROOT"), "line 3: the word 'owls' has no lemma"),
        (make_wacky("il/ART/2/det cane/NOM/0/ROOT"), "line 3: the word 'il' has the tag 'ART'"),
    ],
)
def test_unusable_header_or_annotation_is_rejected(text, message):
    with pytest.raises(InputError, match=message):
        read_vertical(text)


@pytest.mark.parametrize("line", ["The word head has no label", "id\tword\trating\tcount\tgroup\tnote"])
def test_is_vertical_rejects_prose_and_tables(line):
    assert not vertical.is_vertical([line, "It goes on."])
