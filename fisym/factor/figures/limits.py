"""Convergence as the number of items grows."""

import textwrap
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fisym.factor.figures.canvas import AS_TYPED, INK, ORANGE, panels, shortened
from fisym.factor.limits.display import LABELS, VERDICTS

if TYPE_CHECKING:
    from fisym.factor.limits.table import LimitRow, LimitTable
    from fisym.factor.model.factor_model import FactorModel

_MEASURES = ("posterior_norm", "mse", "factor_covariance_error", "unique_covariance_error", "precision_error")
_SUBJECTS = {"repeated-model": "The model with ever more copies of its items"}
_BOUND = {"color": ORANGE, "alpha": 0.4, "linewidth": 7, "marker": "_", "solid_capstyle": "round"}
_DRAWABLE = (1e-200, 1e200)


def convergence(source: "LimitTable | FactorModel | str", *, stacked: bool = False) -> Figure:
    """Each measure of indeterminacy and its proved bound against p, on log axes.

    Give a table from `fisym.limit`, the name of a sequence, or a model whose items are to be repeated.
    With `stacked`, the panels stand in two columns and not in three.
    """
    from fisym.factor.limits.table import LimitTable, limit

    table = source if isinstance(source, LimitTable) else limit(source, digits=8)
    rows = sorted(table.rows, key=lambda row: row.p)
    count = len(_MEASURES) + 1
    figure, (*plots, key) = (
        panels(count, 1.85, 2.1, columns=2) if stacked else panels(count, 2.6, 2.5, columns=3)
    )
    # Measures often coincide, and a bound is often attained. So each has a panel, and its bound is a band.
    for axes, name in zip(plots, _MEASURES, strict=True):
        axes.set(title=LABELS[name], xlabel="items p", xscale="log", yscale="log")
        _curve(axes, rows, f"{name}_bound", label="proved bound", **_BOUND)
        _curve(axes, rows, name, label="value", color=INK, linewidth=1, marker="o", markersize=3)
        # At least a decade or two, so that a curve that levels off does not look as if it plunged.
        low, high = axes.get_ylim()
        axes.set_ylim(min(low, high / 30), max(high, 1.2))
        axes.locator_params("x", numticks=3 if stacked else 4)
        axes.locator_params("y", numticks=4)
        axes.tick_params(which="minor", labelbottom=False, labelleft=False)
        axes.grid(alpha=0.25)
    key.set_axis_off()
    key.legend(handles=plots[0].lines[::-1], loc="upper center", frameon=False)
    key.text(0.5, 0.4, "Of a difference,\nthe largest entry", ha="center", va="top")
    subject = _SUBJECTS.get(table.sequence) or shortened(table.sequence, 60)
    title = textwrap.fill(f"{subject}: {VERDICTS[table.determinate]}", 32 if stacked else 72)
    figure.suptitle(title, weight="bold", **AS_TYPED)
    return figure


def _curve(axes: Axes, rows: list["LimitRow"], name: str, **style: object) -> None:
    """A value that a log axis cannot hold leaves a gap."""
    values = (float(getattr(row, name) or 0) for row in rows)
    heights = [value if _DRAWABLE[0] < value < _DRAWABLE[1] else float("nan") for value in values]
    axes.add_line(Line2D([float(row.p) for row in rows], heights)).set(**style)
    axes.autoscale_view()
