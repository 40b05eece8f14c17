"""`similar` beside scipy, and the study tools beside `similar`.

python tests/benchmarks/queries.py MEMORY
"""

import argparse
import statistics
from collections import defaultdict
from functools import partial

import numpy as np
from measure import describe_machine, measure_seconds
from scipy.sparse import diags_array

import distmem

SPARSE = "ppmi(dep.w1_lw2)"
STUDY_QUERIES = [
    "similar {noun}",
    "explain similarity {noun}, {other}",
    "explain fit {noun} as patient of {verb}",
    "examples {noun}, obj, {verb}",
    "sketch {noun}",
    "sketch {noun} vs {other}",
]


def compare_similar(memory):
    space = memory.space(SPARSE)
    unit_rows = (diags_array(space.inverse_norms) @ space.matrix).tocsr()
    transposed = unit_rows.T.tocsr()

    def select_top_ten(scores):
        best = np.argpartition(-scores, 11)[:11]
        return best[np.argsort(-scores[best])]

    implementations = {
        "distmem": lambda row: memory.similar(space.rows[row]),
        "distmem in the sparse space": lambda row: memory.similar(space.rows[row], space=SPARSE),
        "scipy, matrix @ vector": lambda row: select_top_ten(unit_rows @ unit_rows[[row]].toarray()[0]),
        "scipy, row @ stored transpose": lambda row: select_top_ten((unit_rows[[row]] @ transposed).toarray()[0]),
    }
    by_frequency = [row for row in np.argsort(memory.vocabulary.frequency) if memory.space().find_row(space.rows[row])]
    middle = len(by_frequency) // 2
    for title, rows in {"median": by_frequency[middle - 50 : middle + 50], "top 30": by_frequency[-30:]}.items():
        times = {
            name: statistics.median(measure_seconds(partial(search, row)) for row in rows)
            for name, search in implementations.items()
        }
        for name, elapsed in times.items():
            print(f"similar, {title} words: {name}: {elapsed * 1e3:.2f} ms ({elapsed / times['distmem']:.1f}x)")


def time_study_tools(memory):
    """Time the tools on 30 frequent, mid-rank and rare nouns each, as objects of their most frequent verbs."""
    vocabulary = memory.vocabulary
    tensor = memory.tensor()
    objects = np.unique(tensor.select_cells(None, tensor.links.index("obj"), None).w1)
    nouns = [vocabulary.words[word] for word in objects[np.argsort(-vocabulary.frequency[objects])]]
    nouns = [noun for noun in nouns if memory.space().find_row(noun)]
    for title, words in {"frequent": nouns[:30], "rank 2,000": nouns[2000:2030], "rare": nouns[-30:]}.items():
        times = defaultdict(list)
        for noun, other in zip(words, [*words[1:], words[0]], strict=True):
            verb = memory.cells(noun, "obj", top=1, tensor="dep")[0].w2
            for template in STUDY_QUERIES:
                query = template.format(noun=f'"{noun}"', other=f'"{other}"', verb=f'"{verb}"')
                times[template].append(measure_seconds(partial(memory.query, query)))
        medians = {template: statistics.median(durations) for template, durations in times.items()}
        for template, elapsed in medians.items():
            print(f"{title}: {template:<42} {elapsed * 1e3:6.1f} ms ({elapsed / medians[STUDY_QUERIES[0]]:.1f}x)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory")
    memory = distmem.open(parser.parse_args().memory)
    print(describe_machine(), memory)
    compare_similar(memory)
    time_study_tools(memory)
