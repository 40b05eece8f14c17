"""Build parses and tensors from compact text, so that most tests need no pipeline."""

import numpy as np

from distmem.links.syntax import read_syntax
from distmem.readers.formats.conllu import parse_sentences, read_sentences
from distmem.readers.lines import Line
from distmem.spaces.axes import Axis
from distmem.tensor.cells import Cells
from distmem.tensor.tensor import Tensor


def make_conllu(*sentences):
    """Return CoNLL-U for sentences whose tokens are written form/POS/head/relation.

    A token can also have form=lemma, POS.TAG for a fine tag, a fifth part for features, and a final + for no space.
    """
    lines = []
    for sentence in sentences:
        for token_id, token in enumerate(sentence.split(), 1):
            word, pos, head, relation, features, *_ = [*token.removesuffix("+").split("/"), "_"]
            pos, _, tag = pos.partition(".")
            form, _, lemma = word.partition("=")
            misc = "SpaceAfter=No" if token.endswith("+") else "_"
            fields = [str(token_id), form, lemma or form, pos, tag or "_", features, head, relation, "_", misc]
            lines.append("\t".join(fields))
        lines.append("")
    return "\n".join(lines) + "\n"


def make_wacky(*sentences, name="one"):
    """Return a WaCky vertical file for sentences whose tokens are written form/TAG/head/relation or form=lemma/..."""
    lines = [f'<text id="{name}">']
    for sentence in sentences:
        lines.append("<s>")
        for token_id, token in enumerate(sentence.split(), 1):
            word, tag, head, relation = token.split("/")
            form, _, lemma = word.partition("=")
            lines.append("\t".join([form, lemma or form, tag, str(token_id), head, relation]))
        lines.append("</s>")
    return "\n".join([*lines, "</text>\n"])


def make_event(subject, verb, patient, instrument=None):
    """Return a transitive sentence in the notation of `make_conllu`."""
    sentence = f"{subject}/NOUN/2/nsubj {verb}/VERB/0/root {patient}/NOUN/2/obj"
    if instrument:
        sentence += f" with/ADP/5/case {instrument}/NOUN/2/obl"
    return sentence


def make_random_events(seed, event_count):
    """Return CoNLL-U for random events, whose words have Zipfian frequencies."""
    word_ids = np.random.default_rng(seed).zipf(1.5, (event_count, 4)) % 60
    events = [
        make_event(f"n{subject}", f"v{verb % 9}", f"n{patient}", f"n{instrument}" if instrument % 2 else None)
        for subject, verb, patient, instrument in word_ids
    ]
    return make_conllu(*events)


def read_conllu(text):
    """Return the `ParsedCorpus` of CoNLL-U text."""
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    return parse_sentences(list(read_sentences(lines, "test.conllu")), "test.conllu")


def make_parse(*sentences):
    """Return the `ParsedCorpus` of sentences in the notation of `make_conllu`."""
    return read_conllu(make_conllu(*sentences))


def find_tuples(scheme, *sentences):
    """Return the sorted tuples that a scheme's function finds, each as "w1 link w2" without parts of speech."""
    syntax = read_syntax(make_parse(*sentences))
    w1, links, w2 = scheme(syntax)
    lemmas = [word[:-2] for word in syntax.words.word.tolist()]
    tuples = zip(w1, links.tolist(), w2, strict=True)
    return sorted(f"{lemmas[first]} {link} {lemmas[second]}" for first, link, second in tuples)


def split_tuples(text):
    """Return comma-separated tuples in the format of `find_tuples`."""
    return sorted(filter(None, text.split(", ")))


def expand_label_sets(cases):
    """Convert cases of (spaCy parse, UD parse or None, tuples) to a (parse, tuples) for each parse."""
    return [(parse, split_tuples(expected)) for *parses, expected in cases for parse in parses if parse]


TOY = make_conllu(
    *[make_event("Cops=cop", "arrested=arrest", "crooks=crook")] * 3,
    *[make_event("officer", "arrest", "thief")] * 2,
    make_event("cop", "chase", "thief"),
    make_event("officer", "chase", "crook"),
    *[make_event("crook", "steal", "bread")] * 2,
    make_event("thief", "steal", "cake"),
    *[make_event("cook", "cut", "bread", "knives=knife")] * 2,
    make_event("cook", "cut", "cake", "saw"),
    make_event("cook", "saw=see", "cuts=cut"),
    make_event("cook", "saw=see", "café"),
    make_event("cook", "sawed=saw", "top"),
    make_event("cook", "wear", "T-shirt"),
    "Cops=cops/PROPN/2/nsubj sleep/VERB/0/root",
    "ice/NOUN/3/compound+ -/PUNCT/3/punct+ cream/NOUN/4/nsubj melts=melt/VERB/0/root",
    "fresh/ADJ/2/amod bread/NOUN/0/root",
    "hermit/NOUN/0/root",
)


def make_tensor(counts):
    """Return the `Tensor` of a dense array of shape (words, links, words), with labels w0-n, ... and l0, ..."""
    word_count, link_count, _ = counts.shape
    coordinates = np.nonzero(counts)
    links = [f"l{index}" for index in range(link_count)]
    cells = Cells.from_counts(*coordinates, counts[coordinates], word_count, links)
    return Tensor("test", Axis([f"w{index}-n" for index in range(word_count)]), cells)


def read_counts(memory, tensor="dep"):
    """Return the count of each (w1, link, w2) in a memory's tensor."""
    return {(cell.w1, cell.link, cell.w2): cell.count for cell in memory.cells(top=None, tensor=tensor)}


def parse_rows(cells):
    """Return each word's dense row of the W1×LW2 matrix, from the values of (w1, link, w2)."""
    cells = cells | {(w2, f"{link}-1", w1): value for (w1, link, w2), value in cells.items()}
    contexts = sorted({cell[1:] for cell in cells})
    return {word: np.array([cells.get((word, *context), 0) for context in contexts]) for word, _, _ in cells}
