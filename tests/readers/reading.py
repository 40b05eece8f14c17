"""Sample inputs and helper functions that the tests of the readers share."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from distmem.links.syntax import read_syntax
from distmem.readers.cleaning.normalization import normalize_text
from distmem.readers.discovery import ReaderOptions, find_sources
from distmem.readers.formats import vertical
from distmem.readers.formats.text import read_string
from distmem.readers.inputs import open_corpus
from distmem.readers.lines import Line
from distmem.readers.paragraphs import prepare_piece
from distmem.readers.sharding import read_pieces, split_pieces

TEXT = "The café sells crème brûlée.\nIt’s good.\n\nAnother story begins.\n"
PASSAGES = [("The café sells crème brûlée.", "line 1"), ("It’s good.", None), ("Another story begins.", "line 4")]
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><title>Dog</title><ns>0</ns><revision><text>Old.</text></revision><revision><text>Dogs bark.</text></revision></page>
<page><title>Dogs</title><ns>0</ns><redirect title="Dog"/><revision><text>#REDIRECT [[Dog]]</text></revision></page>
<page><title>Talk:Dog</title><ns>1</ns><revision><text>Chat.</text></revision></page>
</mediawiki>"""  # noqa: E501
PASSIVE = (
    "The/DT/2/NMOD crooks=crook/NNS/3/SBJ have/VHP/0/ROOT been=be/VBN/3/VC arrested=arrest/VVN/4/VC "
    "by/IN/5/LGS a/DT/8/NMOD cop/NN/6/PMOD ./SENT/3/P"
)
SUBRIP = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>The pilot has landed...</i>

2
00:00:02,000 --> 00:00:03,000
...the plane.
[ENGINE STOPS]

3
00:00:03,000 --> 00:00:04,000
- ANN: Who called Mr.
Lee
- Nobody.
"""
PROPBANK_2 = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL UP:PRED UP:ARGHEADS UP:ARGSPANS
1 Heat heat NOUN _ _ 2 nsubj _ _ _
2-3 cracks'it _ _ _ _ _ _ _ _ _
2 cracks crack VERB _ _ 0 root crack.01 A0:1|ARG1:4 A0:1-1|ARG1:4-4
3 'it it PRON _ _ 2 expl _ _ _
4 glass glass NOUN _ _ 2 obl _ _ _

1 Rain rain NOUN _ _ 2 nsubj _ _ _
2 falls fall VERB _ _ 0 root fall.01 _ _
""".replace(" ", "\t")
ANNOTATED = [
    "Owls/NNS hunt/VBP mice/NNS ./.",
    "Owls_NN2 hunt_VV0 mice_NN2 ._.",
    "\tThe/at owl/nn hunts/vbz ./.",
    "Owls|owl|NOUN hunt|hunt|VERB mice|mouse|NOUN",
    "(S (NP (NNS Owls)) (VP (VBP hunt) (NP (NNS mice))))",
    "( (S\n    (NP-SBJ (DT The) (NN owl) )\n    (VP (VBZ hunts)\n      (NP (NNS mice) ))))",
    "[NP The owl] [VP hunts] [NP mice] .",
    '<s><w pos="NNS">Owls</w> <w pos="VBP">hunt</w></s>',
    "<doc>\nOwls\tNNS\towl\nhunt\tVBP\thunt\n<g/>\n.\tSENT\t.\n</doc>",
    "Owls NNS B-NP O\nhunt VBP B-VP O\nmice NNS B-NP O",
    "Owls\tNOUN\nhunt\tVERB\nmice\tNOUN",
    "the at\nowl nn\nhunts vbz\n. .",
    "Owls\nhunt\nmice\n.",
    "1\tOwls\towl\tNNS\t2\tnsubj\n2\thunt\thunt\tVBP\t0\troot",
]
LEXICON = frozenset("well known parliament pre post war in law mother carpet car pet historian".split())


class Content(NamedTuple):
    texts: list
    documents: list
    events: Counter


def collect_content(pieces):
    events = Counter()
    paragraphs = []
    for piece in pieces:
        events.update(piece.events)
        paragraphs += prepare_piece(piece, LEXICON, events).paragraphs
    documents = [paragraph.document for paragraph in paragraphs if paragraph.document is not None]
    return Content([paragraph.text for paragraph in paragraphs], documents, events)


def read_path(path, **options):
    sources = find_sources([path], Path("unused"), ReaderOptions(**options))
    return collect_content(piece for source in sources for piece in read_pieces(source))


def read_python_string(text):
    events = Counter()
    return collect_content(split_pieces(read_string(text, "a", 1, None, events), "(strings)", "text", events=events))


def read_passages(inputs, encoding=None, layout=None):
    corpus = open_corpus(inputs, Path("unused"), ReaderOptions(encoding, layout))
    return [
        (normalize_text(text), name) for shard in corpus.shards for piece in shard for text, _, name in piece.passages
    ]


def list_passages(path, column=None):
    shards = open_corpus(path, Path("unused"), ReaderOptions(column=column)).shards
    return [(passage.document, passage.text) for shard in shards for piece in shard for passage in piece.passages]


def read_vertical(text):
    assert vertical.is_vertical(text.split("\n"))
    lines = [Line(*line) for line in enumerate(text.split("\n"), 1)]
    return vertical.parse_sentences(list(vertical.read_sentences(lines, "test.vrt")), "test.vrt")


def list_tuples(scheme, corpus):
    syntax = read_syntax(corpus)
    word = syntax.words.word
    w1, link, w2 = scheme(syntax)
    return sorted(
        f"{word[first]} {name} {word[second]}" for first, name, second in zip(w1, link.tolist(), w2, strict=True)
    )


def list_columns(corpus):
    return {name: column.tolist() for name, column in vars(corpus).items() if not name.startswith("document")}


def reverse_columns(text):
    return "\n".join("\t".join(reversed(line.split("\t"))) for line in text.split("\n"))
