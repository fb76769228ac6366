"""Identities between inverses, and matrices that have one."""

from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import Relation, equal, full_column_rank, invertible
from fisym.logic.terms.schema import A, D, P, Q, S, X, c, k, n, r, v
from fisym.logic.terms.vocabulary import I, Z, block, det, inv, sqrt, stack, tr
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.lemmas.basics import det_invertible
from fisym.prover.textbook import law, lemma, matched

_WOODBURY, _PUSH_THROUGH = "Woodbury's identity", "the push-through identity"
_OUTER, _INNER = P + A @ S @ D, inv(S) + D @ inv(P) @ A
_EXIST = invertible(P), invertible(S), invertible(_OUTER), invertible(_INNER)
# The same with no middle factor, where I⁻¹ would stand in the conclusion.
_PLAIN_OUTER, _PLAIN_INNER = P + A @ D, I(k) + D @ inv(P) @ A
_PLAIN_EXIST = invertible(P), invertible(_PLAIN_OUTER), invertible(_PLAIN_INNER)


@lemma(
    _WOODBURY,
    *_EXIST,
    equal(inv(_OUTER), inv(P) - inv(P) @ A @ inv(_INNER) @ D @ inv(P)),
    on=[inv(_OUTER)],
    use="shortcut",
)
def woodbury() -> Grounds:
    return []


@lemma(
    _WOODBURY, *_EXIST, equal(inv(_INNER), S - S @ D @ inv(_OUTER) @ A @ S), on=[inv(_OUTER)], use="shortcut"
)
def woodbury_inner() -> Grounds:
    return []


@lemma(
    _PUSH_THROUGH,
    *_EXIST,
    equal(S @ D @ inv(_OUTER), inv(_INNER) @ D @ inv(P)),
    on=[inv(_OUTER)],
    use="shortcut",
)
def push_through() -> Grounds:
    return []


@lemma(
    _WOODBURY,
    *_PLAIN_EXIST,
    equal(inv(_PLAIN_OUTER), inv(P) - inv(P) @ A @ inv(_PLAIN_INNER) @ D @ inv(P)),
    on=[inv(_PLAIN_OUTER)],
    use="shortcut",
)
def woodbury_plain() -> Grounds:
    return []


@lemma(
    _WOODBURY,
    *_PLAIN_EXIST,
    equal(inv(_PLAIN_INNER), I(k) - D @ inv(_PLAIN_OUTER) @ A),
    on=[inv(_PLAIN_OUTER)],
    use="shortcut",
)
def woodbury_plain_inner() -> Grounds:
    return []


@lemma(
    _PUSH_THROUGH,
    *_PLAIN_EXIST,
    equal(D @ inv(_PLAIN_OUTER), inv(_PLAIN_INNER) @ D @ inv(P)),
    on=[inv(_PLAIN_OUTER)],
    use="shortcut",
)
def push_through_plain() -> Grounds:
    return []


_OF_FIRST, _OF_LAST = S - D @ inv(P) @ A, P - A @ inv(S) @ D


@lemma(
    _WOODBURY,
    *map(invertible, (P, S, _OF_FIRST, _OF_LAST)),
    equal(inv(_OF_LAST), inv(P) + inv(P) @ A @ inv(_OF_FIRST) @ D @ inv(P)),
    on=[(inv(_OF_LAST), inv(_OF_FIRST))],
    use="shortcut",
)
def woodbury_complements() -> Grounds:
    return []


_INFORMATION = A.T @ inv(P) @ A


@lemma(
    _WOODBURY,
    *(P > 0, S > 0, full_column_rank(A), equal(A.T @ inv(P + A @ S @ A.T) @ A, inv(S + inv(_INFORMATION)))),
    use="cited",
    on=[inv(P + A @ S @ A.T)],
    proper=[A, k],
)
def woodbury_compressed() -> Grounds:
    return []


@lemma(
    "the Sherman–Morrison formula",
    *(P > 0, c >= 0),
    equal(inv(P + c * v @ v.T), inv(P) - c * inv(P) @ v @ v.T @ inv(P) / (1 + c * tr(v.T @ inv(P) @ v))),
    on=[inv(P + c * v @ v.T)],
    use="shortcut",
)
def sherman_morrison() -> Grounds:
    return []


