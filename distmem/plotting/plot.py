"""Define the result of a plot query. Importing this module does not load matplotlib."""

import base64
import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

from distmem.errors import QueryError
from distmem.result import Result
from distmem.runtime.atomic import check_output, open_atomic

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_IMAGE_FORMATS = ("png", "svg", "pdf")
_IMAGE_DPI = 150
_NOTEBOOK_PIXELS_PER_INCH = 90


class Plot(Result):
    """A figure together with the table that it shows. A notebook displays the figure.

    Args:
        table: The plotted values, whose columns, rows and notes become the plot's.
        figure: The drawing.

    Attributes:
        figure: The matplotlib figure, which you can change before you call `save`.
    """

    def __init__(self, table: Result, figure: "Figure") -> None:
        super().__init__(table.columns, table.rows, table.notes)
        self.figure = figure

    def save(self, path: str | os.PathLike[str] | None) -> Self:
        """Write the figure to a file, atomically.

        Args:
            path: A file whose name ends in .png, .svg or .pdf. If None, nothing is written.

        Returns:
            This plot, with a note that names the file.

        Raises:
            QueryError: `path` has another extension.
            StorageError: The file cannot be written.
        """
        if path is not None:
            image_path = Path(path).expanduser()
            check_image_path(image_path)
            image = self._render_image(_get_image_format(image_path))
            with open_atomic(image_path) as file:
                file.write(image)
            self.notes.append(f"Saved {image_path}.")
        return self

    def _repr_png_(self) -> bytes:
        """Return the figure as PNG, for IPython."""
        return self._render_image("png")

    def _repr_html_(self) -> str:
        """Return the figure as an inline image, since notebooks prefer HTML and would otherwise show the table."""
        width = _NOTEBOOK_PIXELS_PER_INCH * self.figure.get_figwidth()
        encoded_image = base64.b64encode(self._repr_png_()).decode()
        return f'<img width="{width:.0f}" src="data:image/png;base64,{encoded_image}">'

    def _render_image(self, image_format: str) -> bytes:
        """Return the contents of an image file."""
        from distmem.plotting.style import use_style  # defers matplotlib

        with use_style(), io.BytesIO() as buffer:
            self.figure.savefig(buffer, format=image_format, dpi=_IMAGE_DPI)
            return buffer.getvalue()


def check_image_path(path: Path) -> None:
    """Check that a plot can be written to a file.

    Args:
        path: The file.

    Raises:
        QueryError: Its extension is not .png, .svg or .pdf.
        StorageError: It cannot be written.
    """
    if _get_image_format(path) not in _IMAGE_FORMATS:
        raise QueryError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    check_output(path, [])


def _get_image_format(path: Path) -> str:
    """Return the extension of `path` in lower case, without the dot."""
    return path.suffix.lower().lstrip(".")
