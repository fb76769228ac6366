"""What the figures share: their colours, users' names for factors and items, and saving."""

import os
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fisym.errors import InputError
from fisym.files import write_whole
from fisym.present.layout.console import printable

INK, BLUE, ORANGE, GREEN, GREY = "#1c2430", "#1f5fa8", "#c2571a", "#2b7a5b", "#8a94a3"
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}

_FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "tif", "tiff")


class Sheet(Figure):
    """A figure that a notebook shows even though pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        return _rendered(self, "png", dpi=100)


def panels(count: int, width: float, height: float, *, columns: int) -> tuple[Figure, list[Axes]]:
    """Each panel has this width and height, in inches."""
    rows = -(-count // columns)
    figure = Sheet(figsize=(columns * width, rows * height))
    figure.set_layout_engine("constrained", hspace=0.08)  # or a title crowds the labels above it
    row = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, row


def shortened(name: str, most: int = 28) -> str:
    """On one line. The end stays, because names often differ only there."""
    line = " ".join(printable(name).split())
    return line if len(line) <= most else f"{line[: most - 9]}…{line[-8:]}"


def number(value: float) -> str:
    return (f"{value:.2f}" if 0.005 <= abs(value) < 1000 else f"{value:.2g}").replace("-", "−")


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure, completely or not at all, in the format that the file's name ends in."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name in .{', .'.join(_FORMATS)}.")
    write_whole(path, _rendered(figure, kind, dpi=150))


def _rendered(figure: Figure, kind: str, dpi: int) -> bytes:
    stream = BytesIO()
    figure.savefig(stream, format=kind, dpi=dpi)
    return stream.getvalue()
