"""Lays out an identification result, as text and as HTML."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fisym.factor.identification.wording import UNBROKEN, Heading, blocks
from fisym.present.layout.console import aligned, wrap

if TYPE_CHECKING:
    from fisym.factor.identification.result import Identification


def as_text(result: "Identification", width: int = 100) -> str:
    lines: list[str] = []
    indent = ""
    for block in blocks(result):
        if isinstance(block, Heading):
            lines += ["", *wrap(block.text, width)]
            indent = "   "
        elif isinstance(block, str):
            lines += wrap(block, width, indent)
        else:
            lines += [f"{indent}  {line}".rstrip() for line in aligned(block, width - len(indent) - 2)]
    return "\n".join(lines).replace(UNBROKEN, " ")


def as_html(result: "Identification") -> str:
    from html import escape

    def cells(tag: str, row: Sequence[str]) -> str:
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row)
            + "</tr>"
        )

    parts = []
    for block in blocks(result):
        if isinstance(block, Heading):
            parts.append(f"<h4>{escape(block.text)}</h4>")
        elif isinstance(block, str):
            parts.append(f"<p>{escape(block)}</p>")
        else:
            parts.append(
                f"<table>{cells('th', block[0])}{''.join(cells('td', r) for r in block[1:])}</table>"
            )
    return "<div>" + "\n".join(parts) + "</div>"
