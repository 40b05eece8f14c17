"""What the benchmarks share: timers, a memory gauge, and spaCy at its best."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache

import loky
import numpy as np
import psutil
import smart_open
import threadpoolctl

from distmem.parsing.pipeline import find_pipeline

DISTMEM = [sys.executable, "-m", "distmem"]
BATCH_SIZES = [16, 32, 64, 128, 256]


def measure_seconds(function, repeats=1):
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def run_command(*command):
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def measure_command(*command):
    """Wall time, and the most resident memory (GB) that the command and its children held together."""
    started = time.perf_counter()
    peak = 0
    process = psutil.Popen(list(map(str, command)))
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - started, peak / 1e9


def read_paragraphs(path, word_count):
    """The first paragraphs of a file with one a line, up to about this many words."""
    paragraphs = []
    with smart_open.open(path, encoding="utf-8") as lines:
        for line in lines:
            if words := line.split():
                paragraphs.append(" ".join(words))
                if (word_count := word_count - len(words)) <= 0:
                    break
    return paragraphs


@cache
def load_spacy_pipeline():
    import spacy

    return spacy.load(find_pipeline(), exclude=["ner"])


def _time_spacy(texts, batch_size):
    nlp = load_spacy_pipeline()
    started = time.perf_counter()
    tokens = sum(map(len, nlp.pipe(texts, batch_size=batch_size)))
    return tokens / (time.perf_counter() - started)


def measure_spacy_throughput(texts, cores):
    """spaCy with every advantage: one process per core, its best batch size, and no time for loading or output."""
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}
    with loky.ProcessPoolExecutor(cores, env=one_thread) as pool:

        def measure_throughput(sample, batch_size):
            return sum(pool.map(_time_spacy, [sample[i::cores] for i in range(cores)], [batch_size] * cores))

        trial_texts = texts[:: max(1, len(texts) // (600 * cores))]
        measure_throughput(trial_texts, BATCH_SIZES[0])  # fills spaCy's caches, so that no batch size pays for that
        best_batch_size = max(BATCH_SIZES, key=lambda size: measure_throughput(trial_texts, size))
        return measure_throughput(texts, best_batch_size), best_batch_size


def describe_machine():
    np.ones((2, 2)) @ np.ones(2)  # loads BLAS
    kernels = {library.get("architecture") for library in threadpoolctl.threadpool_info()} - {None}
    return f"{os.cpu_count()} cores; BLAS kernel: {', '.join(sorted(kernels))}"
