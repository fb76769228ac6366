"""The entrywise product, mostly by way of diag."""

from collections.abc import Callable

from fisym.logic.operators.eigenvalues import LeastEigenvector
from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import diagonal, equal, full_column_rank
from fisym.logic.terms.schema import A, B, P, Q, e, k, n, r, v
from fisym.logic.terms.vocabulary import I, diag, diagvec, eigmax, eigmin, hadamard, inv, ones, size, sqrt, tr
from fisym.prover.derivations import Ground, Grounds, calc, show
from fisym.prover.lemmas import diagonals
from fisym.prover.lemmas.eigenvalues import SIGNS
from fisym.prover.textbook import law, lemma

y, z, C = Matrix("y", n, 1), Matrix("z", k, 1), Matrix("C", n, k)
_ENTRIES, _SCHUR = "entry by entry", "Schur's product theorem"
_PRODUCTS = "each sums the products of entries"


@lemma(_ENTRIES, equal(hadamard(v, y), diag(v) @ y), on=[hadamard(v, y)], backwards=False)
def hadamard_of_columns() -> Grounds:
    return []


@lemma(_ENTRIES, equal(hadamard(v @ z.T, A), diag(v) @ A @ diag(z)), on=[hadamard(v @ z.T, A)], proper=[n, k])
def hadamard_with_outer_product() -> Grounds:
    return []


@lemma(_ENTRIES, diagonal(Q), equal(hadamard(Q, P), Q @ diag(P)), on=[hadamard(Q, P)])
def hadamard_with_diagonal() -> Grounds:
    return []


@lemma(
    _ENTRIES,
    diagonal(Q),
    equal(hadamard(Q @ A, B), Q @ hadamard(A, B)),
    on=[hadamard(Q @ A, B)],
    proper=[Q, A, n, k],
)
def hadamard_of_scaled() -> Grounds:
    return []


@lemma(
    _ENTRIES, equal(diag(hadamard(P, Q)), diag(P) @ diag(Q)), on=[diag(hadamard(P, Q)), tr(hadamard(P, Q))]
)
def diag_of_hadamard() -> Grounds:
    return []


@lemma(
    _ENTRIES,
    *(diagonal(Q), equal(tr(v.T @ Q @ y), tr(ones(n).T @ Q @ hadamard(v, y)))),
    on=[(hadamard(v, y), tr(v.T @ Q @ y)), tr(ones(n).T @ Q @ hadamard(v, y))],
    backwards=False,
)
def diagonal_form() -> Grounds:
    return _trace_by_entries(Q @ y @ v.T, Q @ hadamard(v, y) @ ones(n).T)


_SQUARED = tr(ones(n).T @ Q @ hadamard(v, v))


@lemma("a weighted sum of squares", diagonal(Q), Q > 0, full_column_rank(v), _SQUARED > 0)
def weighted_squares() -> Grounds:
    return calc(_SQUARED).eq(tr(v.T @ Q @ v), by=diagonal_form(Q=Q, v=v, y=v)).gt(0)


@lemma(_ENTRIES, equal(diag(hadamard(v, y)), diag(v @ y.T)), on=[diag(hadamard(v, y))])
def diag_of_entrywise_column() -> Grounds:
    return []


@lemma(
    "a square is not negative",
    diag(hadamard(v, v)) >= 0,
    on=[diag(hadamard(v, v))],
    use="always",
    backwards=False,
)
def diag_of_squares() -> Grounds:
    return calc(diag(hadamard(v, v))).eq(diag(v) @ diag(v)).ge(0)


def _trace_by_entries(first: Term, second: Term) -> Grounds:
    same = show(equal(diag(first), diag(second)))
    return [same, law("diag-trace", P=first), law("diag-trace", P=second)]


@lemma(
    "each row is summed with weights",
    equal(hadamard(A, B) @ z, diagvec(A @ diag(z) @ B.T)),
    on=[hadamard(A, B) @ z],
    proper=[n, k],
)
def hadamard_times_column() -> Grounds:
    rows = z @ e.T @ hadamard(A, B), diag(z) @ B.T @ e @ e.T @ A
    entry = show(equal(tr(rows[0]), tr(rows[1])), by=_trace_by_entries(*rows))
    gap = hadamard(A, B) @ z - diagvec(A @ diag(z) @ B.T)
    return [show(equal(gap.T @ e, 0), by=entry), law("columns", A=gap.T, w=e)]


@lemma(
    "each row sums the products of entries",
    equal(hadamard(A, B) @ ones(k), diagvec(A @ B.T)),
    on=[hadamard(A, B) @ ones(k)],
    proper=[n, k],
    using=[diagonals],
)
def hadamard_row_sums() -> Grounds:
    return [hadamard_times_column(A=A, B=B, z=ones(k)), show(equal(diag(ones(k)), I(k)))]


E, F = Matrix("E", n, r), Matrix("F", n, r)
_SUMS, _OTHER_SUMS = hadamard(A, B) @ ones(k), hadamard(E, F) @ ones(r)
_AS_DIAGONAL = diag(A @ B.T) @ diag(E @ F.T)


