import pytest

from tests.readers.reading import read_path


@pytest.fixture
def save_file(tmp_path):
    def write_content(content, name="corpus.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_content


@pytest.fixture
def read_file(tmp_path):
    def write_and_read(content, name="corpus.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_path(tmp_path / name, **options)

    return write_and_read
