"""Test that every option changes the answer or is rejected, with every method and every other option."""

import inspect
from functools import cache
from itertools import combinations, product

import pytest
from lark import Lark

import distmem
from distmem import Memory, QueryError, Space
from distmem.query.parser import parse_statement
from distmem.runtime.package_data import read_package_text
from distmem.tasks.registry import METHODS_BY_KEYWORD, TASKS

NOUNS = ", ".join(f"n{index}" for index in range(12))
SPACE = {"space": ["in svd(ppmi(window(size=1)), rank=20)", "in svd(ppmi(window(size=3)), rank=20)"]}
TOP = {"top": ["top 1", "top 2"]}
WHERE = {"where": ["where frequency >= 12", "where frequency < 12"]}
GIVEN = {"given": ["given n1 as agent"]}
SIMILARITY = {"method": ["by likeness", "by relatedness", "by classic"]} | SPACE
FIT_METHODS = {"method": [f"by {name}" for name in METHODS_BY_KEYWORD["fit"]]}
ANALOGY_METHODS = {"method": [f"by {name}" for name in METHODS_BY_KEYWORD["analogy"]]}
TENSORS = ["role", "log(role)", "ppmi(role)"]
SOURCE = {"tensor": [f"from {tensor}" for tensor in ("log(dep)", "ppmi(dep)", "lex")]}
TENSOR = {"tensor": [f"in {tensor}" for tensor in TENSORS]}
PATTERN_TENSOR = {"tensor": ["in dep", "in log(dep)", "in ppmi(dep)"]}
FIT_SOURCE = {"tensor": ["from type", "from log(dep)", "from lmi(dep, neg=8)"]}
FIT = FIT_METHODS | SPACE | FIT_SOURCE
ANALOGY = ANALOGY_METHODS | SPACE | SOURCE | TOP | WHERE
CLASSIFY = {"method": ["by network", "by centroid"]} | SPACE | SOURCE
DESIGN = {
    "top": ["top 2"],
    "where": ["where length <= 3", "where length = 4"],
    "within": ["within frequency 2, length 2", "within frequency 0.01, length 0"],
}
TO = {"to": ['to "plot.svg"']}
PLOT_METHOD = {"method": ["by relatedness"], "space": SPACE["space"][:1]}

# Each query, and the values to try for each of its options, by the option's name in Python.
QUERIES = {
    "similar n1": SIMILARITY | TOP | WHERE,
    "similar n1, n3": SIMILARITY | TOP | WHERE,
    "similarity n1, n3": SIMILARITY,
    "synonym of n1 among n3, n4": SIMILARITY,
    f"cluster {NOUNS}, n20, n21, n22, n23, n24, n25 into 6": SIMILARITY,
    "properties of n1": {"method": ["by sum", "by classic"]} | PATTERN_TENSOR | TOP | WHERE,
    "qualia of n1": {"method": ["by filtered", "by classic"]} | PATTERN_TENSOR | TOP | WHERE,
    f"fit {NOUNS} as patient of v1": FIT | GIVEN,
    "expect patient of v1": FIT | GIVEN | TOP | WHERE,
    "list verbs with n0 as patient": FIT
    | TOP
    | {"given": ["given n40 as agent"]}
    | {"where": ["where frequency >= 130", "where frequency < 130"]},
    "score event v1 given n0 as agent, n1 as patient": FIT,
    'score sentence "The n0 will v1 the n1."': FIT,
    "alternation v1, v2": {"method": ["by classic"], "tensor": ["from type", "from log(type)"]} | SPACE,
    "analogy n0 : n1 :: n3 : ?": ANALOGY,
    "analogy n0 : n0s :: n3 : ?": {"method": ["by combined", "by add", "by pairs"]} | SOURCE | TOP | WHERE,
    "analogy n0 : n1 :: ? among n1 : n3, n3 : n0, n4 : n1": ANALOGY,
    'classify n0 : n1, n3 : v1 using "pairs.txt"': CLASSIFY,
    "links like n0 : n1, n3 : n0": PATTERN_TENSOR | TOP,
    "relate n0, v1": PATTERN_TENSOR | TOP,
    "cells ?, ?, v1": TENSOR | TOP,
    "cells n0, obj, ?": TOP,
    "links": TENSOR | TOP,
    "dimensions of syntactic": TOP,
    "explain similarity n1, n3": SIMILARITY,
    "explain fit n0, n3 as patient of v1": FIT | GIVEN,
    "explain analogy n0 : n1 :: n3 : ?": ANALOGY | {"top": ["top 2", "top 3"]},
    "explain analogy n0 : n1 :: ? among n1 : n3, n3 : n0, n4 : n1": ANALOGY,
    'explain classify n0 : n1 using "pairs.txt"': {"method": ["by centroid"]} | SPACE | SOURCE,
    "examples n0, patient, v1": TENSOR | TOP,
    "sketch n1": {"vs": ["vs n3"]} | TENSOR | TOP | WHERE,
    "stimuli for patient of v1, v2": FIT | {"method": ["by density", "by prototype", "by pmi"]} | DESIGN,
    "design events for v1, v2": DESIGN,
    "plot n0, n1, n3, n4": PLOT_METHOD | {"into": ["into 2"]} | TO,
    "plot n0 : n1, n3 : n4": PLOT_METHOD | TO,
    "plot patient of v1": {"method": ["by pmi"], "space": SPACE["space"][:1], "tensor": ["from type"]}
    | {"top": ["top 2"]}
    | GIVEN
    | WHERE
    | TO,
    "plot spectrum of svd(window, rank=3)": TO,
    'plot ratings of "ratings.csv"': PLOT_METHOD | TO,
    'plot models of "ratings.csv"': {"methods": PLOT_METHOD["method"], "spaces": PLOT_METHOD["space"]} | TO,
    'export syntactic to "vectors.txt"': {"format": ["as glove"]},
    "help": {"topic": ["fit"]},
    "let name = window": {},
    "spaces": {},
    "drop name": {},
}
# Pairs of methods whose definitions coincide unless the query has this keyword.
EQUIVALENT_WITHOUT = {("by prototype", "by product"): "given"}


