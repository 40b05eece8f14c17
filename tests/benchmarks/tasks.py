"""Google's analogies beside gensim, each task on thousands of items, and an import beside pandas.

python tests/benchmarks/tasks.py MEMORY analogies batches import [--google questions-words.txt]
"""

import argparse
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas
from measure import DISTMEM, describe_machine, measure_command, measure_seconds, run_command

import distmem

ITEM_COUNT = 3000
IMPORTED_ROWS = 20_000_000


def benchmark_analogies(memory, options):
    from gensim.models import KeyedVectors

    space = memory.space("forms")
    results = []
    peer = KeyedVectors(space.matrix.shape[1])
    peer.add_vectors(list(space.rows), np.array(space.matrix))
    distmem_seconds = measure_seconds(lambda: results.append(memory.evaluate(options.google, spaces="forms")[0]))
    peer_seconds = measure_seconds(lambda: results.append(peer.evaluate_word_analogies(str(options.google))))
    row, (accuracy, (*_, total)) = results
    print(f"distmem {distmem_seconds:.1f} s, accuracy {row.value:.4f} on {row.items:,} questions")
    answered = len(total["correct"] + total["incorrect"])
    print(
        f"gensim {peer_seconds:.0f} s, accuracy {accuracy:.4f} on {answered:,}; "
        f"{peer_seconds / distmem_seconds:.0f} times"
    )


def benchmark_batches(memory, _):
    vocabulary = memory.vocabulary
    random = np.random.default_rng(0)
    frequent = [word for index in np.argsort(-vocabulary.frequency) if (word := vocabulary.words[index])[:-2].isalpha()]
    nouns, verbs = ([word for word in frequent if word.endswith(pos)][:ITEM_COUNT] for pos in ("-n", "-v"))
    a, b, c, d = (random.permutation(nouns) for _ in range(4))
    label = random.choice(list("wxyz"), len(a))
    sets = {
        "similarity": map("{} {} {}".format, a, b, random.random(len(a))),
        "synonym": map("{} | {} | {} | {}".format, a, b, c, d),
        "cluster": ["category,word", *map("{},{}".format, label, a)],
        "open analogy": [": random", *map("{} {} {} {}".format, a, b, c, d)],
        "analogy among": map(
            '{{"stem": ["{0}", "{1}"], "answer": 0, "choice": [["{2}", "{3}"], ["{3}", "{2}"]]}}'.format, a, b, c, d
        ),
        "properties": ["concept,feature", *map("{},{}".format, a, b)],
        "alternation": ["verb,inch,non_inch", *(f"{verb},{i % 2},{1 - i % 2}" for i, verb in enumerate(verbs))],
    }
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "items.txt")
        training = Path(directory, "training.txt")
        for name, lines in sets.items():
            path.write_text("\n".join(lines), encoding="utf-8")
            python = measure_seconds(partial(memory.evaluate, path))
            command = measure_seconds(partial(run_command, *DISTMEM, "eval", memory.path, path))
            print(f"eval, {name}, {len(a):,} items: Python {python:.1f} s, command {command:.1f} s", flush=True)
        training.write_text("\n".join(map("{} {} {}".format, a, b, label)), encoding="utf-8")
        scripts = {
            "classify": [f'classify {", ".join(map("{} : {}".format, c, d))} using "{training}"'],
            "similar": [f"similar {', '.join(a)}"],
            "qualia": [f"qualia of {noun}" for noun in a],
        }
        for name, lines in scripts.items():
            path.write_text("\n".join(lines), encoding="utf-8")
            python = measure_seconds(partial(list, map(memory.query, lines)))
            command = measure_seconds(partial(run_command, *DISTMEM, "query", memory.path, "--file", path))
            print(f"query, {name}, {len(a):,} items: Python {python:.1f} s, command {command:.1f} s", flush=True)


def benchmark_import(memory, _):
    """The rows are the memory's own `lmi(dep)`, as many direct as inverse."""
    with tempfile.TemporaryDirectory() as directory:
        full_path = Path(directory, "whole.txt")
        path = Path(directory, "tensor.txt")
        print(f"export: {measure_seconds(partial(memory.export, 'lmi(dep)', full_path)):.0f} s")
        with full_path.open("rb") as source, path.open("wb") as file:
            half = sum(1 for _ in source) // 2
            for start in (0, half):
                source.seek(0)
                file.writelines(islice(source, start, start + min(half, IMPORTED_ROWS // 2)))
        frames = []
        peer = measure_seconds(lambda: frames.append(pandas.read_csv(path, sep="\t", header=None, quoting=3)))
        rows = len(frames.pop())
        distmem_seconds, peak = measure_command(*DISTMEM, "import", path, "-o", Path(directory, "imported.dm"))
    print(
        f"import, {rows:,} rows: {distmem_seconds:.1f} s, {peak:.2f} GB; pandas reads them in {peer:.1f} s; "
        f"{distmem_seconds / peer:.2f}x"
    )


if __name__ == "__main__":
    parts = {
        part.__name__.removeprefix("benchmark_"): part
        for part in (benchmark_analogies, benchmark_batches, benchmark_import)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory")
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--google", type=Path, help="Google's analogy questions")
    arguments = parser.parse_args()
    print(describe_machine())
    for part in arguments.parts:
        parts[part](distmem.open(arguments.memory), arguments)
