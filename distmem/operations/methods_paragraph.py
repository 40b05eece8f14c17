"""Write a paragraph for the methods section of a paper, with settings read from the definitions that queries use."""

from pathlib import PurePath

from distmem.errors import format_truncated_list
from distmem.expressions.registry import FUNCTIONS
from distmem.expressions.workspace import Workspace
from distmem.links.registry import BASE_SCHEME, SCHEMES
from distmem.operations.provenance import MAX_LISTED_SOURCES, format_tensor_size
from distmem.query.nodes import Call, View, walk_expression
from distmem.runtime.settings import Settings
from distmem.spaces.factors import DEFAULT_RANK
from distmem.spaces.trainers import TRAINERS
from distmem.storage.manifest import Manifest
from distmem.storage.store import MemoryStore

_MIN_WORDS_FOR_FULL_RANK = 2000  # a smaller vocabulary's matrices may have a lower rank than the default
# Each reference, by the text that cites it.
_REFERENCES = {
    "Baroni and Lenci 2010": "Baroni, M. and Lenci, A. (2010). Distributional Memory: a general framework for "
    "corpus-based semantics. Computational Linguistics 36(4), 673–721.",
    "Honnibal et al. 2020": "Honnibal, M., Montani, I., Van Landeghem, S. and Boyd, A. (2020). spaCy: "
    "industrial-strength natural language processing in Python.",
    "Levy et al. 2015": "Levy, O., Goldberg, Y. and Dagan, I. (2015). Improving distributional similarity with lessons "
    "learned from word embeddings. TACL 3, 211–225.",
    **{trainer.citation: trainer.reference for trainer in TRAINERS.values()},
}
_ARCHITECTURES = {"skipgram": "skip-gram", "cbow": "CBOW"}


def format_methods_paragraph(store: MemoryStore, workspace: Workspace) -> str:
    """Format the description of a memory for a paper.

    Args:
        store: The memory.
        workspace: Its spaces.

    Returns:
        The paragraph, an empty line, and the references that the paragraph cites, one per line.
    """
    manifest = store.manifest
    sources = format_truncated_list([PurePath(source["name"]).name for source in manifest.sources], MAX_LISTED_SOURCES)
    opening = f"We used {manifest.built_by}, an implementation of Distributional Memory (Baroni and Lenci 2010)"
    if manifest.shards:
        sentences = [
            f"{opening}.",
            *_describe_corpus(store, sources),
            *_describe_spaces(workspace),
            *_describe_measures(workspace),
            *_describe_trained_vectors(manifest),
        ]
    elif manifest.tensors:
        tensor_size = format_tensor_size(store, BASE_SCHEME)
        sentences = [f"{opening}, on the tensor in {sources} ({tensor_size}), with its own weights."]
    else:
        sentences = [f"{opening}, on the matrix in {sources}, with its own weights."]
    paragraph = " ".join(sentences)
    references = [reference for citation, reference in _REFERENCES.items() if citation in paragraph]
    return "\n".join([paragraph, "", *references])


def _describe_corpus(store: MemoryStore, sources: str) -> list[str]:
    """Describe the corpus, its parse, the vocabulary and the tensors."""
    from distmem.operations.deduplication import DUPLICATE_TOKENS  # defers numba

    manifest = store.manifest
    parsing = "was supplied already parsed"
    if manifest.pipeline:
        template = "was parsed with spaCy {spacy} (Honnibal et al. 2020) and its pipeline {name} {version}"
        parsing = template.format(**manifest.pipeline)
    document_noun = "document" if manifest.documents == 1 else "documents"
    sentences = [
        f"The corpus ({sources}) has {manifest.tokens:,} tokens in {manifest.sentences:,} sentences and "
        f"{manifest.documents:,} {document_noun}, and {parsing}."
    ]
    if manifest.report.get(DUPLICATE_TOKENS):
        sentences.append("Repeated documents and long paragraphs were counted once, in these figures too.")
    schemes = [f"{_describe_scheme(name)} ({format_tensor_size(store, name)})" for name in manifest.tensors]
    sentences.append(
        f"We kept the {len(store.vocabulary.words):,} noun, verb and adjective lemmas with a frequency of at least "
        f"{manifest.min_count}, and counted word-link-word tuples over {_join_phrases(schemes)}."
    )
    return sentences


def _describe_scheme(name: str) -> str:
    """Return the noun phrase for a built-in or a user's link scheme."""
    return SCHEMES[name].description if name in SCHEMES else f"our own {name} links"


