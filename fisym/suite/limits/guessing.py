"""Guesses bounds and identities from numbers: rates from families, and the rest from models in floats."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations_with_replacement, islice
from math import ceil, inf, sqrt
from operator import mul
from random import Random
from typing import Any

import numpy as np

from fisym.errors import InputError
from fisym.instances.families import Found
from fisym.instances.models.builder import Builder
from fisym.instances.models.plan import plan_for
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms.nodes import Coordinate, Identity, Matrix, Named, Number, Power, Product, Term, as_term
from fisym.logic.terms.notation import Quotient, Size
from fisym.logic.terms.relations import Comparison, Relation, Tends
from fisym.logic.terms.setting import Setting
from fisym.logic.terms.vocabulary import absolute, eigmax, eigmin, norm, size
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.floats import Floats
from fisym.numeric.germs import Germ, Ratio, Surd
from fisym.numeric.meter import Meter
from fisym.suite.limits.magnitudes import Magnitude

_MODELS = 24
_MODEL_STEPS = 300_000
_STYLES = ("generic", "fractions", "fractions")
_LARGEST_ORDER = 16
_MOST_FACTORS = 3
_LARGEST_DENOMINATOR = 100
_MOST_ATOMS = 10
_NUMBERS = (1, 2, 4)
_TOLERANCE = 1e-7
_MOST_MODELS = 0.7
# In ranking bounds, one more factor weighs as much as being looser by this much in the logarithm.
_FACTOR_COST = 0.5


class Guesses:
    def __init__(self, setting: Setting, limit: Tends, families: Sequence[Found]) -> None:
        self._setting, self._limit, self._families = setting, limit, families
        self._known: dict[Term, list[tuple[int, Fraction | float, float]]] = {}
        self._orders: dict[Term, list[Fraction | float]] = {}
        self.driver = Magnitude.of(limit.driver, -1 if limit.at_zero else 1)

    def order(self, term: Term) -> Fraction | float | None:
        """Of a scalar, or of a matrix's norm, on the family where it is highest. None if none tells."""
        return max(self.orders(term), default=None)

    def least_order(self, term: Term) -> Fraction | float:
        return min(self.orders(term), default=-inf)

    def orders(self, term: Term) -> list[Fraction | float]:
        if term not in self._orders:
            self._orders[term] = found = []
            for _, members, _ in self._families:
                with suppress(InputError, OverflowError):
                    found.append(
                        members.order_of_norm(term) / abs(Fraction(members.order_of_norm(self._limit.driver)))
                    )
        return self._orders[term]

    @cached_property
    def spoken_of(self) -> list[Term]:
        """The terms that the driver and the hypotheses compare, and those inside them."""

        def inside(term: Term) -> Iterator[Term]:
            for operand in () if type(term) is Named else term.operands:
                yield from inside(operand)
            yield term

        sides = [side for h in self._setting.hypotheses if isinstance(h, Comparison) for side in h.operands]
        return list(dict.fromkeys(term for side in (self._limit.driver, *sides) for term in inside(side)))

    def root(self, bound: Magnitude) -> Magnitude | None:
        """Of a fixed multiple of a whole power of the driver."""
        motion, half = self._limit.motion, Fraction(1, 2)
        for factor, power in bound.factors.items():
            if power.denominator > 1 or not (motion.is_fixed(factor) or motion.is_driver(factor)):
                return None
        number = Magnitude() if bound.number == 1 else Magnitude.of(as_term(bound.number))
        return (number * Magnitude(bound.factors, order=bound.order)) ** half

    def is_zero(self, term: Term, beside: Term | None = None) -> bool:
        """Exactly, or up to the rounding in a term of which it is a part."""
        if beside is not None:
            return self.agree(beside, beside - term) or self.is_zero(beside)
        values = [x for x in self._values(term) if np.isfinite(x).all()]
        return bool(values) and not any(x.any() for x in values)

    @cached_property
    def written(self) -> list[Term]:
        relations = (self._limit, *self._setting.hypotheses)
        return list(dict.fromkeys(term for relation in relations for term in relation.walk()))

    @cached_property
    def atoms(self) -> list[Term]:
        """The written matrices that are variables, abbreviations or inverses."""
        matrices = (term for term in self.written if term.shape and not term.is_random)
        return [t for t in matrices if isinstance(t, Matrix | Named | Inverse)]

    def exactly(self, scalar: Term) -> Magnitude | None:
        """The scalar, if it is a product of powers of numbers, dimensions, the driver and fixed terms."""
        motion = self._limit.motion
        if type(scalar) is Number:
            return Magnitude(number=scalar.value) if scalar.value > 0 else None
        if motion.is_driver(scalar) or motion.is_root_of_driver(scalar):
            return self.driver ** (1 if motion.is_driver(scalar) else Fraction(1, 2))
        if type(scalar) is Quotient:
            return self.exactly(scalar.meaning)
        if type(scalar) in (Product, Power, Inverse) and not any(part.shape for part in scalar.operands):
            parts = [self.exactly(part) for part in scalar.operands]
            if all(parts):
                exponent = scalar.exponent if type(scalar) is Power else -1 if type(scalar) is Inverse else 1
                return reduce(mul, filter(None, parts)) ** exponent
        is_atom = type(scalar) is Size or (
            motion.is_fixed(scalar) and not scalar.shape and self.sign(scalar) > 0
        )
        return Magnitude.of(scalar) if is_atom else None

    def stated_bounds(self, matrix: Term, side: int) -> Iterator[Magnitude]:
        """What the driver or a hypothesis about the matrix suggests as a ceiling, or with −1 as a floor."""
        scalar = matrix if not matrix.shape else norm(matrix) if side > 0 else eigmin(matrix)
        about = [h for h in self._setting.hypotheses if isinstance(h, Comparison) and matrix in h.walk()]
        sides = [part for hypothesis in about for part in hypothesis.operands]
        if matrix.shape and matrix in self._limit.driver.walk():
            sides.append(self._limit.driver)
        for bound in filter(None, map(self.exactly, map(_coefficient_of_identity, sides))):
            if self.sign(side * (bound.term - scalar)) > 0 or self.agree(bound.term, scalar):
                yield bound

    def compared_with(self, term: Term, side: int) -> Iterator[Term]:
        """What a hypothesis puts above the term, or with −1 below it."""
        for hypothesis in self._setting.hypotheses:
            if isinstance(hypothesis, Comparison) and hypothesis.sign != "!=" and term in hypothesis.operands:
                (other,) = set(hypothesis.operands) - {term} or {term}
                is_above = (other == hypothesis.left) == (">" in hypothesis.sign)
                if not self.is_zero(other) and (hypothesis.sign == "==" or is_above == (side > 0)):
                    yield other

    def agree(self, left: Term, right: Term) -> bool:
        """On most models, since some are too ill-conditioned for floats."""
        if left.shape != right.shape:
            return False
        pairs = zip(self._values(left), self._values(right), strict=True)
        close = [abs(x - y).max() <= _TOLERANCE * abs(x).max() for x, y in pairs if np.isfinite(x + y).all()]
        return sum(close) > _MOST_MODELS * len(close)

    def number(self, scalar: Term) -> Term | None:
        """The small fraction that the scalar seems always to be."""
        values = [x for x in self._scalars(scalar) if np.isfinite(x)]
        guess = as_term(Fraction(values[0]).limit_denominator(_LARGEST_DENOMINATOR)) if values else None
        return guess if guess is not None and self.agree(guess, scalar) else None

    def fractional_form(self, scalar: Term) -> Term | None:
        """(ad + b)/(cd + e) with small whole coefficients, if the scalar seems to be that of the driver d."""
        driver = self._limit.driver
        f, d = self._scalars(scalar), self._scalars(driver)
        rows = np.array([d, np.ones_like(d), -f * d, -f]).T
        rows = rows[np.isfinite(rows).all(axis=1)]
        if len(rows) <= 4:
            return None
        null = np.linalg.svd(rows / abs(rows).max(axis=1, keepdims=True))[2][-1]
        a, b, c, e = (
            Fraction(x).limit_denominator(_LARGEST_DENOMINATOR) for x in null / null[abs(null).argmax()]
        )
        sign = 1 if (c or e) > 0 else -1
        top, bottom = (_linear(sign * slope, driver, sign * rest) for slope, rest in ((a, b), (c, e)))
        return top / bottom if (c or e) and self.agree(scalar, top / bottom) else None

    def vanishes(self, term: Term) -> bool:
        order = self.order(term)
        return order is not None and order < 0

    def sign(self, term: Term) -> int:
        """1 or −1 if it looks semidefinite with that sign, and otherwise 0."""
        if term.size[0] != term.size[1] or not (
            values := [x for x in self._values(term) if np.isfinite(x).all()]
        ):
            return 0
        noise = [_TOLERANCE * (1e-3 + abs(x).max()) for x in values]
        if any(abs(x - x.T).max() > small for x, small in zip(values, noise, strict=True)):
            return 0
        spectra = [np.linalg.eigvalsh(x) for x in values]
        holding = (
            s for s in (1, -1) if all((s * e > -small).all() for e, small in zip(spectra, noise, strict=True))
        )
        return next(holding, 0)

    def is_regular(self, term: Term) -> bool:
        square = term.size[0] == term.size[1]
        return square and all(
            np.isfinite(x).all() and np.linalg.matrix_rank(x) == len(x) for x in self._values(term)
        )

    def upper_bounds(self, term: Term) -> list[Magnitude]:
        """On a scalar's size or a matrix's norm. The simplest and tightest come first."""
        order = self.order(term)
        if order is None or order == -inf:
            return []
        power = self.driver ** (Fraction(ceil(2 * order), 2) * self.driver.order)
        sizes = [np.linalg.norm(x, 2) if np.isfinite(x).all() else np.nan for x in self._values(term)]
        leading = [lead if own == power.order else np.nan for lead, own in self._leading(term)]
        return self._fitted(np.array([*sizes, *leading]), power, 1)

    def lower_bounds(self, scalar: Term) -> Iterator[Term]:
        """That diverge: a multiple of a power of the driver, perhaps less a constant."""
        orders = [order for _, order, _ in self._asymptotes(scalar)]
        if not orders or min(orders) < Fraction(1, 2):
            return
        power = self.driver ** (Fraction(int(2 * min(orders)), 2) * self.driver.order)
        values = self._scalars(scalar)
        leading = [lead if own == power.order else np.nan for lead, own in self._leading(scalar)]
        yield from (bound.term for bound in self._fitted(np.array([*values, *leading]), power, -1)[:2])
        for bound in self._fitted(np.array([*values * np.nan, *leading]), power, -1)[:2]:
            shortfall = np.array([*self._scalars(bound.term) - values, *[np.nan] * len(leading)])
            yield from (bound.term - rest.term for rest in self._fitted(shortfall, Magnitude(), 1)[:2])

    def _fitted(self, needed: Any, power: Magnitude, side: int) -> list[Magnitude]:
        """Multiples of the power that lie above what is needed on every model and family, or below it."""
        with np.errstate(all="ignore"):
            excess = np.log(needed / self._samples(power))
            if side < 0 and (needed <= 0).any():
                return []
            known, ranked = np.isfinite(excess), []
            for coefficient, logarithms in self._coefficients if known.any() else ():
                slack = side * (logarithms - excess)[known]
                slack = slack[np.isfinite(slack)]
                number = next(
                    (k for k in _NUMBERS if slack.size and slack.min() + np.log(k) > -_TOLERANCE), None
                )
                if number is not None:
                    length = sum(map(abs, coefficient.factors.values())) + (number > 1)
                    cost = np.median(slack) + np.log(number) + _FACTOR_COST * length
                    ranked.append(
                        (round(cost, 6), Magnitude(number=Fraction(number) ** side) * coefficient * power)
                    )
        return [bound for _, bound in sorted(ranked, key=lambda pair: pair[0])]

    @cached_property
    def _coefficients(self) -> list[tuple[Magnitude, Any]]:
        """Products of a few fixed quantities and their reciprocals, with their logarithms on the samples."""
        units = [Magnitude.of(atom) ** power for atom, power in islice(self._atoms(), 2 * _MOST_ATOMS)]
        with np.errstate(all="ignore"):
            logarithms = [np.log(self._samples(unit)) for unit in units]
        found: list[tuple[Magnitude, Any]] = [(Magnitude(), np.zeros(len(self._samples(Magnitude()))))]
        for count in range(1, _MOST_FACTORS + 1):
            for chosen in combinations_with_replacement(range(len(units)), count):
                product = Magnitude()
                for place in chosen:
                    product *= units[place]
                if sum(map(abs, product.factors.values())) == count:
                    found.append((product, sum(logarithms[place] for place in chosen)))
        return found

    def _atoms(self) -> Iterator[tuple[Term, int]]:
        motion = self._limit.motion
        sizes = sorted((name for name in motion.sizes if not name.is_Integer), key=str)
        for name in dict.fromkeys([*self._limit.fixed, *map(size, sizes)]):
            if name.is_random or type(name) is Coordinate:
                continue
            is_positive = self.sign(name) > 0
            if name.shape is None:
                large = small = name if is_positive else absolute(name)
            else:
                large, small = (eigmax(name), eigmin(name)) if is_positive else (norm(name), norm(name))
            yield large, 1
            if self.is_regular(name) and (is_positive or name.shape is None):
                yield small, -1
                if small != large:
                    yield small, 1
                    yield large, -1

    def _samples(self, magnitude: Magnitude) -> Any:
        """Its values on the models, and then its leading coefficients on the families."""
        product = np.ones(len(self._scalars(self._limit.driver)) + len(self._families))
        for factor, power in magnitude.factors.items():
            leading = [lead for lead, _ in self._leading(factor)]
            product = product * np.array([*self._scalars(factor), *leading]) ** float(power)
        return product

    def _leading(self, term: Term) -> list[tuple[float, Fraction | float | None]]:
        known = {place: (lead, order) for place, order, lead in self._asymptotes(term)}
        return [known.get(place, (np.nan, None)) for place in range(len(self._families))]

    def _asymptotes(self, term: Term) -> list[tuple[int, Fraction | float, float]]:
        if term not in self._known:
            self._known[term] = list(self._measured(term))
        return self._known[term]

    def _measured(self, term: Term) -> Iterator[tuple[int, Fraction | float, float]]:
        """For each family on which the term is known: its place, and the term's order and coefficient."""
        scalar = term if term.shape is None else norm(term)
        for place, (_, members, _) in enumerate(self._families):
            with suppress(InputError, OverflowError):
                value, driver = members.number(scalar), members.number(self._limit.driver)
                order = value.order / abs(Fraction(driver.order)) if value.sign else -inf
                yield place, order, abs(_leading_coefficient(value))

    def _scalars(self, term: Term) -> Any:
        return np.array([x[0, 0] for x in self._values(term)])

    def _values(self, term: Term) -> list[Any]:
        with np.errstate(all="ignore"), suppress(InputError):
            return [stack[0] for stack in self._floats.value(term)] if self._floats.algebra.counts else []
        return [np.full((1, 1), np.nan)] * len(self._floats.algebra.counts)

    @cached_property
    def _floats(self) -> Any:
        instances = [candidate.instance() for candidate in islice(self._candidates(), _MODELS)]

        def batch(matrices: Sequence[Any]) -> list[Any]:
            return [np.array([[[float(x) for x in row] for row in matrix.tolist()]]) for matrix in matrices]

        known = {
            v: batch([i.values[v] for i in instances]) for v in (instances[0].values if instances else ())
        }
        gram = batch([i.gram for i in instances]) if instances and instances[0].gram is not None else None
        return Evaluator(Floats([(1, instance.dimensions) for instance in instances]), known, gram)

    def _candidates(self) -> Iterator[Any]:
        """Models whose dimensions are not 1 come first, since they tell words apart."""
        far_out: list[Relation] = [self._limit.driver > 0, *self._limit.provisos]
        setting = Setting(
            (*self._setting.hypotheses, *far_out), self._setting.recipes, self._setting.drawn_as
        )
        plan, random, meter = plan_for(setting, [self._limit], coupled=True), Random(0), Meter(_MODEL_STEPS)
        builder = Builder(plan, random, meter)
        choices = [plan.sizes.pick(random, 4) for _ in range(2 * _MODELS)] if plan.sizes.smallest else []
        for number, sizes in enumerate(
            sorted(choices[:_MODELS], key=lambda s: s.count(1)) + choices[_MODELS:]
        ):
            if meter.spent < meter.limit and sum(sizes) <= _LARGEST_ORDER:
                with suppress(InputError):
                    if candidate := builder.attempt(sizes, _STYLES[number % len(_STYLES)]):
                        yield candidate


