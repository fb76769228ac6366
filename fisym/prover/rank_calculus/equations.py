"""Equations that tie the rank of a matrix to those of simpler ones."""

from collections.abc import Iterator
from functools import partial
from itertools import product as pairs

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.translation import INJECTIVE, SEMIDEFINITE
from fisym.logic.operators.kronecker import Kronecker
from fisym.prover.algebra import is_square, product, scalar_product
from fisym.prover.rank_calculus.forms import MOST_FACTORS, MOST_SUMMANDS, SEARCH_STEPS, Forms, Step

# With more blocks than this, the orders of elimination are too many to try.
_FEW_BLOCKS = 4


def equations(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """The likeliest first. A rule that takes off a factor leaves nothing more to say."""
    for rule in (_full, _letter, _kronecker, _full_factor):
        if step := rule(forms, matrix):
            forms.settled.add(matrix)
            yield step
            return
    if forms.has_blocks(matrix):
        yield from _eliminations(forms, matrix)
        yield from _grams(forms, matrix)
        return
    yield from _inner_inverses(forms, matrix)
    yield from _grams(forms, matrix)
    if (form := forms.prover.normal(matrix)) != matrix:
        yield Step([forms.same(matrix, form)], [form])
    yield from _cleared(forms, matrix)
    yield from _updates(forms, matrix)
    if len(matrix.terms) > 1 and is_square(matrix):
        search = partial(forms.prover.afresh().ranks.injective, matrix, 1)
        if rank := forms.prover.budget.within(SEARCH_STEPS, search):
            yield Step([forms.cite("rank-full", rank, A=matrix)])


def _full(forms: Forms, matrix: Poly) -> Step | None:
    for side in dict.fromkeys((matrix, forms.flip(matrix))):
        if rank := forms.prover.ranks.injective(side, 0):
            return Step([forms.cite("rank-full", rank, A=side)])
    return None


def _letter(forms: Forms, matrix: Poly) -> Step | None:
    letter = forms.algebra.lone_letter(matrix)
    if letter and letter.kind == "transpose":
        return _letter(forms, letter.arguments[0])
    if letter and letter.kind == "named" and (same := forms.same(matrix, letter.arguments[0])):
        return Step([same], letter.arguments)
    if letter and letter.kind == "pseudoinverse":
        return Step([forms.cite("rank-pinv", A=letter.arguments[0])], letter.arguments)
    return None


def _kronecker(forms: Forms, matrix: Poly) -> Step | None:
    letter = forms.algebra.lone_letter(matrix)
    written = forms.prover.structure.operands(matrix, Kronecker)
    parts = letter.arguments if letter and letter.kind == Kronecker.name else written
    return Step([forms.cite("kron-rank", A=parts[0], E=parts[1])], parts) if parts else None


def _full_factor(forms: Forms, matrix: Poly) -> Step | None:
    ranks = forms.prover.ranks
    scalars, factors = forms.factoring(matrix)
    if scalars and factors:
        multiple, rest = scalar_product(scalars), forms.whole(factors)
        rank = ranks.injective(multiple, 0)
        return Step([forms.cite("rank-multiple", rank, c=multiple, A=rest)], [rest]) if rank else None
    flipped = forms.algebra.transposes(factors)
    for cut in range(len(factors) - 1, 0, -1):
        if rank := ranks.product(factors[:cut]):
            rest = forms.whole(factors[cut:])
            return Step([forms.cite("rank-left-factor", rank, A=rank.poly, C=rest)], [rest])
        if rank := ranks.product(flipped[:cut]):
            rest = forms.whole(factors[:-cut])
            return Step([forms.cite("rank-right-factor", rank, A=rest, C=forms.flip(rank.poly))], [rest])
    return None


def _grams(forms: Forms, matrix: Poly) -> Iterator[Step]:
    scalars, factors = forms.factoring(matrix)
    if not scalars:
        yield from filter(None, map(partial(_gram, forms), (factors, forms.algebra.transposes(factors))))


def _gram(forms: Forms, factors: list[Poly]) -> Step | None:
    """A product that begins with A'A, with A'PA, or with the root of P."""
    algebra = forms.algebra
    for length, weights in pairs(range(len(factors) // 2, 0, -1), (0, 1)):
        mirror, rest = algebra.transposes(factors[:length]), factors[2 * length + weights :]
        if factors[length + weights : 2 * length + weights] == mirror:
            values = {"A": product(mirror), "C": product([identity(mirror[-1].shape[1]), *rest])}
            if not weights:
                return Step([forms.cite("rank-gram", **values)], [forms.whole([*mirror, *rest])])
            if sign := forms.prover.signs.of(factors[length]):
                instance = forms.cite("rank-weighted-gram", algebra.weak(sign), P=sign.poly, **values)
                return Step([instance], [forms.whole([sign.poly, *mirror, *rest])])
    first = algebra.lone_letter(factors[0]) if factors else None
    if first and first.kind == "root":
        sign = forms.prover.scope.existence(SEMIDEFINITE, square := first.arguments[0])
        values = {"P": square, "A": product([identity(square.shape[1]), *factors[1:]])}
        if sign:
            return Step([forms.cite("rank-root", sign, **values)], [forms.whole([square, *factors[1:]])])
    return None


def _eliminations(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """Eliminating with a block leaves its Schur complement."""
    prover = forms.prover
    rows, columns = forms.slots(matrix), forms.slots(forms.flip(matrix))
    pivots = [(prover.normal(forms.flip(r) @ matrix @ c), r, c) for r, c in pairs(rows, columns)]
    most = None if len(pivots) <= _FEW_BLOCKS else 1
    pivots = [pivot for pivot in pivots if pivot[0].terms]
    pivots.sort(key=lambda pivot: (not _is_invertible(forms, pivot[0]), len(pivot[0].terms)))
    for cell, row, column in pivots[:most]:
        outer = column @ _inner_inverse(forms, cell) @ forms.flip(row)
        if is_outer := prover.zero(outer @ matrix @ outer - outer):
            rest = matrix - matrix @ outer @ matrix
            complement = forms.in_blocks(rest, rows, columns)
            reduction = forms.cite("rank-reduction", is_outer, A=matrix, D=outer)
            trace = forms.algebra.alphabet.trace(matrix @ outer)
            yield Step([reduction, forms.same(rest, complement)], [cell, complement], trace)


def _is_invertible(forms: Forms, matrix: Poly) -> bool:
    return is_square(matrix) and forms.prover.ranks.injective(matrix, 0) is not None


def _inner_inverse(forms: Forms, matrix: Poly) -> Poly:
    return (forms.prover.ranks.inverse(matrix) if is_square(matrix) else None) or forms.pinv(matrix)


def _inner_inverses(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """The rank is tr AG for any G with AGA = A. Likely are multiples of I, and a summand's inverse."""
    prover, guesses = forms.prover, []
    if is_square(matrix):
        guesses.append(identity(matrix.shape[0]))
    for first, rest in forms.splits(matrix)[:1]:
        if _is_invertible(forms, first) or _is_around(first, rest):
            guesses.append(_inner_inverse(forms, first))
    for guess in dict.fromkeys(guesses):
        prover.matcher.notice(matrix, guess)
        prover.settle(matrix @ guess @ matrix - matrix, [], SEARCH_STEPS // 10)
        ratio = prover.ratio(matrix, matrix @ guess @ matrix)
        inner = guess.scaled(number(ratio or 0))
        if ratio and (is_inner := prover.zero(matrix @ inner @ matrix - matrix)):
            if inner.constant == 1:
                instance = forms.cite("rank-idempotent", is_inner, P=matrix)
            else:
                instance = forms.cite("rank-by-inner-inverse", is_inner, A=matrix, D=inner)
            yield Step([instance], [], forms.algebra.alphabet.trace(matrix @ inner))
            return


def _cleared(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """A sum with inverses in it, times the matrices that they invert, may be a single product."""
    prover, letters = forms.prover, forms.algebra.letters
    inverses = [letters[c] for word, _ in matrix.terms for c in word if letters[c].kind == "inverse"]
    inverted = list(dict.fromkeys(letter.arguments[0] for letter in inverses))[:MOST_SUMMANDS]
    if len(matrix.terms) < 2 or not inverted:
        return
    lefts, rights = ([identity(n), *(m for m in inverted if m.shape[0] == n)] for n in matrix.shape)
    options = [(prover.normal(left @ matrix @ right), left, right) for left, right in pairs(lefts, rights)]
    for form, left, right in sorted(options[1:], key=lambda option: _bulk(forms, option[0]))[:2]:
        before, after = (prover.ranks.injective(side, 0) for side in (left, forms.flip(right)))
        if before and after and _bulk(forms, form) < _bulk(forms, matrix):
            kept = forms.cite("rank-outer-factors", before, after, L=left, A=matrix, C=right)
            yield Step([kept, forms.same(left @ matrix @ right, form)], [form])


def _bulk(forms: Forms, matrix: Poly) -> tuple[int, int]:
    letters = forms.algebra.letters
    return len(matrix.terms), sum(letters[c].kind == "inverse" for word, _ in matrix.terms for c in word)


def _updates(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """An invertible matrix plus a product. What that gives has this form again, and is left alone."""
    prover = forms.prover
    splits = forms.splits(matrix) if is_square(matrix) and matrix not in forms.updated else []
    for base, update in dict.fromkeys(order for split in splits for order in (split, split[::-1])):
        scalars, factors = forms.factoring(update)
        if 1 < len(factors) <= MOST_FACTORS and (rank := prover.ranks.injective(base, 0)):
            for cut in range(1, len(factors)):
                left, right = (
                    product(factors[:cut]).scaled(scalar_product(scalars)),
                    product(factors[cut:]),
                )
                inverse = forms.algebra.alphabet.inverse(base)
                prover.scope.established.setdefault((INJECTIVE, (base,)), rank)
                forms.updated.add(small := identity(right.shape[0]) + right @ inverse @ left)
                yield Step([forms.cite("rank-update", rank, P=base, A=left, D=right)], [small])


def _is_around(outer: Poly, matrix: Poly) -> bool:
    """Whether the matrix looks like A·X·A, with A the `outer` one."""
    ends = tuple(word for word, _ in outer.terms)
    return all(word.startswith(ends) and word.endswith(ends) for word, _ in matrix.terms)
