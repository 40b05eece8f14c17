"""`distmem parse` beside spaCy: speed, and agreement on each file.

python tests/benchmarks/parsing.py FILE... [--words N] [--workers N]

Each file has one paragraph per line. distmem is timed as a whole command, from start-up to the written file, and spaCy
on an even sample of a million tokens or more.
"""

import argparse
import os
import tempfile
from pathlib import Path

import conllu
from measure import (
    DISTMEM,
    describe_machine,
    load_spacy_pipeline,
    measure_seconds,
    measure_spacy_throughput,
    read_paragraphs,
    run_command,
)

from distmem.readers.cleaning.normalization import normalize_text

COLUMNS = ["form", "tag", "pos", "lemma", "head", "label", "sentence start"]


def read_written_tokens(path):
    with path.open(encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            for word in sentence:
                distance = word["head"] and word["head"] - word["id"]
                tag = word["xpos"] or "_"
                yield word["form"], tag, word["upos"], word["lemma"], distance, word["deprel"], word["id"] == 1


def iter_spacy_tokens(texts):
    for doc in load_spacy_pipeline().pipe(texts, batch_size=32):
        for word in doc:
            yield word.text, word.tag_, word.pos_, word.lemma_, word.head.i - word.i, word.dep_, word.is_sent_start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=500_000, help="taken from each file")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()
    samples = {path.name: list(map(normalize_text, read_paragraphs(path, options.words))) for path in options.files}
    texts = [text for sample in samples.values() for text in sample]

    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory, "in.txt")
        output = Path(directory, "out.conllu")
        source.write_text("\n".join(texts), encoding="utf-8")
        command = [*DISTMEM, "parse", source, "-o", output, "--workers", options.workers, "--layout", "lines"]
        run_command(*command)  # numba compiles on the first run after an installation
        distmem_seconds = measure_seconds(lambda: run_command(*command), repeats=3)
        single_worker_seconds = measure_seconds(lambda: run_command(*command, "--workers", 1))
        tokens = sum(line[:1].isdigit() for line in output.read_bytes().splitlines())
        parsed = [] if options.speed_only else list(read_written_tokens(output))
    peer_throughput, batch_size = measure_spacy_throughput(texts[:: max(1, tokens // 1_000_000)], options.workers)
    throughput = tokens / distmem_seconds
    print(
        f"{describe_machine()}; workers: {options.workers}; {tokens:,} tokens; "
        f"{single_worker_seconds / distmem_seconds:.2f} times as fast as one worker"
    )
    print(
        f"distmem {throughput:,.0f} tokens/s; spaCy {peer_throughput:,.0f} (batches of {batch_size}); "
        f"{throughput / peer_throughput:.1f} times"
    )
    if options.speed_only:
        return
    remaining = iter(parsed)
    for name, sample in samples.items():
        pairs = list(zip(iter_spacy_tokens(sample), remaining, strict=False))
        differences = [sum(a[i] != b[i] for a, b in pairs) for i in range(len(COLUMNS))]
        counts = ", ".join(f"{column} {count}" for column, count in zip(COLUMNS, differences, strict=True))
        print(f"{name}: {len(pairs):,} tokens; differences: {counts}")


if __name__ == "__main__":
    main()
