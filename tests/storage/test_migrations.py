import json

import pytest

import distmem
from tests.parses import read_counts

FORMAT_1_FIELDS = """
    format built_by sources pipeline min_count documents sentences tokens shards vocabulary tensors trained names
    is_min_count_fixed
""".split()


@pytest.fixture
def manifest_path(own_toy):
    path = own_toy.path / "manifest.json"
    content = json.loads(path.read_text())
    content["sources"][0]["opening"] = "0" * 32
    path.write_text(json.dumps({key: content[key] for key in FORMAT_1_FIELDS} | {"format_version": 1}))
    return path


def test_format_1_opens_without_being_written(manifest_path, toy):
    original_content = manifest_path.read_bytes()
    memory = distmem.open(manifest_path.parent)
    assert memory.manifest.format_version == 1
    assert memory.manifest.link_rules == 1
    assert memory.manifest.keep_duplicates is False
    assert memory.manifest.report == {}
    assert read_counts(memory) == read_counts(toy)
    assert manifest_path.read_bytes() == original_content


def test_format_1_becomes_format_2_when_written_and_keeps_its_link_rules(manifest_path):
    distmem.open(manifest_path.parent).let("mine", "dep.w1_lw2")
    content = json.loads(manifest_path.read_text())
    assert (content["format_version"], content["link_rules"]) == (2, 1)
    assert "opening" not in content["sources"][0]


def test_add_documents_recounts_under_current_link_rules(manifest_path):
    memory = distmem.open(manifest_path.parent)
    memory.add(["The otter cracked the shell."])
    assert memory.manifest.link_rules == 2


def test_add_scheme_recounts_other_schemes(manifest_path, toy):
    content = json.loads(manifest_path.read_text())
    content["tensors"]["dep"] = content["tensors"]["role"]
    manifest_path.write_text(json.dumps(content))
    memory = distmem.open(manifest_path.parent)
    memory.add(links="lex")
    assert (memory.manifest.link_rules, memory.manifest.tensors["dep"]) == (2, toy.manifest.tensors["dep"])
