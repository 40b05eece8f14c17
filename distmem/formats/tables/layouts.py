"""Define the columns that each task needs, and the names that they are recognized by."""

from dataclasses import dataclass

from distmem.links.role_definitions import ROLES

TASK_NAMES = tuple("fit events similarity synonyms categories analogies relations properties alternation".split())
TASK_ALIASES = {"analogy": "analogies", "alternations": "alternation", "event": "events", "sentences": "events"}
EVENT_ROLES = tuple(name for name, role in ROLES.items() if role.head_pos == "v")
SENTENCE_MEANINGS = ("sentence", "plausible", "implausible")
# Studies also use these names for metadata, so such a column is an argument only where an option names it.
METADATA_HEADINGS = ("location", "time", "theme")
# DTFit (Vassallo et al. 2018) is recognized by its column of ratings. It rates the role beside agent and patient.
DTFIT_RATING_HEADING = "meanrat"

# Normalized headings by meaning. A column that has the meaning's own name is selected. Otherwise exactly one column
# must have one of the aliases.
COLUMN_ALIASES = {
    "verb": "verb verbs predicate head".split(),
    "noun": "noun nouns filler argument adjective".split(),
    "role": "role roles thematicrole semanticrole relation slot".split(),
    "sentence": "sentence sentences".split(),
    "target": "target targetword criticalword".split(),
    "pair": [],  # only `columns` maps it here, since a column of pairs is metadata beside numeric ratings
    "plausible": "plausible plausiblesentence sentencegood".split(),
    "implausible": "implausible implausiblesentence sentencebad".split(),
    "word1": "word1 w1 first prime cue".split(),
    "word2": "word2 w2 second target".split(),
    "word3": "word3 w3 third".split(),
    "word4": "word4 w4 fourth target answer".split(),
    "pos": "pos partofspeech".split(),
    "rating": """rating ratings score scores meanrat meanrating meanscore mean plausibility human humanmean humanrating
        humanscore gold simlex999 similarity relatedness""".split(),
    "label": "label labels relation class category type".split(),
    "word": "word words".split(),
    "answer": "answer synonym correct".split(),
    "category": "category class".split(),
    "concept": ["concept"],
    "feature": "feature features property".split(),
    "count": "prodfreq productionfrequency count".split(),
    "congruent": "congruent congpatient".split(),
    "incongruent": "incongruent incongpatient".split(),
    "inch": ["inch"],
    "noninch": ["noninch"],
}


@dataclass(frozen=True)
class Layout:
    """A set of columns with which a task can run.

    Attributes:
        task: One of `TASK_NAMES`.
        required: The meanings that must have a column.
        optional: The meanings that are used if they have a column.
    """

    task: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def meanings(self) -> tuple[str, ...]:
        """The required meanings, then the optional ones."""
        return (*self.required, *self.optional)

    @property
    def has_sentences(self) -> bool:
        """Whether the items are sentences, which must be parsed."""
        return self.required[0] in SENTENCE_MEANINGS

    @property
    def has_event_columns(self) -> bool:
        """Whether the items are whole events, with a column for the verb and one for each role."""
        return self.task == "events" and not self.has_sentences


_FIT_OPTIONAL_MEANINGS = ("noun", "role", *ROLES)  # a column named after a role can replace `noun` and `role`

FIT_PAIRS = Layout("fit", ("verb", "congruent", "incongruent"), ("role", *ROLES))
RELATIONS = Layout("relations", ("word1", "word2", "label"))
ANALOGY_PAIRS = Layout("analogies", ("word1", "word2"))

SCORE_LAYOUTS = (
    Layout("fit", ("verb",), _FIT_OPTIONAL_MEANINGS),
    Layout("similarity", ("word1", "word2"), ("pos",)),
    Layout("events", ("verb",), EVENT_ROLES),
    Layout("events", ("sentence",), ("target",)),
)
# Within a task, the first layout that matches is selected.
EVALUATION_LAYOUTS = (
    FIT_PAIRS,
    Layout("fit", ("verb", "rating"), _FIT_OPTIONAL_MEANINGS),
    Layout("similarity", ("word1", "word2", "rating"), ("pos",)),
    RELATIONS,
    Layout("synonyms", ("word", "answer")),
    Layout("categories", ("word", "category")),
    Layout("analogies", ("word1", "word2", "word3", "word4")),
    ANALOGY_PAIRS,
    Layout("properties", ("concept", "feature"), ("count",)),
    Layout("alternation", ("verb", "inch", "noninch")),
    Layout("events", ("verb", "rating"), (*EVENT_ROLES, "pair")),
    Layout("events", ("verb", "label"), (*EVENT_ROLES, "pair")),
    Layout("events", ("sentence", "rating"), ("target", "pair")),
    Layout("events", ("sentence", "label"), ("target", "pair")),
    Layout("events", ("plausible", "implausible")),
)
