"""Σ as a function of the free parameters, in floats and exactly, and solving Σ(θ) = Σ₀."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import groupby

import numpy as np
from flint import fmpq, fmpq_mat

from fisym.factor.identification.structure import Array, Structure, blocks_of
from fisym.numeric.damping import damped_steps

DIGITS = 30
_KEPT_DECIMALS = 36
_MARGIN = 1e-3


class Fitting:
    """Least squares on all of Σ. Only the `moving` parameters change, and the others stay as they are."""

    def __init__(self, structure: Structure, moving: Array) -> None:
        self.structure, self.moving = structure, moving
        terms = structure.terms
        self._constants = np.array(structure.constants, float)
        self._coefficients = np.array(terms.coefficients, float)
        used = np.isin(terms.parameters, moving)
        self._x, self._y = (columns[used] for columns in structure.derivative_columns())
        self._weights = (self._coefficients * np.where(structure.variance[terms.entries], 0.5, 1))[used]
        self._starts = np.searchsorted(terms.parameters[used], moving)

    def values(self, theta: Array) -> Array:
        terms = self.structure.terms
        moved = np.bincount(terms.entries, self._coefficients * theta[terms.parameters], len(self._constants))
        return np.asarray(self._constants + moved)

    def model(self, theta: Array) -> tuple[Array, Array, Array, Array]:
        """Λ, Φ, Ψ and T."""
        loadings, paths, disturbances, errors = self.structure.matrices(self.values(theta))
        total = np.linalg.inv(np.eye(self.structure.m) - paths)
        return loadings, total @ disturbances @ total.T, errors, total

    def covariance(self, theta: Array) -> tuple[Array, Array]:
        """Σ, and the columns [ΛT, ΛΦ] from which its derivatives are made."""
        loadings, phi, errors, total = self.model(theta)
        cross = loadings @ phi
        return cross @ loadings.T + errors, np.hstack([loadings @ total, cross])

    def gram(self, columns: Array) -> Array:
        """J'J, without forming the Jacobian J."""
        inner, x, y = _bordered(np.eye(self.structure.p), columns), self._x, self._y
        on_x, on_y = inner[x] * self._weights[:, None], inner[y]
        by_term = 2 * (on_x[:, x] * on_y[:, y] + on_x[:, y] * on_y[:, x]) * self._weights
        if len(x) == len(self.moving):
            return np.asarray(by_term)
        return np.add.reduceat(np.add.reduceat(by_term, self._starts), self._starts, axis=1)

    def gradient(self, columns: Array, residual: Array) -> Array:
        """J'r."""
        return np.add.reduceat(
            2 * _bordered(residual, columns)[self._x, self._y] * self._weights, self._starts
        )

    def solve(self, start: Array, target: Array, steps: int) -> Array | None:
        """Levenberg–Marquardt. None unless it reaches the target to rounding error."""
        tolerance = 1e-13 * np.linalg.norm(target)

        def attempt(here: _Fit, damping: float) -> tuple[_Fit, float]:
            gram, gradient = here.normal_equations
            theta = here.theta.copy()
            theta[self.moving] += np.linalg.solve(
                gram + np.diag(damping * (gram.diagonal() + 1e-6)), gradient
            )
            there = _Fit(self, theta, target)
            return there, there.distance / here.distance

        with suppress(np.linalg.LinAlgError):
            fit = _Fit(self, start, target)
            attempts = damped_steps(fit, attempt, 1e-3, ease=8, stiffen=8)
            for _step in range(steps):
                if fit.distance <= tolerance:
                    return fit.theta
                fit, share, _ = next(attempts)
                if 1 - 1e-5 < share < 1:
                    break
        return None

    def is_admissible(self, theta: Array) -> bool:
        """Ψ, Z and Σ are positive definite with room to spare, except that a fixed block may be singular."""
        structure = self.structure
        if structure.bounds:
            values = np.append(self.values(theta), 1)  # The index CONSTANT picks the 1.
            if any(sum(c * values[i] for i, c in bound.items()) <= 0 for bound in structure.bounds):
                return False
        _, paths, disturbances, errors = structure.matrices(self.values(theta))
        pattern, varying = structure.pattern, structure.varying
        for matrix, free, blocks in zip(
            (disturbances, errors), (varying.disturbances, varying.errors), self._blocks, strict=True
        ):
            for block in blocks:
                least = np.where(free[block].any(axis=(1, 2)), _MARGIN, -1e-13)
                if (_least_correlation_eigenvalues(matrix[block]) < least).any():
                    return False
        if paths.any() and np.linalg.cond(np.eye(structure.m) - paths) > 1e8:
            return False
        sigma = self.covariance(theta)[0]
        # Where Ψ is definite and not dwarfed, only the items without error need the eigenvalues of Σ.
        doubtful = errors.diagonal() <= 1e-6 * sigma.diagonal()
        if (varying.errors != pattern.errors).any() or errors.diagonal()[doubtful].any():
            doubtful[:] = True
        return not doubtful.any() or bool(
            _least_correlation_eigenvalues(sigma[np.ix_(doubtful, doubtful)]) > 1e-9
        )

    @cached_property
    def _blocks(self) -> list[list[tuple[Array, Array]]]:
        """For Z and for Ψ, the indices that pick its diagonal blocks, as one stack for each order."""
        pattern = self.structure.pattern
        return [_stacked(blocks_of(possible)) for possible in (pattern.disturbances, pattern.errors)]

    def sharpen(self, exact: Sequence[Fraction], rough: Array) -> tuple[list[Fraction], bool] | None:
        """Parameters near `rough` with the Σ of `exact` to DIGITS digits, and whether it is exactly so."""
        target = _exact_covariance(self.structure, exact)
        theta = [Fraction(value).limit_denominator(100_000) for value in rough.tolist()]
        theta = [
            old if float(old) == value else new for old, new, value in zip(exact, theta, rough, strict=True)
        ]
        sigma, columns = self.covariance(rough)
        tolerance = 10.0 ** -(DIGITS + 2) * min(1, sigma.diagonal().min())
        gram, grid = self.gram(columns), 10**_KEPT_DECIMALS
        gram += np.diag(1e-15 * gram.diagonal() + 1e-100)
        for _ in range(8):
            difference = target - _exact_covariance(self.structure, theta)
            if not difference:
                return theta, True
            residual = np.array([float(entry) for entry in difference.entries()]).reshape(sigma.shape)
            if abs(residual).max() < tolerance:
                return theta, False
            changes = np.linalg.solve(gram, self.gradient(columns, residual))
            if not (abs(changes) < 1e-3).all():
                break
            for index, change in zip(self.moving.tolist(), changes.tolist(), strict=True):
                theta[index] = Fraction(round(theta[index] * grid) + round(change * grid), grid)
        return None


