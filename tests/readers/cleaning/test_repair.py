from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import distmem
from distmem.readers.cleaning.repair import repair_passages
from distmem.readers.passages import Passage
from tests.parses import read_counts
from tests.readers.reading import LEXICON, read_python_string


@pytest.mark.parametrize(
    ("text", "expected", "event"),
    [
        ("The maÃ®tre didnâ€™t come.", ["The maître didn’t come."], "mojibake"),
        ("The oﬃcer ﬁled it.", ["The officer filed it."], "ligatures"),
        ("She _never_ read _The Wings_.", ["She never read The Wings."], "italics"),
        ('He left;--she stayed.—"Why?"', ['He left; -- she stayed. — "Why?"'], "dashes"),
        ("Good.<br /><BR>Bad <a href='x'>film</a>.", ["Good.", "Bad film."], "tags"),
        ("<p>One</p><p>two<br>three</p>", ["One", "two three"], "tags"),
        ("Tom &amp;amp; Ann&#39;s &lt;i&gt;cat&lt;/i&gt;", ["Tom & Ann's cat"], "entities"),
        ("One.\n<script>\nvar x = 1;\n</script>\nTwo.<!-- note -->", ["One.", "Two."], "scripts"),
        ("The parlia-\nment met a well-\nknown poet.", ["The parliament met a well-known poet."], "hyphen"),
        ("A car-\npet for my mother-in-\nlaw.", ["A carpet for my mother-in-law."], "hyphen"),
        ("The zor-\nbles in pre-\nand post-war art.", ["The zorbles in pre- and post-war art."], "hyphen"),
        ("Two histor- ians and a parlia\xad\nment.", ["Two historians and a parliament."], "hyphen"),
        ("The clerk signed the\n\n- 7 -\n\fletter.", ["The clerk signed the letter."], "page numbers"),
        ("I SAW THE DOG. IT BIT ME AND I RAN.", ["I saw the dog. It bit me and I ran."], "capitals"),
        ("Ann said: DO NOT FEED THE BEARS.", ["Ann said: Do not feed the bears."], "capitals"),
        ("\x1b[1;32mOwls\x1b[0m hunt.", ["Owls hunt."], "colour codes"),
        ("17\tThe bell rang.", ["The bell rang."], "row numbers"),
    ],
)
def test_repair_applies_to_files_and_strings(read_file, text, expected, event):
    for content in (read_file(text), read_python_string(text)):
        assert content.texts == expected
        assert any(event in description for description in content.events)


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, or a <b and c> d, write <unk>.",
        "AT&T sells R&D at example.org/?a=1&copy=2 &more;",
        "Call snake_case with --verbose, pages 3–4, or ___ here.",
        "“I was—” he said—and stopped.",
        "NASA, ESA, JAXA, ISRO and the UN agreed.",
        "SÃO PAULO is naïve about crème brûlée.",
        "Use and/or or his/her, in km/h.",
        "(AP) The (BBC) report came late.",
        "Project Gutenberg eBooks are free.",
        "1984",
    ],
)
def test_repair_keeps_clean_prose(read_file, text):
    assert read_file(text) == ([text], ["line 1"], Counter())


@given(st.lists(st.sampled_from([*"<>&;_-—\n\t aAé1/\udcc3\udca9", "<p>", "&amp;", "<!--", "-->", "Ã©"])))
def test_repair_keeps_one_document_start_and_yields_encodable_text(parts):
    paragraphs = list(repair_passages([Passage("".join(parts), 1, "name")], LEXICON, Counter()))
    assert [paragraph.document for paragraph in paragraphs] == ["name"] + [None] * (len(paragraphs) - 1)
    assert all(text.encode().decode() == " ".join(text.split()) for text, _, _ in paragraphs)


def test_repaired_text_gives_tuples_of_clean_text(tmp_path):
    texts = ["The pilot landed the plane,--the crew un-\nloaded the _cargo_.", "THE GUARD LOCKED THE GATE."]
    counts = read_counts(distmem.build(texts, tmp_path / "m.dm", workers=1))
    objects = {(noun, verb) for noun, link, verb in counts if link == "obj"}
    assert objects == {("plane-n", "land-v"), ("cargo-n", "unload-v"), ("gate-n", "lock-v")}