def _describe_spaces(workspace: Workspace) -> list[str]:
    """Describe how the syntactic, topical and situational spaces were counted, weighted and reduced."""
    syntactic = _collect_settings(workspace, "syntactic")
    topical = _collect_settings(workspace, "topical")
    window = topical["window"]

    link_details = []
    if min_count := syntactic["w1_lw2"].get("min_count"):
        link_details.append(f"only tuples seen at least {min_count} times")
    if "prune" in syntactic:
        link_details.append(f"only contexts associated with at least {syntactic['prune']['min_rows']} words")
    link_clause = f", keeping {_join_phrases(link_details)}" if link_details else ""

    window_details = [f"{window['dyn']} weighting by distance"]
    if window["sub"] != "none":
        window_details.append(f"subsampling of frequent words at a threshold of {window['threshold']:g}")
    if window["every"] > 1:
        window_details.append(f"a sample of one in {window['every']} consecutive blocks of the corpus")

    shift = syntactic["ppmi"]["neg"]
    shift_clause = f", shifted by ln {shift:g} in the syntactic space" if shift != 1 else ""
    rank = syntactic["svd"]["rank"] or DEFAULT_RANK
    rank_text = str(rank) if len(workspace.vocabulary.words) >= _MIN_WORDS_FOR_FULL_RANK else f"{rank} at most"
    return [
        f"A syntactic space represented each word by its dependency links to other words{link_clause}.",
        f"A topical space represented it by the lemmas within {window['size']} tokens in the same sentence, with "
        f"{_join_phrases(window_details)}.",
        "Both matrices were weighted by positive pointwise mutual information with a context smoothing exponent of "
        f"{syntactic['ppmi']['cds']:g} (Levy et al. 2015){shift_clause}.",
        f"They were reduced to rank {rank_text} by singular value decomposition, with the singular values raised to "
        f"the power {syntactic['svd']['eig']:g}.",
        _describe_situational_space(workspace),
    ]


def _describe_situational_space(workspace: Workspace) -> str:
    """Describe how the situational space was counted and reduced."""
    settings = _collect_settings(workspace, "situational")
    passage = settings["passage"]
    details = ["linear weighting by distance"]
    if not passage["names"]:
        details.append("no proper nouns")
    if passage["threshold"] < 1:
        details.append(f"subsampling at a threshold of {passage['threshold']:g}")
    if passage["every"] > 1:
        details.append(f"a sample of one in {passage['every']} consecutive blocks of the corpus")
    return (
        f"A situational space counted the {passage['contexts']:,} most frequent nouns, verbs and adjectives within "
        f"{passage['size']} such words in the same document, with {_join_phrases(details)}; it was weighted and "
        f"reduced like the topical space, with the singular values raised to the power {settings['svd']['eig']:g}."
    )


def _describe_measures(workspace: Workspace) -> list[str]:
    """Describe the default measures of similarity and thematic fit."""
    shares = _collect_settings(workspace, "meaning")["blend"]
    sentences = [
        "Similarity was the cosine of the two spaces' concatenated unit vectors, in which the syntactic space had a "
        f"share of {shares['nouns']:g} for nouns, {shares['verbs']:g} for verbs and {shares['adjectives']:g} for "
        "adjectives."
    ]
    likeness = _collect_settings(workspace, "likeness")
    if "whiten" in likeness:
        exponent = _collect_settings(workspace, "relatedness")["svd"]["eig"]
        sentences.append(
            f"For this measure, the topical space's singular values were raised to the power {exponent:g}, and both "
            f"spaces were centred and partly whitened (strength {likeness['whiten']['strength']:g}), the syntactic one "
            "separately for each part of speech."
        )
    scheme = _describe_scheme("role" if "role" in workspace.schemes else BASE_SCHEME)
    sentences.append(
        f"Thematic fit was distmem's kernel density score over the counts of {scheme}. It is a sum, with weights "
        "that depend on the role, of the noun's log density among the fillers of the verb's role and the verb's log "
        "density among the verbs that take the noun in that role, both in the syntactic space; a contrast with the "
        "competing role; the tendency of the noun and its neighbours to fill the role; the tuple's count; and the "
        "noun's association with the verb, by pointwise mutual information and by their cosine in the topical space "
        "or, for instruments and locations, the situational space."
    )
    sentences.append(
        "Given arguments changed this score by a bounded amount, from their association with the noun and from a "
        "canonical correlation analysis of the nouns that fill two roles of one verb token; they could not raise a "
        "noun that did not suit the verb. An event's fit was a soft minimum over its arguments."
    )
    return sentences


def _describe_trained_vectors(manifest: Manifest) -> list[str]:
    """Describe each set of trained vectors that is not outdated."""
    sentences = []
    for entry in manifest.trained.values():
        trainer = TRAINERS.get(entry["method"])
        if trainer is None or "outdated" in entry:
            continue
        settings = entry["settings"]
        unit = "word forms" if settings["unit"] == "form" else "lemmas"
        tokens = f"the corpus's {unit} with a frequency of at least {settings.get('min_count', manifest.min_count)}"
        if "every" in settings:
            tokens += f", in a sample of one in {settings['every']} consecutive blocks"
        architecture = _ARCHITECTURES.get(settings.get("architecture"))
        fields = settings | {"citation": trainer.citation, "tokens": tokens, "architecture": architecture}
        sentences.append(trainer.methods_template.format_map(fields))
    return sentences


def _collect_settings(workspace: Workspace, space_name: str) -> dict[str, Settings]:
    """Return the settings of each function in a space's definition, with their defaults, by the function's name."""
    settings = {}
    for node in walk_expression(workspace.scope.built_in_definitions[space_name]):
        if isinstance(node, View):
            settings[node.name] = node.settings
        elif isinstance(node, Call):
            parameters = FUNCTIONS[node.function].load_settings()
            defaults = {name: parameter.default for name, parameter in parameters.items()}
            settings[node.function] = defaults | node.settings
    return settings


def _join_phrases(phrases: list[str]) -> str:
    """Join phrases as "a, b and c"."""
    *leading, last = phrases
    return f"{', '.join(leading)} and {last}" if leading else last
