"""`distmem score` on 100,000 items, beside a loop over scipy rows with the classic method.

python tests/benchmarks/fit.py MEMORY

The items are random: 1,000 verbs in four roles with 5,000 nouns, the most frequent of each. The loop makes each slot's
prototype once. It is timed on the items of every 20th verb, and that time is scaled up.
"""

import argparse
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas
from measure import DISTMEM, describe_machine, measure_seconds, run_command
from scipy.sparse import csr_array, diags_array

import distmem
from distmem.links.role_definitions import ROLES

ITEM_COUNT = 100_000
VERB_SAMPLING_STEP = 20


def make_random_items(memory):
    vocabulary = memory.vocabulary
    random = np.random.default_rng(0)
    by_frequency = [vocabulary.words[word] for word in np.argsort(-vocabulary.frequency)]
    verbs, nouns = ([word for word in by_frequency if word.endswith(pos)] for pos in ("-v", "-n"))
    choices = {"verb": verbs[:1000], "noun": nouns[:5000], "role": ["agent", "patient", "instrument", "location"]}
    return pandas.DataFrame({name: random.choice(values, ITEM_COUNT) for name, values in choices.items()})


def make_scipy_scorer(memory):
    space = memory.space("lmi(dep).w1_lw2")
    unit_rows = (diags_array(space.inverse_norms) @ space.matrix).tocsr()
    unit_rows.sort_indices()
    by_slot = space.matrix.T.tocsr()

    @cache
    def compute_prototype(verb, role):
        columns = [
            index for link in ROLES[role].patterns if (index := space.columns.find_index((link, verb))) is not None
        ]
        fillers = csr_array(np.ones((1, len(columns)))) @ by_slot[columns]
        best = fillers.indices[np.lexsort((fillers.indices, -fillers.data))[:20]]
        total = (csr_array(np.ones((1, len(best)))) @ unit_rows[best]).sorted_indices()
        return total / (np.linalg.norm(total.data) or 1)

    def score_items(items):
        rows = items.itertuples(index=False)
        return [
            unit_rows[[space.rows.index(noun)]].multiply(compute_prototype(verb, role)).sum()
            for verb, noun, role in rows
        ]

    return score_items


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory")
    memory = distmem.open(parser.parse_args().memory)
    items = make_random_items(memory)
    score_with_scipy = make_scipy_scorer(memory)
    peer_scores = []
    sample = items[items["verb"].isin(items["verb"].unique()[::VERB_SAMPLING_STEP])]
    peer_seconds = measure_seconds(lambda: peer_scores.extend(score_with_scipy(sample))) * len(items) / len(sample)
    differences = abs(memory.score(sample, "prototype")["fit"] - peer_scores).dropna()
    print(
        f"{describe_machine()}; the loop: {peer_seconds:.0f} s; "
        f"`by prototype` agrees on {(differences < 1e-6).mean():.1%} of items"
    )
    with tempfile.TemporaryDirectory() as directory:
        items.to_csv(path := Path(directory, "items.csv"), index=False)
        for method, repeats in (("density", 3), ("prototype", 1)):
            command = [*DISTMEM, "score", memory.path, path, "-o", Path(directory, "out.csv"), "--method", method]
            command_seconds = measure_seconds(partial(run_command, *command), repeats)
            python_seconds = measure_seconds(partial(memory.score, items, method), repeats)
            print(
                f"{method}: command {command_seconds:.1f} s ({peer_seconds / command_seconds:.0f}x), "
                f"Python {python_seconds:.1f} s ({peer_seconds / python_seconds:.0f}x)"
            )


if __name__ == "__main__":
    main()
