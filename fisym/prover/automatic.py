"""Proves a relation from its hypotheses with no help from an author."""

from collections.abc import Sequence
from contextlib import suppress

from fisym.errors import InputError
from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import TooLarge
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, NONZERO, SEMIDEFINITE, ZERO
from fisym.logic.terms.base import terms_in
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Block, Term, Variable, Zero
from fisym.logic.terms.relations import Comparison, Property, Relation, Tends, symmetric
from fisym.prover import entries
from fisym.prover.algebra import below
from fisym.prover.budget import STEPS, Budget, Exhausted
from fisym.prover.library import Lemma, proved
from fisym.prover.patterns import Binding
from fisym.prover.prover import Prover
from fisym.prover.schedule import SCHEDULE
from fisym.prover.scope import Scope
from fisym.prover.textbook import library
from fisym.prover.unfolding import unfolded

_CONDITION_STEPS = 30_000
_ROOT_STEPS = 300_000
_SIGN_STEPS = 200_000
_CITING_STEPS = 30_000
# Enough to read a side condition off the way it is written.
_LEAST_STEPS = 1000
_CITING_SHARE = 5
# Tenths of the budget, and the kinds of letter that are rewritten away.
_ORDERS = ((7, ()), (3, ("inverse", "root")))
_ORDERS_WITH_ENTRIES = ((3, ()), (5, entries.HEAVY), (2, ("inverse", "root")))


def open_scope(
    hypotheses: Sequence[Relation],
    relations: Sequence[Relation],
    effort: int = 1,
    steps: int = STEPS,
    using: Sequence[Theorem] = (),
) -> Scope:
    """A scope with the hypotheses, in which each side condition is proved or else assumed.

    All the searches for them take at most about `steps`. With no `effort`, the scope is meant for a brief
    search, which has no use for a probe. Its searches may cite the theorems that it is `using`.
    """
    theorems = [proved(theorem) for theorem in using if not isinstance(theorem.conclusion, Tends)]
    scope = Scope(tuple(hypotheses), Budget(), library().extended(theorems), SCHEDULE)
    # A hypothesis without inverses and roots may show that those of another exist, in either order.
    for hypothesis in sorted(hypotheses, key=lambda relation: len(relation.side_conditions)):
        _settle_conditions(scope, hypothesis, effort, steps)
        scope.assume(hypothesis)
    variables = {variable for relation in (*hypotheses, *relations) for variable in relation.variables}
    about_these = [lemma for lemma in theorems if variables.issuperset(lemma.variables.values())]
    # A theorem may prove a side condition, and may need one that is assumed.
    waiting = [lemma for lemma in about_these if not _cite(scope, lemma, steps)]
    for relation in relations:
        scope.structure.study(relation)
        _settle_conditions(scope, relation, effort, steps)
    for lemma in waiting:
        _cite(scope, lemma, steps)
    scope.subjects = tuple(relations) if effort else ()
    scope.budget.allow(steps)
    return scope


