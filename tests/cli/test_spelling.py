import pytest

from distmem.cli.spelling import rewrite_as_options, set_active_flags


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Lower `min_count`.", "Lower --min-count."),
        ("Pass `force=True` or `min_count=2`.", "Pass --force or --min-count 2."),
        ('`given="none"`', "--given none"),
        ('`columns={"noun": "NAME", "verb": "V"}`', "--column noun=NAME --column verb=V"),
        ('`methods=["a", "b"]`, `spaces`', "--method a --method b, --space"),
        ("`min_count=N`", "--min-count N"),
        ("`workers`, `drop force` and `force=False`", "`workers`, `drop force` and `force=False`"),
    ],
)
def test_rewrite_as_options_changes_only_active_options(message, expected):
    set_active_flags(["--min-count", "--force", "--given", "--column", "--method", "--space"])
    assert rewrite_as_options(message) == expected


def test_error_names_option_of_running_command(command, toy_file, tmp_path):
    _, _, error = command("build", toy_file, "-o", tmp_path / "m.dm", "--workers", 2, "--scheduler", "unused")
    assert "--workers 2 has no effect with --scheduler" in error
