import re

import pytest

from distmem.links.dep import find_dep_tuples
from distmem.links.role import find_role_tuples
from tests.parses import make_wacky
from tests.readers.reading import PASSIVE, list_tuples, read_vertical


def find_malt_tuples(scheme, sentence):
    tuples = list_tuples(scheme, read_vertical(make_wacky(sentence)))
    return sorted(re.sub(r"-[a-z]\b", "", item) for item in tuples)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (PASSIVE, ["cop sbj_tr arrest", "cop verb crook", "crook obj arrest"]),
        ("dogs=dog/NNS/2/SBJ will/MD/0/ROOT bark/VV/2/VC", ["dog sbj_intr bark"]),
        ("cats=cat/NNS/2/SBJ have/VHP/0/ROOT fur/NN/2/OBJ", ["cat sbj_tr have", "cat verb fur", "fur obj have"]),
        ("he/PP/2/SBJ has=have/VHZ/0/ROOT eaten=eat/VVN/2/VC soup/NN/3/OBJ", ["soup obj eat"]),
        ("it/PP/2/SBJ is=be/VBZ/0/ROOT cut/VVN/2/VC with/IN/3/ADV knives=knife/NNS/4/PMOD", ["knife with cut"]),
        ("go/VV/0/ROOT to/TO/1/ADV Rome/NP/2/PMOD", ["rome to go"]),
        (
            "a/DT/3/NMOD good/JJ/3/NMOD friend/NN/0/ROOT of/IN/3/NMOD Ann=<unknown>/NP/4/PMOD",
            ["ann of friend", "good nmod friend"],
        ),
        ("Ann/NP/3/NMOD 's/POS/1/NMOD dog/NN/0/ROOT", []),
        ("she/PP/2/SBJ is=be/VBZ/0/ROOT doctor/NN/2/PRD", ["doctor prd be"]),
        ("give/VV/0/ROOT girls=girl/NNS/1/IOBJ books=book/NNS/1/OBJ", ["book obj give", "girl iobj give"]),
        (
            "eat/VV/0/ROOT fish/NN/1/OBJ and/CC/2/CC rice/NN/2/COORD",
            ["fish coord rice", "fish obj eat", "rice obj eat"],
        ),
        (
            "eat/VV/0/ROOT fish/NN/1/OBJ and/CC/2/COORD rice/NN/3/CONJ",
            ["fish coord rice", "fish obj eat", "rice obj eat"],
        ),
        ("men=man/NNS/2/SBJ say/VVP/0/ROOT it/PP/4/SBJ may/MD/2/OBJ rain/VV/4/VC", ["man sbj_intr say"]),
    ],
)
def test_converted_trees_give_expected_tuples(sentence, expected):
    assert find_malt_tuples(find_dep_tuples, sentence) == expected


def test_converted_relative_clause_gives_roles():
    sentence = "cops=cop/NNS/0/ROOT who/WP/3/SBJ can/MD/1/NMOD arrest/VV/3/VC crooks=crook/NNS/4/OBJ"
    assert find_malt_tuples(find_role_tuples, sentence) == ["cop A0 arrest", "crook A1 arrest"]
