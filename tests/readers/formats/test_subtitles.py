import pytest

from tests.readers.reading import SUBRIP, read_python_string

WEBVTT = """WEBVTT
Kind: captions

NOTE This is a comment.

opening cue
00:01.000 --> 00:02.000 align:start
<v Bob>The pilot<00:01.500><c> has landed</c>

00:02.000 --> 00:03.000
The pilot has landed
the plane.

00:03.000 --> 00:04.000
Who called Mr. Lee
&gt;&gt; Nobody.
"""


@pytest.mark.parametrize("text", [SUBRIP, WEBVTT, SUBRIP.replace("\n", "\r\n")])
def test_read_subtitles_yields_spoken_sentences(read_file, text):
    expected = ["The pilot has landed the plane.", "Who called Mr. Lee", "Nobody."]
    assert read_file(text).texts == read_python_string(text).texts == expected
