from collections import Counter

import pytest

from distmem.readers.cleaning.wikitext import extract_prose


def test_extract_prose_removes_markup():
    wikitext = """{{Infobox|name=Dog}}
[[File:Dog.jpg|thumb|A [[dog]] at rest.]]
The '''dog''' ({{IPA|dog}}) is a [[Mammal|mammal]].<ref name=a>{{cite|x}} A book.</ref><ref name=b/> It runs&nbsp;far.
== Size ==
* A list item.
{| class="wikitable"
| A cell.
|}
Some [[hound]]s weigh {{convert|30|kg|lb}}.<!-- A comment. -->
[[Category:Dogs]]"""
    assert extract_prose(wikitext, Counter()) == "The dog is a mammal. It runs\xa0far.\n\nSome hounds weigh 30 kg."


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("Owls eat {{nowrap|field [[mouse|mice]]}}.{{cn}}", "Owls eat field mice."),
        ("A {{lang|de|Kauz}} flew {{convert|2|to|4|km}}.", "A Kauz flew 2 to 4 km."),
        ("It has {{formatnum:900}} owls{{sfn|Lee|1990}}.", "It has 900 owls."),
        ("Owls hunt. Dr. Lee saw {{unknown|x}} there. Mice hide.", "Owls hunt. Mice hide."),
        ("{{Ship|Owl}} sank. It rusted.{{unknown}} We left.", "It rusted. We left."),
        ("The owl ({{IPA|aul}}; Strix) hunts. Let <math>x</math> grow.", "The owl hunts."),
        ("{{As of|2001}}, owls hunt.\n\nThe three owls of this wood are\n* Ann", "As of 2001, owls hunt."),
        ("{{Bird box\n|a=b}}\nThe owl left\nits nest.\n* An item.", "The owl left its nest."),
    ],
)
def test_extract_prose_drops_incomplete_sentences(wikitext, expected):
    assert extract_prose(wikitext, Counter()) == expected
