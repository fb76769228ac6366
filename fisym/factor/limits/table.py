"""`fisym.limit`: the measures of indeterminacy along a sequence, each beside its proved bound."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from flint import arb

from fisym.errors import InputError
from fisym.factor.limits import display
from fisym.factor.limits.balls import (
    Ball,
    BallMatrix,
    extreme_eigenvalues,
    largest,
    to_digits,
    to_places,
    working,
)
from fisym.factor.limits.named import named_sequence
from fisym.factor.limits.options import Size, read_digits, read_sizes
from fisym.factor.limits.sequence import ModelSequence, OutOfReach, Snapshot

if TYPE_CHECKING:
    from fisym.factor.model.factor_model import FactorModel

DEFAULT_SIZES = tuple(10**power for power in (1, 2, 3, 4, 6, 8, 10, 12))
_RATE_PLACES = 4
_OVERVIEW_DIGITS = {"rho2": 14, "rho2_bound": 14, "gamma": 14, "gamma_bound": 14}
_USUAL_OVERVIEW_DIGITS = 5


@dataclass(frozen=True)
class LimitRow:
    """Correctly rounded values at one p. ρ² and γ are those of the least determinate factor."""

    p: int
    posterior_norm: Decimal
    posterior_norm_bound: Decimal | None
    """1/μ, or None where μ = 0."""
    mse: Decimal
    mse_bound: Decimal
    rho2: Decimal
    rho2_bound: Decimal
    gamma: Decimal
    gamma_bound: Decimal
    factor_covariance_error: Decimal
    factor_covariance_error_bound: Decimal
    unique_covariance_error: Decimal
    unique_covariance_error_bound: Decimal
    precision_error: Decimal
    precision_error_bound: Decimal
    mu: Decimal
    kappa: Decimal
    rate: Decimal | None
    """The slope of log ‖V‖₂ against log p, from p to 2p. None where 2p is out of reach."""


@dataclass(frozen=True, repr=False)
class LimitTable:
    sequence: str
    description: str
    determinate: bool | None
    reason: str
    digits: int
    rows: tuple[LimitRow, ...]
    overview: tuple[LimitRow, ...]
    """The same rows, rounded to fit a screen."""
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """What `fisym limit --json` prints."""
        names = [field.name for field in fields(LimitRow)]
        return {
            "sequence": self.sequence,
            "description": self.description,
            "determinate": self.determinate,
            "reason": self.reason,
            "digits": self.digits,
            "rows": [{name: display.decimal(getattr(row, name)) for name in names} for row in self.rows],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return display.text(self)

    def _repr_html_(self) -> str:
        return display.html(self)


def limit(
    sequence: "str | FactorModel | ModelSequence | None" = None,
    *,
    loading: str | None = None,
    p: Size | Iterable[Size] | None = None,
    digits: int = 50,
) -> LimitTable:
    """Follow a sequence of models as p grows, and say whether its factors become determinate.

    Give the name of a sequence, a model to be repeated, or `loading`: a formula in j = 1, 2, ... for the
    loadings of a standardized one-factor model. `p` is one number of items or several; by default they
    go up to 10¹². Every one of the `digits` significant digits is right.
    """
    digits = read_digits(digits)
    asked = None if p is None else read_sizes(p)
    models = _sequence(sequence, loading)
    for size in asked or ():
        models.require_size(size)
    verdict = models.verdict()
    rows, notes = [], []
    for size in asked or dict.fromkeys(map(models.size_from, DEFAULT_SIZES)):
        try:
            rows.append(_rows(models, size, digits))
        except OutOfReach as refusal:
            if asked or not rows:
                raise
            notes.append(f"The table stops early. {refusal}")
            break
    full, overview = zip(*rows, strict=True)
    return LimitTable(
        models.name,
        models.description,
        verdict.determinate,
        verdict.reason,
        digits,
        full,
        overview,
        (*notes,),
    )


def _sequence(sequence: "str | FactorModel | ModelSequence | None", loading: str | None) -> ModelSequence:
    if (sequence is None) == (loading is None):
        raise InputError("Give either a sequence or a formula for the loading.")
    if loading is not None:
        from fisym.factor.limits.loading.sequence import LoadingFormula

        return LoadingFormula(str(loading))
    if isinstance(sequence, str):
        return named_sequence(sequence)
    if isinstance(sequence, ModelSequence):
        return sequence
    from fisym.factor.limits.repeated import RepeatedBlock
    from fisym.factor.model.factor_model import FactorModel

    if not isinstance(sequence, FactorModel):
        raise InputError(f"Expected the name of a sequence or a FactorModel, not {type(sequence).__name__}.")
    return RepeatedBlock(sequence)


def _rows(models: ModelSequence, p: int, digits: int) -> tuple[LimitRow, LimitRow]:
    """The row in full and for the overview. The precision goes up until the balls decide every digit."""
    bits = digits * 10 // 3 + 200
    for precision in (bits, 2 * bits + 500, 2 * bits + 4000):
        with working(prec=precision):
            values = _measures(models.snapshot(p))
            last = precision > 2 * bits + 500
            full = {name: _rounded(value, digits, last) for name, value in values.items()}
            short = {
                name: _rounded(value, min(digits, _OVERVIEW_DIGITS.get(name, _USUAL_OVERVIEW_DIGITS)), last)
                for name, value in values.items()
            }
            if None not in (*full.values(), *short.values()):
                rest: Any = {
                    "p": p,
                    "posterior_norm_bound": None,
                    "rate": _rate(models, p, values["posterior_norm"]),
                }
                return LimitRow(**rest | full), LimitRow(**rest | short)
    raise OutOfReach(f"At p = {p} the numbers cancel too deeply for {digits} digits to be confirmed.")


def _posterior(model: Snapshot) -> BallMatrix | None:
    """V, or None if the precision is too low to enclose it."""
    posterior = (model.phi.inv(nonstop=True) + model.information).inv(nonstop=True)
    return posterior if all(entry.is_finite() for entry in posterior.entries()) else None


def _measures(model: Snapshot) -> dict[str, Ball]:
    phi, information, posterior = model.phi, model.information, _posterior(model)
    m = phi.nrows()
    if posterior is None:
        return {"posterior_norm": arb.nan()}
    explained = posterior * information * phi
    rho2 = -largest(-explained[k, k] for k in range(m))
    mu, kappa = (
        extreme_eigenvalues(information, metric)[0] if model.full_rank else arb(0) for metric in (None, phi)
    )
    share = 1 / (1 + kappa)
    return ({} if mu.is_zero() else {"posterior_norm_bound": 1 / mu}) | {
        "posterior_norm": extreme_eigenvalues(posterior)[1],
        "mse": posterior.trace(),
        "mse_bound": m * share,
        "rho2": rho2,
        "rho2_bound": kappa * share,
        "gamma": 2 * rho2 - 1,
        "gamma_bound": (kappa - 1) * share,
        "factor_covariance_error": largest(posterior[k, k] for k in range(m)),
        "factor_covariance_error_bound": share,
        "unique_covariance_error": _largest_entry(model.loadings, posterior),
        "unique_covariance_error_bound": share,
        "precision_error": _largest_entry(model.weights, posterior),
        "precision_error_bound": _largest_entry(model.weights, phi) * share,
        "mu": mu,
        "kappa": kappa,
    }


def _largest_entry(rows: BallMatrix, covariance: BallMatrix) -> Ball:
    """Of RCR', which is semidefinite and so has it on the diagonal."""
    pairs = zip(rows.tolist(), (rows * covariance).tolist(), strict=True)
    return largest(sum(a * b for a, b in zip(*pair, strict=True)) for pair in pairs)


def _rounded(value: Ball, digits: int, last_try: bool) -> Decimal | None:
    rounded = to_digits(value, digits)
    if rounded is not None or not last_try:
        return rounded
    # No precision can round a value that lies on a tie or on zero. One more digit shows the tie.
    return to_digits(value, digits + 1) or (to_places(value, digits) if abs(value) < 1e-300 else None)


def _rate(models: ModelSequence, p: int, norm: Ball) -> Decimal | None:
    try:
        later = _posterior(models.snapshot(2 * p))
    except OutOfReach:
        return None
    if later is None:
        return None
    return to_places((extreme_eigenvalues(later)[1] / norm).log_base(2), _RATE_PLACES)
