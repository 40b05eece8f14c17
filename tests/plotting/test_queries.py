import re
from xml.etree import ElementTree

import pytest

from distmem import QueryError

RATINGS = "verb,noun,role,rating\narrest,cop,A0,7\narrest,cop,A1,2\narrest,crook,A0,1\ncut,bread,A1,6\n"


@pytest.mark.parametrize(
    ("query", "expected_text"),
    [
        ("plot cop, officer, bread, cake, unicorn into 2", "officer"),
        ("plot cop : arrest, cook : cut in ppmi(window)", "arrest"),
        ("plot patient of cut given cook as agent", "bread-n (2)"),
        ("plot spectrum of svd(window, rank=3)", "Singular value"),
        ('plot ratings of "items.csv" by prototype', "arrest cop A1"),
        ('plot models of "items.csv" by default, prototype', "prototype"),
    ],
)
def test_plot_writes_png_and_svg(toy, tmp_path, monkeypatch, query, expected_text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "items.csv").write_text(RATINGS)
    plot = toy.query(f'{query} to "a.SVG"')
    assert expected_text in [text.strip() for text in ElementTree.parse("a.SVG").getroot().itertext()]
    assert plot.save("a.png")._repr_png_().startswith(b"\x89PNG")
    assert (tmp_path / "a.png").stat().st_size > 5000
    assert plot._repr_html_().startswith("<img")
    assert len(plot.to_pandas())


def test_eval_writes_both_plots(toy, command, tmp_path):
    (tmp_path / "items.csv").write_text(RATINGS)
    plot_flags = ["--plot", tmp_path / "a.svg", "--plot-items", tmp_path / "b.svg"]
    exit_code, _, _ = command("eval", toy.path, tmp_path / "items.csv", *plot_flags)
    assert exit_code == 0
    assert "95% interval" in (tmp_path / "a.svg").read_text()
    assert "Human rating" in (tmp_path / "b.svg").read_text()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('plot cop, crook to "a.jpg"', "must end in .png"),
        ("plot cop, unicorn", "knows 1 of these"),
        ("plot instrument of arrest", "there are 0"),
        ("plot spectrum of meaning", "needs an svd"),
    ],
)
def test_plot_rejects_invalid_query(toy, query, message):
    with pytest.raises(QueryError, match=re.escape(message)):
        toy.query(query)


def test_plot_on_command_line_requires_file(toy, command):
    _, _, errors = command("query", toy.path, "plot cop, crook")
    assert "needs a file" in errors
