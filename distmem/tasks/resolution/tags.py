"""Parse the part-of-speech tags that users attach to words: dog_NOUN, dog/NN, dog.n.01, dog (n)."""

import re
from typing import NamedTuple

OTHER_POS = "x"  # a part of speech that the tensor does not hold

# Universal Dependencies, Penn Treebank, TreeTagger, CLAWS and WordNet tags, and the plain names.
_TAG_PATTERNS = {
    "n": r"n|nouns?|propn|subst|nn(?:p?s?|[012])|np[s012]?",
    "v": r"v|verbs?|aux|md|v[bvh][dgnpzbi0]?",
    "j": r"[jas]|adj|adjectives?|jj[rs]?|aj[0cs]",
    OTHER_POS: r"r|adv|adverbs?|rb[rs]?|av0|pron|pronouns?|prp\$?|det|dt|adp|prep|[cs]?conj|cc|num|cd|intj",
}
_TAG = re.compile("|".join(f"(?P<{pos}>{pattern})" for pos, pattern in _TAG_PATTERNS.items()), re.IGNORECASE)
_INFLECTED_TAG = re.compile(r"nnp?s|nn2|v[bvh][dgnz]|jj[rs]|aj[cs]", re.IGNORECASE)
_TAGGED_WORD = re.compile(
    r"""(?P<form>.*?\S)
    (?: \s*[(\[] (?P<bracketed>\w+) \.? [)\]]
      | (?:[-_/|.\#]|::?) (?P<suffix>[a-z]+[012$]?) (?:[._\#]\d+)?  # WordNet adds a sense number
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_MAX_TAGGED_LENGTH = 200


class Tag(NamedTuple):
    """A part-of-speech tag, reduced to what the vocabulary distinguishes.

    Attributes:
        pos: "n", "v", "j" or `OTHER_POS`.
        is_inflected: Whether the tag marks an inflected form, as VBD and NNS do.
    """

    pos: str
    is_inflected: bool = False


def parse_tag(name: str) -> Tag | None:
    """Parse the name of a tag.

    Args:
        name: A tag of any supported tag set, in any letter case.

    Returns:
        The tag, or None if `name` is not a known tag.
    """
    match = _TAG.fullmatch(name.strip().removesuffix("."))
    if match is None:
        return None
    return Tag(str(match.lastgroup), _INFLECTED_TAG.fullmatch(match[0]) is not None)


def split_tag(text: str) -> tuple[str, Tag | None]:
    """Split the final tag from a word or phrase.

    Args:
        text: The user's input, without surrounding whitespace.

    Returns:
        `text` without its tag, and the tag or None.
    """
    if text.isalpha() or len(text) > _MAX_TAGGED_LENGTH or text.endswith("-s"):  # a plural, not WordNet's tag
        return text, None
    match = _TAGGED_WORD.fullmatch(text)
    if match is None or (tag := parse_tag(match["bracketed"] or match["suffix"])) is None:
        return text, None
    return match["form"], tag
