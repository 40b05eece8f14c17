"""Given arguments and whole events agree with a dense calculation of their formulas, and never rescue a filler."""

import shutil
from collections import Counter
from functools import cache
from itertools import permutations
from math import asinh, exp, log, tanh

import numpy as np
import pandas
import pytest

import distmem
from distmem import QueryError, UnknownWordError
from tests.parses import make_conllu, make_event, read_counts

ROLES = ("agent", "patient", "instrument")
GROUP_COUNT = 4
FILLER_COUNT = 24


def make_events():
    """Draw events whose nouns mostly share a group. Each verb prefers a few patients, in every group."""
    random = np.random.default_rng(0)
    events = []
    for _ in range(1500):
        group, verb = random.integers(GROUP_COUNT), random.integers(6)
        agent = group + GROUP_COUNT * random.integers(3)
        patient = group + GROUP_COUNT * verb if random.random() < 0.9 else random.integers(FILLER_COUNT)
        instrument = f"tool{group}" if random.random() < 0.4 else None
        events.append((f"verb{verb}", f"actor{agent}", f"thing{patient}", instrument))
    return events


EVENTS = make_events()


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    path = tmp_path_factory.mktemp("joint") / "events.conllu"
    path.write_text(make_conllu(*(make_event(agent, verb, *others) for verb, agent, *others in EVENTS)))
    return distmem.build(path, path.with_suffix(".dm"), keep_duplicates=True)


class JointOracle:
    """The formulas of docs/events.md, from the list of events and the scores without given arguments."""

    def __init__(self, memory):
        self.memory = memory
        self.get_features = cache(self.compute_features)
        self.dep_counts = read_counts(memory)
        self.frequency = dict(zip(memory.vocabulary.words, memory.vocabulary.frequency.tolist(), strict=True))

    def compute_features(self, noun):
        vectors = [self.memory.space(name).vector(f"{noun}-n") for name in ("syntactic", "situational")]
        return np.concatenate([vector / np.linalg.norm(vector) for vector in vectors]).astype(float) / np.sqrt(2)

    def compute_excess_lift(self, roles, nouns):
        """Solve the ridge regression that the canonical variates factorize."""
        counts = Counter(tuple(event[1 + ROLES.index(role)] for role in roles) for event in EVENTS)
        pairs = [pair for pair in counts if None not in pair]
        weights = np.sqrt([counts[pair] for pair in pairs])
        weights /= weights.sum()
        centred, targets = [], []
        for side, noun in enumerate(nouns):
            features = np.array([self.get_features(pair[side]) for pair in pairs])
            mean = weights @ features
            centred.append(features - mean)
            covariance = np.cov(features.T, aweights=weights, bias=True) + 0.3 / len(mean) * np.eye(len(mean))
            targets.append(np.linalg.solve(covariance, self.get_features(noun) - mean))
        return weights @ ((centred[0] @ targets[0]) * (centred[1] @ targets[1]))

    def compute_pmi(self, first, second):
        def count_links(word):
            return sum(count * (w1, w2).count(word) for (w1, _, w2), count in self.dep_counts.items())

        observed = sum(count for (w1, _, w2), count in self.dep_counts.items() if {w1, w2} == {first, second})
        expected = count_links(first) * count_links(second) / (2 * sum(self.dep_counts.values()))
        return log((observed + 0.5) / (expected + 0.5))

    def compute_evidence(self, role, noun, verb, given_role, given_noun):
        words = (f"{noun}-n", f"{given_noun}-n")
        weights = {"situational": 40, "topical": 10, "syntactic": -20}
        association = sum(weight * self.memory.space(name).similarity(*words) for name, weight in weights.items())
        association += 2 * self.compute_pmi(*words) - 5
        lift = 2 * asinh(self.compute_excess_lift((role, given_role), (noun, given_noun)) / 2)
        relatedness = max(self.memory.space("situational").similarity(f"{verb}-v", words[1]), 0)
        return (lift + association - 20 * relatedness) * self.compute_specificity(given_noun)

    def compute_specificity(self, noun):
        return 1 / (1 + (self.frequency[f"{noun}-n"] / 1000) ** 2)

    def compute_median(self, role, verb):
        fillers = {event[1 + ROLES.index(role)] for event in EVENTS} - {None}
        return np.median(self.memory.fit(sorted(fillers), role, verb)["score"])

    def compute_score_and_effect(self, noun, role, verb, given):
        score = self.memory.fit(noun, role, verb)[0].score
        evidence = sum(self.compute_evidence(role, noun, verb, *argument) for argument in given.items())
        if evidence < 0:
            evidence *= self.compute_specificity(noun)
        ceiling = max(score - self.compute_median(role, verb), 0) ** 2 / 2
        if role != "instrument":
            ceiling -= 2.5 * max(map(self.compute_specificity, given.values()))
        return score, min(12 * tanh(evidence / 12), ceiling)


@pytest.fixture(scope="module")
def oracle(planted):
    return JointOracle(planted)


@pytest.mark.parametrize(
    "given", [{"agent": "actor0"}, {"agent": "actor1"}, {"agent": "actor2", "instrument": "tool2"}]
)
def test_given_arguments_match_formula(planted, oracle, given):
    effects = []
    for row in planted.fit([f"thing{index}" for index in range(8)], "patient", "verb0", given=given):
        score, effect = oracle.compute_score_and_effect(row.word.removesuffix("-n"), "patient", "verb0", given)
        assert row.score == pytest.approx(score + effect, abs=2e-3)
        effects.append(effect)
    assert min(effects) < -1


