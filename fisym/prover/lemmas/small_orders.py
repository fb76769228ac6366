"""Matrices of order 2 and 3: Cayley and Hamilton's theorem, and the determinant and inverse that it gives."""

from fractions import Fraction
from functools import partial

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Matrix, Number, Term
from fisym.logic.terms.relations import Relation, equal, invertible
from fisym.logic.terms.schema import a, b, c, d, f, g, h, i, j
from fisym.logic.terms.vocabulary import I, block, det, inv, tr
from fisym.prover.budget import Budget
from fisym.prover.derivations import Grounds
from fisym.prover.rewriting.certificates import Use
from fisym.prover.rewriting.completion import Rewriter
from fisym.prover.scripts import Script
from fisym.prover.textbook import basic, lemma

_THEOREM = "the Cayley–Hamilton theorem"
M, N, T = Matrix("M", 2, 2), Matrix("N", 2, 2), Matrix("T", 3, 3)
_HALF, _SIXTH = Number(Fraction(1, 2)), Number(Fraction(1, 6))
_MINORS = _HALF * (tr(T) ** 2 - tr(T**2))
_SQUARE, _CUBE = tr(M) * M - det(M) * I(2), tr(T) * T**2 - _MINORS * T + det(T) * I(3)
_ADJUGATE_OF_TWO, _ADJUGATE_OF_THREE = tr(M) * I(2) - M, T**2 - tr(T) * T + _MINORS * I(3)


def _by_entries(proof: Script, gap: Term, matrix: Term, determinant_law: str) -> Fact:
    """That the gap is zero, once the matrix, its determinant and its traces are written in entries."""
    algebra, alphabet, whole = proof.algebra, proof.algebra.alphabet, proof.poly(matrix)
    ones = (ONE,) * int(whole.shape[0])
    entries, partition = algebra.in_entries(whole), algebra.workspace.partition(ones)
    rewriter = Rewriter(algebra.workspace, Budget(), ("variable",))
    for fact in (entries, *partition, *map(proof.transposed, partition), *map(proof.traced, partition)):
        rewriter.add(fact.poly, partial(algebra.summed, [fact]))
    rewriter.absorb()

    def reduced(poly: Poly) -> Fact:
        """The polynomial equals its normal form."""
        uses: list[Use] = []
        rewriter.reduce(poly.terms, uses)
        return rewriter.certify_reduction(uses, poly.shape)

    slots = alphabet.slots(ones)
    cells = [alphabet.trace(algebra.transpose(row) @ whole @ column) for row in slots for column in slots]
    old, new = map(alphabet.determinant, (whole, whole - entries.poly))
    expanded = proof.law(determinant_law, **dict(zip("abcdfghij", cells, strict=False)))
    values: dict[Term, Fact] = {
        det(matrix): algebra.summed([algebra.workspace.congruent(old, new, [entries]), expanded])
    }
    for power in (matrix, matrix**2):
        values[tr(power)] = proof.traced(reduced(proof.poly(power)))
    rest, steps = proof.poly(gap), []
    for scalar, value in values.items():
        ((_, letter),) = proof.poly(scalar).terms
        while factor := {(w, s.replace(letter, "", 1)): n for (w, s), n in rest.terms.items() if letter in s}:
            steps.append(algebra.multiple_of(value, Poly(factor, rest.shape)))
            rest -= steps[-1].poly
    return algebra.summed([*steps, reduced(rest)])


@basic(_THEOREM, equal(M**2, _SQUARE))
def cayley_hamilton_two(proof: Script) -> Fact:
    return _by_entries(proof, M**2 - _SQUARE, M, "det-two-by-two")


@basic(_THEOREM, equal(T**3, _CUBE))
def cayley_hamilton_three(proof: Script) -> Fact:
    return _by_entries(proof, T**3 - _CUBE, T, "det-three-by-three")


_TWO_IN_TRACES = _HALF * (tr(M) ** 2 - tr(M**2))
_THREE_IN_TRACES = _SIXTH * (tr(T) ** 3 - 3 * tr(T) * tr(T**2) + 2 * tr(T**3))


@basic("a 2 × 2 determinant in traces", equal(det(M), _TWO_IN_TRACES))
def det_in_traces_two(proof: Script) -> Fact:
    return proof.zero(det(M) - _TWO_IN_TRACES, proof.traced(proof.law("cayley-hamilton-two", M=M)))


@basic("a 3 × 3 determinant in traces", equal(det(T), _THREE_IN_TRACES))
def det_in_traces_three(proof: Script) -> Fact:
    return proof.zero(det(T) - _THREE_IN_TRACES, proof.traced(proof.law("cayley-hamilton-three", T=T)))