@lemma(
    "the inverse of a product",
    *(invertible(P), invertible(Q), equal(inv(P @ Q), inv(Q) @ inv(P))),
    on=[inv(P @ Q)],
    use="shortcut",
)
def inverse_product() -> Grounds:
    return []


@lemma(
    "the inverse of a multiple",
    invertible(c),
    invertible(P),
    equal(inv(c * P), inv(P) / c),
    on=[inv(c * P)],
    use="cited",
    proper=[c],
)
def inverse_of_multiple() -> Grounds:
    return calc(inv(c * P)).eq(inv(c * P) @ (c * P) @ inv(P) / c).eq(inv(P) / c)


@lemma("the root of an invertible matrix", P > 0, invertible(sqrt(P)))
def root_invertible() -> Grounds:
    return []


_POLAR = P @ inv(sqrt(P.T @ P))


@lemma(
    "the polar factor is orthogonal",
    *(invertible(P), equal(_POLAR @ _POLAR.T, I(n))),
    on=[inv(sqrt(P.T @ P))],
    use="always",
    backwards=False,
    proper=[n],
)
def polar_orthogonal() -> Grounds:
    return [show(equal(_POLAR.T @ _POLAR, I(n))), law("one-sided", P=_POLAR.T, Q=_POLAR)]


matched(__name__, det_invertible)


@lemma(
    "a product of semidefinite matrices has no negative eigenvalue", P >= 0, Q >= 0, invertible(I(n) + P @ Q)
)
def identity_plus_product() -> Grounds:
    symmetrized = show(I(n) + sqrt(P) @ Q @ sqrt(P) > 0)
    return show(
        invertible(I(n) + sqrt(P) @ (sqrt(P) @ Q)),
        by=[symmetrized, law("swap-invertible", A=sqrt(P), D=sqrt(P) @ Q)],
    )


_BLOCKS, _SCHUR = block([[P, A], [D, S]]), "Schur's formula for a determinant"


@lemma(_SCHUR, invertible(P), equal(det(_BLOCKS), det(P) * det(_OF_FIRST)), on=[det(_BLOCKS)], use="shortcut")
def det_by_first_block() -> Grounds:
    return []


@lemma(_SCHUR, invertible(S), equal(det(_BLOCKS), det(S) * det(_OF_LAST)), on=[det(_BLOCKS)], use="shortcut")
def det_by_last_block() -> Grounds:
    return []


@lemma(
    _SCHUR,
    *(invertible(P), invertible(S), equal(det(P) * det(_OF_FIRST), det(S) * det(_OF_LAST))),
    on=[(det(_OF_FIRST), det(P))],
    backwards=False,
)
def det_of_complements() -> Grounds:
    left, right = -inv(S) @ D, inv(P) @ A
    first, last = I(k) + left @ right, I(n) + right @ left
    return (
        calc(det(P) * det(_OF_FIRST))
        .eq(det(P) * det(S @ first))
        .eq(
            det(S) * det(P) * det(last),
            by=[law("det-product", P=S, Q=first), law("sylvester", A=right, D=left)],
        )
        .eq(det(S) * det(P @ last), by=law("det-product", P=P, Q=last))
        .eq(det(S) * det(_OF_LAST))
    )


def _by_multiplying(inverse: Term) -> Grounds:
    undone = show(equal(_BLOCKS @ inverse, I(n + k)))
    return calc(inv(_BLOCKS)).eq(inv(_BLOCKS) @ _BLOCKS @ inverse, by=undone).eq(inverse)


_BY_FIRST = block(
    [
        [inv(P) + inv(P) @ A @ inv(_OF_FIRST) @ D @ inv(P), -inv(P) @ A @ inv(_OF_FIRST)],
        [-inv(_OF_FIRST) @ D @ inv(P), inv(_OF_FIRST)],
    ]
)
_BY_LAST = block(
    [
        [inv(_OF_LAST), -inv(_OF_LAST) @ A @ inv(S)],
        [-inv(S) @ D @ inv(_OF_LAST), inv(S) + inv(S) @ D @ inv(_OF_LAST) @ A @ inv(S)],
    ]
)


@lemma(
    "the inverse of a block matrix",
    *(invertible(P), invertible(_OF_FIRST), invertible(_BLOCKS), equal(inv(_BLOCKS), _BY_FIRST)),
    on=[inv(_BLOCKS)],
    use="shortcut",
)
def inverse_by_first_block() -> Grounds:
    return _by_multiplying(_BY_FIRST)


