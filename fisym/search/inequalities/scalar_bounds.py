"""Inequalities between products of scalars: divide by a simpler one, and sign the quotient and the rest."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, permutations
from typing import TYPE_CHECKING

from fisym.kernel.polynomials import Monomial, Poly, identity, number
from fisym.kernel.theorems import Fact
from fisym.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.search.algebra import is_square, product, scalar
from fisym.search.determinants import splitting
from fisym.search.rewriting.completion import divide
from fisym.search.words import distinct, words_in
from fisym.terms.dimensions import ONE

if TYPE_CHECKING:
    from fisym.search.probing.samples import Sample
    from fisym.search.prover import Prover

# A scalar that is believed to be nonnegative, and how to prove that.
_Bound = tuple[Poly, Callable[[], Fact | None]]

_MOST_TERMS = 60
_MOST_DIVISIONS = 4


def by_division(prover: "Prover", goal: Poly, strict: bool) -> Fact | None:
    algebra, form = prover.algebra, prover.normal(goal)
    is_product = any(len(scalars) > form.is_scalar for _, scalars in form.terms)
    if not (is_product and len(form.terms) <= _MOST_TERMS and prover.scope.probe.sample(form).is_known):
        return None
    divisions = [
        (len(rest.terms), len(quotient.terms), quotient, rest, derive)
        for bound, derive in _bounds(prover, form)
        for quotient, rest in dict.fromkeys(_divisions(form, prover.normal(bound)))
        if len(rest.terms) <= len(form.terms) + 2
        and prover.may_have_sign(rest)
        and prover.may_have_sign(quotient)
    ]
    for *_, quotient, rest, derive in sorted(divisions, key=lambda found: found[:2])[:_MOST_DIVISIONS]:
        factor = prover.lemma(quotient, strict and not rest.terms)
        bound = factor and derive()
        if factor and bound:
            multiple = algebra.scale(algebra.trace(bound), factor)
            if remainder := prover.lemma(rest, strict and multiple.predicate != DEFINITE):
                return prover.transport(algebra.add([multiple, remainder]), goal)
    return None


def _divisions(form: Poly, divisor: Poly) -> Iterator[tuple[Poly, Poly]]:
    """For each monomial of the divisor, a quotient that cancels its multiples in the form, and the rest."""
    for lead, size in divisor.terms.items() if divisor.is_scalar else ():
        if lead[1] and (terms := _quotient_terms(form, lead, size)):
            quotient = Poly(terms, form.shape)
            yield quotient, form - quotient.scaled(divisor)


def _quotient_terms(form: Poly, lead: Monomial, size: Fraction | int) -> dict[Monomial, Fraction | int]:
    rests = ((word, divide(scalars, lead[1]), value) for (word, scalars), value in form.terms.items())
    return {(word, rest): Fraction(value) / size for word, rest, value in rests if rest is not None}


def _bounds(prover: "Prover", form: Poly) -> Iterator[_Bound]:
    algebra = prover.algebra
    atoms = [scalar(letter) for letter in dict.fromkeys(c for _, scalars in form.terms for c in scalars)]
    written = [prover.normal(poly) for poly in prover.structure.terms if poly.shape == (ONE, ONE)]
    linear = [poly for poly in written if poly.terms and all(len(s) == 1 for _, s in poly.terms)]
    values = list(dict.fromkeys([*atoms, *linear]))[:14]
    instances = islice(_cauchy_schwarz(prover, form, values), 30 * form.is_scalar)
    for fact in (*_stated(prover), *_of_products(prover, atoms * form.is_scalar), *instances):
        yield fact.poly, partial(next, iter([fact]), fact)
    for letter in prover.equations.of_kind("dimension"):
        yield (
            scalar(letter) - number(1),
            partial(algebra.of_order, "dimension", algebra.letters[letter].label),
        )
    for large, small in (*permutations([*values, number(1)], 2), *((atom, number(0)) for atom in atoms)):
        if prover.may_have_sign(large - small):
            yield large - small, partial(prover.lemma, large - small, False)


def _stated(prover: "Prover") -> Iterator[Fact]:
    """Scalars that were given, and the determinants of matrices of scalars that were."""
    for sign in prover.having(SEMIDEFINITE, DEFINITE):
        if sign.poly.shape == (ONE, ONE):
            yield sign
        elif set(prover.algebra.partition_of(prover.equations.normal(sign.poly))) == {ONE}:
            value = prover.algebra.alphabet.determinant(sign.poly)
            prover.equations.notice(value)
            splitting.relate(prover, value)
            yield from filter(None, [prover.signs.of(value)])


def _of_products(prover: "Prover", atoms: list[Poly]) -> Iterator[Fact]:
    """tr M² lies between (tr M)²/n and (tr M)², for M = √S T √S with the eigenvalues of ST."""
    algebra = prover.algebra
    for atom in atoms:
        _, factors = prover.structure.cycle(atom) or ([], [])
        weight = prover.signs.of(factors[0]) if len(factors) > 1 else None
        if weight and (sign := prover.signs.of(product(factors[1:]))):
            inner = algebra.congruence(sign, prover.signs.root(weight))
            unit = algebra.weak(algebra.of_order("identity", inner.poly.shape[0]))
            yield algebra.law("cauchy-schwarz", unit, P=unit.poly, A=unit.poly, B=inner.poly)
            yield prover.traces.of_product(inner, algebra.law("trace-bound", inner, P=inner.poly))


def _cauchy_schwarz(prover: "Prover", form: Poly, values: list[Poly]) -> Iterator[Fact]:
    """The instances in which tr A'PA is one of the values, and so is tr A'PB or tr B'PB."""
    algebra, sample = prover.algebra, prover.scope.probe.sample
    known = [sample(value) for value in values]
    frames = {frame: sample(frame) for frame in _frames(prover, form)}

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


