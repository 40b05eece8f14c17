"""The density method agrees with a direct calculation of its formula."""

from collections import Counter
from math import exp, log, sqrt

import pytest

import distmem
from tests.parses import make_conllu, make_event, read_counts

ROLE_LINKS = {"agent": "A0", "patient": "A1", "instrument": "AM-MNR", "location": "AM-LOC"}
RIVAL_ROLES = {"agent": "patient", "patient": "agent", "instrument": "patient", "location": "patient"}


def compute_pmi(observed, expected):
    return log((observed + 0.5) / (expected + 0.5))


class DensityOracle:
    """The terms of the formula, from dictionaries of counts."""

    def __init__(self, memory):
        self.dep_counts = read_counts(memory)
        self.counts_by_link = {}
        for (filler, link, head), count in (read_counts(memory, "role") | self.dep_counts).items():
            if link != "nmod" or (filler.endswith("-j") and head.endswith("-n")):
                self.counts_by_link.setdefault(link, {})[filler, head] = count
        self.frequency = dict(zip(memory.vocabulary.words, memory.vocabulary.frequency.tolist(), strict=True))
        self.noun_frequency = {word: count for word, count in self.frequency.items() if word.endswith("-n")}
        self.syntactic = memory.space("syntactic")
        self.topical = memory.space("topical")
        self.situational = memory.space("situational")

    def count_fillers(self, link, verb=None):
        counts = Counter()
        for (filler, head), count in self.counts_by_link[link].items():
            if verb in (None, head):
                counts[filler] += count
        return counts

    def count_heads(self, link, noun=None):
        counts = Counter()
        for (filler, head), count in self.counts_by_link[link].items():
            if noun in (None, filler):
                counts[head] += count
        return counts

    def compute_kernel_values(self, word, counts, max_centres):
        centres = sorted(counts, key=lambda centre: (-counts[centre], centre))[:max_centres]
        centres = [centre for centre in centres if self.syntactic.find_row(centre) is not None]
        return {centre: exp(self.syntactic.similarity(word, centre) / 0.18) for centre in centres}

    def compute_density(self, word, counts, max_centres, prior=None):
        values = self.compute_kernel_values(word, counts, max_centres)
        kernel_sum = sum(sqrt(counts[centre]) * value for centre, value in values.items())
        total_weight = sum(sqrt(counts[centre]) for centre in values)
        return kernel_sum / total_weight if prior is None else (kernel_sum + 5 * prior) / (total_weight + 5)

    def compute_filler_density(self, noun, link, verb):
        prior = self.compute_density(noun, self.count_fillers(link), 200)
        return self.compute_density(noun, self.count_fillers(link, verb), 200, prior)

    def compute_head_density(self, noun, link, verb):
        prior = self.compute_density(verb, self.count_heads(link), 4000)
        return self.compute_density(verb, self.count_heads(link, noun), 200, prior)

    def compute_contrast(self, noun, role, verb):
        own, rival = (
            self.compute_filler_density(noun, link, verb)
            * self.compute_head_density(noun, link.replace("A0", "sbj_tr"), verb)
            for link in (ROLE_LINKS[role], ROLE_LINKS[RIVAL_ROLES[role]])
        )
        return log(own / (own + rival))

    def compute_role_share(self, noun, link):
        return (self.count_fillers(link)[noun] + 1) / self.frequency[noun]

    def compute_class_share(self, noun, link):
        counts = self.count_fillers(link)
        values = self.compute_kernel_values(noun, self.noun_frequency, 1000)
        role_count = sum(value * (counts[centre] + 1) for centre, value in values.items())
        return role_count / sum(value * self.frequency[centre] for centre, value in values.items())

    def compute_category_penalty(self, noun, counts):
        expected = counts.total() * self.frequency[noun] / sum(self.noun_frequency.values())
        return min(0, compute_pmi(counts[noun], expected))

    def compute_slot_pmi(self, noun, link, verb):
        totals = self.count_fillers(link)
        probability = (totals[noun] + 0.5) / (totals.total() + 0.5 * len(self.frequency))
        slot_counts = self.count_fillers(link, verb)
        return compute_pmi(slot_counts[noun], slot_counts.total() * probability)

    def count_links(self, word):
        return sum(count * (w1, w2).count(word) for (w1, _, w2), count in self.dep_counts.items())

    def compute_association(self, first, second):
        observed = sum(count for (w1, _, w2), count in self.dep_counts.items() if {w1, w2} == {first, second})
        expected = self.count_links(first) * self.count_links(second) / (2 * sum(self.dep_counts.values()))
        return self.topical.similarity(first, second) + compute_pmi(observed, expected) / 8