_MIXED = tr(M) * N + tr(N) * M + (tr(M @ N) - tr(M) * tr(N)) * I(2)


@basic(f"{_THEOREM}, polarized", equal(M @ N + N @ M, _MIXED))
def cayley_hamilton_polarized(proof: Script) -> Fact:
    laws = ("cayley-hamilton-two", "det-in-traces-two")
    return proof.zero(
        M @ N + N @ M - _MIXED, *(proof.law(law, M=each) for law in laws for each in (M, N, M + N))
    )


def _by_cancelling(proof: Script, matrix: Term, adjugate: Term, product: Fact) -> Fact:
    """From matrix · adjugate = δI. The last two hypotheses are that the matrix and δ are invertible."""
    algebra, (rank, nonzero) = proof.algebra, proof.given[-2:]
    inverse, reciprocal = proof.poly(inv(matrix)), algebra.alphabet.inverse(nonzero.poly)
    return algebra.summed(
        [
            algebra.times(-inverse.scaled(reciprocal), product),
            algebra.times(
                None, proof.law("left-inverse", rank, P=matrix), proof.poly(adjugate).scaled(reciprocal)
            ),
            algebra.multiple_of(proof.law("right-inverse", nonzero, P=nonzero.poly), -inverse),
        ]
    )


@basic("a 2 × 2 inverse", invertible(M), invertible(det(M)), equal(inv(M), _ADJUGATE_OF_TWO / det(M)))
def inverse_two(proof: Script) -> Fact:
    return _by_cancelling(
        proof, M, _ADJUGATE_OF_TWO, proof.algebra.negated(proof.law("cayley-hamilton-two", M=M))
    )


@basic("a 3 × 3 inverse", invertible(T), invertible(det(T)), equal(inv(T), _ADJUGATE_OF_THREE / det(T)))
def inverse_three(proof: Script) -> Fact:
    return _by_cancelling(proof, T, _ADJUGATE_OF_THREE, proof.law("cayley-hamilton-three", T=T))


_COFACTORS_OF_TWO = block([[d, -b], [-c, a]])
_COFACTORS_OF_THREE = block(
    [
        [f * j - g * i, c * i - b * j, b * g - c * f],
        [g * h - d * j, a * j - c * h, c * d - a * g],
        [d * i - f * h, b * h - a * i, a * f - b * d],
    ]
)


def _cramer(matrix: Term, grid: Term, cofactors: Term, determinant: Term) -> tuple[Relation, ...]:
    return (
        equal(matrix, grid),
        invertible(matrix),
        invertible(determinant),
        equal(inv(matrix), cofactors / determinant),
    )


def _by_cofactors(proof: Script, matrix: Term, cofactors: Term) -> Fact:
    (entries, _, nonzero), adjugate = proof.given, proof.poly(cofactors)
    partition = proof.algebra.workspace.partition((ONE,) * int(matrix.size[0]))
    gap = (proof.poly(matrix) - entries.poly) @ adjugate - identity(matrix.size[0]).scaled(nonzero.poly)
    multiplied = proof.zero(gap, *partition, *map(proof.transposed, partition))
    product = proof.algebra.summed([proof.algebra.times(None, entries, adjugate), multiplied])
    return _by_cancelling(proof, matrix, cofactors, product)


@basic("Cramer's rule", *_cramer(M, block([[a, b], [c, d]]), _COFACTORS_OF_TWO, a * d - b * c))
def cramer_two(proof: Script) -> Fact:
    return _by_cofactors(proof, M, _COFACTORS_OF_TWO)


_EXPANSION = a * (f * j - g * i) - b * (d * j - g * h) + c * (d * i - f * h)


@basic(
    "Cramer's rule", *_cramer(T, block([[a, b, c], [d, f, g], [h, i, j]]), _COFACTORS_OF_THREE, _EXPANSION)
)
def cramer_three(proof: Script) -> Fact:
    return _by_cofactors(proof, T, _COFACTORS_OF_THREE)


_MULTIPLE = "the determinant of a multiple"


@lemma(_MULTIPLE, equal(det(c * M), c**2 * det(M)), on=[det(c * M)], use="shortcut", proper=[c])
def det_of_multiple_two() -> Grounds:
    return [det_in_traces_two(M=c * M), det_in_traces_two(M=M)]


@lemma(_MULTIPLE, equal(det(c * T), c**3 * det(T)), on=[det(c * T)], use="shortcut", proper=[c])
def det_of_multiple_three() -> Grounds:
    return [det_in_traces_three(T=c * T), det_in_traces_three(T=T)]
