import pytest

import distmem
from tests.parses import make_conllu, make_event

EVENTS = [
    ("cop", "arrest", "crook", None),
    ("cop", "chase", "crook", None),
    ("dog", "chase", "cat", None),
    ("waitress", "serve", "customer", None),
    ("chef", "cut", "bread", "knife"),
    ("chef", "slice", "onion", "knife"),
    ("nanny", "tutor", "boy", None),
    ("dog", "bite", "boy", None),
    ("horse", "race", "dog", None),
    ("boy", "walk", "dog", None),
]


@pytest.fixture(scope="package")
def everyday(tmp_path_factory):
    """An English memory of parsed input, which therefore uses the default pipeline."""
    sentences = [make_event(*event) for event in EVENTS]
    sentences += [make_event("nanny", "tutors=tutor", "boy"), make_event("horse", "raced=race", "dog")]
    sentences += [make_event("dog", "bit=bite", "cat"), make_event("chef", "slices=slice", "bread")]
    sentences.append("the/DET/2/det boy/NOUN/3/nsubj walk/VERB/0/root to/ADP/5/case school/NOUN/3/obl")
    path = tmp_path_factory.mktemp("everyday") / "everyday.conllu"
    path.write_text(make_conllu(*sentences))
    return distmem.build(path, path.with_suffix(".dm"), workers=1)
