"""Test the detection of passives and reflexives in parses that have no passive labels."""

import pytest

from distmem.links.dep import find_dep_tuples
from distmem.links.role import find_role_tuples
from tests.parses import find_tuples, split_tuples

PARTICIPLE = "Tense=Past|VerbForm=Part"
SPANISH = f"pan/NOUN/3/nsubj fue=ser/AUX/3/aux comido=comer/VERB/0/root/{PARTICIPLE}"
SPANISH_AGENT = f"{SPANISH} por/ADP/5/case lobo/NOUN/3/obj"


VOICES = {
    "agent labelled as object": (SPANISH_AGENT, "pan obj comer, lobo sbj_tr comer"),
    "no features": ("pan/NOUN/3/nsubj ser/AUX/3/aux comer/VERB/0/root", "pan obj comer"),
    "auxiliary labelled as copula": (SPANISH.replace("/aux", "/cop"), "pan obj comer"),
    "time": (f"{SPANISH} por/ADP/5/case noche/NOUN/3/obl", "pan obj comer, noche por comer"),
    "cause": (f"{SPANISH} por/ADP/5/case error/NOUN/3/obl/Number=Sing", "pan obj comer, error por comer"),
    "perfect": (
        f"lobo/NOUN/3/nsubj haber/AUX/3/aux correr/VERB/0/root/{PARTICIPLE} por/ADP/5/case campo/NOUN/3/obl",
        "lobo sbj_intr correr, campo por correr",
    ),
    "progressive": ("lobo/NOUN/3/nsubj estar/AUX/3/aux comer/VERB/0/root/VerbForm=Ger", "lobo sbj_intr comer"),
    "reduced relative": (
        f"carta/NOUN/0/root escribir/VERB/1/acl/{PARTICIPLE} por/ADP/4/case Ana/PROPN/2/obl",
        "ana sbj_tr escribir",
    ),
    "French passive": (
        f"pain/NOUN/3/nsubj être/AUX/3/aux manger/VERB/0/root/{PARTICIPLE} par/ADP/5/case loup/NOUN/3/obl",
        "pain obj manger, loup sbj_tr manger",
    ),
    "French perfect": (
        f"loup/NOUN/3/nsubj être/AUX/3/aux arriver/VERB/0/root/{PARTICIPLE} par/ADP/5/case bois/NOUN/3/obl",
        "loup sbj_intr arriver, bois par arriver",
    ),
    "French reflexive perfect": (
        f"loup/NOUN/4/nsubj s'=se/PRON/4/expl:comp être/AUX/4/aux lever/VERB/0/root/{PARTICIPLE}",
        "loup sbj_intr lever",
    ),
    "Italian perfect": (
        f"treno/NOUN/3/nsubj essere/AUX/3/aux partire/VERB/0/root/{PARTICIPLE} da/ADP/5/case Roma/PROPN/3/obl",
        "treno sbj_intr partire, roma da partire",
    ),
    "German passive": (
        "Brot/NOUN/6/nsubj ist=sein/AUX/6/aux von/ADP/4/case Kind/NOUN/6/obl worden=werden/AUX/6/aux "
        "essen/VERB.VVPP/0/root",
        "brot obj essen, kind sbj_tr essen",
    ),
    "German source": (
        "werden/AUX/2/aux bringen/VERB.VVPP/0/root von/ADP/4/case Bonn/PROPN/2/obl nach/ADP/6/case Ulm/PROPN/2/obl",
        "bonn von bringen, ulm nach bringen",
    ),
    "German future": ("Kind/NOUN/3/nsubj werden/AUX/3/aux essen/VERB.VVINF/0/root", "kind sbj_intr essen"),
    "German future perfect": (
        "Kind/NOUN/3/nsubj werden/AUX/3/aux kommen/VERB.VVPP/0/root sein/AUX/3/aux",
        "kind sbj_intr kommen",
    ),
    "Czech past": (f"pes/NOUN/3/nsubj by=být/AUX/3/aux spát/VERB/0/root/{PARTICIPLE}|Voice=Act", "pes sbj_intr spát"),
    "Russian instrumental agent": (
        "мост/NOUN/2/nsubj построить/VERB/0/root/Voice=Pass солдат/NOUN/2/obl/Animacy=Anim|Case=Ins",
        "мост obj построить, солдат sbj_tr построить",
    ),
    "Swedish passive": (
        "bröd/NOUN/2/nsubj äts=äta/VERB/0/root/Voice=Pass av/ADP/4/case varg/NOUN/2/obl",
        "bröd obj äta, varg sbj_tr äta",
    ),
    "Turkish passive": ("ekmek/NOUN/2/nsubj kesildi=kes/VERB/0/root/Voice=Pass", "ekmek obj kes"),
    "deponent": ("παιδί/NOUN/2/nsubj έρχομαι/VERB/0/root/Voice=Pass", "παιδί sbj_intr έρχομαι"),
    "English passive": (
        "pie/NOUN/3/nsubj be/AUX/3/aux eat/VERB.VBN/0/root by/ADP/5/case fox/NOUN/3/obl",
        "pie obj eat, fox sbj_tr eat",
    ),
    "English contracted perfect": ("fox/NOUN/3/nsubj 's=be/AUX/3/aux eat/VERB.VBN/0/root", "fox sbj_intr eat"),
    "reflexive passive": ("se/PRON/2/expl:pass vender/VERB/0/root piso/NOUN/2/nsubj", "piso obj vender"),
    "inherent reflexive": ("stát/VERB/0/root se/PRON/1/expl:pv učitel/NOUN/1/xcomp", "učitel prd stát"),
    "reflexive without subtype": ("volver/VERB/0/root se/PRON/1/expl rey/NOUN/1/xcomp", "rey prd volver"),
    "impersonal": ("si/PRON/2/expl:impers diventare/VERB/0/root amico/NOUN/2/xcomp", "amico prd diventare"),
}


@pytest.mark.parametrize("name", VOICES)
def test_dep_links_follow_voice(name):
    sentence, expected = VOICES[name]
    tuples = find_tuples(find_dep_tuples, sentence)
    assert [text for text in tuples if " verb " not in text] == split_tuples(expected)


def test_role_scheme_follows_unlabelled_passive():
    assert find_tuples(find_role_tuples, SPANISH_AGENT) == ["lobo A0 comer", "pan A1 comer"]
