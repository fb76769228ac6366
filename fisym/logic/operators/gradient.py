"""The gradient, defined by the chain rule on the written terms, before any hypothesis can touch them.

The *weight* of a subterm is the gradient of the whole by that subterm, and has its shape. Each term hands
its weight down to its operands, from the outside in, until all of it has reached the variable.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

from fisym.errors import InputError
from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.logarithm import Logarithm
from fisym.logic.operators.norms import Length
from fisym.logic.operators.pseudoinverse import Pseudoinverse
from fisym.logic.operators.rank import Rank
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE, Dim, ShapeError, describe
from fisym.logic.terms.nodes import Covariance, Identity, Operand, Term, Trace, as_scalar, as_term
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.operation import Function, Operation, Printing
from fisym.logic.terms.relations import Relation


class Gradient(Notation):
    """The partial derivatives of a scalar by the entries of a variable, as if that had no structure."""

    printing = Printing("∇_#2(#1)", r"\nabla_{#2}(#1)")

    def __new__(cls, operand: Operand, variable: Term) -> Self:
        function = as_scalar(as_term(operand))
        if function.shape:
            raise ShapeError(f"A gradient is taken of a scalar, not of {describe(function.shape)}.")
        if type(variable) not in (nodes.Matrix, nodes.Scalar):
            raise InputError(
                f"A gradient is taken by a declared matrix or scalar, and {variable} is not one."
            )
        return cls._standing_for(_gradient(function, variable), function, variable)

    @cached_property
    def side_conditions(self) -> tuple[Relation, ...]:
        """The function exists, and is smooth."""
        return tuple(dict.fromkeys([*self.operands[0].side_conditions, *self.meaning.side_conditions]))


def _gradient(function: Term, variable: Term) -> Term:
    weights: dict[Term, list[Term]] = {function: [nodes.Number(1)]}
    for term in reversed(_dependents(function, variable, {})):
        if term != variable and term in weights:
            for operand, weight in _handed_down(term, _total(weights[term]), variable):
                weights.setdefault(operand, []).append(weight)
    if variable in weights:
        return _total(weights[variable])
    return nodes.Zero(*variable.size) if variable.shape else nodes.Number(0)


def _dependents(term: Term, variable: Term, found: dict[Term, None]) -> dict[Term, None]:
    """The subterms that vary with the variable, innermost first."""
    if variable in term.variables and term not in found:
        for part in _parts(term):
            _dependents(part, variable, found)
        found[term] = None
    return found


def _parts(term: Term) -> Sequence[Term]:
    if isinstance(term, Notation):
        return [term.meaning]
    if type(term) is nodes.Power and term.exponent:
        base = _written_out(term.operands[0])
        # A squared length is smooth even at zero, where the length is not.
        if isinstance(base, Length) and term.exponent % 2 == 0:
            return [nodes.Product(*[base.squared] * (term.exponent // 2))]
        return [nodes.Product(*term.operands * term.exponent)]
    if type(term) is Logarithm and type(inner := _written_out(term.operands[0])) is Determinant:
        return inner.operands
    return term.operands


def _written_out(term: Term) -> Term:
    while type(term) is nodes.Named:
        term = term.body
    return term


def _handed_down(term: Term, weight: Term, variable: Term) -> Iterator[tuple[Term, Term]]:
    for place, part in enumerate(_parts(term)):
        if variable in part.variables:
            yield part, _weight_of_part(term, weight, place, variable)


def _weight_of_part(term: Term, weight: Term, place: int, variable: Term) -> Term:
    match term:
        case nodes.Power() if not term.exponent:
            return _times(nodes.Number(0), weight)
        case Rank():
            raise _not_smooth(term, variable, "a rank jumps, and is constant between its jumps")
        case GreatestEigenvalue() | LeastEigenvalue():
            raise _not_smooth(term, variable, "an eigenvalue has no derivative where it is repeated")
        case Pseudoinverse():
            cause = "it jumps where the rank changes. At full column rank, write inv(A.T*A)*A.T for pinv(A)"
            raise _not_smooth(term, variable, cause)
        case Root() if term.size != (ONE, ONE):
            raise _not_smooth(term, variable, "the derivative of a matrix's root has no closed form")
        case Notation() | nodes.Named() | nodes.Sum() | nodes.Power():
            return weight
        case nodes.Negative():
            return -weight
        case nodes.Transpose():
            return _transposed(weight)
        case Trace():
            shape = term.operands[0].shape
            return _times(weight, Identity(shape[0])) if shape else weight
        case Covariance():
            return _times(_transposed(weight) if place else weight, term.operands[1 - place])
        case nodes.Product():
            return _weight_of_factor(term.operands, weight, place)
        case nodes.Block():
            return _weight_of_cell(term, weight, place)
        case Logarithm() if type(inner := _written_out(term.operands[0])) is Determinant:
            # Where the logarithm exists the inverse does, and it says this more plainly than the adjugate.
            return _times(weight, _transposed(Inverse(inner.operands[0])))
        case Operation():
            if (gradient := term.pullback(weight, place)) is None:
                raise _not_smooth(term, variable, f"{term.noun} has no derivative that fisym can write")
            return gradient
    raise InputError(f"Cannot differentiate {term}.")


def _not_smooth(term: Term, variable: Term, cause: str) -> InputError:
    return InputError(f"Cannot differentiate {term} by {variable}: {cause}.")


def _weight_of_factor(factors: Sequence[Term], weight: Term, place: int) -> Term:
    others = [*factors[:place], *factors[place + 1 :]]
    if not factors[place].shape:
        rest = _times(*others)
        return Trace(_outer(weight, rest)) if rest.shape else _times(weight, rest)
    scalars = [factor for factor in others if not factor.shape]
    before = [_transposed(factor) for factor in reversed(factors[:place]) if factor.shape]
    after = [factor for factor in factors[place + 1 :] if factor.shape]
    left = _times(*scalars, *before, weight)
    return _outer(left, _times(*after)) if after else left


def _weight_of_cell(block: nodes.Block, weight: Term, place: int) -> Term:
    row, column = divmod(place, len(block.widths))
    columns = [] if block.is_random else [_slot(block.widths, column)]
    cell = _times(_transposed(_slot(block.heights, row)), weight, *columns)
    return cell if block.operands[place].shape else as_scalar(cell)


def _slot(sizes: Sequence[Dim], place: int) -> Term:
    """The columns of an identity that pick one group of a partition."""
    width = sizes[place]
    cells = [Identity(width) if at == place else nodes.Zero(size, width) for at, size in enumerate(sizes)]
    return nodes.Block(1, *cells) if len(cells) > 1 else cells[0]


def _outer(left: Term, right: Term) -> Term:
    """left · right', which for random vectors is their covariance."""
    return Covariance(left, right) if left.is_random else _times(left, _transposed(right))


def _transposed(term: Term) -> Term:
    match term:
        case nodes.Transpose():
            return term.operands[0]
        case nodes.Product():
            return _times(*map(_transposed, reversed(term.operands)))
    return term if term.shape is None or type(term) is Identity else term.T


def _times(*factors: Term) -> Term:
    """The product with its scalars first, and with no needless 1 or identity."""
    flat = [f for factor in factors for f in (factor.operands if type(factor) is nodes.Product else [factor])]
    scalars = [factor for factor in flat if not factor.shape and factor != nodes.Number(1)]
    matrices = [factor for factor in flat if factor.shape]
    kept = scalars + ([matrix for matrix in matrices if type(matrix) is not Identity] or matrices[:1])
    return nodes.Product(*kept) if len(kept) > 1 else kept[0] if kept else nodes.Number(1)


def _total(terms: Sequence[Term]) -> Term:
    return nodes.Sum(*terms) if len(terms) > 1 else terms[0]


FUNCTIONS = [Function("grad", Gradient, "grad(f, X)")]