def test_event_matches_formula(planted, oracle):
    effects = []
    for group in range(GROUP_COUNT):
        arguments = {"agent": f"actor{group}", "patient": f"thing{group}", "instrument": "tool0"}
        (row,) = planted.score_event("verb0", arguments)
        exponentials = []
        for role, noun in arguments.items():
            others = {other: word for other, word in arguments.items() if other != role}
            score, effect = oracle.compute_score_and_effect(noun, role, "verb0", others)
            assert getattr(row, f"{role}_fit") == pytest.approx(score + effect, abs=2e-3)
            exponentials.append(exp(-(score + 0.15 * effect) / 8))
            effects.append(effect)
        assert row.fit == pytest.approx(-8 * log(np.mean(exponentials)), abs=2e-3)
    assert min(effects) < 0 < max(effects)


def test_lift_is_directed(planted, oracle):
    def get_lift(role, given_role):
        rows = planted.explain(f"fit thing0 as {role} of verb0 given actor0 as {given_role}")
        return next(row.contribution for row in rows if row.source == "lift")

    discount = 1 + (oracle.frequency["actor0-n"] / 1000) ** 2
    for roles in permutations(["patient", "agent"]):
        expected = 2 * asinh(oracle.compute_excess_lift(roles, ("thing0", "actor0")) / 2) / discount
        assert get_lift(*roles) == pytest.approx(expected, abs=1e-3)
    assert get_lift("patient", "agent") > get_lift("agent", "patient") + 0.5
    assert get_lift("patient", "time") == 0  # these roles never co-occur


def test_given_argument_chooses_among_suitable_fillers(planted):
    nouns = [f"thing{index}" for index in range(FILLER_COUNT)]
    for group in range(GROUP_COUNT):
        assert planted.fit(nouns, "patient", "verb0", given={"agent": f"actor{group}"})[0].word == f"thing{group}-n"


def test_given_argument_never_raises_unsuitable_filler(starter):
    nouns = "wife husband king queen child water war song church year city food".split()
    unsuitable_count = 0
    for verb in ("eat", "build"):
        single = {row.word: row for row in starter.fit(nouns, "patient", verb)}
        unsuitable = [word for word, row in single.items() if row.percentile < 75]
        unsuitable_count += len(unsuitable)
        for agent in ("wife", "king", "army"):
            for row in starter.fit(nouns, "patient", verb, given={"agent": agent}):
                assert -12 <= row.score - single[row.word].score <= (0 if row.word in unsuitable else 12)
    assert unsuitable_count >= 6


@pytest.mark.parametrize("method", ["density", "pmi", "prototype"])
def test_event_of_one_argument_has_its_fit(planted, method):
    expected = planted.fit("thing1", "patient", "verb0", method=method)[0].score
    (row,) = planted.score_event("verb0", {"object": "thing1"}, method=method)
    assert (row.fit, row.patient_fit) == pytest.approx((expected, expected))


def test_association_ignores_roles(planted):
    (canonical,) = planted.query("score event verb0 given actor0 as agent, thing0 as patient")
    (reversal,) = planted.query("score event verb0 given thing0 as agent, actor0 as patient")
    assert canonical.association == pytest.approx(reversal.association)
    assert canonical.fit > reversal.fit


@pytest.mark.parametrize("method", ["density", "pmi"])
def test_explanation_of_event_adds_up(planted, method):
    query = f"score event verb0 given actor1 as agent, thing0 as patient by {method}"
    (row,) = planted.query(query)
    sums = Counter()
    for part in planted.explain(query):
        sums[part.item] += part.contribution
    expected = {"actor1-n as agent": row.agent_fit, "thing0-n as patient": row.patient_fit, "event": row.fit}
    assert sums == pytest.approx(expected, abs=1e-4)


def test_row_without_given_argument_is_scored_as_single(planted):
    items = pandas.DataFrame({"verb": "verb0", "noun": "thing0", "role": "patient", "agent": ["actor1", ""]})
    scored = planted.score(items)
    assert scored["status"].tolist() == ["scored", "scored"]
    assert scored["fit"][1] == pytest.approx(planted.fit("thing0", "patient", "verb0")[0].score, abs=1e-5)


def test_memory_without_cache_gives_same_scores(planted, tmp_path):
    query = "fit thing0, thing1 as patient of verb0 given actor0 as agent"
    copy = distmem.open(shutil.copytree(planted.path, tmp_path / "copy.dm"))
    copy.drop("coarguments(syntactic, situational)")
    copy.fit("thing0", "patient", "verb0")
    assert not any(text.startswith("coarguments") for text in copy.spaces()["definition"])
    assert copy.query(query)["score"] == pytest.approx(planted.query(query)["score"], abs=1e-4)
    assert any(text.startswith("coarguments") for text in copy.spaces()["definition"])


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        ("score event verb0", QueryError, "at least one argument"),
        ("score event verb0 given actor0 as agent, actor1 as A0", QueryError, "two words as agent"),
        ("score event verb0 given unicorn as agent", UnknownWordError, "no noun 'unicorn'"),
        ("score event gallop given actor0 as agent", UnknownWordError, "no verb 'gallop'"),
        ("let lift = coarguments(syntactic, topical)", QueryError, "only spaces and tensors take names"),
    ],
)
def test_invalid_query_names_cause(planted, query, error, message):
    with pytest.raises(error, match=message):
        planted.query(query)
