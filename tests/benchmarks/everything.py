"""Every feature through Python, the query language and the command line, on the starter corpus and on any other.

python tests/benchmarks/everything.py [MEMORY...]

Python and queries are timed on an open memory, and a command from start to end. What writes a memory is timed on the
starter corpus alone; building.py, spaces.py and scale.py time it at full size.
"""

import argparse
import shutil
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from measure import DISTMEM, describe_machine, measure_seconds, run_command

import distmem
from distmem.query.parser import parse_statement
from distmem.tasks.registry import HELP_TOPICS

FILES = {
    "train.tsv": "page book part\nroom house part\ndog animal kind\niron metal kind\n",
    "items.csv": "verb,noun,role,rating\nwin,prize,patient,7\nwin,river,patient,1\narrest,police,agent,6\n",
    "more.txt": "The police arrested the crook.\n",
}


def print_row(feature, *times):
    cells = [f"{elapsed * 1e3:12,.1f}" if elapsed else f"{'':12}" for elapsed in times]
    print(f"{feature[:52]:<52}{''.join(cells)}", flush=True)


def time_python_and_command(feature, python_call, *command, before=lambda: None):
    times = []
    for action in (python_call, partial(run_command, *DISTMEM, *command)):
        before()
        times.append(measure_seconds(action))
    print_row(feature, times[0], None, times[1])


def time_writing():
    def restore_copy():
        shutil.rmtree("copy.dm", ignore_errors=True)
        shutil.copytree("starter.dm", "copy.dm")

    def bind_method(method, *arguments, **keywords):
        return lambda: getattr(distmem.open("copy.dm"), method)(*arguments, **keywords)

    time_python_and_command(
        "parse", partial(distmem.parse, "starter", "out.conllu"), "parse", "starter", "-o", "out.conllu"
    )
    build = partial(distmem.build, "starter", "starter.dm", force=True)
    time_python_and_command("build", build, "build", "starter", "-o", "starter.dm", "--force")
    time_python_and_command(
        "add a file", bind_method("add", "more.txt"), "add", "copy.dm", "more.txt", before=restore_copy
    )
    time_python_and_command(
        "add lex", bind_method("add", links="lex"), "add", "copy.dm", "--links", "lex", before=restore_copy
    )
    for method in ("word2vec", "glove"):
        time_python_and_command(
            f"train {method}", bind_method("train", method), "train", "copy.dm", method, before=restore_copy
        )
    time_python_and_command(
        "export a tensor", bind_method("export", "dep", "dep.txt"), "export", "copy.dm", "dep", "-o", "dep.txt"
    )
    time_python_and_command(
        "import it", partial(distmem.import_file, "dep.txt", "a.dm"), "import", "dep.txt", "-o", "b.dm"
    )


def time_reading(memory):
    time_python_and_command("info", lambda: (memory.verify(), memory.methods()), "info", memory.path)
    time_python_and_command("score", partial(memory.score, "items.csv"), "score", memory.path, "items.csv")
    time_python_and_command("eval", partial(memory.evaluate, "items.csv"), "eval", memory.path, "items.csv")
    examples = {name: topic.example for name, topic in HELP_TOPICS.items() if name != "drop"}
    examples |= {"export": 'export syntactic to "out.bin"', "let": "let timed = syntactic"}
    examples |= {"dimensions": "dimensions of timed"}
    for example in examples.values():
        statement = parse_statement(example)
        python_call = measure_seconds(partial(getattr(memory, statement.name), **statement.arguments), 3)
        query = measure_seconds(partial(memory.query, example), 3)
        print_row(
            example,
            python_call,
            query,
            measure_seconds(partial(run_command, *DISTMEM, "query", memory.path, example), 3),
        )
    memory.drop("timed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", nargs="*", type=distmem.open)
    memories = parser.parse_args().memories
    print(
        f"{describe_machine()}; "
        f"import spacy: {measure_seconds(partial(run_command, sys.executable, '-c', 'import spacy'), 5) * 1e3:,.0f} ms"
    )
    print(f"{'milliseconds':<52}{'Python':>12}{'query':>12}{'command':>12}")
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        for name, text in FILES.items():
            Path(name).write_text(text)
        time_writing()
        for memory in (distmem.open("starter.dm"), *memories):
            print(memory)
            time_reading(memory)
