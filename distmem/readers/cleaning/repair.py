"""Repair prose before parsing, so that a text gives the same tuples however it was distributed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence

from distmem.readers.cleaning.annotated_text import detect_annotation
from distmem.readers.cleaning.hyphenation import Dehyphenator
from distmem.readers.cleaning.markup import decode_entities, split_at_tags
from distmem.readers.cleaning.normalization import normalize_text
from distmem.readers.passages import Passage

_INVALID_BYTES = re.compile("[\udc80-\udcff]+")
_TRUNCATED_CHARACTER = re.compile(b"[\xe0-\xf4][\x80-\xbf]+")
# A UTF-8 lead byte and a continuation byte, each decoded as Windows-1252 or Latin-1.
_MOJIBAKE = re.compile("[Â-ÅÎ-Ñâãïð][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SUSPECT_CHARACTER = re.compile("[Â-ÅÎ-Ñâãïð\udc80-\udcff\ufb00-\ufb06]")  # one scan for the three above
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_ROW_NUMBER = re.compile(r"\A\d+\t")
_EMPHASIS = re.compile(r"""_(?:(?<!\w_)_?(?=[^\W_]|["'“‘(])|(?<=[^\s_]_)_?(?!\w))""")
_DASH = re.compile(r"[-—–―](?:(?<=-)-+|(?<!-)[—–―]*)")
_CLOSING_QUOTES = re.compile(r"""["'”’)\]]*+[,.;:!?]*+(?:\s|$)""")
_CAPITALS_HINT = re.compile(r" [A-Z]{2,}+,? [A-Z]")
_CAPITALS_RUN = re.compile(r"\b[A-ZÀ-Þ][A-ZÀ-Þ'’-]*+(?:[,.;:!?]? [A-ZÀ-Þ][A-ZÀ-Þ'’-]*+\b){3,}")
_COMMON_CAPITALS = re.compile(r"\b(?:THE|AND|OF|TO|YOU|IS|WAS|NOT)\b")
_SENTENCE_INITIAL = re.compile(r"(?:^\W*|[.!?]\W* \W*)\w|\bi\b(?!\.\w)")
_MAX_ACRONYM_WORDS = 2


def repair_passages(passages: Sequence[Passage], lexicon: Container[str], events: Counter[str]) -> Iterator[Passage]:
    """Repair the characters, markup, hyphenation, typography and letter case of paragraphs.

    Args:
        passages: The paragraphs of one piece.
        lexicon: Lower-case words, for resolving line-end hyphens.
        events: Updated with the number of changes of each kind.

    Yields:
        The clean paragraphs. One of which nothing remains has empty text.
    """
    dehyphenator = Dehyphenator([passage.text for passage in passages], lexicon)
    for text, line, document in passages:
        if detect_annotation(text):
            events["annotated paragraphs left out"] += 1
            text = ""
        text = decode_entities(_repair_characters(text, events), events)
        for paragraph in split_at_tags(text, events):
            paragraph = _repair_typography(dehyphenator.join_words(paragraph, events), events)
            paragraph = _convert_capitals(normalize_text(paragraph), events)
            yield Passage(paragraph, line, document)
            document = None


def _repair_characters(text: str, events: Counter[str]) -> str:
    """Repair invalid bytes and mojibake, and expand ligatures."""
    if text.isascii() or not _SUSPECT_CHARACTER.search(text):
        return text
    text = _replace_matches(_INVALID_BYTES, _decode_invalid_bytes, text, events, "invalid UTF-8 sequences repaired")
    if _MOJIBAKE.search(text):
        from ftfy import fix_encoding  # defers ftfy, which is also too slow to run on every paragraph

        if (repaired := fix_encoding(text)) != text:
            events["paragraphs with mojibake repaired"] += 1
            text = repaired
    return _replace_matches(_LIGATURE, _expand_ligature, text, events, "ligatures expanded")


def _replace_matches(
    pattern: re.Pattern[str],
    replacement: str | Callable[[re.Match[str]], str],
    text: str,
    events: Counter[str],
    description: str,
) -> str:
    """Replace the matches of `pattern`, and add their number to `events[description]`."""
    text, count = pattern.subn(replacement, text)
    if count:
        events[description] += count
    return text


def _expand_ligature(match: re.Match[str]) -> str:
    """Return the letters of a ligature."""
    return unicodedata.normalize("NFKC", match[0])


def _decode_invalid_bytes(match: re.Match[str]) -> str:
    """Decode bytes that are invalid in UTF-8 as Windows-1252. A truncated UTF-8 character becomes a space."""
    content = match[0].encode("utf-8", "surrogateescape")
    return " " if _TRUNCATED_CHARACTER.fullmatch(content) else content.decode("cp1252", "ignore")


def _repair_typography(text: str, events: Counter[str]) -> str:
    """Remove row numbers, colour codes and emphasis marks, and separate dashes from punctuation."""

    def pad_dash(match: re.Match[str]) -> str:
        """Add spaces where needed: spaCy splits at a dash between letters or at a word's edge, not in `horse,--the`."""
        before = match.string[match.start() - 1 : match.start()].strip()
        after = match.string[match.end() : match.end() + 1].strip()
        if not before or (before.isalnum() and after.isalnum()):
            return match[0]
        if _CLOSING_QUOTES.match(match.string, match.end()):
            return match[0]
        events["dashes separated from punctuation"] += 1
        return f" {match[0]} "

    if "\t" in text:
        text = _replace_matches(_ROW_NUMBER, "", text, events, "row numbers removed")
    if "\x1b" in text:
        text = _replace_matches(_COLOUR_CODE, "", text, events, "terminal colour codes removed")
    if "_" in text:
        text = _replace_matches(_EMPHASIS, "", text, events, "underscores that mark italics removed")
    if "--" in text or "—" in text or "–" in text or "―" in text:
        text = _DASH.sub(pad_dash, text)
    return text


def _convert_capitals(text: str, events: Counter[str]) -> str:
    """Convert text in capitals to sentence case, since the tagger takes most such words for proper nouns."""
    if text.isupper() and (text.count(" ") >= _MAX_ACRONYM_WORDS or _COMMON_CAPITALS.search(text)):
        converted = _to_sentence_case(text)
    elif _CAPITALS_HINT.search(text):
        converted = _CAPITALS_RUN.sub(_convert_capitals_run, text)
    else:
        return text
    if converted != text:
        events["paragraphs with capitals converted to sentence case"] += 1
    return converted


def _convert_capitals_run(match: re.Match[str]) -> str:
    """Convert a run of capitals to sentence case, unless it may be a list of acronyms."""
    return _to_sentence_case(match[0]) if _COMMON_CAPITALS.search(match[0]) else match[0]


def _to_sentence_case(text: str) -> str:
    """Convert `text` to lower case, but for the first letter of each sentence and the pronoun I."""
    return _SENTENCE_INITIAL.sub(lambda match: match[0].upper(), text.lower())
