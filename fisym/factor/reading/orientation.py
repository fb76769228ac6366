"""Which Φ goes with a table of loadings, and whether the table is the pattern or the structure."""

from typing import Any

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.linalg import least_eigenvalue_sign
from fisym.factor.model.origin import Hidden
from fisym.factor.model.parameters import Parameters, gather
from fisym.factor.reading import evidence, likeness
from fisym.factor.reading.headings import name_an_extraction
from fisym.factor.reading.solutions import Options, Pattern, Stated

NO_PHI = (
    "The factors' correlations are not given, and ρ depends on them. Pass them with --phi, or pass "
    "--orthogonal if the factors are uncorrelated (in Python, phi= or orthogonal=True)."
)
_FROM_FITTED = "For those, use fisym.FactorModel.from_fitted(fit)."
_FACTANAL_FAULT = "Older versions of R print them in another order, or with other signs, than the loadings."


def chosen_phi(
    found: Pattern,
    options: Options,
    bare: Parameters,
    stated: Stated | None,
    hidden: Hidden | None,
    notes: list[str],
) -> Any:
    """The user's, the file's, or the identity where the file says or shows that."""
    orthogonal = bare.phi
    if options.phi is not None:
        return options.phi
    if options.orthogonal:
        if len(orthogonal) > 1 and (
            found.says.oblique or found.phi is not None or found.structure is not None
        ):
            notes.append("The factors are taken as orthogonal, as asked, but the file's solution is oblique.")
        return orthogonal
    if found.phi is not None or len(orthogonal) == 1:
        return found.phi or orthogonal
    complete = found.structure is not None and hidden is None
    if complete and (phi := evidence.phi_between(bare.loadings, np.asarray(found.structure))) is not None:
        notes.append("The factor correlations are those that turn the pattern into the structure.")
        return phi
    if found.says.orthogonal:
        notes.append("The factors are orthogonal, as the file says.")
        return orthogonal
    if not found.says.oblique and stated and evidence.shows_orthogonality(bare, stated.uniquenesses, hidden):
        from_psych = name_an_extraction(found.loadings.columns or ("",))  # whose communalities heed Φ
        if (
            found.anonymous
            and not from_psych
            and likeness.is_like_an_oblique_pattern(bare.loadings, _cut(hidden))
        ):
            raise InputError(
                "The communalities are those of uncorrelated factors, but the loadings look like an oblique "
                f"pattern. factor_analyzer exports oblique solutions this way. {_FROM_FITTED} {NO_PHI}"
            )
        notes.append(
            "The factors are taken as orthogonal, since each item's squared loadings add up to its "
            f"communality. factor_analyzer's do so for oblique solutions too. {_FROM_FITTED}"
        )
        return orthogonal
    if found.says.structure:
        raise InputError(
            f"This is a structure matrix, which gives the pattern only together with Φ. {NO_PHI}"
        )
    raise InputError(f"The solution is oblique. {NO_PHI}" if found.says.oblique else NO_PHI)


def is_untitled(table: Parameters, found: Pattern) -> bool:
    """Whether the source leaves open if this is the pattern or the structure, and the two differ."""
    says = found.says
    return (
        found.anonymous and _is_oblique(table) and not (says.pattern or says.structure or says.confirmatory)
    )


def _is_oblique(model: Parameters) -> bool:
    return bool(np.count_nonzero(model.phi) > len(model.phi) and least_eigenvalue_sign(model.phi) > 0)


def with_pattern(
    table: Parameters, found: Pattern, stated: Stated | None, hidden: Hidden | None, notes: list[str]
) -> Parameters:
    """The table's model, converted if the table is the structure matrix ΛΦ."""
    if not ((found.says.structure or found.anonymous) and _is_oblique(table)):
        return table
    complete = not np.isnan(found.loadings.values).any()
    if found.says.structure:
        if not complete:
            raise InputError(
                "This is a structure matrix with blanks, from which the pattern cannot be recovered. Give "
                "the pattern matrix, or the structure with all its entries."
            )
        notes.append("The table is a structure matrix. The pattern follows from it and the correlations.")
        return _converted(table)
    if not np.allclose(table.phi.diagonal(), 1, atol=0.01):
        return table  # a structure matrix holds correlations
    unique = stated.uniquenesses if stated and np.isfinite(stated.uniquenesses).all() else None
    if unique is not None:
        if evidence.misfit(table, unique, None).max() <= 0:
            return table
        if complete and evidence.fits_as_structure(table.loadings, _converted(table), unique):
            notes.append(
                "The table is a structure matrix, since the uniquenesses fit it only as one. The pattern "
                "follows from it and the correlations."
            )
            return _converted(table)
    if np.abs(table.loadings).max() > 1 or not is_untitled(table, found):
        return table
    if likeness.is_like_a_structure(table.loadings, table.phi, _cut(hidden), unique):
        raise InputError(
            "The numbers suggest a structure matrix, since the cross-loadings follow the factors' "
            "correlations. Put the title 'Structure matrix' above the table if it is one, and 'Pattern "
            "matrix' if it is not (in Python, pass a pattern as a FactorModel)."
        )
    return table


def _cut(hidden: Hidden | None) -> float:
    return float(hidden.most.max()) if hidden else 0.0


def _converted(structure: Parameters) -> Parameters:
    pattern = np.linalg.solve(structure.phi, structure.loadings.T).T
    return gather(pattern, structure.phi, None, structure.items, structure.factors)


def check_factanal(model: Parameters, stated: Stated, hidden: Hidden | None, notes: list[str]) -> None:
    if (excess := evidence.misfit(model, stated.uniquenesses, hidden)).max() > 0:
        raise InputError(
            "The factor correlations do not fit the loadings and the uniqueness of "
            f"{model.item(int(excess.argmax()))}. {_FACTANAL_FAULT} Pass the right ones with --phi."
        )
    notes.append(f"Check the factor correlations. {_FACTANAL_FAULT}")