def _frames(prover: "Prover", form: Poly) -> list[Poly]:
    """The endings of the words in the traces and of the written products. Columns, if there are any."""
    algebra, structure = prover.algebra, prover.structure
    words = words_in(prover, form)
    frames = [algebra.word(word[cut:]) for word in words for cut in range(len(word))]
    for poly in structure.terms:
        for _, matrices in structure.factorings(poly):
            for factors in (matrices, [algebra.transpose(factor) for factor in reversed(matrices)]):
                frames += [product(factors[cut:]) for cut in range(len(factors))]
    columns = [frame for frame in frames if frame.shape[1] == ONE != frame.shape[0]]
    frames = columns or [*(identity(frame.shape[0]) for frame in frames), *frames]
    frames = sorted(dict.fromkeys(frames), key=lambda frame: sum(len(word) for word, _ in frame.terms))
    for sign in prover.having(SEMIDEFINITE, DEFINITE):
        sizes = algebra.partition_of(prover.equations.normal(sign.poly))
        for slot in algebra.alphabet.slots(sizes) if sizes else ():
            fitting = [frame for frame in frames[:8] if frame.shape[0] == slot.shape[1]]
            frames[:0] = [slot @ frame for frame in fitting] or [slot]
    return distinct(prover, frames)[:24]


def _bases(prover: "Prover", frames: list[Poly]) -> list[Fact]:
    algebra = prover.algebra
    units = [identity(size) for size in dict.fromkeys(frame.shape[0] for frame in frames)]
    stated = [sign.poly for sign in prover.having(SEMIDEFINITE, DEFINITE)]
    matrices = [*units, *stated, *prover.structure.terms, *map(algebra.letter, prover.equations.noticed)]
    signs = (prover.signs.of(m) for m in dict.fromkeys(matrices) if is_square(m) and m.shape != (ONE, ONE))
    return list(islice(filter(None, signs), 16))
