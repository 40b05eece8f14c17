from itertools import product

import numpy as np
import pytest

import distmem
from tests.parses import make_conllu

CLASS_PREFIXES = {"person": "pe", "food": "fo", "idea": "id"}
# The classes of each verb's agents and patients.
VERB_CLASSES = {
    "eat": ("person", "food"),
    "cook": ("person", "food"),
    "believe": ("person", "idea"),
    "doubt": ("person", "idea"),
    "meet": ("person", "person"),
    "imply": ("idea", "idea"),
    "rot": ("food", None),
}


def make_clause(agent, verb, patient=None):
    clause = f"the/DET/2/det {agent}/NOUN/3/nsubj {verb}/VERB/0/root"
    return f"{clause} the/DET/5/det {patient}/NOUN/3/obj" if patient else clause


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """Nouns whose first two letters give their class, and five frequent patients of "eat" that are no stimuli."""
    random = np.random.default_rng(0)
    suffixes = ["".join(letters) for letters in product("bcdfghj", ["a", "e", "io", "ou", "aei", "eau"])]
    nouns = {name: [prefix + suffix for suffix in suffixes] for name, prefix in CLASS_PREFIXES.items()}
    sentences = [
        make_clause(random.choice(nouns[agents]), verb, patients and random.choice(nouns[patients]))
        for verb, (agents, patients) in VERB_CLASSES.items()
        for _ in range(200)
    ]
    for name, pronoun in {"person": "who", "food": "which", "idea": "which"}.items():
        for noun in nouns[name]:
            clause = f"{name}ish/ADJ/2/amod {noun}s={noun}/NOUN/0/root {pronoun}/PRON/4/nsubj stay/VERB/2/acl:relcl"
            sentences += [clause] * random.integers(2, 20)
    sentences += 30 * [
        make_clause("peba", "eat", "Fozz=fozz"),  # a name that is tagged as a common noun
        make_clause("pebe", "eat", "FOX=fox"),  # an acronym
        make_clause("peca", "eat", "fox2"),
        make_clause("pece", "eat", "fold"),  # mostly a verb
        "fold/VERB/0/root fold/VERB/1/conj",
        "peda/NOUN/2/nsubj eat/VERB/0/root forth/NOUN/2/obj",  # never has a determiner
    ]
    random.shuffle(sentences)
    path = tmp_path_factory.mktemp("planted") / "planted.conllu"
    path.write_text("".join(f"# newdoc id = d{index}\n{make_conllu(*sentences[index::20])}" for index in range(20)))
    return distmem.build(path, path.with_suffix(".dm"), workers=1)
