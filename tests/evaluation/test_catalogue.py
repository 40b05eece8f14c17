import hashlib
import re
from dataclasses import replace
from pathlib import Path

import pytest

from distmem import InputError
from distmem.evaluation import catalogue
from tests.table_files import FIT_RATINGS


@pytest.fixture
def served_directory(server, monkeypatch):
    """The directory of a local server, which holds a catalogue's set of two files."""
    directory, origin = server
    files = {"a b.csv": FIT_RATINGS.encode(), "c.csv": FIT_RATINGS.replace("6.5", "0").encode()}
    for name, content in files.items():
        (directory / name).write_bytes(content)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    entry = catalogue.CatalogueEntry("mine", "fit", "Us", "Free", checksums, {"mine": list(files)}, origin)
    archive_entry = replace(entry, name="packed", sets={"packed": ["c.csv"]}, origin=None, archive=f"{origin}c.zip")
    monkeypatch.setattr(catalogue, "load_catalogue", lambda: [entry, archive_entry])
    return directory


def test_named_set_is_downloaded_once_and_averaged_over_parts(toy, served_directory):
    part_values = [toy.evaluate(path)[0].value for path in served_directory.iterdir()]
    first_result = toy.evaluate("mine")
    assert first_result[0].value == pytest.approx(sum(part_values) / 2)
    for path in served_directory.iterdir():
        path.unlink()
    assert toy.evaluate("MINE") == first_result


@pytest.mark.parametrize(
    ("damage_file", "message"), [(lambda path: path.write_text("x"), "checksum"), (Path.unlink, "404")]
)
def test_failed_download_leaves_no_file(toy, served_directory, tmp_path, damage_file, message):
    damage_file(served_directory / "a b.csv")
    with pytest.raises(InputError, match=message):
        toy.evaluate("mine")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_archived_set_is_read_from_data_directory(toy, served_directory, tmp_path):
    with pytest.raises(InputError, match="inside an archive"):
        toy.evaluate("packed")
    assert toy.evaluate("packed", data=tmp_path)[0].value == toy.evaluate(served_directory / "c.csv")[0].value
    assert not (tmp_path / "cache").exists()


def test_data_directory_rejects_changed_file(toy, served_directory, tmp_path):
    (served_directory / "c.csv").write_text(FIT_RATINGS)
    with pytest.raises(InputError, match="checksums differ"):
        toy.evaluate("packed", data=tmp_path)


@pytest.mark.parametrize("options", [{"role": "agent"}, {"columns": {"rating": "score"}}, {"task": "similarity"}])
def test_named_set_rejects_table_options(toy, served_directory, options):
    with pytest.raises(InputError, match=r"cannot apply to a named set|task of mine is fit"):
        toy.evaluate("mine", data=served_directory, **options)


def test_unknown_set_name_gets_suggestion(toy):
    with pytest.raises(InputError, match="Did you mean: pado"):
        toy.evaluate("padó")


def test_catalogue_pins_every_file(command):
    _, listing, _ = command("datasets")
    for entry in catalogue.load_catalogue():
        assert re.search("/[0-9a-f]{40}/", entry.origin or entry.archive)
        files = [file for name in entry.set_names for file in entry.get_files(name)]
        assert all(re.fullmatch("[0-9a-f]{64}", entry.files[file]) for file in files)
        assert entry.citation in listing


def test_locate_file_names_inner_archives():
    ((_, entry),) = catalogue.find_sets("semeval2007")
    with pytest.raises(InputError, match=r"then unpack train\.tar\.gz and key\.tar\.gz"):
        catalogue.locate_file(entry, next(iter(entry.files)), None)
