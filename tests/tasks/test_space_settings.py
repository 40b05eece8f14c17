"""Test that every setting of an expression function changes the space."""

from dataclasses import replace

import pytest
from scipy.sparse import csr_array

from distmem.expressions.registry import FUNCTIONS
from distmem.query.parser import parse_expression
from distmem.runtime.settings import get_settings
from distmem.tensor.tensor import select_matrix_cells

# For each function with settings: a call, and another value to try for each setting.
WEIGHT_SETTINGS = {"neg": 2, "cds": 0.5}
TOKEN_SETTINGS = {"unit": "form", "min_count": 9, "every": 2}
WINDOW_SETTINGS = {"size": 1, "dyn": "linear", "sub": "clean", "threshold": 0.001, "seed": 1}
ITERATION_SETTINGS = {"rank": 2, "iterations": 1, "tolerance": 0.5, "seed": 1}
SETTINGS = {
    "window": ("window(sub=dirty, threshold=0.002, size=2)", WINDOW_SETTINGS | TOKEN_SETTINGS),
    "passage": (
        "passage(size=3, threshold=0.01)",
        {"size": 1, "contexts": 5, "threshold": 1, "seed": 1, "names": "false", "min_count": 9, "every": 2},
    ),
    "document": ("document(min_count=1)", TOKEN_SETTINGS),
    "ppmi": ("ppmi(window)", WEIGHT_SETTINGS),
    "lmi": ("lmi(window)", WEIGHT_SETTINGS),
    "normalize": ("normalize(window)", {"nrm": "columns"}),
    "prune": ("prune(window)", {"min_rows": 20}),
    "blend": ("blend(syntactic, topical)", {"nouns": 0.1, "verbs": 0.1, "adjectives": 0.1}),
    "whiten": ("whiten(syntactic)", {"strength": 0.1, "by_pos": "false"}),
    "inflect": ("inflect(syntactic)", {"tags": 0.5}),
    "svd": (
        "svd(window, rank=3)",
        {"rank": 2, "eig": 0, "add_context": "true", "iterations": 1, "seed": 1, "nrm": "rows"},
    ),
    "nmf": ("nmf(window, rank=3)", ITERATION_SETTINGS | {"loss": "kl"}),
    "plsa": ("plsa(window, rank=3)", ITERATION_SETTINGS),
    "cp": ("cp(dep, rank=3, tolerance=0)", ITERATION_SETTINGS | {"nonnegative": "true"}),
    "tucker": ("tucker(ppmi(dep), rank=3, tolerance=0)", ITERATION_SETTINGS | {"link_rank": 2}),
    "retrofit": ('retrofit(syntactic, "lexicon.txt")', {"iterations": 1}),
    "w1_lw2": ("dep.w1_lw2(min_count=1)", {"links": ["obj"], "inverses": "false", "min_count": 2}),
}


def test_table_has_every_setting():
    settings_by_function = {name: set(function.load_settings()) for name, function in FUNCTIONS.items()}
    settings_by_function["w1_lw2"] = set(get_settings(select_matrix_cells))
    for name, settings in settings_by_function.items():  # one piece of code applies `nrm` for every function
        assert settings - {"nrm"} == set(SETTINGS.get(name, ("", {}))[1]) - {"nrm"}, name


@pytest.mark.parametrize("name", SETTINGS)
def test_setting_changes_space(varied, name, tmp_path, monkeypatch):
    monkeypatch.setattr("distmem.numeric.svd._MAX_EXACT_FLOPS", 0)  # an exact SVD needs no seed and no iterations
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lexicon.txt").write_text("n0 n1 n3\nn1 n0\nn3 n1\n")
    text, settings = SETTINGS[name]
    call = parse_expression(text)
    base = csr_array(varied.space(text).matrix)
    for key, value in settings.items():
        changed = csr_array(varied.space(replace(call, settings=call.settings | {key: value})).matrix)
        assert changed.shape != base.shape or (changed != base).nnz, key
