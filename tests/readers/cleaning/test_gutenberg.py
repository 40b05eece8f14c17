import pytest

from tests.readers.reading import read_python_string


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THE PROJECT GUTENBERG EBOOK OWLS ***", "*** END OF THE PROJECT GUTENBERG EBOOK OWLS ***"),
        ("***START OF THIS PROJECT GUTENBERG EBOOK OWLS AND\nMICE***", "End of Project Gutenberg's Owls, by A. N."),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*", "End of the Project Gutenberg Etext"),
    ],
)
@pytest.mark.parametrize("book_count", [1, 2])
def test_headers_and_licences_are_removed(read_file, start, end, book_count):
    story = ["Owls hunt mice."] * 1500
    licence = ["*** START: FULL LICENSE ***", *["You may copy this work."] * 300]
    text = "\n".join(["The Project Gutenberg Etext of Owls", "Donate now.", start, *story, end, *licence] * book_count)
    assert read_file(text).texts == read_python_string(text).texts == story * book_count


def test_text_after_licence_is_kept(read_file):
    text = "One.\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\nSubscribe to hear about new eBooks.\nTwo."
    assert read_file(text).texts == ["One.", "Two."]
