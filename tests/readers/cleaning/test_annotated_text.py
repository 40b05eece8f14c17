import json

import pytest

from distmem import InputError
from tests.readers.reading import ANNOTATED, read_python_string


@pytest.mark.parametrize("text", ANNOTATED)
def test_annotated_source_is_rejected(read_file, text):
    with pytest.raises(InputError, match="annotated text"):
        read_file(text)
    with pytest.raises(InputError, match="annotated text"):
        read_file(json.dumps({"text": text}))
    with pytest.raises(InputError, match="annotated text"):
        read_python_string(text)


def test_annotated_paragraph_in_prose_is_dropped(read_file):
    content = read_file("Owls hunt mice.\n" * 20 + ANNOTATED[0])
    assert (len(content.texts), content.events) == (20, {"annotated paragraphs left out": 1})
