"""Extract the running prose of a MediaWiki article. A sentence with a template that cannot be rendered is left out."""

import re
from collections import Counter
from itertools import groupby

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from distmem.readers.cleaning.markup import remove_emptied_brackets

_GAP = "\ufffc"  # stands for content that cannot be rendered

_NON_PROSE_TAGS = frozenset("ref references table gallery imagemap timeline graph sup".split())
_FORMULA_TAGS = frozenset("math chem ce score hiero pre source syntaxhighlight".split())
# Templates that add no words to the sentence around them.
_SILENT_TEMPLATE = re.compile(
    r"(sfn|efn|harvnb|refn|cite |citation|use |infobox|pp-).*|.*( needed|[ -]inline|-stub)|r|rp|cn|fact|ref|note|"
    r"clarify|when|who|which|where|why|by whom|according to whom|dubious|vague|sic|dead link|failed verification|"
    r"anchor|clear|-|flagicon|short description"
)
_WRAPPER_TEMPLATE = re.compile(
    r"nowrap|nobr|nobold|noitalic|small|smaller|big|em|strong|sc|smallcaps|var|mvar|abbr|tooltip|ill|linktext|nihongo|"
    r"interlanguage link|lang-[a-z-]+"
)
_LANGUAGE_TEMPLATES = frozenset({"lang", "langx", "transl", "transliteration"})
_LITERAL_TEMPLATES = {
    **dict.fromkeys(("ndash", "snd", "spnd", "spaced ndash"), " – "),
    "mdash": "—",
    "nbsp": " ",
    "'": "'",
    "'s": "'s",
    "=": "=",
}
_RANGE_WORDS = frozenset({"to", "and", "or", "by", "x", "-", "–"})

# References are half of a typical article's markup, and a regex drops them far sooner than the parser.
_REFERENCE = re.compile(r"<ref\b[^<>]*(?<!/)>[^<]*</ref>")
_NAMESPACED = re.compile(r"[^\s:]+:\S|(?i:file|image|category)\s*:")
_STYLE = re.compile(r"''+|__[A-Z]+__")
_PROSE_LINE = re.compile(rf"(?![*#:;|!{{]).*[^\s{_GAP}]")
_PARAGRAPH_END = re.compile(r"[.!?:。][\"'”’)]*$")
_PARENTHESIS = re.compile(r" ?\([^()]*\)")
_TRAILING_GAP = re.compile(rf"(?<=[.!?])([\"'”’]?){_GAP}+(?= [A-Z]|$)")
_SENTENCE_BOUNDARY = re.compile(
    rf" (?:(?<=[.!?] )|(?<=[.!?][\"”)] ))(?<!\b[A-Z]\. )(?<!\b[A-Z][a-z]\. )(?<!\bMrs\. )(?= *[\"“]?[A-Z{_GAP}])"
)
_MIN_UNPUNCTUATED_WORDS = 6
# The last words of a sentence that a list, formula or quotation completes.
_CONTINUED_END = re.compile(r"(?:[,;]|\b(?:an?|the|and|or|that|is|are|was|were|be|as|by|of|to|in|with|includes?))$")
_END_LENGTH = 20
_QUANTITY_WORD_COUNT = 2  # "30 kg"
_RANGE_WORD_COUNT = 4  # "2 to 4 km"


def extract_prose(wikitext: str, events: Counter[str]) -> str:
    """Render an article without its references, tables, headings and lists.

    Args:
        wikitext: The source of the article.
        events: Updated with the number of sentences left out.

    Returns:
        The paragraphs, separated by blank lines.
    """
    code = mwparserfromhell.parse(_REFERENCE.sub("", wikitext), skip_style_tags=True)
    lines = map(str.strip, _STYLE.sub("", _render_code(code)).split("\n"))
    paragraphs = []
    for is_prose, group in groupby(lines, lambda line: _PROSE_LINE.match(line) is not None):
        if not is_prose:
            continue
        text = remove_emptied_brackets(_remove_gaps(" ".join(group), events))
        if _is_complete(text):
            paragraphs.append(text)
    return "\n\n".join(paragraphs)


def _is_complete(text: str) -> bool:
    """Return whether `text` is a paragraph, as opposed to a caption or the introduction of a list."""
    ending = text[-_END_LENGTH:]
    if _PARAGRAPH_END.search(ending):
        return True
    return len(text.split()) >= _MIN_UNPUNCTUATED_WORDS and not _CONTINUED_END.search(ending)


def _remove_gaps(text: str, events: Counter[str]) -> str:
    """Remove the parentheses and sentences of `text` that contain `_GAP`."""
    if _GAP not in text:
        return text
    text = _PARENTHESIS.sub(lambda match: "" if _GAP in match[0] else match[0], text)
    sentences = _SENTENCE_BOUNDARY.split(_TRAILING_GAP.sub(r"\1", text))
    incomplete_count = sum(_GAP in sentence and bool(sentence.strip(f"{_GAP} ")) for sentence in sentences)
    if incomplete_count:
        events["sentences with an unrendered template or formula left out"] += incomplete_count
    return " ".join(sentence for sentence in sentences if _GAP not in sentence)


def _render_code(code: Wikicode | None) -> str:
    """Render parsed wikitext as plain text."""
    return "" if code is None else "".join(map(_render_node, code.nodes))


def _render_node(node: nodes.Node) -> str:
    """Render one node as plain text, as `_GAP`, or as nothing if it is not prose."""
    match node:
        case nodes.Text():
            return node.value
        case nodes.Wikilink():
            title = str(node.title)
            is_sister_project = title[:1].islower() and node.text and "|" not in node.text
            if _NAMESPACED.match(title) and not is_sister_project:  # a picture, category or other language
                return ""
            return _render_code(node.text or node.title)
        case nodes.ExternalLink():
            return _render_code(node.title) if node.brackets else _GAP
        case nodes.HTMLEntity():
            return node.normalize()
        case nodes.Template():
            return _render_template(node)
        case nodes.Tag() if (name := str(node.tag).lower()) not in _NON_PROSE_TAGS:
            if name in _FORMULA_TAGS:
                return _GAP
            return " " if name == "br" else (node.wiki_markup or "") + _render_code(node.contents)
    return ""


def _render_template(template: nodes.Template) -> str:
    """Render a known template, or return `_GAP`."""
    name = str(template.name).strip().lower().replace("_", " ")
    if _SILENT_TEMPLATE.fullmatch(name):
        return ""
    if name in _LITERAL_TEMPLATES:
        return _LITERAL_TEMPLATES[name]
    if name.startswith("formatnum:"):
        return _render_code(template.name).partition(":")[2].strip()
    values = [parameter.value for parameter in template.params if parameter.name.strip().isdecimal()]
    if name in ("convert", "cvt"):
        return _render_quantity([_render_code(value).strip() for value in values])
    if values and name == "as of":
        return f"{'as' if template.has('lc') else 'As'} of {_render_code(values[0])}"
    if values and _WRAPPER_TEMPLATE.fullmatch(name):
        return _render_code(values[0])
    if len(values) > 1 and name in _LANGUAGE_TEMPLATES:
        return _render_code(values[-1])
    return _GAP


def _render_quantity(arguments: list[str]) -> str:
    """Render the value or range and the unit of a `convert` template, without the conversion."""
    is_range = len(arguments) >= _RANGE_WORD_COUNT and arguments[1] in _RANGE_WORDS
    word_count = _RANGE_WORD_COUNT if is_range else _QUANTITY_WORD_COUNT
    return " ".join(arguments[:word_count]) or _GAP