def find_proof(scope: Scope, relation: Relation, steps: int) -> Fact | None:
    """Tries several orders of rewriting, since one may run on where another stops at once."""
    orders = _ORDERS_WITH_ENTRIES if entries.has_entries(relation) else _ORDERS
    attempts = [(share, heavy, scope.cited[:0]) for share, heavy in orders]
    # Theorems that have no bearing can lead completion astray, so the later attempts go without them.
    if scope.cited:
        attempts.insert(0, (_CITING_SHARE, (), scope.cited))
    whole = sum(share for share, _, _ in attempts)
    for share, heavy, cited in attempts:
        scope.budget.allow(steps * share // whole)
        with suppress(Exhausted), scope.budget.metering():
            # If the statement itself is too large, no other attempt can help, and the caller says so.
            judgement = scope.judgement(relation)
            with suppress(TooLarge):
                facts = entries.entrywise(scope, relation) if heavy is entries.HEAVY else cited
                prover = Prover(
                    scope, [*scope.prover.facts, *facts], unfolding=True, heavy=(*heavy, "scalar root")
                )
                if fact := prover.prove(judgement):
                    return fact
    return None


def theorems_used(scope: Scope, facts: Sequence[Fact]) -> list[Theorem]:
    """Those of the caller's theorems on which the facts or the side conditions rest."""
    instances = (fact for fact in below([*facts, *scope.established.values()]) if fact.rule == "instantiate")
    return list(dict.fromkeys(fact.detail[0] for fact in instances if type(fact.detail[0]) is Theorem))


def _cite(scope: Scope, lemma: Lemma, steps: int) -> Fact | None:
    """A theorem in its own letters, if its hypotheses hold here."""
    scope.budget.allow(min(_CITING_STEPS, steps - scope.budget.spent))
    with suppress(Exhausted), scope.budget.metering():
        if fact := scope.prover.matcher.instance(lemma, Binding(), 1):
            scope.structure.study(lemma.conclusion)
            scope.cited.append(fact)
            if fact.predicate != ZERO:
                scope.prover.learn(fact)
            return fact
    return None


def _settle_conditions(scope: Scope, relation: Relation, effort: int, steps: int) -> None:
    for condition in relation.side_conditions:
        most = (
            _ROOT_STEPS if isinstance(condition, Comparison) or _is_symmetry(condition) else _CONDITION_STEPS
        )
        scope.budget.allow(max(min(most, (steps - scope.budget.spent) // 2), _LEAST_STEPS))
        with suppress(Exhausted), scope.budget.metering():
            if scope.establish(condition, effort=0) or scope.establish(
                condition, _effort(scope, condition, effort)
            ):
                continue
        if effort and _establish_by_sign(
            scope, condition, min(_SIGN_STEPS, (steps - scope.budget.spent) // 2)
        ):
            continue
        left = max(min(_ROOT_STEPS, (steps - scope.budget.spent) // 2), _LEAST_STEPS)
        if is_matrix_root(condition) and not find_proof(scope, symmetric(condition.operands[0]), left):
            raise InputError(
                f"A root needs a symmetric matrix, and {condition.operands[0]} is not provably symmetric."
            )
        if _is_symmetry(condition):
            raise InputError(
                f"An eigenvalue needs a symmetric matrix, and {condition.operands[0]} is not provably "
                "symmetric."
            )
        scope.take_on_trust(condition)


def _establish_by_sign(scope: Scope, condition: Relation, steps: int) -> bool:
    """Before an inverse becomes a proviso, a full search for whether its matrix is definite."""
    if not (
        isinstance(condition, Property) and condition.name == "invertible" and _effort(scope, condition, 1)
    ):
        return False
    (matrix,) = condition.operands
    letter = scope.algebra.lone_letter(scope.workspace.plain.poly(matrix))
    # A root's last side condition is on what is under it, whose sign is easier to find.
    definite = (matrix.side_conditions[-1].operands[0] if letter and letter.kind == "root" else matrix) > 0
    scope.subjects = (definite,)
    scope.structure.study(definite)
    scope.budget.allow(steps)
    with suppress(Exhausted, TooLarge):
        is_plausible = scope.prover.may_hold(scope.judgement(definite))
        if sign := is_plausible and find_proof(scope, definite, steps):
            scope.prover.learn(sign)
            scope.budget.allow(_CONDITION_STEPS)
            return scope.establish(condition, effort=0)
    return False


def is_matrix_root(condition: Relation) -> bool:
    return isinstance(condition, Comparison) and type(condition.right) is Zero


def _is_symmetry(condition: Relation) -> bool:
    return isinstance(condition, Property) and condition.name == "symmetric"


def _effort(scope: Scope, condition: Relation, effort: int) -> int:
    """A root's sign is worth a search. An inverse's is, only if the hypotheses have some bearing on it."""
    if isinstance(condition, Comparison) or _is_symmetry(condition):
        return 2
    # A sum of squares of something that has full rank is positive too.
    sources = (
        DEFINITE,
        SEMIDEFINITE,
        *([INJECTIVE, NONZERO] if "root" in _kinds_in(scope, condition) else []),
    )
    is_divisor = condition.operands[0].size == (ONE, ONE)
    may_follow = scope.prover.having(*sources) or (is_divisor and _has_nonzero_scalar(scope))
    may_follow = may_follow or (is_divisor and _inverts_a_gram_matrix(scope, condition))
    may_follow = may_follow or _is_constrained(scope, condition)
    return effort if may_follow and not _may_be_zero(scope, condition) else 0


def _is_constrained(scope: Scope, condition: Relation) -> bool:
    """Whether hypotheses tie up all its variables. That some of them have inverses shows without a search."""
    ties = [
        relation.variables
        for relation, fact in scope.assumed.items()
        if relation in scope.standing
        and (fact.predicate != INJECTIVE or not isinstance(relation.operands[0], Variable))
        and not _is_symmetry(relation)
    ]
    return not condition.variables.difference(*ties) or _has_a_zero_block(condition.operands[0])


def _has_a_zero_block(matrix: Term) -> bool:
    """Then some of its other blocks may be anything."""
    return any(type(term) is Block and Zero in map(type, term.operands) for term in terms_in([matrix]))


def _inverts_a_gram_matrix(scope: Scope, condition: Relation) -> bool:
    """Such as X'X at full rank, which is definite though no hypothesis says so."""
    inverted = [scope.judgement(inner)[1][0] for inner in condition.side_conditions]
    return any(scope.prover.sign(matrix, True, 0) for matrix in inverted if matrix.shape != (ONE, ONE))


def _has_nonzero_scalar(scope: Scope) -> bool:
    return any(f.predicate == INJECTIVE and f.poly.shape == (ONE, ONE) for f in scope.assumed.values())


def _kinds_in(scope: Scope, condition: Relation) -> frozenset[str]:
    return scope.algebra.kinds_in(scope.judgement(condition)[1][0])


def _may_be_zero(scope: Scope, condition: Relation) -> bool:
    """Whether each term of the matrix has as a factor some variable about which nothing is assumed."""
    algebra = scope.algebra
    free = condition.variables.difference(*[hypothesis.variables for hypothesis in scope.assumed])
    letters = {spelling(algebra.alphabet.variable(variable)) for variable in free}
    terms = unfolded(algebra, scope.judgement(condition)[1][0]).terms if free else ()
    return bool(free) and all(
        letters.intersection(word + algebra.alphabet.transpose_word(word) + scalars)
        for word, scalars in terms
    )
