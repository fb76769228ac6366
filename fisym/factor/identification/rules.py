"""Sufficient conditions for global identification.

Take parameters in general position, and any rival with the same Σ. Each rule shows that the rival shares
something more: first Ψ, then the axes, then the paths, then the scales up to sign, and last the means. A rule
may use that a determinant is not zero, which is checked at a random point *of the restricted model*, so that
ties and fixed values cannot spoil it. That something is zero is only ever read off the pattern. Groups and
observed variables in regressions need no rules of their own, as `variables` makes them one factor model.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np
import rustworkx

from fisym.factor.identification.modular import Field, Point
from fisym.factor.identification.structure import Array, Structure, blocks_of
from fisym.factor.identification.transformations import scaling_exponents, sign_changes

THREE_INDICATORS = "the three-indicator rule"
TWO_INDICATORS = "the two-indicator rule"
PROPORTIONAL = "loadings in a fixed ratio"
ANDERSON_RUBIN = "the Anderson–Rubin condition"
FIXED_AXES = "a rotation that the loading pattern fixes"
HALF_TREK = "the half-trek criterion"
LINEAR = "linearity of the moments in the free parameters"
LINEAR_MEANS = "linearity of μ in the intercepts"

_TRIES = 12
_EFFORT = 10_000_000


@dataclass(frozen=True)
class Layer:
    """Variables with a known covariance matrix, and the factors that they load on."""

    field: Field
    loadings: Array
    phi: Array
    possible: Array
    """The loadings that are not fixed to zero."""
    fixed: Array
    """The loadings that every rival shares."""
    known: Array
    """The error covariances that every rival shares."""
    related: Array
    """The entries of Φ that are not zero by the pattern."""
    proportional: list[list[int]]

    def has_full_rank(self) -> bool:
        return self.field.rank(self.loadings) == self.field.rank(self.phi) == len(self.phi)

    def error_rules(self) -> list[str] | None:
        """The rules that together determine ΛΦΛ', and so Ψ. None if they fall short."""
        return _Completion(self).rules()

    def fixes_axes(self) -> bool:
        """Whether a rival with the same ΛΦΛ' has the loadings ΛA for a diagonal A.

        Column k of A must keep the fixed loadings of factor k. It is also zero in the rows of any group of
        factors that is uncorrelated with the rest and already has its axes, as A'Φ⁻¹A is block diagonal.
        """
        if not self.has_full_rank():
            return False
        settled, rows = np.zeros(len(self.phi), bool), np.ones(len(self.phi), bool)
        groups = blocks_of(self.related)
        while not settled.all():
            loadings = self.loadings[:, rows]
            for k in np.flatnonzero(~settled):
                settled[k] = self.field.rank(loadings[~self.possible[:, k]]) == rows.sum() - 1 or (
                    self.field.rank(loadings[self.fixed[:, k]]) == rows.sum()
                )
            finished = [group for group in groups if rows[group[0]] and settled[group].all()]
            if not finished:
                return False
            rows[np.concatenate(finished)] = False
        return True


