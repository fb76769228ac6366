"""The named and the drawn sequences in mpmath, at a few p each. All the checks of limits share them."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import mpmath

from fisym.checks import CheckFailed
from fisym.factor.limits.balls import to_mpmath
from fisym.factor.limits.named import named_sequences
from fisym.factor.limits.repeated import RepeatedBlock
from fisym.factor.limits.sequence import ModelSequence
from fisym.numeric.precision import precision
from fisym.strategies import draw, factor_models

DIGITS = 50
BITS = mpmath.libmp.dps_to_prec(DIGITS)
SLACK = 1e-20
"""Many bounds are attained, so each may be passed by this much of itself in rounding."""
_MOST_FACTORS = 5
_EXAMPLES_PER_BLOCK = 10


@dataclass
class Point:
    """One model of a sequence. The fields are those of a `Snapshot`, and V."""

    sequence: str
    p: int
    phi: Any
    information: Any
    loadings: Any
    weights: Any
    posterior: Any

    @cached_property
    def norm(self) -> Any:
        return max(eigenvalues(self.posterior))

    @cached_property
    def mu(self) -> Any:
        return min(eigenvalues(self.information))

    @cached_property
    def kappa(self) -> Any:
        root = mpmath.cholesky(self.phi)
        return min(eigenvalues(root.T * self.information * root))

    @cached_property
    def reliability(self) -> Any:
        """WΛ = VJ."""
        return self.posterior * self.information

    @cached_property
    def explained(self) -> Any:
        """P = WΛΦ."""
        return self.reliability * self.phi

    @cached_property
    def error_root(self) -> Any:
        """A root of Cov(ξ − ξ̂), which is found from ξ − ξ̂ = (I − WΛ)ξ − Wε and not assumed to be V."""
        missed = mpmath.eye(self.phi.rows) - self.reliability
        return mpmath.cholesky(missed * self.phi * missed.T + self.reliability * self.posterior)

    @cached_property
    def unique_error(self) -> Any:
        """The largest entry of Ψ − Cov(ε̂)."""
        return largest_entry(self.loadings * self.posterior * self.loadings.T)

    @cached_property
    def precision_error(self) -> Any:
        """The largest ratio of entry (i, j) of Ψ⁻¹ − Σ⁻¹ to √(g_i g_j)."""
        rows = zip(self.weights.tolist(), (self.weights * self.phi).tolist(), strict=True)
        roots = [(row, mpmath.sqrt(mpmath.fdot(row, weighted))) for row, weighted in rows if any(row)]
        scaled = mpmath.matrix([[value / root for value in row] for row, root in roots])
        return largest_entry(scaled * self.posterior * scaled.T)

    def require(self, statement: str, smaller: Any, larger: Any) -> None:
        if not smaller - larger <= SLACK * abs(larger):
            raise self.failure(f"{statement} fails: {mpmath.nstr(smaller, 25)} > {mpmath.nstr(larger, 25)}")

    def failure(self, problem: str) -> CheckFailed:
        matrices = {"Φ": self.phi, "J": self.information, "V": self.posterior, "Rows of Λ": self.loadings}
        shown = "".join(f"\n{name} = {mpmath.nstr(value.tolist(), 20)}" for name, value in matrices.items())
        return CheckFailed(f"On {self.sequence} at p = {self.p}, {problem}.{shown}")


@dataclass(frozen=True)
class Trajectory:
    determinate: bool
    points: list[Point]
    """The last two are far out, where a rate has settled."""


def eigenvalues(symmetric: Any) -> Any:
    return [symmetric[0, 0]] if symmetric.rows == 1 else mpmath.eigsy(symmetric, eigvals_only=True)


def largest_entry(matrix: Any) -> Any:
    return max(map(abs, matrix))


def trace(matrix: Any) -> Any:
    return mpmath.fsum(matrix[k, k] for k in range(matrix.rows))


def posterior(phi: Any, information: Any) -> Any:
    return (phi**-1 + information) ** -1


def trajectories(examples: int, seed: int) -> list[Trajectory]:
    return _named() + _drawn(examples, seed)


def trajectory(sequence: ModelSequence, sizes: list[int]) -> Trajectory:
    points = []
    with precision(2 * BITS):
        for p in map(sequence.size_from, sizes):
            model = sequence.snapshot(p)
            phi, information = to_mpmath(model.phi), to_mpmath(model.information)
            rows = to_mpmath(model.loadings), to_mpmath(model.weights)
            points.append(Point(sequence.name, p, phi, information, *rows, posterior(phi, information)))
    return Trajectory(bool(sequence.verdict().determinate), points)


@cache
def _named() -> list[Trajectory]:
    return [trajectory(sequence, [10, 10**3, 10**9, 10**12]) for sequence in named_sequences()]


@lru_cache(maxsize=1)
def _drawn(examples: int, seed: int) -> list[Trajectory]:
    """Random identified blocks, repeated: equally many with each number of factors."""
    each = -(-examples // (_EXAMPLES_PER_BLOCK * _MOST_FACTORS))
    blocks = [b for m in range(1, _MOST_FACTORS + 1) for b in draw(factor_models(factors=m), each, seed)]
    # A weak block, nearly short of rank, needs this many items before its rate settles.
    return [trajectory(RepeatedBlock(block), [1, 10**15, 10**18]) for block in blocks]