@lemma(
    "the inverse of a block matrix",
    *(invertible(S), invertible(_OF_LAST), invertible(_BLOCKS), equal(inv(_BLOCKS), _BY_LAST)),
    on=[inv(_BLOCKS)],
    use="shortcut",
)
def inverse_by_last_block() -> Grounds:
    return _by_multiplying(_BY_LAST)


_CORNER = "a corner of the inverse is the inverse of a Schur complement"
y = Matrix("y", 1, n)
_FIRST, _LAST = block([[X, y], [v, P]]), block([[P, v], [y, X]])


def _corner(whole: Term, slot: Term) -> tuple[Relation, ...]:
    entry = tr(slot.T @ inv(whole) @ slot)
    return invertible(P), invertible(whole), equal(tr(X - y @ inv(P) @ v) * entry, 1)


def _by_elimination(whole: Term, slot: Term, row: Term) -> Grounds:
    """The row clears the rest of the matrix."""
    complement, entry = X - y @ inv(P) @ v, slot.T @ inv(whole) @ slot
    cleared = show(equal(complement @ slot.T, row @ whole))
    product = calc(complement @ entry).eq(row @ whole @ inv(whole) @ slot, by=cleared).eq(I(1))
    return (
        calc(tr(complement) * tr(entry))
        .eq(tr(complement @ entry))
        .eq(1, by=[product, law("trace", P=complement @ entry - I(1))])
    )


_TOP, _BOTTOM = stack(I(1), Z(n, 1)), stack(Z(n, 1), I(1))


@lemma(_CORNER, *_corner(_FIRST, _TOP), on=[inv(_FIRST)], backwards=False)
def first_corner_of_inverse() -> Grounds:
    return _by_elimination(_FIRST, _TOP, block([[I(1), -y @ inv(P)]]))


@lemma(_CORNER, *_corner(_LAST, _BOTTOM), on=[inv(_LAST)], backwards=False)
def last_corner_of_inverse() -> Grounds:
    return _by_elimination(_LAST, _BOTTOM, block([[-y @ inv(P), I(1)]]))


N = Matrix("N", n, r)


@lemma(
    "Jacobi's identity for complementary minors",
    *(invertible(P), equal(A.T @ A, I(k)), equal(N.T @ N, I(r)), equal(A @ A.T + N @ N.T, I(n))),
    equal(det(P) * det(A.T @ inv(P) @ A), det(N.T @ P @ N)),
    on=[(det(A.T @ inv(P) @ A), det(N.T @ P @ N))],
    backwards=False,
)
def jacobi() -> Grounds:
    """Times I with some columns from its own inverse, P has I in those columns."""
    mixed, rest = (inv(P) - I(n)) @ A, (P - I(n)) @ N
    return (
        calc(det(P) * det(A.T @ inv(P) @ A))
        .eq(det(P) * det(I(k) + A.T @ mixed))
        .eq(det(P) * det(I(n) + mixed @ A.T), by=law("sylvester", A=mixed, D=A.T))
        .eq(det(P @ (I(n) + mixed @ A.T)), by=law("det-product", P=P, Q=I(n) + mixed @ A.T))
        .eq(det(I(n) + rest @ N.T))
        .eq(det(I(r) + N.T @ rest), by=law("sylvester", A=rest, D=N.T))
        .eq(det(N.T @ P @ N))
    )


_LEMMA, _ROW = "the matrix determinant lemma", Matrix("y", 1, n)


@lemma(
    _LEMMA,
    *(invertible(P), equal(det(P + v @ _ROW), det(P) * (1 + tr(_ROW @ inv(P) @ v)))),
    on=[det(P + v @ _ROW)],
    use="shortcut",
)
def det_of_rank_one_update() -> Grounds:
    return []


@lemma(
    _LEMMA,
    *(invertible(P), equal(det(P + A @ D), det(P) * det(I(k) + D @ inv(P) @ A))),
    on=[det(P + A @ D)],
    use="shortcut",
    proper=[A, D, P, k],
)
def det_of_update() -> Grounds:
    return []


@lemma(
    "a square matrix with orthonormal rows has orthonormal columns",
    *(equal(P @ P.T, I(n)), equal(P.T @ P, I(n))),
    proper=[n],
)
def orthonormal_rows() -> Grounds:
    return law("one-sided", P=P, Q=P.T)
