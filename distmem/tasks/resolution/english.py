"""List the closed word classes of English. They determine how a user's words are resolved, and never enter a score."""

import re


def _parse_words(text: str) -> frozenset[str]:
    """Return the set of the whitespace-separated words in `text`."""
    return frozenset(text.split())


# The names of the classes, as messages show them.
PRONOUN = "a pronoun"
FUNCTION_WORD = "a function word"
NUMERAL = "a numeral"
ADVERB = "an adverb"

DETERMINERS = _parse_words("a an the this that these those some any each every another my your his her its our their")
NEGATIONS = _parse_words("not never no hardly scarcely barely")
PARTICLES = _parse_words("up down out off over away back around along apart aside")
PREPOSITIONS = _parse_words(
    """
    about above across after against among amongst as at before behind below beneath beside besides between beyond by
    despite during except for from in into of on onto per since than through throughout till to toward towards under
    underneath unlike until upon versus via with within without
    """
)
# Their lemmas differ from their forms, so a space of lemmas has no row for them.
INFLECTED_FUNCTION_WORDS = _parse_words("me him us them")
_PRONOUNS = _parse_words(
    """
    i me my myself you your yours yourself yourselves he him his himself she her hers herself it its itself we us our
    ours ourselves they them their theirs themselves oneself who whom whose what which whoever whatever whichever
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
    """
)
_OTHER_FUNCTION_WORDS = _parse_words(
    """
    all both either neither no not and or but nor if because although though unless whether whereas while whilst
    would could should shall ought cannot
    """
)
_NUMERALS = _parse_words("two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty")
_ADVERBS = _parse_words(
    """
    again ago almost already also always anyway anywhere else ever everywhere forever fully here how however indeed
    instead maybe meanwhile never now nowhere often once perhaps quite rather seldom so sometimes somewhat somewhere
    soon then there therefore thus together too truly twice very when where wholly why yet
    """
)
CLOSED_CLASSES = {
    **dict.fromkeys(DETERMINERS | PREPOSITIONS | PARTICLES - {"back"} | _OTHER_FUNCTION_WORDS, FUNCTION_WORD),
    **dict.fromkeys(_PRONOUNS, PRONOUN),
    **dict.fromkeys(_NUMERALS, NUMERAL),
    **dict.fromkeys(_ADVERBS, ADVERB),
}
# The parts of speech of the open-class homographs of closed-class words. One applies only in a slot that requires it.
HOMOGRAPH_POS = {
    **dict.fromkeys(["above", "away", "off", "over", "very"], "j"),
    **dict.fromkeys(["aside", "behind", "while"], "n"),
    **dict.fromkeys(["out", "up"], "vj"),
    "down": "nvj",
    "till": "nv",
}
ACRONYMS = _parse_words("US IT WHO")
# Adverbs beside a verb, and nouns, verbs or adjectives on their own.
AMBIGUOUS_ADVERBS = _parse_words("just still even only well first later long all both fast hard today yesterday")
# Adjectives that look like the adverb of another adjective.
LY_ADJECTIVES = _parse_words(
    "cleanly deadly elderly goodly kindly likely lively lonely lowly northerly poorly sickly southerly weakly"
)

MODALS = _parse_words("can could may might must shall should will would ought 'll 'd gonna")
DO_FORMS = _parse_words("do does did")
PARTICIPLE_AUXILIARIES = _parse_words(
    "be am is are was were been being 'm 's 're have has had having 've get gets got gotten getting"
)
INFINITIVE_AUXILIARIES = _parse_words("going used about supposed able")  # before "to"
# Past participles that are spelt as their lemmas.
UNINFLECTED_PARTICIPLES = _parse_words(
    """
    beat become bet bid broadcast burst cast come cost cut fit forecast hit hurt knit let misread offset overcome
    overrun proofread put quit read reread reset rid run set shed shut slit split spread thrust upset wed wet
    """
)

_IRREGULAR_NEGATIVES = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "ain't": "is"}
_NEGATIVE_CONTRACTION = re.compile(r"(do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|might)n'?t")
_CLITIC = re.compile(r"(\w+)('(?:s|m|re|ve|ll|d))")
_ADVERB_SUFFIXES = {"ly": "", "ily": "y", "ally": "", "y": "e"}  # quickly, happily, basically, gently
_MIN_STEM_LENGTH = 3


def expand_contraction(token: str) -> list[str]:
    """Split a contraction: didn't gives did and not, and would've gives would and 've.

    Args:
        token: A lower-case token.

    Returns:
        Its two parts, or one token if it is not a contraction of two.
    """
    if token in _IRREGULAR_NEGATIVES:
        return [_IRREGULAR_NEGATIVES[token], "not"]
    if match := _NEGATIVE_CONTRACTION.fullmatch(token):
        return [match[1], "not"]
    if token == "n't":
        return ["not"]
    match = _CLITIC.fullmatch(token)
    return list(match.groups()) if match else [token]


def list_adjective_stems(form: str) -> list[str]:
    """List the adjectives from which a form would derive if it were an adverb in -ly.

    Args:
        form: A lower-case form.

    Returns:
        The candidate stems, which need not be real words.
    """
    if not form.endswith("ly") or form in LY_ADJECTIVES:
        return []
    stems = [form.removesuffix(suffix) + ending for suffix, ending in _ADVERB_SUFFIXES.items() if form.endswith(suffix)]
    return [stem for stem in stems if len(stem) >= _MIN_STEM_LENGTH]
