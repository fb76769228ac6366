"""The instances of the Cauchy–Schwarz inequality that may bear on a goal."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.logic.terms.dimensions import ONE, is_omega
from fisym.logic.terms.nodes import Power
from fisym.prover.algebra import is_square, monomials, product, scalar_product
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.words import distinct, words_in

if TYPE_CHECKING:
    from fisym.prover.probing.samples import Sample

_MOST_SQUARES = 4
_MOST_BOUNDS = 60
_MOST_TRIES = 2
_LONGEST_CYCLE = 10


def of_written_traces(prover: Prover) -> Iterator[Fact]:
    """For each trace of a product with a sum among its factors, which multiplying out would scatter."""
    algebra, structure = prover.algebra, prover.structure
    for matrix in filter(None, map(structure.traced, list(structure.terms))):
        for _, factors in structure.factorings(matrix) if len(matrix.terms) > 1 else ():
            for cut in range(1, min(len(factors), 4)):
                left, right = algebra.transpose(product(factors[:cut])), product(factors[cut:])
                unit = algebra.of_order("identity", right.shape[0])
                yield algebra.law("cauchy-schwarz", algebra.weak(unit), P=unit.poly, A=left, B=right)


def between_values(prover: Prover, form: Poly, values: list[Poly]) -> Iterator[Fact]:
    """The instances in which tr A'PA is one of the values, and so is tr A'PB or tr B'PB."""
    algebra, sample = prover.algebra, prover.scope.probe.sample
    known = [sample(value) for value in values]
    frames = {frame: sample(frame) for frame in frames_of_traces(prover, form)}

    def is_value(left: "Sample", right: "Sample") -> bool:
        prover.budget.spend(40 + 20 * len(known))
        value = (left.transposed @ right).trace
        return value.is_known and any((value - other).may_vanish for other in known)

    for sign in _bases(prover, list(frames)):
        base = sample(sign.poly)
        fitting = {frame: value for frame, value in frames.items() if frame.shape[0] == sign.poly.shape[0]}
        lefts = [frame for frame, value in fitting.items() if is_value(value, base @ value)]
        if lefts and not sign.poly.is_wordless and (inverse := prover.ranks.inverse(sign.poly)):
            fitting |= {inverse @ frame: sample(inverse) @ value for frame, value in fitting.items()}
        for left in lefts:
            for right, value in fitting.items():
                fits = right.shape == left.shape and right != left
                if fits and (is_value(frames[left], base @ value) or is_value(value, base @ value)):
                    yield algebra.law("cauchy-schwarz", algebra.weak(sign), P=sign.poly, A=left, B=right)


def frames_of_traces(prover: Prover, form: Poly) -> list[Poly]:
    """The endings of the words in the traces and of the written products. Columns, if there are any."""
    algebra, structure = prover.algebra, prover.structure
    words = words_in(prover, form)
    frames = [algebra.word(word[cut:]) for word in words for cut in range(len(word))]
    for poly in structure.terms:
        for _, matrices in structure.factorings(poly):
            for factors in (matrices, algebra.transposes(matrices)):
                frames += [product(factors[cut:]) for cut in range(len(factors))]
    columns = [frame for frame in frames if frame.shape[1] == ONE != frame.shape[0]]
    frames = columns or [*(identity(frame.shape[0]) for frame in frames), *frames]
    frames = sorted(dict.fromkeys(frames), key=lambda frame: sum(len(word) for word, _ in frame.terms))
    for sign in prover.having(SEMIDEFINITE, DEFINITE):
        for slot in prover.slots_of(sign.poly):
            fitting = [frame for frame in frames[:8] if frame.shape[0] == slot.shape[1]]
            frames[:0] = [slot @ frame for frame in fitting] or [slot]
    return distinct(prover, frames)[:24]


def _bases(prover: Prover, frames: list[Poly]) -> list[Fact]:
    algebra = prover.algebra
    units = [identity(size) for size in dict.fromkeys(frame.shape[0] for frame in frames)]
    stated = [sign.poly for sign in prover.having(SEMIDEFINITE, DEFINITE)]
    matrices = [*units, *stated, *prover.structure.terms, *map(algebra.letter, prover.equations.noticed)]
    signs = (prover.signs.of(m) for m in dict.fromkeys(matrices) if is_square(m) and m.shape != (ONE, ONE))
    return list(islice(filter(None, signs), 16))


