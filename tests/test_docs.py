"""The manual's examples run, page by page, in a directory that holds the files that they mention."""

import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import distmem

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.fixture
def working_directory(tmp_path, monkeypatch, starter, news):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(starter.path, "starter.dm")
    Path("novels").mkdir()
    Path("novels/news.txt").write_text("\n\n".join(news), encoding="utf-8")
    Path("sequel.txt").write_text("The police arrested the crook.\n")
    Path("questions.dmq").write_text("similar city top 3\nexpect patient of win\n")
    Path("train.tsv").write_text("page book part\nroom house part\ndog animal kind\niron metal kind\n")
    nouns = {"police": 7, "army": 4, "government": 4.5, "water": 1, "year": 1.2}
    Path("items.csv").write_text("verb,noun,role,rating\n" + "".join(f"arrest,{n},agent,{nouns[n]}\n" for n in nouns))


def find_examples(page):
    return re.findall(
        r"^```(python|sh|dmq|dmq-reference)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def can_run(example):
    """Return False for an example that needs gensim if gensim is not installed."""
    return bool(find_spec("gensim")) or not re.search("word2vec|cbow", example)


def parse_cells(table):
    return [float(cell) if re.fullmatch(r"-?\d[\d.]*", cell) else cell for cell in table.split()]


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize("page", list(filter(find_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, command, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "quit")
    names = {}
    for language, code in find_examples(page):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for line in filter(can_run, re.findall(r"^distmem (.*)", code, re.MULTILINE)):
                exit_code, _, errors = command(*shlex.split(line, comments=True))
                assert exit_code == 0, errors
        else:  # queries on the starter memory, each followed by its answer if the page shows one
            for query, shown in re.findall(r"^dm> (.*)\n((?:(?!dm> ).+\n)*)", code, re.MULTILINE):
                if not can_run(query):
                    continue
                answer = distmem.open("starter.dm").query(query).render()
                if shown and language == "dmq-reference":  # from a far larger corpus, so only the columns can agree
                    assert answer.split("\n")[0].split() == shown.split("\n")[0].split()
                elif shown:  # another processor parses a few tokens in a million differently
                    assert parse_cells(answer) == [
                        x if isinstance(x, str) else pytest.approx(x, 0.02) for x in parse_cells(shown)
                    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_exist(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
