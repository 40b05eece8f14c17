import pytest

from tests.readers.reading import read_python_string


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        ("the duck\n\tate bread . \x15100_900\x15", "the duck ate bread."),
        ("<I want> [//] &-um I need the [/] the ball@c !", "I need the ball!"),
        ("he goed [: went] [* m] (.) home (be)cause xxx +...", "he went home because."),
        ("+< no: ‡ that 0is ice+cream [=! laughs] &=coughs ? [+ bch]", "no, that ice cream?"),
    ],
)
def test_read_chat_yields_words_of_main_tiers(read_file, tier, expected):
    text = f"@UTF8\n@Begin\n*CHI:\t{tier}\n%com:\tpoints at\n\tthe door\n*MOT:\txxx .\n@End\n"
    assert read_file(text).texts == read_python_string(text).texts == [expected]
