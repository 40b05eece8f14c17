"""Check that any file or query gives a result or a `DistmemError`. DISTMEM_FUZZ sets the number of examples."""

import os
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import distmem
from distmem.readers.discovery import ReaderOptions
from distmem.readers.inputs import open_corpus
from distmem.readers.paragraphs import prepare_piece
from distmem.tasks.registry import HELP_TOPICS
from tests.parses import make_conllu, make_event, make_wacky

EXAMPLE_COUNT = int(os.environ.get("DISTMEM_FUZZ", "25"))
PAGE = "<page><title>A</title><ns>0</ns><revision><text>[[a|b]] {{c}} &amp;lt; d.</text></revision></page>"
SAMPLES = {
    "corpus.txt": "The cop arrested\nthe crook.\n\nCafé.\n",
    "corpus.jsonl": '{"id": 1, "text": "One.\\nTwo."}\n{"body": null}\n',
    "corpus.csv": 'id,text\n1,"One, two."\n2,Three.\n',
    "corpus.xml": f"<mediawiki>\n{PAGE}\n</mediawiki>\n",
    "corpus.tsv": 'id\ttext\n1\t"One\ntwo."\n2\t"Three," I said.\n',
    "corpus.pages": "A gov-\n1\n\fernment &amp; <b>_two_</b>,--<!--\n-->\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n",
    "corpus.srt": "1\n00:00:01,000 --> 00:00:02,000\n- <i>One...</i>\n...\n[two] three.\n",
    "corpus.cha": "@Begin\n*MOT:\t<a b> [//] c@c\n\td [: e] +...\n%mor:\tn|c\n",
    "corpus.wiki": '<doc id="1" title="A">\nA\n\nOne ().\n</doc>\n',
    "corpus.conllu": "# newdoc id = a\n1-2\tab"
    + "\t_" * 8
    + "\n"
    + make_conllu(make_event("cop", "cut", "cake", "saw")),
    "corpus.vrt": make_wacky("cake/NN/2/SBJ is=be/VBZ/0/ROOT cut/VVN/2/VC by/IN/3/LGS cops/NNS/4/PMOD"),
    "items.csv": "verb,noun,role,rating\narrest,cop,A0,6.5\narrest,crook,A1,5\ncut,cake,patient,2\n",
    "items.tsv": "word1\tword2\tscore\ncop\tofficer\t9\ncop\tcake\t1\ncake\tbread\t7\n",
    "set.txt": "cop | officer | cake\nthief | crook | saw\ncake | bread | cop\n",
    "set.questions": ": a\ncop crook officer thief\ncook cake thief bread\ncop thief cook cake\n",
    "set.jsonl": '{"stem": ["cop", "crook"], "answer": 0, "choice": [["cook", "cake"], ["saw", "cop"]]}\n' * 3,
    "set.csv": "word,category\ncop,a\nofficer,a\ncake,b\nbread,b\n",
    "labelled.tsv": "cop\tcrook\ta\nofficer\tthief\ta\ncook\tcake\tb\ncook\tbread\tb\n",
    "lexicon.txt": "cop officer thief\ncake bread\n",
    "import.txt": "cop-n\tuse\tgun-n\t41.0\ngun-n\tuse-1\tcop-n\t41.0\ngun-n\tobj\tuse-v\t2\n",
    "import.vec": "2 3\ncop 1 0.5 -2\ncake 0 1e-3 1\n",
    "import.bin": "2 1\ncop \0\0@@\ncake \0\0AA\n",
    "import.sm": "cop red 3\ncake red 1.5\n",
    "import.dm": "cop 3 1\ncake 0 1.5\n",
}
FRAGMENTS = st.one_of(
    st.sampled_from([*"\t\n\r ,;|\"'<>#_-.0129\0\ufeff\u0301", "", "-1", "nan", "1e999", "9" * 30, "</s>", "{", "²"]),
    st.text(max_size=3),
)
TERMS = """
    cop crook cake arrest cut unicorn cop-v "" ? , : :: ( ) [ ] = . top 0 1 2 99999999 -1 in by from of as given where
    agent patient modifier obj obj-1 with frequency length pos > <= noun among into vs like within and classic default
    prototype clusters apsyn pmi add mul pairs centroid likeness dep role type window document meaning forms svd(window)
    lmi(dep) dep.w1_lw2 dep.w1w2_l dep.l_w1w2 cp(dep,rank=2) transpose(document) occurrences(dep) rank nrm
""".split()
# For the words of the examples in `help`.
TOY_WORDS = {
    **dict.fromkeys("dog cup city man book wheel soldier large strong".split(), "cop"),
    **dict.fromkeys("cat mug town king river gun prize big powerful".split(), "crook"),
    **dict.fromkeys("car bus woman small".split(), "thief"),
    **dict.fromkeys("eat win break read drive".split(), "steal"),
}

