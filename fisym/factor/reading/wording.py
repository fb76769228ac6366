"""What the titles and notes around a table of loadings say about it."""

import re
from typing import NamedTuple

_COMPONENTS = (
    "principal component",
    "principal-component",
    "component matrix",
    "component loading",
    "rotated component",
    "komponent",
    "componentes",
    "composantes",
)
_FACTORS = ("principal axis", "principal-axis", "maximum likelihood", "minres", "minimum residual")
_LEAST_SQUARES = r"(?<!partial[ -])least squares"  # The partial kind gives components.
_ORTHOGONAL = (
    *("varimax", "quartimax", "equamax", "equimax", "parsimax", "bentlert", "geomint", "orthogonal"),
    *("uncorrelated factors", "unrotated", "no rotation", "'none' rotation", "schmid"),
)
_OBLIQUE = ("oblique", "oblimin", "promax", "quartimin", "simplimax", "bentlerq", "geominq", "non-orthogonal")
_STRUCTURE = (
    r"structure (?:matrix|coefficient|loading|\(correlations)|^\W*(?:table \w+\W*)?structure\W*$"
    r"|strukturmatrix|matriz de (?:la )?estructura"
)
_CUT = r"(?<!\bp )(?<!\bp)(?:below|under|above|than|[<>≤≥]=?|cut\w*(?: of| at| ?=)?) ?[|±]?(0?[.,][1-9]\d*)"


class Wording(NamedTuple):
    components: bool = False
    orthogonal: bool = False
    oblique: bool = False
    structure: bool = False
    """The table holds the correlations ΛΦ of items with factors."""
    pattern: bool = False
    factors: bool = False
    """A method that extracts common factors is named."""
    confirmatory: bool = False
    """Blank loadings are fixed at 0, and not hidden."""
    standardized: bool | None = None
    cut: float | None = None
    """The size below which loadings are hidden."""


def read_wording(lines: list[str]) -> Wording:
    text = "\n".join(line[:1000] for line in lines).casefold()

    def has(*phrases: str) -> bool:
        return any(phrase in text for phrase in phrases)

    mentions_structure = has("structur", "struktur") and not has("pattern")
    names_components = has("component", "pca") and bool(re.search(r"(?m)^\W*components?\W*$|\bpca\b", text))
    unstandardized = text.count("unstandardi") + text.count("non-standardi")
    standardized = text.count("standardi") - unstandardized
    cut = _stated_cut(text)
    return Wording(
        components=(has(*_COMPONENTS) or names_components) and not has(*_FACTORS),
        orthogonal=has(*_ORTHOGONAL) and not has(*_OBLIQUE, "correlated factors are", "not orthogonal"),
        oblique=has(*_OBLIQUE),
        structure=mentions_structure and bool(re.search(_STRUCTURE, text, re.MULTILINE)),
        pattern=has("pattern", "mustermatrix"),
        factors=has(*_FACTORS, "common factor") or bool(re.search(_LEAST_SQUARES, text)),
        confirmatory=has("confirmatory", "cfa", "fixed at", "fixed to") and cut is None,
        standardized=None if bool(standardized) == bool(unstandardized) else bool(standardized),
        cut=cut,
    )


def _stated_cut(text: str) -> float | None:
    for line in text.splitlines():
        about_loadings = any(word in line for word in ("load", "coefficient", "value", "blank", "suppress"))
        if about_loadings and "bold" not in line and (found := re.search(_CUT, line)):
            return float(found[1].replace(",", "."))
    return None
