import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from distmem.cli.completion import QueryCompleter


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("SIMI", ["similar", "similarity"]),
        ("similar co", ["cook-n", "cop-n", "cops-n"]),
        ('similar "kn', ["knife-n"]),
        ("fit cop,of", ["officer-n"]),
        ("fit cop ", ["as"]),
        ("fit cop as ag", ["agent"]),
        ("cells ?, ob", ["obj", "obj-1"]),
        ("similar cop in ppmi(dep.w1_", ["w1_lw2"]),
        ("similar cop in pp", ["ppmi("]),
        ("help expe", ["expect"]),
        ("explain sim", ["similarity"]),
        ("list verbs with knife as instrument by prot", ["prototype"]),
        ("nonsense co", []),
        ("similar # co", []),
    ],
)
def test_completer_offers_what_grammar_accepts(toy, text, choices):
    completions = QueryCompleter(toy).get_completions(Document(text), CompleteEvent())
    assert [completion.text for completion in completions] == choices
