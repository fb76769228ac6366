"""The printouts of R's `factanal`, and of any object of class `loadings`."""

import re

from fisym.errors import InputError
from fisym.factor.reading.covariances import read_psi
from fisym.factor.reading.programs.sections import (
    Section,
    analyses,
    in_order,
    named_by_line,
    sections,
    starting_with,
)
from fisym.factor.reading.solutions import Output, Pattern, Stated
from fisym.factor.reading.wording import read_wording

_FIT = ("Test of the hypothesis", "The degrees of freedom for the model")
_TITLES = ("Call:", "Uniquenesses:", "Loadings:", "SS loadings", "Factor Correlations:", *_FIT)
_TITLE_LINES = 3
"""R prints a pattern and a structure alike, so a title may stand this far above the loadings."""


def read(text: str) -> Output | None:
    solutions = {
        parts["Loadings:"].line: _solution(parts)
        for parts in analyses(sections(text, starting_with(*_TITLES)), ("Call:",), ignored=("SS loadings",))
        if "Loadings:" in parts and ("SS loadings" in parts or "Uniquenesses:" in parts)
    }
    return (
        Output("R's printout of loadings", named_by_line(solutions), alternatives=True) if solutions else None
    )


def _solution(parts: dict[str, Section]) -> Pattern:
    found = parts["Loadings:"].pattern()
    items, found.anonymous = found.loadings.rows, "Uniquenesses:" not in parts
    if found.anonymous and "" in parts:
        title = read_wording(parts[""].lines[-_TITLE_LINES:])
        found.says = found.says._replace(pattern=title.pattern, structure=title.structure)
    if "Uniquenesses:" in parts:
        psi = read_psi(parts["Uniquenesses:"].blocks(), items, len(found.loadings.values))
        found.stated = in_order(Stated("Uniquenesses", psi.values), psi.rows, found.loadings)
        if found.stated is None:
            raise InputError("The uniquenesses and the loadings name different items.")
    if "Factor Correlations:" in parts:
        found.phi, found.from_factanal = parts["Factor Correlations:"].phi(found.loadings), True
    elif "Call:" in parts and "factanal" in (call := parts["Call:"].text):
        rotation = re.search(r'rotation = "?(\w+)', call)
        says = read_wording([rotation[1].replace("none", "unrotated") if rotation else "varimax"])
        found.says = found.says._replace(orthogonal=says.orthogonal, oblique=says.oblique)
    return found
