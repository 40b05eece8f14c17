"""Counting a stored parse, and ten varied copies of it.

python tests/benchmarks/scale.py MEMORY DIRECTORY [--copies 10] [--spaces]

In each further copy, half of the lemmas have another spelling, so words and cells grow far faster than in real text.
DIRECTORY becomes a memory of all the copies. `--spaces` also prepares its default spaces.
"""

import argparse
import sys
import tempfile
import zlib
from dataclasses import replace
from pathlib import Path

from measure import describe_machine, measure_command

import distmem
from distmem.links.registry import DEFAULT_SCHEMES
from distmem.numeric.categorical import Categorical
from distmem.operations.counting import count_corpus
from distmem.operations.preparation import prepare_spaces
from distmem.runtime.local_executor import LocalExecutor
from distmem.storage.manifest import read_manifest, write_manifest
from distmem.storage.parts import get_disk_size, write_record


def vary_lemmas(shard, copy):
    prepositions = set(shard.lemma.take(shard.pos.isin({"ADP"})).labels)
    is_changed = [copy and zlib.crc32(lemma.lower().encode()) >> copy & 1 for lemma in shard.lemma.labels]
    lemmas = [
        f"{lemma}{copy}" if changed and lemma not in prepositions else lemma
        for lemma, changed in zip(shard.lemma.labels, is_changed, strict=True)
    ]
    return replace(shard, lemma=Categorical(shard.lemma.codes, lemmas))


def count_stored_parse(memory, output):
    """The whole of a build's counting: the vocabulary, and dep, role and type."""
    manifest = read_manifest(memory)
    paths = [memory / "shards" / name for name in manifest.shards]
    with LocalExecutor() as pool:
        vocabulary, tensors = count_corpus(dict.fromkeys(DEFAULT_SCHEMES), paths, 10, output, pool, progress=False)
    write_manifest(output, replace(manifest, vocabulary=vocabulary, tensors=tensors))


def measure_step(step, memory, output):
    return measure_command(sys.executable, __file__, memory, output, "--step", step)


def print_measurement(directory, elapsed, peak):
    memory = distmem.open(directory)
    size = sum(map(get_disk_size, directory.glob("tensors/*"))) / 1e9
    print(f"{memory}: {elapsed:.0f} s in {peak:.1f} GB; tensors {size:.1f} GB on disk; {memory.tensor()}", flush=True)


def main(options):
    original = distmem.open(options.memory)
    print(describe_machine())
    with tempfile.TemporaryDirectory() as directory:
        single_copy_seconds, peak = measure_step("count", options.memory, directory)
        print_measurement(Path(directory), single_copy_seconds, peak)
    copies = (vary_lemmas(shard, copy) for copy in range(options.copies) for shard in original.shards())
    shards = [write_record(options.directory / "shards", shard) for shard in copies]
    tokens = options.copies * original.manifest.tokens
    write_manifest(options.directory, replace(original.manifest, shards=shards, tokens=tokens, trained={}, names={}))
    elapsed, peak = measure_step("count", options.directory, options.directory)
    print_measurement(options.directory, elapsed, peak)
    size = sum(map(get_disk_size, options.directory.glob("shards/*"))) / 1e9
    print(f"{elapsed / single_copy_seconds:.1f} times as long; shards {size:.1f} GB on disk", flush=True)
    if options.spaces:
        elapsed, peak = measure_step("spaces", options.directory, options.directory)
        print(f"default spaces: {elapsed:.0f} s in {peak:.1f} GB; {distmem.open(options.directory).space()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory", type=Path)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--spaces", action="store_true")
    parser.add_argument("--step", help=argparse.SUPPRESS)  # runs in a process of its own, so that it can be measured
    arguments = parser.parse_args()
    if arguments.step == "count":
        count_stored_parse(arguments.memory, arguments.directory)
    elif arguments.step == "spaces":
        if error := prepare_spaces(arguments.directory, arguments.directory, progress=False):
            raise error
    else:
        main(arguments)
