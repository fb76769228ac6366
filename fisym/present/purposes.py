"""What a step does, where its reasons do not say: read off the formulas, for the reader's sake only."""

from collections.abc import Iterator, Sequence

from fisym.logic.operators.norms import MeanSquare, Norm
from fisym.logic.operators.root import Root
from fisym.logic.terms.base import terms_in
from fisym.logic.terms.nodes import Block, Covariance, Identity, Named, Product, Term, Variable
from fisym.logic.terms.notation import OnlyEntry
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.suite.records.proofs import Part

_NEEDING_RANK = {"rank-factor", "congruence-strict", "cancel", "strict", "nonzero-rank", "det-singular"}


def as_written(term: Term) -> Term:
    """A 1 × 1 matrix and its only entry look the same."""
    return term.operands[0] if isinstance(term, OnlyEntry) else term


def expands_covariance(relation: Relation) -> bool:
    """Whether the covariance of a sum or a multiple on one side is written out on the other."""
    if not isinstance(relation, Comparison):
        return False
    left, right = (set(_covariances(side)) for side in (relation.left, relation.right))
    changed = (vector for pair in left ^ right for vector in pair)
    return bool(left and right) and any(not isinstance(v, Variable | Named | Block) for v in changed)


def _covariances(term: Term) -> Iterator[frozenset[Term]]:
    if isinstance(term, Covariance | MeanSquare | Norm):
        yield frozenset(term.operands)
    elif not isinstance(term, Named):
        for operand in term.operands:
            yield from _covariances(operand)


def purpose(parts: Sequence[Part], place: int) -> list[str | Term]:
    """What a step is for, if no later one cites it, or if it gives a law a rank."""
    later = parts[place + 1 :]
    lines = [line for part in later for line in part.lines]
    if parts[place].stated:
        return []
    statement = parts[place].statement
    if citing := [n for n in lines if any(r.kind == "part" and r.part == place for r in n.reasons)]:
        return _for_rank(statement) if any(r.law in _NEEDING_RANK for n in citing for r in n.reasons) else []
    shown = _condition(statement)
    terms = terms_in([*(part.statement for part in later), *(line.relation for line in lines)])
    for wanted in (shown, (shown[0], False)):
        for term in terms:
            if wanted in map(_condition, term.side_conditions):
                return ["For ", term, " to be defined:"]
    return _for_rank(statement)


def _for_rank(statement: Relation) -> list[str | Term]:
    injective = _with_left_inverse(statement)
    return [] if injective is None else ["To see that ", injective, " has full column rank:"]


def _with_left_inverse(relation: Relation) -> Term | None:
    """A, if the relation is BA = I."""
    if isinstance(relation, Comparison) and relation.sign == "==" and isinstance(relation.right, Identity):
        last = relation.left.operands[-1] if isinstance(relation.left, Product) else None
        return last if last is not None and last.shape else None
    return None


def _condition(relation: Relation) -> tuple[Term, bool]:
    """What the relation is about, and whether it keeps that away from zero."""
    if (injective := _with_left_inverse(relation)) is not None:
        return _body(injective), True
    subject = relation.operands[0]
    subject = subject.meaning if isinstance(subject, Norm) else subject
    subject = subject.operands[0] if isinstance(subject, Root) else subject
    is_strict = isinstance(relation, Comparison) and relation.sign in (">", "<", "!=")
    return _body(as_written(subject)), is_strict or isinstance(relation, Property)


def _body(term: Term) -> Term:
    return term.body if isinstance(term, Named) else term
