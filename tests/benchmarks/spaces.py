"""Counting, decompositions, baselines and dense neighbours, each beside its peer.

python tests/benchmarks/spaces.py MEMORY counting svd cp tucker baselines neighbours [--epochs N]

`neighbours` needs word2vec or GloVe to be trained.
"""

import argparse
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from measure import DISTMEM, describe_machine, measure_command, measure_seconds

import distmem
from distmem.expressions.stored_parse import read_tokens
from distmem.numeric.cp import iterate_als
from distmem.storage.manifest import write_manifest
from distmem.storage.store import MemoryStore


def drop_cached(memory, *definitions):
    for definition in definitions:
        with suppress(distmem.QueryError):
            memory.drop(definition)


def time_expression(memory, expression):
    drop_cached(memory, expression)
    script = "import distmem, sys; print(distmem.open(sys.argv[1]).space(sys.argv[2]))"
    elapsed, peak = measure_command(sys.executable, "-c", script, memory.path, expression)
    print(f"{expression}: {elapsed:.0f} s in {peak:.1f} GB")


def benchmark_counting(memory, _):
    manifest = memory.manifest
    with tempfile.TemporaryDirectory() as directory:  # the same parse, with nothing counted but dep
        for kind in ("shards", "vocabulary", "tensors"):
            shutil.copytree(memory.path / kind, Path(directory, kind))
        write_manifest(
            Path(directory), replace(manifest, tensors={"dep": manifest.tensors["dep"]}, trained={}, names={})
        )
        for scheme in ("type", "lex", "role"):
            elapsed, peak = measure_command(*DISTMEM, "add", directory, "--links", scheme)
            print(f"{scheme}: {elapsed:.0f} s in {peak:.1f} GB; {distmem.open(directory).tensor(scheme)}")
    time_expression(memory, "window")
    time_expression(memory, "document")


def benchmark_svd(memory, _):
    for expression in ("prune(ppmi(dep.w1_lw2), min_rows=10)", "ppmi(window(size=2))"):
        compare_svd(memory, expression)


def compare_svd(memory, expression):
    from sklearn.utils.extmath import randomized_svd

    space = memory.space(expression)
    single = space.matrix.astype(np.float32)  # scikit-learn is faster in single precision
    space.svd(2, iterations=1)  # numba compiles on the first run after an installation
    singular_values = {}
    distmem_seconds = measure_seconds(lambda: singular_values.update(ours=space.svd(300).strengths))
    peer = measure_seconds(
        lambda: singular_values.update(peer=randomized_svd(single, 300, n_iter=3, random_state=0)[1])
    )
    reference = space.svd(350, iterations=10, seed=1).strengths[:300]
    errors = {name: abs(values / reference - 1) for name, values in singular_values.items()}
    print(f"{space}: distmem {distmem_seconds:.1f} s, scikit-learn {peer:.1f} s; {peer / distmem_seconds:.1f} times")
    for name, error in errors.items():
        print(f"  relative error of singular values, {name}: mean {error.mean():.4f}, most {error.max():.4f}")


def benchmark_cp(memory, _):
    import pyttb

    tensor = memory.tensor("ppmi(dep)")
    rank = 50
    random = np.random.default_rng(0)
    start = [random.standard_normal((size, rank)) for size in tensor.shape]
    steps = iterate_als(*tensor.get_nonzero_cells(), [factor.copy() for factor in start], nonnegative=False)
    first_error = next(steps)
    distmem_seconds = measure_seconds(lambda: next(steps), 5)

    coordinates, values = tensor.get_nonzero_cells()
    peer_tensor = pyttb.sptensor(np.column_stack(coordinates).astype(np.int64), values[:, None], tensor.shape)
    fits = []

    def run_peer(iterations):
        result = pyttb.cp_als(peer_tensor, rank, 0, iterations, init=pyttb.ktensor(start), printitn=0)
        fits.append(result[2]["fit"])

    # The difference leaves out pyttb's setting up.
    peer = -measure_seconds(lambda: run_peer(1)) + measure_seconds(lambda: run_peer(2))
    print(f"CP of rank {rank} on {len(values):,} values")
    print(f"  {distmem_seconds:.2f} s an iteration, pyttb {peer:.1f} s; {peer / distmem_seconds:.0f} times")
    print(f"  error after one iteration from the same start: {first_error:.6f}, pyttb {1 - fits[0]:.6f}")
    time_expression(memory, "cp(ppmi(dep), rank=100)")


def benchmark_tucker(memory, _):
    time_expression(memory, "tucker(ppmi(dep), rank=100)")


def benchmark_baselines(memory, options):
    from gensim.models import Word2Vec

    command = [*DISTMEM, "train", memory.path, "word2vec", "--name", "timed", "--epochs", options.epochs, "--force"]
    elapsed, peak = measure_command(*command)
    memory.drop("timed")
    print(f"distmem train word2vec, epochs: {options.epochs}: {elapsed:.0f} s in {peak:.1f} GB", flush=True)
    with tempfile.TemporaryDirectory() as directory:
        stream = read_tokens(MemoryStore(memory.path))
        path = Path(directory, "tokens.txt")
        texts = np.array([f"{label.replace(' ', '_')} " for label in stream.labels] + ["\n", ""], object)
        with path.open("w", encoding="utf-8") as file:
            file.writelines("".join(texts[chunk]) for chunk in np.array_split(stream.ids, 100))
        settings = {"vector_size": 300, "window": 5, "sg": 1, "negative": 5, "epochs": options.epochs, "min_count": 1}
        peer = measure_seconds(lambda: Word2Vec(corpus_file=str(path), workers=os.cpu_count(), **settings))
    print(f"gensim from a file that is ready: {peer:.0f} s; distmem takes {elapsed / peer:.2f} of that")


def benchmark_neighbours(memory, _):
    from gensim.models import KeyedVectors

    name = "word2vec" if "word2vec" in distmem.open(memory.path).manifest.trained else "glove"
    space = memory.space(name)
    peer = KeyedVectors(space.matrix.shape[1])
    peer.add_vectors(list(space.rows), np.array(space.matrix))
    words = [word for word in space.rows if word.endswith("-n")][::50][:1000]
    assert memory.similar(words[0], space=name)["word"] == [word for word, _ in peer.most_similar(words[0])]
    searches = partial(memory.similar, space=name), peer.most_similar
    single_seconds = np.median(
        [[measure_seconds(partial(search, word)) for search in searches] for word in words[:300]], axis=0
    )
    batch_seconds = measure_seconds(lambda: memory.similar(words, space=name), 5)
    loop_seconds = measure_seconds(lambda: [peer.most_similar(word) for word in words], 3)
    print(f"{space}: one word {single_seconds[0] * 1e3:.2f} ms, gensim {single_seconds[1] * 1e3:.2f} ms")
    print(
        f"  {len(words):,} words {batch_seconds:.3f} s, a loop over gensim {loop_seconds:.2f} s; "
        f"{loop_seconds / batch_seconds:.1f} times"
    )


if __name__ == "__main__":
    parts = {
        part.__name__.removeprefix("benchmark_"): part
        for part in (
            benchmark_counting,
            benchmark_svd,
            benchmark_cp,
            benchmark_tucker,
            benchmark_baselines,
            benchmark_neighbours,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory")
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--epochs", type=int, default=5, help="of word2vec")
    arguments = parser.parse_args()
    print(describe_machine())
    for part in arguments.parts:
        parts[part](distmem.open(arguments.memory), arguments)