@pytest.fixture(scope="module")
def answer(varied, tmp_path_factory):
    """A function from a query to its rows and the files that it wrote, or to None if it is rejected."""
    directory = tmp_path_factory.mktemp("options")
    labelled = [f"n{index} n{index + 1} nouns\nn{index} v{index} mixed\n" for index in range(6)]
    (directory / "pairs.txt").write_text("".join(labelled))
    ratings = [f"n{index},n{index + 2},{index * 7 % 11}\n" for index in range(11)]
    (directory / "ratings.csv").write_text("word1,word2,rating\n" + "".join(ratings))
    inputs = set(directory.iterdir())

    @cache
    def compute_answer(query):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(directory)
            for constant, value in {"_NETWORK_COUNT": 1, "_HIDDEN_UNITS": 4, "_MIN_STEPS": 1}.items():  # for speed
                patch.setattr(f"distmem.tasks.relations.network.{constant}", value)
            try:
                rows = varied.query(query).rows
            except QueryError:
                return None
        outputs = {path: path.read_bytes() for path in set(directory.iterdir()) - inputs}
        for path in outputs:
            path.unlink()
        return (
            repr(rows),
            {path.name: content for path, content in outputs.items() if path.suffix != ".svg"},
            len(outputs),
        )

    return compute_answer


def list_contexts(options, tested_name):
    """Yield the other options to try beside one: each method, alone and with one further option."""
    methods = [] if tested_name == "method" else options.get("method", [])
    others = [(name, values[0]) for name, values in options.items() if name not in (tested_name, "method", "to")]
    for method, other in product(["", *methods], [None, *others] if tested_name != "to" else [None]):
        yield ({"method": method} if method else {}) | dict([other] if other else [])


def format_query(query, options):
    """Append the options to `query`, with `vs` first, as the grammar requires."""
    return " ".join([query, *(options[name] for name in sorted(options, key=lambda name: name != "vs"))])


@pytest.mark.parametrize(("query", "name"), [(query, name) for query in QUERIES for name in QUERIES[query]])
def test_option_changes_answer_or_is_rejected(answer, query, name):
    options = QUERIES[query]
    assert answer(query) is not None
    # One of several methods may be the default, and one of two constraints may keep the whole answer.
    may_equal_default = name in ("method", "where", "within") and len(options[name]) > 1
    values = options[name] if may_equal_default else ["", *options[name]]
    ignored = []
    for context in list_contexts(options, name):
        for pair in combinations(values, 2):
            first, second = (format_query(query, context | {name: value}) for value in pair)
            is_equivalent = pair in EQUIVALENT_WITHOUT and EQUIVALENT_WITHOUT[pair] not in context
            if answer(first) is not None and answer(first) == answer(second) and not is_equivalent:
                ignored.append((first, second))
    assert not ignored, "\n".join(map(str, ignored))


