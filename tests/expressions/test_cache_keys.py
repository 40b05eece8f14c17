from dataclasses import replace

import pytest

from distmem.expressions.cache_keys import iter_keys
from distmem.expressions.resolver import resolve_definition

OTHER_PART = "0" * 32


def compute_entry_key(text, manifest):
    return next(iter_keys(resolve_definition(text, manifest).expression, manifest))


@pytest.mark.parametrize(
    ("text", "depends_on_shards", "depends_on_tensor"),
    [
        ("window", True, False),
        ("document(every=2)", True, False),
        ("svd(dep.w1_lw2)", False, True),
        ("inflect(dep.w1_lw2)", True, True),
        ("occurrences(dep)", True, True),
    ],
)
def test_key_depends_only_on_parts_that_expression_reads(toy, text, depends_on_shards, depends_on_tensor):
    key = compute_entry_key(text, toy.manifest)
    assert (compute_entry_key(text, replace(toy.manifest, shards=[OTHER_PART])) != key) == depends_on_shards
    assert (compute_entry_key(text, replace(toy.manifest, tensors={"dep": OTHER_PART})) != key) == depends_on_tensor


@pytest.mark.parametrize(
    ("first", "second", "is_shared"),
    [
        ("svd(window)", "svd(window, eig=1, add_context=true, nrm=both)", True),
        ("window", "window(nrm=rows)", True),
        ("svd(window)", "svd(window, rank=2)", False),
        ("svd(window)", "svd(window(nrm=rows))", False),
        ("normalize(window)", "normalize(window, nrm=both)", False),
    ],
)
def test_key_ignores_only_late_settings(toy, first, second, is_shared):
    assert (compute_entry_key(first, toy.manifest) == compute_entry_key(second, toy.manifest)) == is_shared