@pytest.fixture(scope="module")
def oracle(starter):
    return DensityOracle(starter)


@pytest.mark.parametrize(
    ("noun", "role", "verb", "share_weight", "constant"),
    [
        ("police-n", "agent", "arrest-v", 1.5, 2),
        ("prize-n", "patient", "win-v", 0.5, 1),
        ("man-n", "agent", "be-v", 1.5, 2),  # more fillers than centres
    ],
)
def test_core_role_matches_formula(starter, oracle, noun, role, verb, share_weight, constant):
    link = ROLE_LINKS[role]
    expected = (
        2 * log(oracle.compute_filler_density(noun, link, verb))
        + 2 * log(oracle.compute_head_density(noun, link, verb))
        + 2.5 * oracle.compute_contrast(noun, role, verb)
        + share_weight * log(oracle.compute_role_share(noun, link))
        + 1.5 * log(oracle.compute_class_share(noun, link))
        + 0.3 * log(1 + oracle.count_fillers(link, verb)[noun])
        + 2 * oracle.compute_association(verb, noun)
        + constant
    )
    assert starter.fit(noun, role, verb)[0].score == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("noun", "is_penalized"), [("tool-n", False), ("year-n", True)])
def test_instrument_matches_formula(starter, oracle, noun, is_penalized):
    penalty = oracle.compute_category_penalty(noun, oracle.count_fillers("A1", "use-v"))
    expected = (
        0.2 * log(oracle.compute_filler_density(noun, "AM-MNR", "make-v"))
        + 1.5 * oracle.compute_contrast(noun, "instrument", "make-v")
        + 2 * penalty
        + 2 * oracle.compute_slot_pmi(noun, "AM-MNR", "make-v")
        + 15 * oracle.situational.similarity("make-v", noun)
        - 1
    )
    assert (penalty < 0) == is_penalized
    assert starter.fit(noun, "instrument", "make-v")[0].score == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("noun", "is_penalized"), [("area-n", False), ("man-n", True)])
def test_location_matches_formula(starter, oracle, noun, is_penalized):
    penalty = oracle.compute_category_penalty(noun, oracle.count_fillers("AM-LOC"))
    expected = (
        0.5 * log(oracle.compute_filler_density(noun, "AM-LOC", "live-v"))
        + 2 * oracle.compute_contrast(noun, "location", "live-v")
        + 3 * penalty
        + 1.5 * oracle.compute_slot_pmi(noun, "AM-LOC", "live-v")
        + 15 * oracle.situational.similarity("live-v", noun)
    )
    assert (penalty < 0) == is_penalized
    assert starter.fit(noun, "location", "live-v")[0].score == pytest.approx(expected, abs=1e-3)


def test_modifier_matches_formula(starter, oracle):
    expected = (
        2 * log(oracle.compute_filler_density("large-j", "nmod", "city-n"))
        + 1.5 * log(oracle.compute_head_density("large-j", "nmod", "city-n"))
        + log(oracle.compute_role_share("large-j", "nmod"))
        + 0.7 * log(1 + oracle.count_fillers("nmod", "city-n")["large-j"])
        + 4 * oracle.compute_association("city-n", "large-j")
        - 4
    )
    assert starter.fit("large-j", "modifier", "city-n")[0].score == pytest.approx(expected, abs=1e-3)


def test_density_backs_off_from_an_empty_slot(toy):
    assert toy.fit(["cop", "knife"], "instrument", "wear")["word"] == ["knife-n", "cop-n"]


@pytest.mark.parametrize(
    ("sentence", "roles"),
    [
        ("Ann/PROPN/2/nsubj sleep/VERB/0/root", ["agent"]),  # no transitive subject, patient or common noun
        (make_event("Ann", "sleep", "night", "dog"), ["agent", "patient", "instrument"]),  # no "use"
    ],
)
def test_density_scores_only_the_roles_that_a_sentence_has(tmp_path, sentence, roles):
    (tmp_path / "a.conllu").write_text(make_conllu(sentence))
    memory = distmem.build(tmp_path / "a.conllu", tmp_path / "m.dm")
    scores = {role: memory.fit("ann", role, "sleep")[0].score for role in ROLE_LINKS}
    assert [role for role, score in scores.items() if score is not None] == roles
