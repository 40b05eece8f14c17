"""Test that the registry, the grammar and `Memory` agree, and that they are all that a new task needs."""

import inspect
from functools import cache

import pytest

from distmem import Memory, QueryError, Result
from distmem.query import grammar
from distmem.runtime.package_data import read_package_text
from distmem.tasks.filters import mask_allowed_words
from distmem.tasks.registry import TASKS
from distmem.tasks.task import Task


@pytest.mark.parametrize("name", [name for name in TASKS if hasattr(Memory, name)])
def test_method_and_query_have_same_defaults(name):
    def get_defaults(function):
        _, *parameters = inspect.signature(function).parameters.values()
        return {parameter.name: parameter.default for parameter in parameters}

    assert get_defaults(getattr(Memory, name)) == get_defaults(TASKS[name].run)


def test_new_task_needs_only_entry_and_grammar_line(toy, monkeypatch):
    def run_echo(context, words, top=None, where=None):
        is_allowed = mask_allowed_words(context.vocabulary, where)
        word_ids = map(context.create_resolver().require_word, words)
        return Result(["word"], [(context.vocabulary.words[index],) for index in word_ids if is_allowed[index]][:top])

    def explain_echo(context, source_count, **arguments):
        return run_echo(context, top=source_count, **arguments)

    last_rule = '    | "help"i topic? -> help\n'
    new_rule = '    | "echo"i "word"i words (top | where)* -> echo_words\n'
    source = read_package_text("grammar/query.lark").replace(last_rule, last_rule + new_rule)
    monkeypatch.setattr(grammar, "read_package_text", lambda _: source)
    monkeypatch.setattr(grammar, "_load_grammar", cache(grammar._load_grammar.__wrapped__))
    monkeypatch.setitem(TASKS, "echo_words", Task("echo_words", run_echo, explain=explain_echo))

    assert toy.query("ECHO word cops, arrest, bread where pos = noun")["word"] == ["cop-n", "bread-n"]
    assert toy.explain("echo word cops, bread", top=1)["word"] == ["cop-n"]
    with pytest.raises(QueryError, match="Expected 'word', but found 'wordy'"):
        toy.query("echo wordy cop")