class _Completion:
    """Fills in C = ΛΦΛ' from the entries where Ψ is fixed.

    If item i and the items R load on |R| factors in all, and C[R, S] is nonsingular, then
    C[i, j] = C[i, S] C[R, S]⁻¹ C[R, j]. With one factor this is the two- or three-indicator rule, and with
    all of them it is Anderson and Rubin's argument.
    """

    def __init__(self, layer: Layer) -> None:
        self._layer, self._field = layer, layer.field
        self._covariances = self._field.product(layer.phi, layer.loadings.T)
        unloaded = layer.possible.sum(axis=1) == 0
        self._known = layer.known | unloaded | unloaded[:, None]
        self._patterns, self._pattern_of = np.unique(layer.possible, axis=0, return_inverse=True)
        self._used: set[str] = set()
        self._effort = 0
        self._random = np.random.default_rng(0)

    def rules(self) -> list[str] | None:
        while not self._known.all():
            before = self._known.sum()
            for i, j in np.argwhere(~self._known):
                if self._effort > _EFFORT:
                    return None
                if not self._known[i, j]:
                    any(self._fill(i, j, factors) for factors in self._factor_sets(i))
            if self._known.sum() == before and not self._copy_proportional():
                return None
        return [
            r for r in (THREE_INDICATORS, TWO_INDICATORS, PROPORTIONAL, ANDERSON_RUBIN) if r in self._used
        ]

    def _factor_sets(self, item: int) -> Iterator[Array]:
        own = self._layer.possible[item]
        yield own
        wider = np.unique(self._patterns[self._patterns[:, own].any(axis=1)] | own, axis=0)
        yield from islice((s for s in sorted(wider, key=np.sum) if own.sum() < s.sum() < len(s)), 8)
        if not own.all():
            yield np.ones_like(own)

    def _fill(self, i: int, j: int, factors: Array) -> bool:
        known, loadings, size = self._known, self._layer.loadings[:, factors], int(factors.sum())
        within: Array = ~np.any(self._patterns & ~factors, axis=1).take(self._pattern_of)
        rows = np.flatnonzero(within & known[j])
        for _ in range(_TRIES if len(rows) >= size else 0):
            rows = self._random.permutation(rows)
            r = rows[self._field.pivots(loadings[rows].T)]
            if len(r) < size:
                break
            reached = known[r].all(axis=0)
            columns = np.flatnonzero(reached & known[i])
            common = self._field.product(loadings[r], self._covariances[np.ix_(factors, columns)])
            s = columns[self._field.pivots(common)]
            if len(s) == size:
                filled = np.ix_(within & known[s].all(axis=0), reached)
                known[filled] = known.T[filled] = True
                indicators = self._layer.possible[within].any(axis=1).sum()
                one_factor = THREE_INDICATORS if indicators > 2 else TWO_INDICATORS
                self._used.add(ANDERSON_RUBIN if size > 1 else one_factor)
                return True
            self._effort += 500 + size * len(known)
            if len(rows) == size:
                break
        self._effort += 500 + size * len(rows)
        return False

    def _copy_proportional(self) -> bool:
        """Items whose loadings are in a fixed ratio have rows of C in that ratio."""
        before = self._known.sum()
        for group in self._layer.proportional:
            self._known[group] = self._known[group].any(axis=0)
        self._known |= self._known.T
        self._used.add(PROPORTIONAL)
        return bool(self._known.sum() > before)


def first_layer(point: Point) -> Layer:
    structure = point.structure
    return _layer(point, np.arange(structure.p), np.flatnonzero(structure.first_order), same_units=True)


def sufficient_conditions(point: Point) -> list[str] | None:
    """The rules that prove a locally identified model globally identified. None if they do not."""
    structure = point.structure
    if structure.fixed[structure.directed & (structure.operators != "~1")].all():
        return [LINEAR]
    rules = _covariance_rules(point.centred)
    if rules is None or not structure.variables.means:
        return rules
    # Once all else is known, μ is linear in the intercepts that are left, and its rank is full.
    return [*rules, LINEAR_MEANS] if means_keep_signs(structure) else None


def means_keep_signs(structure: Structure) -> bool:
    """If a fixed mean forbids a change of sign, other intercepts may make up for it in a second solution."""
    return (
        structure.centred is structure
        or sign_changes(structure).shape == sign_changes(structure.centred).shape
    )


def _covariance_rules(point: Point) -> list[str] | None:
    structure, used = point.structure, []
    variables = structure.variables
    layer, factors, measured = first_layer(point), np.ones(structure.m, bool), structure.first_order
    same_units = True
    while True:
        rules = layer.error_rules()
        if rules is None or not layer.fixes_axes():
            return None
        used += rules + ([FIXED_AXES] if (measured & variables.is_factor).sum() > variables.groups else [])
        if (measured == factors).all():
            break
        # The measured factors now have a known covariance matrix, and serve as items for the higher ones.
        same_units = same_units and bool((layer.fixed & layer.possible).any(axis=0).all())
        items = np.flatnonzero(measured)
        ends = _ends(point, factors, measured)
        if not ends.any():
            return None
        factors = factors & ~ends
        measured = factors & (measured | structure.pattern.paths[ends].any(axis=0))
        layer = _layer(point, structure.p + items, np.flatnonzero(measured), same_units)
    if structure.pattern.paths[factors].any():
        if not _half_trek(point, factors):
            return None
        used.append(HALF_TREK)
    return list(dict.fromkeys(used or [FIXED_AXES])) if fixes_scales(point) else None


