"""From a table of loadings to a model. Φ and Ψ are assumed only where the source bears that out."""

from dataclasses import replace
from typing import Any

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.admissible import COMPONENTS
from fisym.factor.model.factor_model import FactorModel
from fisym.factor.model.labels import Labelled, labelled
from fisym.factor.model.linalg import Array, floats
from fisym.factor.model.origin import Hidden
from fisym.factor.model.parameters import Parameters, gather
from fisym.factor.reading import evidence, orientation, scale
from fisym.factor.reading.headings import are_components, name_an_extraction
from fisym.factor.reading.likeness import is_like_components
from fisym.factor.reading.solutions import Options, Pattern, Stated
from fisym.factor.reading.wording import Wording

_USUAL_CUTS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.32, 0.35, 0.4)
_LAVAAN_DOT = 0.1


def array_model(loadings: Any, options: Options) -> FactorModel:
    """Of an array, which may hold fractions, and has no blanks."""
    bare = gather(loadings, None, options.psi)
    bare = replace(bare, loadings=floats(bare.loadings), phi=floats(bare.phi), psi=floats(bare.psi))
    stated = None if options.psi is None else Stated("Ψ", bare.uniquenesses)
    scale.require_scale(bare, Wording(), stated, options.phi is not None or options.orthogonal)
    notes: list[str] = []
    found = Pattern(Labelled(bare.loadings), Wording(), anonymous=True)
    _refuse_components(found, options)
    phi = orientation.chosen_phi(found, options, bare, stated, None, notes)
    if options.phi is None:
        phi = np.eye(len(phi), dtype=int)  # which keeps fractions exact
    return FactorModel(loadings, phi, options.psi, notes=notes)


def pattern_model(found: Pattern, options: Options) -> FactorModel:
    _refuse_components(found, options)
    (p, m), has_phi = found.loadings.values.shape, options.phi is not None or found.phi is not None
    if m > p and not has_phi:
        raise InputError(f"The table has more columns ({m}) than rows ({p}). It needs a row for each item.")
    given_psi, notes = scale.of_loaded_items(options.psi, found), list(found.notes)
    model = gather(replace(found.loadings, values=np.nan_to_num(found.loadings.values)), None, given_psi)
    stated = found.stated if given_psi is None else Stated("Ψ", model.uniquenesses)
    scale.require_scale(model, found.says, stated, has_phi or options.orthogonal)
    if found.doubt and not has_phi:
        raise InputError(found.doubt)
    hidden, psi = _hidden(found, model.loadings), None if given_psi is None else model.psi
    phi = orientation.chosen_phi(found, options, model, stated, hidden, notes)
    table = gather(model.loadings, phi, None, model.items, model.factors)
    model = orientation.with_pattern(table, found, stated, hidden, notes)
    if found.from_factanal and stated and phi is found.phi:
        orientation.check_factanal(model, stated, hidden, notes)
    if psi is not None:
        psi = scale.with_covariances(replace(model, psi=psi), options.residuals)
    elif stated:
        psi = scale.psi_from_column(model, stated, found.says, hidden, notes)
    elif hidden and model.psi.min() < 0:
        raise InputError(
            f"With the blanks taken as 0, {model.item(int(model.psi.argmin()))} has a negative uniqueness. "
            "Give all the loadings, or the communalities."
        )
    result = FactorModel(
        model.loadings, model.phi, psi, items=model.items, factors=model.factors, notes=notes
    )
    evidence.refuse_communalities(result.parameters)
    assumed = ["common factors, not principal components"] if _extraction_unknown(found) else []
    if orientation.is_untitled(table, found) and model is table:
        assumed.append("a pattern matrix, not a structure matrix")
    result.origin = result.origin._replace(
        hidden=hidden and _if_standardized(hidden, model, stated), assumed=tuple(assumed)
    )
    if found.thresholds:
        from fisym.factor.model.ordinal import of_answers

        return of_answers(result, found.thresholds)
    return result


def _refuse_components(found: Pattern, options: Options) -> None:
    advice = "Extract factors, by maximum likelihood or principal axes."
    names = (found.loadings.columns, options.phi is not None and labelled(options.phi, "Phi").columns)
    if found.says.components or any(are_components(side) for side in names if side):
        raise InputError(f"{COMPONENTS} {advice}")
    uncorrelated = options.phi is None and found.phi is None  # promax often leaves two columns orthogonal
    unsaid = _extraction_unknown(found) and options.psi is None
    if unsaid and is_like_components(found.loadings.values, uncorrelated):
        raise InputError(
            "The columns look like principal components, since they are orthogonal or explain the items "
            f"fully. {advice} If these are factors, put the title 'Common factors' above the table, or give "
            "their uniquenesses with --psi (in Python, psi= or a FactorModel)."
        )


def _extraction_unknown(found: Pattern) -> bool:
    named = found.says.factors or name_an_extraction(found.loadings.columns or ("",))
    return found.anonymous and not (named or found.says.confirmatory)


def _hidden(found: Pattern, loadings: Array) -> Hidden | None:
    """A hidden loading is smaller than every one that is shown, and than the stated cut or the usual one."""
    blank = np.isnan(found.loadings.values)
    if found.says.confirmatory or found.says.standardized is False or not blank.any():
        return None
    smallest = max(float(np.abs(loadings[loadings != 0]).min(initial=1)), _USUAL_CUTS[0])
    cut = min(found.says.cut or max(usual for usual in _USUAL_CUTS if usual <= smallest), smallest)
    if found.dots is None:
        return Hidden(np.zeros(blank.shape), cut * blank)
    return Hidden(_LAVAAN_DOT * found.dots, np.where(found.dots, cut, _LAVAAN_DOT * blank))


def _if_standardized(hidden: Hidden, model: Parameters, stated: Stated | None) -> Hidden | None:
    """Only standardized loadings are hidden for their size. The blanks of any other table are zeros."""
    if not np.allclose(model.phi.diagonal(), 1, atol=0.01):
        return None
    if stated is None or np.isnan(stated.uniquenesses).any():
        return hidden
    if evidence.misfit(model, stated.uniquenesses, hidden).max() > scale.MISPRINT:
        return None
    return hidden._replace(communalities=1 - stated.uniquenesses)
