"""`Memory.score` on 10,000 sentences beside stock spaCy's parse, and on 100,000 events beside as many single items.

python tests/benchmarks/sentences.py MEMORY

The sentences are distinct and random, and so mostly implausible: actives, passives, object relatives and embedded
questions over the 2,000 most frequent nouns and 500 regular verbs. spaCy runs at its best batch size, on one core and
on all cores, with no time for loading. The memory's caches are warm.
"""

import argparse
import os
from functools import partial

import numpy as np
import pandas
from measure import describe_machine, measure_seconds, measure_spacy_throughput

import distmem
from distmem.parsing.pipeline import Pipeline
from distmem.parsing.shards import load_cached_pipeline, parse_texts

SENTENCE_COUNT = 10_000
EVENT_COUNT = 100_000
WARM_UP_COUNT = 100
REPEATS = 3
TEMPLATES = [
    "The {0} {verb} the {1} with a {2}.",
    "The {1} had been {verb} by the {0} in the {2}.",
    "The {1} that the {0} {verb} left the {2}.",
    "The {2} wondered which {1} the {0} had {verb} during the night.",
]


def list_frequent_words(memory):
    """Return the most frequent nouns, and the past forms of the most frequent regular verbs."""
    vocabulary = memory.vocabulary
    words = [vocabulary.words[word_id] for word_id in np.argsort(-vocabulary.frequency)]
    nouns = [word[:-2] for word in words if word.endswith("-n") and word[:-2].isalpha()]
    past_forms = [word[:-2].removesuffix("e") + "ed" for word in words if word.endswith("-v")]
    known_forms = set(vocabulary.form.labels)
    return nouns[:2000], [form for form in past_forms if form in known_forms][:500]


def make_random_sentences(nouns, verbs, random):
    sentences = set()
    while len(sentences) < SENTENCE_COUNT:
        template = TEMPLATES[len(sentences) % len(TEMPLATES)]
        arguments = [nouns[index] for index in random.integers(len(nouns), size=3)]
        sentences.add(template.format(*arguments, verb=verbs[random.integers(len(verbs))]))
    return sorted(sentences)


def time_table(memory, table):
    memory.score(table[:WARM_UP_COUNT])
    return measure_seconds(partial(memory.score, table), REPEATS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory")
    memory = distmem.open(parser.parse_args().memory)
    random = np.random.default_rng(0)
    nouns, verbs = list_frequent_words(memory)
    print(describe_machine())

    sentences = make_random_sentences(nouns, verbs, random)
    seconds = time_table(memory, pandas.DataFrame({"sentence": sentences}))
    corpus, _ = parse_texts(load_cached_pipeline(Pipeline.find(None)), [sentences])
    print(f"{SENTENCE_COUNT:,} sentences ({len(corpus):,} tokens): {seconds:.1f} s")
    for core_count in sorted({1, os.cpu_count()}):
        throughput, _ = measure_spacy_throughput(sentences, core_count)
        peer_seconds = len(corpus) / throughput
        print(f"spaCy's parse on {core_count} cores: {peer_seconds:.1f} s ({peer_seconds / seconds:.1f}x)")

    choices = {"verb": verbs, "agent": nouns, "patient": nouns}
    events = pandas.DataFrame({name: random.choice(words, EVENT_COUNT) for name, words in choices.items()})
    roles = random.choice(["agent", "patient"], EVENT_COUNT)
    items = pandas.DataFrame({"verb": events["verb"], "noun": events["patient"], "role": roles})
    event_seconds = time_table(memory, events)
    item_seconds = time_table(memory, items)
    print(
        f"{EVENT_COUNT:,} events: {event_seconds:.1f} s; as many single items: {item_seconds:.1f} s "
        f"(ratio {event_seconds / item_seconds:.1f})"
    )


if __name__ == "__main__":
    main()
