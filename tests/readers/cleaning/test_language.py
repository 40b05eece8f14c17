"""Test the detection of raw text that is not English."""

from itertools import product

import pytest

import distmem
from distmem.readers.cleaning.language import is_foreign_text

SYLLABLES = "ka lo mi ru se ta ve zu no pi da ge fo".split()
INVENTED_TEXT = " ".join(map("".join, product(SYLLABLES, repeat=2))).replace("zu ", "zu. ")


def test_is_foreign_text_accepts_english(news):
    assert not any(map(is_foreign_text, [*news, "Dogs chase cats. " * 1000]))


def test_foreign_text_needs_explicit_model(tmp_path):
    with pytest.raises(distmem.InputError, match=r"does not look like English.*`model`"):
        distmem.build([INVENTED_TEXT], tmp_path / "m.dm")
    assert distmem.parse([INVENTED_TEXT], tmp_path / "out.conllu", model="en_core_web_sm") >= len(SYLLABLES) ** 2
