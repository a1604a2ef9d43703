"""What all figures share."""

import base64
import io
from collections.abc import Callable

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"]
COMPUTE, DISK, NETWORK = PALETTE[:3]
GREY = "#767676"


def plain(text: str) -> str:
    """Keeps Matplotlib from reading a user's text as mathematics."""
    return text.replace("$", r"\$")


def new_figure(height: float, width: float = 9.6) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def tidy(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)
    axes.set_axisbelow(True)
    return axes


def label_ticks(axes: Axes, side: str, label: Callable[[float], str]) -> None:
    axis = axes.xaxis if side == "x" else axes.yaxis
    axis.set_major_formatter(FuncFormatter(lambda value, _: label(value)))
    axis.set_minor_formatter(NullFormatter())


def legend_above(axes: Axes) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, frameon=False, fontsize=9)


def data_url(figure: Figure) -> str:
    """As an image of its own, so that the names inside two figures cannot clash."""
    image = io.BytesIO()
    with rc_context({"svg.hashsalt": "wagner"}):
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
