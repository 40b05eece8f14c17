"""Decide whether a parse is English, since the rules that list English words must not apply to other languages."""

from distmem.corpus.parsed import ParsedCorpus

ENGLISH_FUNCTION_WORDS = frozenset(
    """
    the a an this that these those some any no every each all both another such what which who whom whose there
    i me my you your he him his she her it its we us our they them their himself herself itself themselves
    and or but nor of in on at to for with by from into onto about as than like over under after before between
    through during without within against among around near up down out off across along behind since until upon
    be is are was were been being am have has had do does did will would can could may might must shall should
    """.split()
)
_CLOSED_CLASSES = {"DET", "ADP", "CCONJ", "PRON", "AUX"}


def count_english_votes(corpus: ParsedCorpus) -> int:
    """Compare the numbers of English and of other function words in a parse.

    Args:
        corpus: A shard.

    Returns:
        The number of closed-class tokens that are English words, minus the number that are not.
    """
    is_closed_class = corpus.pos.isin(_CLOSED_CLASSES)
    is_english = corpus.form.map_labels(lambda form: form.lower() in ENGLISH_FUNCTION_WORDS, bool)
    english_count = int((is_closed_class & is_english).sum())
    other_count = int((is_closed_class & ~is_english).sum())
    return english_count - other_count
