import textwrap

import pytest

from distmem import InputError
from distmem.readers.formats.text import detect_layout
from distmem.readers.lines import Line
from distmem.readers.spec import MAX_PARAGRAPH_LENGTH
from tests.readers.reading import read_passages


@pytest.mark.parametrize("width", [45, 72, 100])
def test_read_text_restores_wrapped_paragraphs(save_file, news, width):
    paragraphs = [text for text in news[:40] if "- " not in text]
    wrapped = "\n\n".join(textwrap.fill(text, width) for text in paragraphs)
    assert [text.replace("- ", "-") for text, _ in read_passages(save_file(wrapped))] == paragraphs


def test_detect_layout_recognises_one_sentence_per_line(news):
    sentences = [sentence for text in news for sentence in text.split(". ") if len(sentence) < 150]
    for texts in ([f"{sentence}." for sentence in sentences], sentences, news):
        assert detect_layout([Line(number, text) for number, text in enumerate(texts, 1)]) == "lines"


def test_read_text_follows_layout_option(save_file):
    assert read_passages(save_file("Dogs\nbark."), layout="wrapped") == [("Dogs bark.", "line 1")]
    assert read_passages(save_file("Dogs\nbark."), layout="documents") == [("Dogs", "line 1"), ("bark.", "line 2")]


def test_read_text_splits_long_line_between_sentences(save_file):
    text = " ".join(["Dogs bark at the moon."] * 20_000)
    parts = [part for part, _ in read_passages(save_file(text))]
    assert " ".join(parts) == text
    assert all(len(part) <= MAX_PARAGRAPH_LENGTH and part.endswith("moon.") for part in parts)


@pytest.mark.parametrize("text", ["<news><item>Owls hunt.</item></news>", '<DOC id="1">\n<TEXT>\nOwls hunt.\n</TEXT>'])
def test_unknown_xml_is_rejected(read_file, text):
    with pytest.raises(InputError, match="HTML or XML"):
        read_file(text)