class _Fit:
    """How far Σ is from a target at some parameters."""

    def __init__(self, fitting: Fitting, theta: Array, target: Array) -> None:
        sigma, self._columns = fitting.covariance(theta)
        self._fitting, self.theta, self._residual = fitting, theta, target - sigma
        self.distance = float(np.linalg.norm(self._residual))

    @cached_property
    def normal_equations(self) -> tuple[Array, Array]:
        return self._fitting.gram(self._columns), self._fitting.gradient(self._columns, self._residual)


def exact_values(structure: Structure, theta: Sequence[Fraction]) -> list[Fraction]:
    values = [Fraction(constant) for constant in structure.constants]
    terms = structure.terms
    for entry, parameter, weight in zip(terms.entries, terms.parameters, terms.coefficients, strict=True):
        values[entry] += weight * theta[parameter]
    return values


def _exact_covariance(structure: Structure, theta: Sequence[Fraction]) -> fmpq_mat:
    p, m = structure.p, structure.m
    values = np.array([fmpq(*value.as_integer_ratio()) for value in exact_values(structure, theta)], object)
    loadings, paths, disturbances, _ = structure.matrices(values)
    reduced = fmpq_mat(loadings.tolist()) * fmpq_mat((np.eye(m, dtype=int) - paths).tolist()).inv()
    sigma = reduced * fmpq_mat(disturbances.tolist()) * reduced.transpose()
    for entry, value in zip(structure.entries, values, strict=True):
        if entry.column < p:
            sigma[entry.row, entry.column] = sigma[entry.column, entry.row] = (
                sigma[entry.row, entry.column] + value
            )
    return sigma


def _bordered(matrix: Array, columns: Array) -> Array:
    """V'MV for V = [I, columns]."""
    side = matrix @ columns
    return np.vstack([np.hstack([matrix, side]), np.hstack([side.T, columns.T @ side])])


def _stacked(blocks: list[list[int]]) -> list[tuple[Array, Array]]:
    stacks = [np.array(list(alike)) for _, alike in groupby(sorted(blocks, key=len), len)]
    return [(stack[:, :, None], stack[:, None, :]) for stack in stacks]


def _least_correlation_eigenvalues(covariances: Array) -> Array:
    """Of each matrix in a stack. It is −1 for one with a negative variance."""
    variances = covariances.diagonal(axis1=-2, axis2=-1)
    scales = np.sqrt(np.where(variances > 1e-9, variances, 1))
    least = np.linalg.eigvalsh(covariances / scales[..., None, :] / scales[..., :, None])[..., 0]
    return np.where(variances.min(axis=-1) < 0, -1, least)
