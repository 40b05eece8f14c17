"""Read the CHAT transcripts of CHILDES and TalkBank (https://talkbank.org/manuals/CHAT.html)."""

import re
from collections.abc import Iterable, Iterator, Sequence

from distmem.readers.lines import Line
from distmem.readers.passages import FIRST_DOCUMENT, Passage, ReaderContext
from distmem.readers.spec import DETECTION_LINE_COUNT, ReaderSpec

_HEADERS = ("@UTF8", "@Begin", "@Participants:", "@Languages:")
_MAIN_TIER = re.compile(r"\*[\w-]{1,20}:\s")
_SCOPE = r"(?:<[^<>]*>|(?<!\S)[^\s\[\]]++)"  # the words to which a following code applies
_SUBSTITUTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\x15[^\x15]*\x15|•[^•]*•|\b\d+_\d+\b", " "),  # media time marks
        (r"\[(?![/:]|e\])[^\[\]]*\]|\([\d:.]+\)", " "),  # comments, error codes and pauses
        (rf"{_SCOPE}\s*\[::? ([^\[\]]*)\]", r"<\1>"),  # the transcriber's standard form
        (rf"{_SCOPE}\s*\[(?:/[/?-]*|e)\]", " "),  # repetitions and retracings
        (r"(?<!\S)\+\S*([.?!])(?!\S)", r"\1"),  # special terminators
        (r"(?<![^\s<])(?:[&+]\S*|0[^\d\s]\S*|(?:0|xxx|yyy|www)\b)", " "),  # fillers, events, omitted and unclear words
        (r"@[\w:$&+-]+|\[[^\[\]]*\]|[<>():^ˈˌ↑↓→↗↘⇗⇘≈≋∙°⌈⌉⌊⌋]", ""),  # form markers, shortenings and prosody
        (r"[_+]", " "),  # compounds
        (r"[‡„]", ","),
        (r"\s+", " "),
        (r" (?=[.?!,])", ""),
    )
]


def is_chat(sample: Sequence[str]) -> bool:
    """Test whether a text is a CHAT transcript.

    Args:
        sample: Its first lines.

    Returns:
        Whether they start with a header or a main tier.
    """
    first_line = next((line for line in sample[:DETECTION_LINE_COUNT] if line.strip()), "")
    if first_line.startswith(_HEADERS):
        return True
    return first_line.startswith(("@", "*")) and any(map(_MAIN_TIER.match, sample[:DETECTION_LINE_COUNT]))


def read_chat(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read the words of the main tiers. Each `@Begin` starts a document.

    Args:
        lines: The lines of the file.
        context: The counter of events.

    Yields:
        The utterances of all speakers.
    """
    document: str | None = FIRST_DOCUMENT
    for number, tier in _join_continuations(lines):
        if not tier.startswith("*"):
            context.events["CHAT headers and dependent tiers left out"] += 1
            if tier.startswith("@Begin"):
                document = document or f"line {number}"
            continue
        text = tier.partition(":")[2]
        for pattern, replacement in _SUBSTITUTIONS:
            text = pattern.sub(replacement, text)
        if any(map(str.isalpha, text)):
            yield Passage(text.strip(), number, document)
            document = None
        else:
            context.events["utterances without words left out"] += 1


def _join_continuations(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield each header or tier as one line."""
    parts: list[str] = []
    first_line = 0
    for number, text in lines:
        text = text.lstrip(" ")  # only a tab marks a continuation
        if text.startswith(("@", "*", "%")):
            if parts:
                yield Line(first_line, " ".join(parts))
            parts = [text]
            first_line = number
        elif parts:
            parts.append(text)
    if parts:
        yield Line(first_line, " ".join(parts))


READER = ReaderSpec(
    name="chat", extensions=(".cha",), detect=lambda sample: is_chat(sample.texts), read_lines=read_chat
)