def _coefficient_of_identity(term: Term) -> Term:
    if type(term) is Identity:
        return as_term(1)
    if type(term) is Quotient:
        return _coefficient_of_identity(term.operands[0]) / term.operands[1]
    if type(term) is Product and [type(part) for part in term.operands if part.shape] == [Identity]:
        return Product(*[part for part in term.operands if not part.shape])
    return term


def _linear(slope: Fraction, term: Term, rest: Fraction) -> Term:
    if not slope:
        return as_term(rest)
    multiple = term if slope == 1 else slope * term
    return multiple + rest if rest > 0 else multiple - -rest if rest else multiple


def _leading_coefficient(value: Germ) -> float:
    if isinstance(value, Ratio):
        return float(value.top.leading_coefficient())
    assert isinstance(value, Surd)
    root = _leading_coefficient(value.b) * sqrt(_leading_coefficient(value.c))
    terms = [(value.a.order, _leading_coefficient(value.a)), (value.b.order + value.c.order / 2, root)]
    top = max(order for order, _ in terms)
    if top == value.order:
        return sum(lead for order, lead in terms if order == top)
    # The leading terms cancel, and those of a − b√c add up.
    return _leading_coefficient(value.a * value.a - value.b * value.b * value.c) / (2 * terms[0][1])
