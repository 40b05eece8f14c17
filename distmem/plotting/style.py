"""Define the style that all plots share: settings, colours, markers and labels."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import matplotlib
import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from distmem.result import escape_control_characters

# The palette of Okabe and Ito (2008), which readers with any common colour blindness can distinguish.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#888888"
MAX_TITLE_LENGTH = 60

_MARKERS = "os^DvP"
_MAX_LABEL_LENGTH = 40
_FONT_SIZE = 10
_RC_PARAMS: Any = {
    "text.parse_math": False,  # a $ in a corpus is a dollar sign
    "text.usetex": False,
    "svg.fonttype": "none",  # text stays text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "font.size": _FONT_SIZE,
}
_RC_PARAMS_LOCK = threading.RLock()

_POINT_RADIUS = 4  # pixels around each point that labels avoid
_MIN_LABEL_DISTANCE = 4  # pixels
_LABEL_BACKGROUND = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0}


@contextmanager
def use_style() -> Iterator[None]:
    """Apply the plot settings, as a context manager or a decorator.

    matplotlib's settings are process-wide, so one thread at a time draws or saves a plot.

    Yields:
        Nothing.
    """
    with _RC_PARAMS_LOCK, matplotlib.rc_context(_RC_PARAMS):
        yield


def create_figure(width: float, height: float) -> Figure:
    """Create a figure that needs no display.

    Args:
        width: The width in inches.
        height: The height in inches.

    Returns:
        An empty figure with constrained layout.
    """
    figure = Figure((width, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def get_colour(series_index: int) -> str:
    """Return the colour of a data series.

    Args:
        series_index: The series, from 0.

    Returns:
        One of `COLOURS`, cyclically.
    """
    return COLOURS[series_index % len(COLOURS)]


def get_marker(series_index: int) -> str:
    """Return the marker of a data series.

    Args:
        series_index: The series, from 0.

    Returns:
        A matplotlib marker. Its cycle has another length than that of the colours, so combinations repeat late.
    """
    return _MARKERS[series_index % len(_MARKERS)]


def format_label(label: object, max_length: int = _MAX_LABEL_LENGTH) -> str:
    """Format a user's or a corpus's text for a plot.

    Args:
        label: The text.
        max_length: The number of characters beyond which it is truncated with an ellipsis.

    Returns:
        One line without control characters.
    """
    text = escape_control_characters(str(label)).replace("\n", " ")
    return text if len(text) <= max_length else f"{text[: max_length - 1]}…"


def label_points(axes: Axes, points: np.ndarray, texts: Sequence[str], colours: Sequence[str]) -> None:
    """Label points so that no label covers a point or another label, where there is room.

    This fixes the figure's layout and the limits of `axes`, so call it last.

    Args:
        axes: The axes that show the points.
        points: Data coordinates of shape (point_count, 2).
        texts: The label of each point.
        colours: The colour of each label.
    """
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    axes.set_autoscale_on(False)
    x, y = points.T
    # The margin and the distances are fractions of the axes.
    _, _, labels, _ = textalloc.allocate(
        axes,
        x,
        y,
        list(texts),
        x_scatter=x,
        y_scatter=y,
        scatter_sizes=np.full(len(points), _POINT_RADIUS).tolist(),
        textsize=_FONT_SIZE,
        textcolor=list(colours),
        linecolor=GREY,
        linewidth=0.5,
        margin=0.002,
        min_distance=_MIN_LABEL_DISTANCE / axes.bbox.width,
        max_distance=0.25,
        nbr_candidates=400,
    )
    for label in labels:
        cast(Text, label).set_bbox(_LABEL_BACKGROUND)
