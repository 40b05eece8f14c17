import bz2

import pytest

import distmem
from distmem import InputError
from distmem.readers import catalogue
from tests.readers.reading import list_passages


def test_fetch_corpus_files_downloads_once(server, monkeypatch, tmp_path):
    directory, address = server
    page = "<page><title>Dog</title><ns>0</ns><revision><text>The [[dog]] ate a bone.</text></revision></page>"
    monkeypatch.setitem(catalogue.load_corpus_catalogue()["simplewiki"], "url", f"{address}dump.xml.bz2")
    with pytest.raises(InputError, match=r"Cannot download .*404"):
        list_passages("simplewiki")
    (directory / "dump.xml.bz2").write_bytes(bz2.compress(f"<mediawiki>{page}</mediawiki>".encode()))
    first = list_passages("simplewiki")
    (directory / "dump.xml.bz2").unlink()
    assert first == list_passages(["simplewiki"]) == [("Dog", "The [[dog]] ate a bone.")]
    assert distmem.build("simplewiki", tmp_path / "m.dm").cells("bone", "obj", "eat")[0].count == 1
