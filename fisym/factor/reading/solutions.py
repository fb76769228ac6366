"""What a reader finds in a file: solutions, each a table of loadings or a list of estimates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from fisym.factor.model.labels import Labelled
from fisym.factor.model.linalg import Array
from fisym.factor.reading.wording import Wording

if TYPE_CHECKING:
    from fisym.factor.model.paths import Paths


class Stated(NamedTuple):
    """Uniquenesses that a table prints, as such or as communalities. NaN marks a blank."""

    heading: str
    uniquenesses: Array
    as_communalities: bool = False


@dataclass(eq=False, repr=False)
class Pattern:
    """A table of loadings, with all that the file tells about it."""

    loadings: Labelled
    """NaN marks a blank cell."""
    says: Wording
    part: str = ""
    """Which of a program's tables this is."""
    passed_over: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unloaded: frozenset[str] = frozenset()
    """The labels of the rows that were passed over for having no loading."""
    stated: Stated | None = None
    phi: Labelled | None = None
    structure: Array | None = None
    """ΛΦ, where it stands beside the pattern."""
    thresholds: dict[str, list[float]] = field(default_factory=dict)
    doubt: str | None = None
    """Why a column may be no factor. A Φ of the right size settles it."""
    dots: Array | None = None
    """Which blanks lavaan marks as the larger ones."""
    from_factanal: bool = False
    anonymous: bool = False
    """No program's output vouches for what kind of table this is."""


class Estimates(NamedTuple):
    versions: list["Paths"]
    """The same model in each standardization that the file has."""
    advice: str
    """How to make the program print the variances, should some be missing."""
    lists_all_covariances: bool = True
    """Whether a covariance between factors that is not listed is 0, and not just in another table."""
    scale_unknown: bool = False
    """Whether the file leaves open if the estimates are standardized."""
    is_level: bool = False
    notes: Sequence[str] = ()


class Output(NamedTuple):
    description: str
    solutions: Mapping[str, Pattern | Estimates]
    """By the name of the group, or of the analysis."""
    alternatives: bool = False
    """Whether these are separate analyses, of which some may be unusable, and not one model's groups."""


class Options(NamedTuple):
    """What the user says beside the file."""

    phi: Any = None
    psi: Any = None
    orthogonal: bool = False
    residuals: str | None = None