def fixes_scales(point: Point) -> bool:
    """Whether A = diag(d) keeps the restrictions only if each d is ±1.

    A restriction with just two monomials in d makes them equal, which is a linear equation in log |d|.
    """
    ratios = [rows[0] for rows in scaling_exponents(point.structure) if len(rows) == 1]
    return bool(ratios) and point.field.rank(np.array(ratios) % point.field.prime) == point.structure.m


def _ends(point: Point, factors: Array, measured: Array) -> Array:
    """The measured factors that behave as items: no children, and no covariance with the other factors."""
    pattern = point.structure.pattern
    ends: Array = measured & ~pattern.paths[factors].any(axis=0)
    while (tied := ends & pattern.disturbances[factors & ~ends].any(axis=0)).any():
        ends &= ~tied
    return ends


def _layer(point: Point, variables: Array, factors: Array, same_units: bool) -> Layer:
    """A variable that is itself one of the factors is that factor's error-free indicator.

    Fixed values other than zero say something only if the rival has these variables in the same units.
    """
    structure = point.structure
    itself = variables[:, None] == structure.p + factors
    plain = ~itself.any(axis=1)

    def cut(values: Array) -> tuple[Array, Array]:
        arrows, covariances = structure.arrows_and_covariances(values)
        return (
            arrows[np.ix_(variables, factors)] * plain[:, None],
            covariances[np.ix_(variables, variables)] * (plain[:, None] & plain),
        )

    unknown_loadings, unknown_errors = cut(~structure.fixed if same_units else structure.nonzero)
    reach = _reach(point)
    related = reach @ structure.pattern.disturbances @ reach.T > 0
    return Layer(
        point.field,
        loadings=cut(point.values)[0] + itself,
        phi=point.phi[np.ix_(factors, factors)],
        possible=cut(structure.nonzero)[0] | itself,
        fixed=~unknown_loadings if same_units else ~unknown_loadings & ~itself,
        known=~unknown_errors,
        related=related[np.ix_(factors, factors)],
        proportional=_proportional(point, variables, plain) if same_units else [],
    )


def _proportional(point: Point, variables: Array, plain: Array) -> list[list[int]]:
    """Groups of variables whose rows of loadings are constant multiples of each other."""
    structure = point.structure
    rows: dict[int, list[Hashable]] = {int(variable): [] for variable in variables[plain]}
    leads: dict[int, Fraction] = {}
    for index in sorted(
        np.flatnonzero(structure.directed & structure.nonzero), key=lambda i: structure.columns[i]
    ):
        entry = structure.entries[index]
        if entry.row in rows:
            terms = sorted(entry.value.items())
            lead = leads.setdefault(entry.row, terms[0][1])
            rows[entry.row] += [(entry.column, unknown, c if lead == 1 else c / lead) for unknown, c in terms]
    groups: dict[Hashable, list[int]] = {}
    for position in np.flatnonzero(plain).tolist():
        groups.setdefault(tuple(rows[variables[position]]), []).append(position)
    return [group for group in groups.values() if len(group) > 1]


def _reach(point: Point) -> Array:
    """1 where (I − B)⁻¹ is not zero by the pattern."""
    paths = rustworkx.PyDiGraph.from_adjacency_matrix(point.structure.pattern.paths.astype(float))
    return np.asarray(np.sign(np.eye(point.structure.m) + rustworkx.digraph_distance_matrix(paths)))


def _half_trek(point: Point, factors: Array) -> bool:
    """Whether each factor's paths solve linear equations in Φ (Foygel, Draisma and Drton, 2012).

    The instruments are those factors and recovered disturbances that are uncorrelated with its disturbance.
    """
    pattern = point.structure.pattern
    correlated = _reach(point) @ pattern.disturbances > 0
    with_disturbances = point.field.product(point.residual, point.phi)
    solved = factors & ~pattern.paths.any(axis=1)
    while (solved != factors).any():
        before = solved.sum()
        for k in np.flatnonzero(factors & ~solved):
            instruments = np.vstack(
                [point.phi[factors & ~correlated[:, k]], with_disturbances[solved & ~pattern.disturbances[k]]]
            )
            solved[k] = point.field.rank(instruments[:, pattern.paths[k]]) == pattern.paths[k].sum()
        if solved.sum() == before:
            return False
    return True