def by_bounding_a_square(prover: Prover, goal: Goal) -> Fact | None:
    """The goal takes away c(tr A'B)². Put the bound of Cauchy and Schwarz in its place, and sign the rest."""
    algebra, sample = prover.algebra, prover.scope.probe.sample
    found = []
    for value, multiple in _subtracted_squares(prover, goal.poly):
        factor = prover.signs.of(multiple) if sample(value).is_known else None
        for bound in islice(_bounds_on(prover, value), _MOST_BOUNDS) if factor else ():
            rest = sample(goal.poly - bound.gap.scaled(multiple))
            if factor and rest.is_known and rest.may_be_semidefinite:
                found.append((not rest.may_vanish, factor, bound))
    for has_rest, factor, bound in sorted(found, key=itemgetter(0))[:_MOST_TRIES]:
        sign = algebra.scale(
            factor, algebra.law(bound.law, bound.sign, P=bound.sign.poly, A=bound.left, B=bound.right)
        )
        rest_sign = (
            prover.subgoal(algebra.alphabet.trace(goal.poly) - sign.poly, goal.strict) if has_rest else None
        )
        if rest_sign:
            sign = algebra.add([sign, rest_sign])
        if (rest_sign or not has_rest) and (whole := prover.transport(sign, goal.poly)):
            return whole
    return None


class _Bound(NamedTuple):
    law: str
    sign: Fact
    left: Poly
    right: Poly
    gap: Poly


def _subtracted_squares(prover: Prover, goal: Poly) -> list[tuple[Poly, Poly]]:
    """Each t and c for which the goal has a term −ct², as written and in its normal form."""
    found: dict[tuple[Poly, Poly], None] = {}
    has_roots = "root" in prover.algebra.kinds_in(prover.normal(goal))
    # Squaring an absolute value multiplies out what was written as a square.
    for power in prover.structure.terms.values():
        if type(power) is Power and power.exponent == 2 and power.size == (ONE, ONE):
            base = prover.algebra.alphabet.trace(prover.scope.workspace.plain.poly(power.operands[0]))
            if len(base.terms) > 1 and not has_roots:
                found[base, number(1)] = None
    scalar_goal = prover.algebra.alphabet.trace(goal)
    written = prover.written_out(scalar_goal)
    for term in (
        *prover.structure.summands(scalar_goal),
        *monomials(written),
        *monomials(prover.normal(goal)),
    ):
        scalars, _ = prover.structure.factoring(-term)
        for value, count in Counter(scalars).items():
            if count > 1 and value.constant is None:
                others = [factor for factor in scalars if factor != value] + [value] * (count - 2)
                found[value, scalar_product(others)] = None
    return list(found)[:_MOST_SQUARES]


def _bounds_on(prover: Prover, value: Poly) -> Iterator[_Bound]:
    algebra, trace, flip = prover.algebra, prover.algebra.alphabet.trace, prover.algebra.transpose

    def bound(law: str, sign: Fact, left: Poly, right: Poly, dual: Poly, square: Poly) -> _Bound:
        gap = trace(flip(left) @ sign.poly @ left) @ trace(flip(right) @ dual @ right) - square @ square
        return _Bound(law, sign, left, right, gap)

    inverted = [algebra.letters[c].arguments[0] for c in prover.equations.of_kind("inverse")]
    matrices = dict.fromkeys([*inverted, *(sign.poly for sign in prover.having(DEFINITE))])
    weights = [sign for m in matrices if m.shape != (ONE, ONE) and (sign := prover.sign(m, True, 0))]
    for factors in _cycles(prover, value):
        unit = identity(factors[0].shape[0])
        for cut in range(len(factors)):
            left, right = flip(product([unit, *factors[:cut]])), product(factors[cut:])
            plain = algebra.of_order("identity", right.shape[0])
            yield bound("cauchy-schwarz", algebra.weak(plain), left, right, plain.poly, value)
            if middle := prover.signs.of(factors[cut]):
                rest = product([*factors[cut + 1 :], unit])
                yield bound("cauchy-schwarz", algebra.weak(middle), left, rest, middle.poly, value)
            for sign in weights:
                if sign.poly.shape[0] == right.shape[0]:
                    dual = algebra.alphabet.inverse(sign.poly)
                    yield bound("cauchy-schwarz-dual", sign, left, right, dual, value)
                    yield bound("cauchy-schwarz-dual", sign, right, left, dual, value)
    # A partial covariance is a form in the residuals.
    vectors = [
        flip(v) for v in map(algebra.letter, prover.equations.of_kind("variable")) if is_omega(v.shape[1])
    ]
    for sign in prover.having(SEMIDEFINITE) if len(value.terms) > 1 else ():
        for left, right in combinations(vectors, 2) if is_omega(sign.poly.shape[0]) else ():
            if left.shape == right.shape:
                yield bound(
                    "cauchy-schwarz", sign, left, right, sign.poly, trace(flip(left) @ sign.poly @ right)
                )


def _cycles(prover: Prover, value: Poly) -> list[list[Poly]]:
    """The factors under the trace. They start at a dimension of 1 if there is one, and else anywhere."""
    scalars, factors = prover.structure.cycle(value) or ([], [])
    if scalars or len(factors) > _LONGEST_CYCLE:
        return []
    rotations = [factors[cut:] + factors[:cut] for cut in range(len(factors))]
    return [rotation for rotation in rotations if rotation[0].shape[0] is ONE] or rotations
