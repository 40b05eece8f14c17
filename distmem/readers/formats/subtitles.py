"""Read subtitles in SubRip, WebVTT and SubViewer format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from distmem.readers.lines import Line
from distmem.readers.passages import FIRST_DOCUMENT, Passage, ReaderContext
from distmem.readers.spec import DETECTION_LINE_COUNT, ReaderSpec

_TIMESTAMP = r"(?:\d+:)?\d+:\d\d(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*(?:{_TIMESTAMP} *--?> *{_TIMESTAMP}|\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+\s*$)")
_STYLE = re.compile(r"<[^<>]*>|\{[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫]")
_TURN = re.compile(r"(?:[-–—]|>>|&gt;&gt;)+\s*")
_SPEAKER = re.compile(r"(?:[A-Z][A-Z\d .'#-]{1,30}|[A-Z][a-z]+(?: \d+)?):(?:\s+|$)")
_SENTENCE_END = re.compile(r"""(?<!\.\.)(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?]["'”’]*$""")
_SENTENCE_START = re.compile(r"(?:The|An?|He|She|It|We|They|You|This|That|There|What|Where|Why|How|My)\b")
_ELLIPSES = ("...", "…")
_MAX_UTTERANCE_LINES = 30  # automatic captions have no punctuation
_MAX_FIRST_TIMING_LINE = 3  # among the non-blank lines


def is_subtitles(sample: Sequence[str]) -> bool:
    """Test whether a text is a subtitle file.

    Args:
        sample: Its first lines.

    Returns:
        Whether they start with a WebVTT header or a cue.
    """
    opening = [line for line in sample[:DETECTION_LINE_COUNT] if line.strip()][:_MAX_FIRST_TIMING_LINE]
    return bool(opening) and (opening[0].startswith("WEBVTT") or any(map(_TIMING.match, opening)))


def read_subtitles(lines: Iterable[Line], context: ReaderContext) -> Iterator[Passage]:
    """Read the spoken text of a subtitle file, which is one document.

    Args:
        lines: The lines of the file.
        context: The counter of events.

    Yields:
        The utterances, with sentences joined across cues.
    """
    parts: list[str] = []
    first_line = 0
    document: str | None = FIRST_DOCUMENT
    for number, text, starts_turn in _iter_speech_lines(lines, context.events):
        if parts and (starts_turn or _is_boundary(parts[-1], text) or len(parts) == _MAX_UTTERANCE_LINES):
            yield Passage(" ".join(parts), first_line, document)
            parts = []
            document = None
        if parts:
            parts[-1] = parts[-1].removesuffix("...").removesuffix("…")
            text = text.lstrip(".… ")
        else:
            first_line = number
        parts.append(text)
    if parts:
        yield Passage(" ".join(parts), first_line, document)


def _is_boundary(previous_text: str, text: str) -> bool:
    """Return whether an utterance ends between two consecutive lines of speech."""
    if previous_text.endswith(_ELLIPSES):
        return text[0].isupper()
    return bool(_SENTENCE_END.search(previous_text) or (previous_text[-1:].isalpha() and _SENTENCE_START.match(text)))


def _iter_speech_lines(lines: Iterable[Line], events: Counter[str]) -> Iterator[tuple[int, str, bool]]:
    """Yield the number and spoken text of each line of a cue, and whether it starts a speaker's turn."""
    is_in_cue = False
    previous_text = ""
    for number, line in lines:
        if _TIMING.match(line):
            events["subtitle time codes removed"] += 1
            is_in_cue = True
            continue
        is_in_cue = is_in_cue and bool(line)  # identifiers, notes and styles follow an empty line
        if not is_in_cue:
            continue
        text, sound_count = _SOUND.subn("", _STYLE.sub("", line).replace("[br]", " "))
        if sound_count:
            events["sound descriptions removed"] += sound_count
        text = text.strip()
        starts_turn = False
        for prefix in (_TURN, _SPEAKER):
            if match := prefix.match(text):
                text = text[match.end() :]
                starts_turn = True
        if not text or text.isdecimal():
            continue
        if text == previous_text and not _SENTENCE_END.search(text):  # automatic captions scroll, repeating each line
            events["repeated caption lines left out"] += 1
            continue
        previous_text = text
        yield number, text, starts_turn


READER = ReaderSpec(
    name="subtitles",
    extensions=(".srt", ".vtt"),
    detect=lambda sample: is_subtitles(sample.texts),
    read_lines=read_subtitles,
)
