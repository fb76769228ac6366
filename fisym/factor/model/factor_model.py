"""The model x = Λξ + ε with known parameters."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.admissible import require_admissible
from fisym.factor.model.determinacy import Determinacy
from fisym.factor.model.entries import all_exact, as_numbers
from fisym.factor.model.labels import Names, labelled, match_names
from fisym.factor.model.linalg import (
    Array,
    floats,
    inverse,
    is_exact,
    product,
    rank,
    symmetrized,
    unit_diagonal,
)
from fisym.factor.model.origin import Origin
from fisym.factor.model.parameters import Parameters, gather, item_scales, item_vector
from fisym.factor.model.posterior import Posterior, posterior
from fisym.factor.model.psi import among, as_matrix
from fisym.factor.model.weights import METHODS, loadings_rank, method_name, mixing
from fisym.present.layout.table import Table

# What only scores and rotations need is imported by their methods, so that a report starts sooner.
if TYPE_CHECKING:
    from fisym.factor.model.orientation import Markers
    from fisym.factor.model.regions import CredibleBox, CredibleEllipsoid
    from fisym.factor.model.rivals import Rivals
    from fisym.factor.model.scoring import Scored

_NEARLY_COLLINEAR = 1e-2
"""The least eigenvalue of the factors' correlations below which formulas in Φ begin to lose digits."""


