"""Words with a Universal Dependencies tag, such as `dog_NOUN`, as other tools' vectors and lexicons spell them."""

import re

TAGGED_WORD = re.compile(r"(?P<lemma>.+)[_|](?P<tag>NOUN|PROPN|VERB|ADJ)")
_SUFFIX_BY_TAG = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "j"}


def normalize_label(word: str) -> str:
    """Convert a word with a universal tag to a row label.

    Args:
        word: Any word.

    Returns:
        `dog-n` for `Dog_NOUN` or `dog|NOUN`. Any other word is returned unchanged.
    """
    match = TAGGED_WORD.fullmatch(word)
    if not match:
        return word
    return f"{match['lemma'].lower()}-{_SUFFIX_BY_TAG[match['tag']]}"