@lemma(
    "each row sums the products of entries",
    equal(tr(_SUMS.T @ _OTHER_SUMS), tr(_AS_DIAGONAL)),
    on=[tr(_SUMS.T @ _OTHER_SUMS)],
    proper=[n, k, r],
)
def product_of_row_sums() -> Grounds:
    columns = diagvec(A @ B.T).T @ diagvec(E @ F.T)
    return (
        calc(tr(_SUMS.T @ _OTHER_SUMS))
        .eq(tr(columns), by=[hadamard_row_sums(A=A, B=B), hadamard_row_sums(A=E, B=F)])
        .eq(tr(_AS_DIAGONAL), by=law("total-of-diagonal", Q=_AS_DIAGONAL))
    )


def _total(matrix: Term) -> Term:
    return tr(ones(n).T @ matrix @ ones(k))


@lemma(_PRODUCTS, equal(_total(hadamard(A, B)), tr(A.T @ B)), on=[_total(hadamard(A, B))], using=[diagonals])
def total_of_hadamard() -> Grounds:
    return (
        calc(_total(hadamard(A, B)))
        .eq(tr(ones(n).T @ diagvec(A @ diag(ones(k)) @ B.T)), by=hadamard_times_column(A=A, B=B, z=ones(k)))
        .eq(tr(diag(A @ diag(ones(k)) @ B.T)), by=law("total-of-diagonal", Q=diag(A @ diag(ones(k)) @ B.T)))
        .eq(tr(A.T @ B), by=show(equal(diag(ones(k)), I(k))))
    )


@lemma(
    _PRODUCTS,
    equal(tr(C.T @ hadamard(A, B)), tr(hadamard(C, A).T @ B)),
    on=[tr(C.T @ hadamard(A, B))],
    proper=[C, n, k],
)
def trace_with_hadamard() -> Grounds:
    triples = hadamard(C, hadamard(A, B)), hadamard(hadamard(C, A), B)
    return (
        calc(tr(C.T @ hadamard(A, B)))
        .eq(_total(triples[0]), by=total_of_hadamard(A=C, B=hadamard(A, B)))
        .eq(_total(triples[1]), by=show(equal(*triples)))
        .eq(tr(hadamard(C, A).T @ B), by=total_of_hadamard(A=hadamard(C, A), B=B))
    )


_SQUARES, _ROW_SUMS = hadamard(A, A), diag(A @ A.T)
_FOURTH_POWERS = tr(_SQUARES.T @ _SQUARES)


def _by_rows(gap: Term, in_one_row: Callable[[Term], Ground]) -> Grounds:
    """The sign of a trace, entry by entry. The reasons get the diagonal matrix of one row's squares."""
    row = A.T @ e
    squares = diag(row) @ diag(row)
    fourth = (
        calc((_SQUARES @ _SQUARES.T)[e, e])
        .eq(tr((squares @ ones(k)).T @ squares @ ones(k)), by=show(equal(_SQUARES.T @ e, squares @ ones(k))))
        .eq(tr(squares @ squares), by=law("total-of-diagonal", Q=squares @ squares))
    )
    second = (
        calc(tr(squares))
        .eq(tr(diag(row @ row.T)), by=law("diag-of-outer-product", v=row, y=row))
        .eq((A @ A.T)[e, e])
    )
    sums = calc((_ROW_SUMS @ _ROW_SUMS)[e, e]).eq((A @ A.T)[e, e] ** 2).eq(tr(squares) ** 2, by=second)
    each = show(gap[e, e] >= 0, by=[fourth, sums, in_one_row(squares)])
    return calc(tr(gap)).eq(tr(diag(gap))).ge(0, by=[each, law("diag-sign", P=gap, e=e)])


@lemma(
    "squares of nonnegative entries sum to at most the square of their sum",
    _FOURTH_POWERS <= tr(_ROW_SUMS @ _ROW_SUMS),
    on=[_FOURTH_POWERS],
    using=[diagonals],
)
def fourth_powers_at_most() -> Grounds:
    def in_one_row(squares: Term) -> Ground:
        gap = tr(squares) * I(k) - squares
        return show(
            tr(squares @ gap) >= 0,
            by=[law("trace-bound", P=squares), law("trace-of-product", P=squares, Q=gap)],
        )

    return _by_rows(_ROW_SUMS @ _ROW_SUMS - _SQUARES @ _SQUARES.T, in_one_row)


@lemma(
    "Cauchy–Schwarz",
    size(k) * _FOURTH_POWERS >= tr(_ROW_SUMS @ _ROW_SUMS),
    on=[_FOURTH_POWERS],
    using=[diagonals],
)
def fourth_powers_at_least() -> Grounds:
    gap = size(k) * _SQUARES @ _SQUARES.T - _ROW_SUMS @ _ROW_SUMS
    return _by_rows(gap, lambda squares: law("cauchy-schwarz", P=I(k), A=I(k), B=squares))


