"""A whole build beside the time that spaCy needs only to parse, extrapolated from a sample of each file.

python tests/benchmarks/building.py FILE... -o MEMORY
"""

import argparse
import os
from pathlib import Path

from measure import DISTMEM, describe_machine, measure_command, measure_spacy_throughput, read_paragraphs

import distmem


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-o", "--output", required=True, help="a memory, which is replaced and then kept")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--sample-words", type=int, default=1_000_000)
    options = parser.parse_args()

    command = ["build", *options.files, "-o", options.output, "--force", "--workers", options.workers]
    distmem_seconds, peak = measure_command(*DISTMEM, *command)
    manifest = distmem.open(options.output).manifest
    size = sum(path.stat().st_size for path in options.files)
    shares = {path: options.sample_words * path.stat().st_size // size for path in options.files}
    sample = [text for path, word_count in shares.items() for text in read_paragraphs(path, word_count)]
    peer_throughput, _ = measure_spacy_throughput(sample, options.workers)
    peer_seconds = manifest.tokens / peer_throughput
    print(f"{describe_machine()}; workers: {options.workers}; {manifest.tokens:,} tokens; tensors: {manifest.tensors}")
    print(
        f"build {distmem_seconds:,.0f} s in {peak:.1f} GB; spaCy's parse {peer_seconds:,.0f} s; "
        f"1/{peer_seconds / distmem_seconds:.1f} of its time"
    )


if __name__ == "__main__":
    main()
