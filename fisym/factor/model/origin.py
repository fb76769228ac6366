"""What a model's source says about it, beyond Λ, Φ and Ψ."""

from typing import NamedTuple

from fisym.factor.model.labels import Names
from fisym.factor.model.linalg import Array


class Hidden(NamedTuple):
    """Loadings that a table left out for being small. The model holds 0 in their places."""

    least: Array
    most: Array
    """Items × factors: the bounds on each loading's size, which are 0 where it is shown."""
    communalities: Array | None = None
    """What λ'Φλ must come to with them, where the source tells."""


class Origin(NamedTuple):
    account: str = ""
    """What the source was read as, what was taken for factors, and what was passed over."""
    assumed: tuple[str, ...] = ()
    """What the source is taken to hold, although it does not say so."""
    hidden: Hidden | None = None
    covariates: Names = ()
    """Observed variables that inform the scores, but measure no factor."""
    in_own_units: bool = False
    """The model is known to be whole, so item variances other than 1 are no sign of a fault."""
    latent_rho: Array | None = None
    """For ordinal items: the ρ that their latent responses would give."""