def test_table_has_every_query_and_option():
    """Compare `QUERIES` with the grammar, and with the signatures of the functions that answer its statements."""
    rules = Lark(read_package_text("grammar/query.lark"), parser="lalr", start="statement").rules

    parameter_by_rule = {rule.origin.name: rule.alias or rule.origin.name for rule in rules}

    def list_parameters(expansions):
        """Return the parameters that the clauses in `expansions` fill, looking into inlined rules."""
        parameters = set()
        for name in {symbol.name for expansion in expansions for symbol in expansion if not symbol.is_term}:
            if name.startswith("_"):
                inlined = [rule.expansion for rule in rules if rule.origin.name == name]
                parameters |= list_parameters([[symbol for symbol in body if symbol.name != name] for body in inlined])
            else:
                parameters.add(parameter_by_rule[name])
        return parameters

    statement_rules = [rule for rule in rules if rule.origin.name in ("statement", "query") and rule.alias]
    covered = {}
    for query, options in QUERIES.items():
        statement = parse_statement(query)
        names = () if statement.name == "explain" else options
        covered.setdefault(statement.name, set()).update(statement.arguments, names)
    covered["explain"].add("top")  # only in Python; see test_explain_top_limits_sources
    covered["classify"].update(["columns", "sheet"])  # only in Python; see test_classify_passes_on_table_options
    for name in ("stimuli", "design_events"):  # they need each other and `within`; see test_matching_norms.py
        covered[name].update(["using", "sheet"])
    for name in ("plot_ratings", "plot_models"):  # only in Python, and shared with `evaluate`, whose tests cover them
        covered[name].update(["data", "role", "columns", "task", "given", "sheet"])
    assert set(covered) == {rule.alias for rule in statement_rules}
    for name, options in covered.items():
        assert list_parameters([rule.expansion for rule in statement_rules if rule.alias == name]) <= options, name
        _, *parameters = inspect.signature(TASKS[name].run if name in TASKS else getattr(Memory, name)).parameters
        assert set(parameters) == options, name


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("fit n0 as patient of v1 by pmi in meaning", "pmi does not use `in`"),
        ("fit n0 as patient of v1 from lmi(type)", r"ignore the weights of lmi\(type\). Name the tensor type"),
        ("expect patient of v1 by frequency given n1 as agent", "frequency does not use `given`"),
        ("similar n0 by classic in meaning", "space of its own"),
        ("analogy n0 : n1 :: n3 : ? in meaning from dep", "add does not use `from`"),
        ("analogy n0 : n1 :: ? among n1 : n3 where length > 1", "does not use `where`"),
        ("alternation v1 by classic in ppmi(dep)", "ignore the weights"),
        ("similar n0 in window(size=2, win=3)", "'size' twice"),
        ("similar n0 in window(threshold=0.1)", "Add sub=dirty"),
        ("similar n0 in window(sub=none, seed=1)", "Add sub=dirty"),
        ("similar n0 in counts(lmi(dep).w1_lw2)", r"cannot undo lmi\(dep\)"),
    ],
)
def test_rejected_option_error_names_cause(varied, query, message):
    with pytest.raises(QueryError, match=message):
        varied.query(query)


@pytest.mark.parametrize(
    ("query", "equivalent"),
    [
        ("alternation v1 by classic from type", "alternation v1 from lmi(type)"),
        ("fit n0 as patient of v1 by prototype from type", "fit n0 as patient of v1 by prototype from lmi(type)"),
        ("fit n0 as patient of v1 by prototype from counts(dep)", "fit n0 as patient of v1 by prototype from log(dep)"),
    ],
)
def test_method_weights_a_bare_scheme(varied, query, equivalent):
    assert varied.query(query).rows == varied.query(equivalent).rows


def test_imported_tensor_rejects_operations_on_counts(toy, tmp_path):
    toy.export("ppmi(dep)", tmp_path / "tensor.txt")
    memory = distmem.import_file(tmp_path / "tensor.txt", tmp_path / "imported.dm")
    for weight in ("counts", "log", "lmi", "ppmi"):
        with pytest.raises(QueryError, match="no counts"):
            memory.tensor("dep").weighted(weight)
        with pytest.raises(QueryError, match="no counts"):
            memory.tensor(f"{weight}(dep)")
    with pytest.raises(QueryError, match="no counts"):
        memory.space("dep.w1_lw2(min_count=2)")
    for query in ("relate cop, arrest", "sketch cop", "similar cop by classic", "alternation cut by classic"):
        assert len(memory.query(query))


def test_space_rejects_unusable_arguments():
    space = Space.from_matrix([[2, 0, 1], [1, 1, 0], [0, 3, 1]], "abc")
    with pytest.raises(QueryError, match="holds weights"):
        space.weighted("ppmi").weighted("counts")
    with pytest.raises(QueryError, match="`top` must be"):
        space.neighbours("a", top=-1)
