"""Read the files that ship with distmem: the grammar and the catalogues."""

from importlib.resources import files
from pathlib import Path

_CHECKOUT_ROOT = Path(__file__).parents[2]


def read_package_text(relative_path: str) -> str:
    """Read a data file, which a wheel holds inside the package and an editable install holds beside it.

    Args:
        relative_path: A path such as "grammar/query.lark".

    Returns:
        The file's text.
    """
    resource = files("distmem").joinpath(relative_path)
    if not resource.is_file():
        resource = _CHECKOUT_ROOT / relative_path
    return resource.read_text(encoding="utf-8")