FUZZ_SETTINGS = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=EXAMPLE_COUNT)


def draw_edits(parts, fragments, data):
    parts = list(parts)
    for _ in range(data.draw(st.integers(0, 3))):
        start = data.draw(st.integers(0, len(parts)))
        parts[start : start + data.draw(st.integers(0, 3))] = data.draw(st.lists(fragments, max_size=2))
    return parts


def read_sample(memory, path):
    kind = path.name.partition(".")[0]
    output = path.with_name("out.dm")
    shutil.rmtree(output, ignore_errors=True)
    if kind == "corpus":
        corpus = open_corpus(path, output, ReaderOptions())
        if not corpus.needs_parsing:
            return distmem.build(path, output, links="lex", progress=False).cells()
        return [prepare_piece(piece, (), Counter()) for shard in corpus.shards for piece in shard]
    readers = {
        "items": lambda: (memory.score(path), memory.evaluate(path)),
        "set": lambda: memory.evaluate(path),
        "labelled": lambda: memory.classify(("cop", "thief"), path, method="centroid"),
        "lexicon": lambda: memory.similar("cop", space=f'retrofit(meaning, "{path}")'),
        "import": lambda: distmem.import_file(path, output).similar("cop"),
    }
    return readers[kind]()


@pytest.mark.parametrize("name", SAMPLES)
def test_unedited_sample_is_read(own_toy, tmp_path, name):
    (tmp_path / name).write_bytes(SAMPLES[name].encode())
    assert read_sample(own_toy, tmp_path / name) is not None


@pytest.mark.parametrize("name", SAMPLES)
@FUZZ_SETTINGS
@given(data=st.data())
def test_edited_file_gives_result_or_distmem_error(own_toy, tmp_path, name, data):
    text = "".join(draw_edits(SAMPLES[name], FRAGMENTS, data))
    content = text.encode(data.draw(st.sampled_from(["utf-8", "utf-8", "utf-16", "cp1252"])), "replace")
    (tmp_path / name).write_bytes(content[: data.draw(st.none() | st.integers(0, len(content)))])
    with suppress(distmem.DistmemError):
        read_sample(own_toy, tmp_path / name)


@pytest.mark.parametrize("topic", [topic for topic in HELP_TOPICS if topic != "plot"])
@FUZZ_SETTINGS
@given(data=st.data())
def test_edited_query_gives_result_or_distmem_error(own_toy, tmp_path, monkeypatch, topic, data):
    monkeypatch.chdir(tmp_path)
    Path("train.tsv").write_text(SAMPLES["labelled.tsv"])
    terms = [TOY_WORDS.get(term, term) for term in HELP_TOPICS[topic].example.replace(",", " ,").split()]
    options = data.draw(
        st.lists(st.tuples(st.sampled_from(["in", "by", "top", "from"]), st.sampled_from(TERMS)), max_size=2)
    )
    query = " ".join([*draw_edits(terms, st.sampled_from(TERMS) | FRAGMENTS, data), *map(" ".join, options)])
    with suppress(distmem.DistmemError):
        result = own_toy.query(query)
        assert all(isinstance(result.render(format), str) for format in ("table", "csv", "json"))