class FactorModel:
    """A common factor model with loadings Λ, factor covariances Φ and error covariances Ψ.

    Each may be an array, a list or a data frame, whose names are kept and matched. Fractions give exact
    answers. Without `phi` the factors are orthogonal, and without `psi` the items have variance 1.
    `mean` and `sd` turn raw data into the model's x = (raw − mean) / sd. Parameters that no random
    variables can have raise `InputError`.
    """

    def __init__(
        self,
        loadings: Any,
        phi: Any = None,
        psi: Any = None,
        *,
        items: Iterable[object] | None = None,
        factors: Iterable[object] | None = None,
        mean: Any = None,
        sd: Any = None,
        notes: Iterable[str] = (),
    ) -> None:
        parameters = gather(loadings, phi, psi, items, factors)
        require_admissible(parameters, psi_given=psi is not None)
        self._hold(parameters)
        self.mean = None if mean is None else item_vector(mean, parameters, "mean")
        self.sd = None if sd is None else item_scales(sd, parameters)
        assumed = []
        if phi is None and self.m > 1:
            assumed.append(
                "No factor correlations (Φ) were given, so the factors are taken to be orthogonal."
            )
        if psi is None:
            assumed.append("No uniquenesses (Ψ) were given, so the model is taken to be standardized.")
        self.notes = (*assumed, *notes)
        self.origin = Origin()

    @classmethod
    def from_fitted(cls, fit: Any) -> "FactorModel":
        """The model of a fit from scikit-learn, statsmodels, semopy or factor_analyzer."""
        from fisym.factor.model.fitted import fitted_model

        return fitted_model(fit)

    def _hold(self, parameters: Parameters) -> None:
        # `parameters`, `posterior` and `origin` are for fisym's own modules.
        self.parameters = parameters
        for array in (parameters.loadings, parameters.phi, parameters.psi):
            array.flags.writeable = False

    def _with(self, parameters: Parameters) -> "FactorModel":
        """A model of the same items whose parameters are known to be admissible."""
        model = object.__new__(FactorModel)
        model._hold(parameters)
        model.mean, model.sd, model.notes = self.mean, self.sd, self.notes
        model.origin = Origin(covariates=self.origin.covariates)
        return model

    @property
    def loadings(self) -> Array:
        return self.parameters.loadings

    @property
    def phi(self) -> Array:
        return self.parameters.phi

    @property
    def psi(self) -> Array:
        """Ψ: a vector if it is diagonal, and otherwise a matrix."""
        return self.parameters.psi

    @property
    def psi_matrix(self) -> Array:
        return as_matrix(self.psi)

    @property
    def p(self) -> int:
        return len(self.loadings)

    @property
    def m(self) -> int:
        return len(self.phi)

    @property
    def exact(self) -> bool:
        return is_exact(self.loadings)

    @cached_property
    def items(self) -> Names:
        return tuple(map(self.parameters.item, range(self.p)))

    @cached_property
    def factors(self) -> Names:
        return tuple(map(self.parameters.factor, range(self.m)))

    @cached_property
    def posterior(self) -> Posterior:
        return posterior(self.loadings, self.phi, self.psi)

    @cached_property
    def decorrelated(self) -> "FactorModel":
        """For what does not depend on Φ, such as Bartlett's weights and the rank of Λ: this model, or one
        with uncorrelated factors if these are so nearly collinear that they would cost digits.
        """
        if self.exact or np.linalg.eigvalsh(unit_diagonal(self.phi)[0])[0] > _NEARLY_COLLINEAR:
            return self
        return self._with(replace(self.parameters, phi=np.diag(self.phi.diagonal())))

    def to_float(self) -> "FactorModel":
        if not self.exact:
            return self
        return self._with(
            replace(
                self.parameters, loadings=floats(self.loadings), phi=floats(self.phi), psi=floats(self.psi)
            )
        )

    def covariance(self) -> Array:
        """Σ = ΛΦΛ' + Ψ."""
        sigma: Array = product(self.loadings, self.phi, self.loadings.T) + self.psi_matrix
        return sigma if self.exact else symmetrized(sigma)

    def determinacy(self) -> Determinacy:
        return Determinacy.of(self.posterior.moments, self.phi, self.factors)

    def weights(self, method: str = "regression") -> Array:
        """Score weights, items × factors: regression, bartlett, anderson_rubin or ten_berge."""
        method = self._existing(method)
        model = self.decorrelated if method == "bartlett" else self
        weights = model.posterior.weights()
        if method == "regression":
            return weights
        matrix = mixing(method, model.posterior.moments, model.phi)
        return product(weights if is_exact(matrix) else floats(weights), matrix.T)

    @cached_property
    def rank(self) -> int:
        """The rank of Λ."""
        return loadings_rank(self.decorrelated.posterior.moments, self.decorrelated.phi)

    def obstacle(self, method: str) -> str | None:
        """Why the model has no weights of this kind, or None if it has."""
        if method == "regression":
            return None
        if self.rank < self.m:
            return f"the loadings have rank {self.rank}, which is less than the {self.m} factors"
        if method != "ten_berge" and self.posterior.moments.singular_psi:
            return "they need the inverse of the errors' covariance matrix Ψ, which is singular"
        depends_on_phi = method != "bartlett" and self.decorrelated is not self
        if depends_on_phi and loadings_rank(self.posterior.moments, self.phi) < self.m:
            return "the factors are too nearly collinear to compute them"
        return None

    def _existing(self, method: str) -> str:
        method = method_name(method)
        if cause := self.obstacle(method):
            raise InputError(f"{METHODS[method]} weights do not exist for this model: {cause}.")
        return method

    def scores(self, X: Any, method: str = "regression", *, mean: Any = None, sd: Any = None) -> Any:
        """Factor scores, observations × factors. A row with NaN is scored from the items that it has.

        X is taken as (X − mean) / sd. Each is a number, a vector, or "sample" for the data's own. Where
        one is not passed, the model's is used if it has one, and data that does not fit it is refused.
        """
        scored = self._score(X, method, mean, sd)
        values, scores = scored.data.values, scored.scores
        as_given = scored.data.sd is None and (scored.data.mean is None or not scored.data.mean.any())
        if (
            self.exact
            and as_given
            and all_exact([values, self.phi])
            and is_exact(weights := self.weights(method))
        ):
            scores = product(as_numbers(values, True, "the data"), weights)
        return scored.data.like_input(scores, self.factors)

    def credible_box(
        self, X: Any, level: float = 0.95, *, c: float | None = None, mean: Any = None, sd: Any = None
    ) -> "CredibleBox":
        """For each row, a box that holds at least `level` of the posterior, or is ± `c` of its SDs."""
        from fisym.factor.model.regions import box

        return box(self._score(X, None, mean, sd), self.factors, level, c)

    def credible_ellipsoid(
        self, X: Any, level: float = 0.95, *, mean: Any = None, sd: Any = None
    ) -> "CredibleEllipsoid":
        """For each row, the smallest region that holds `level` of the posterior."""
        from fisym.factor.model.regions import ellipsoid

        return ellipsoid(self._score(X, None, mean, sd), self.factors, level)

    def rival_scores(
        self, X: Any, *, seed: "int | np.random.Generator | None" = 0, mean: Any = None, sd: Any = None
    ) -> "Rivals":
        """Two sets of scores that both satisfy the model, and correlate only γ with each other."""
        from fisym.factor.model.rivals import rivals

        return rivals(self._score(X, None, mean, sd), self.factors, seed)

    def _score(self, X: Any, method: str | None, mean: Any, sd: Any) -> "Scored":
        """With no method, the posterior of each row: its regression scores and their covariance."""
        from fisym.factor.model.data import read_data
        from fisym.factor.model.plausibility import require_centred, require_scale
        from fisym.factor.model.scoring import score

        name = self._existing(method or "regression")
        model = self.to_float()
        rows = read_data(
            X, model.parameters, self.mean if mean is None else mean, self.sd if sd is None else sd
        )
        scoring = model.decorrelated if name == "bartlett" else model
        scored = score(rows, scoring.parameters, scoring.posterior, name, row_covariances=method is None)
        if mean is None:
            variances = scoring.posterior.moments.explained.diagonal()
            require_centred(rows, model.parameters, scored.regression, variances)
        if sd is None:
            require_scale(rows, model.parameters)
        return scored

    def transform(self, A: Any) -> "FactorModel":
        """The equivalent solution (ΛA, A⁻¹ΦA⁻ᵀ), whose factors are A⁻¹ξ."""
        given = np.atleast_2d(labelled(A, "A").values)
        model = self if self.exact and all_exact([given, self.phi]) else self.to_float()
        matrix = as_numbers(given, model.exact, "A")
        if matrix.shape != (self.m, self.m):
            raise InputError(f"A must be {self.m} x {self.m}, not {' x '.join(map(str, matrix.shape))}.")
        if not (model.exact or np.isfinite(matrix).all()) or rank(matrix) < self.m:
            raise InputError("A must be an invertible matrix of finite numbers.")
        back = inverse(matrix)
        phi = symmetrized(product(back, model.phi, back.T))
        # A factor keeps its name only where it is one of the old factors, rescaled.
        sources = [np.flatnonzero(column) for column in matrix.T]
        named = self.parameters.factors is not None and all(len(source) == 1 for source in sources)
        factors = tuple(self.factors[source[0]] for source in sources) if named else None
        parameters = replace(
            model.parameters, loadings=product(model.loadings, matrix), phi=phi, factors=factors
        )
        require_admissible(parameters, psi_given=False)
        return self._with(parameters)

    def normalize(self, kind: str, markers: "Markers" = None) -> "FactorModel":
        """The equivalent solution with unit_variances, a marker loading of 1 on each factor, orthogonal
        factors (Φ = I), or orthogonal factors with triangular loadings or diagonal_information (J).
        """
        from fisym.factor.model.orientation import normalizing_matrix

        moments = self.posterior.moments
        return self.transform(normalizing_matrix(self.parameters, kind, markers, moments))

    def transformation_to(self, other: "FactorModel", tolerance: float = 1e-6) -> Array | None:
        """The A for which `self.transform(A)` is `other`, or None if there is none.

        Floats may differ by `tolerance`, in standardized units. Two exact models are compared exactly.
        """
        from fisym.factor.model.orientation import connecting_matrix

        target = other.parameters
        order = match_names(self.parameters.items, target.items, "item", "the other model")
        if order is not None:
            target = replace(target, loadings=target.loadings[order], psi=among(target.psi, order))
        return connecting_matrix(self.parameters, target, tolerance)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, FactorModel)
            and all(
                np.array_equal(getattr(self, part), getattr(other, part))
                for part in ("loadings", "phi", "psi")
            )
            and (self.items, self.factors) == (other.items, other.factors)
        )

    def __hash__(self) -> int:
        return hash((self.p, *self.phi.flat, *self.loadings[0]))

    def _tables(self) -> list[Table]:
        shown, unique = min(self.p, 30), self.parameters.uniquenesses
        rows = [(self.parameters.item(j), *self.loadings[j], unique[j]) for j in range(shown)]
        if shown < self.p:
            rows.append(("...", *[""] * (self.m + 1)))
        covariances = [(name, *row) for name, row in zip(self.factors, self.phi, strict=True)]
        return [Table(("Item", *self.factors, "Uniqueness"), rows), Table(("Φ", *self.factors), covariances)]

    def __repr__(self) -> str:
        if self.p * self.m > 100:
            return f"<FactorModel of {self.p:,} items and {self.m} factors>"
        parts = ", ".join(f"{name}={getattr(self, name).tolist()}" for name in ("loadings", "phi", "psi"))
        return f"FactorModel({parts})"

    def __str__(self) -> str:
        return "\n\n".join(table.text() for table in self._tables())

    def _repr_html_(self) -> str:
        return "\n".join(table.html() for table in self._tables())