@lemma(_SCHUR, P >= 0, Q >= 0, hadamard(P, Q) >= 0, on=[hadamard(P, Q)], use="always", using=[diagonals])
def schur_product() -> Grounds:
    product = hadamard(P, Q)
    x = LeastEigenvector(product)
    frame = diag(x) @ sqrt(Q)
    least = (
        calc(eigmin(product))
        .eq(tr(x.T @ product @ x))
        .eq(tr(frame.T @ P @ frame), by=hadamard_times_column(A=P, B=Q, z=x))
        .ge(0)
    )
    return calc(product).ge(eigmin(product) * I(n)).ge(0, by=least)


@lemma(
    _SCHUR,
    P > 0,
    Q >= 0,
    diag(Q) > 0,
    hadamard(P, Q) > 0,
    on=[hadamard(P, Q)],
    use="always",
    using=[diagonals],
)
def schur_product_strict() -> Grounds:
    x = LeastEigenvector(P)
    rank: Grounds = [show(x.T @ x > 0), law("rank-factor", A=x.T, C=x)]
    least = calc(eigmin(P)).eq(tr(x.T @ P @ x)).gt(0, by=rank)
    return (
        calc(hadamard(P, Q))
        .ge(eigmin(P) * hadamard(I(n), Q), by=schur_product(P=P - eigmin(P) * I(n), Q=Q))
        .eq(eigmin(P) * diag(Q))
        .gt(0, by=least)
    )


@lemma("Cauchy–Schwarz", P >= 0, size(n) * diag(P) >= P, using=[diagonals])
def below_multiple_of_diagonal() -> Grounds:
    centering = size(n) * I(n) - ones(n) @ ones(n).T
    bound = show(centering >= 0, by=law("trace-bound", P=ones(n) @ ones(n).T))
    return (
        calc(size(n) * diag(P) - P)
        .eq(hadamard(centering, P))
        .ge(0, by=[bound, schur_product(P=centering, Q=P)])
    )


_BOUNDS = "Schur's bounds for an entrywise product"


def _by_products(larger: tuple[Term, Term], smaller: tuple[Term, Term]) -> Grounds:
    """The entrywise product keeps the order of semidefinite factors."""
    gaps = larger[0] - smaller[0], larger[1] - smaller[1]
    unit = show(equal(hadamard(I(n), I(n)), I(n)))
    return [unit, schur_product(P=gaps[0], Q=larger[1]), schur_product(P=smaller[0], Q=gaps[1])]


@lemma(
    _BOUNDS,
    P >= 0,
    Q >= 0,
    eigmin(hadamard(P, Q)) >= eigmin(P) * eigmin(Q),
    on=[eigmin(hadamard(P, Q))],
    using=[diagonals, *SIGNS],
)
def hadamard_eigmin() -> Grounds:
    least = eigmin(P) * eigmin(Q)
    bound = show(
        hadamard(P, Q) >= least * I(n), by=_by_products((P, Q), (eigmin(P) * I(n), eigmin(Q) * I(n)))
    )
    return [bound, law("eigmin-at-least", P=hadamard(P, Q), c=least)]


@lemma(
    _BOUNDS,
    P >= 0,
    Q >= 0,
    eigmax(hadamard(P, Q)) <= eigmax(P) * eigmax(Q),
    on=[eigmax(hadamard(P, Q))],
    using=[diagonals, *SIGNS],
)
def hadamard_eigmax() -> Grounds:
    most = eigmax(P) * eigmax(Q)
    bound = show(hadamard(P, Q) <= most * I(n), by=_by_products((eigmax(P) * I(n), eigmax(Q) * I(n)), (P, Q)))
    return [bound, law("eigmax-at-most", P=hadamard(P, Q), c=most)]


@lemma(
    "Fiedler's inequality", P > 0, hadamard(P, inv(P)) >= I(n), on=[hadamard(P, inv(P))], using=[diagonals]
)
def fiedler_inequality() -> Grounds:
    product = hadamard(P, inv(P))
    x = LeastEigenvector(product)
    similar = sqrt(P) @ diag(x) @ inv(sqrt(P))
    skew = similar - similar.T
    length = (
        calc(tr(diag(x) @ diag(x))).eq(tr(diag(x @ x.T)), by=law("diag-of-outer-product", v=x, y=x)).eq(1)
    )
    least = (
        calc(eigmin(product))
        .eq(tr(x.T @ product @ x))
        .eq(tr(diag(x) @ P @ diag(x) @ inv(P)), by=hadamard_times_column(A=P, B=inv(P), z=x))
        .eq(1 + tr(skew.T @ skew) / 2, by=[length, show(equal(inv(sqrt(P)) ** 2, inv(P)))])
        .ge(1)
    )
    return (
        calc(product)
        .ge(eigmin(product) * I(n))
        .ge(I(n), by=[least, law("scale", c=eigmin(product) - 1, P=I(n))])
    )
