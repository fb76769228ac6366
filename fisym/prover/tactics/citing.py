"""Using the library is a tactic like the others."""

from collections.abc import Iterator

from fisym.logic.kernel.polynomials import Poly, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.nodes import Sum
from fisym.logic.terms.operation import Operation
from fisym.prover.algebra import monomials, scalar
from fisym.prover.inequalities.squares import Squares
from fisym.prover.patterns import reading
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.tactics import indices


def by_a_lemma(prover: Prover, goal: Goal, plainly: bool = False) -> Fact | None:
    """The goal has the form of a lemma's conclusion, whose hypotheses may have to hold `plainly`."""
    lemmas = prover.library.searched if goal.effort else prover.library.always
    return prover.matcher.backwards(lemmas, (goal.predicate, goal.arguments), 0 if plainly else goal.effort)


def by_a_last_lemma(prover: Prover, goal: Goal) -> Fact | None:
    """Ranks must be plain, since the lemmas about them would call on one another."""
    spelled = prover.written_out(goal.poly)
    for form in dict.fromkeys([goal.poly, spelled]):
        if fact := prover.matcher.backwards(prover.library.last, (goal.predicate, (form,)), int(goal.strict)):
            return prover.transport(fact, goal.poly, effort=0)
    return None


def with_triggered_lemmas(prover: Prover, goal: Goal, plainly: bool = False) -> Fact | None:
    """Learn the instances that the terms suggest. An inequality may be a sum of them.

    If it is to do so `plainly`, it searches for no hypothesis.
    """
    lemmas = prover.library.searched
    if goal.predicate != ZERO:
        # At first, leave out the lemmas about diag and the like that only a hypothesis mentions.
        kinds = prover.algebra.kinds_in(goal.poly)
        absent, rare = indices.OPERATORS - kinds, kinds & {"determinant", "eigmin"}
        lemmas = [
            lemma
            for lemma in lemmas
            if any(absent.isdisjoint(group) or rare & group for group in lemma.trigger_operators)
        ]
    if not goal.strict:
        # What makes a bound strict is seldom true, and costly to look for.
        lemmas = [
            lemma for lemma in lemmas if lemma.use == "always" or reading(lemma.conclusion)[0] != DEFINITE
        ]
    found = prover.matcher.forwards(lemmas, 0 if plainly else goal.effort - 1, *goal.arguments)
    if not found or goal.predicate not in (SEMIDEFINITE, DEFINITE):
        return prover.known.get((goal.predicate, goal.arguments))
    goal.signs += [fact for fact in prover.having(SEMIDEFINITE, DEFINITE) if fact not in goal.signs]
    return Squares(prover, goal).solve(goal.signs, [], 0)


def by_a_shortcut(prover: Prover, goal: Goal, effort: int = 1) -> Fact | None:
    """By an identity such as Woodbury's, a part of the goal is one letter, which may be easy to bound."""
    for part, multiple in _parts(prover, goal.poly):
        spelled = prover.written_out(part)
        for instance in _shortenings(prover, spelled):
            prover.learn(instance)
            letter = next(term for term in monomials(instance.poly) if prover.algebra.lone_letter(term))
            if sign := prover.afresh().sign(
                goal.poly + (letter - part).scaled(multiple), goal.strict, effort
            ):
                return prover.transport(sign, goal.poly)
    return None


def _parts(prover: Prover, goal: Poly) -> list[tuple[Poly, Poly]]:
    """Its sides, and the abbreviations among its terms, each with the multiple of it that the goal has."""
    sides = zip(prover.structure.sides_of(goal) or [goal], (1, -1), strict=False)
    parts = [(side, number(sign)) for side, sign in sides]
    for (word, scalars), value in goal.terms.items():
        if len(word) == 1 and prover.algebra.letters[word].kind == "named":
            parts.append((prover.algebra.word(word), scalar(scalars, value)))
    return list(dict.fromkeys(parts))


def _shortenings(prover: Prover, poly: Poly) -> Iterator[Fact]:
    """Instances that say that some operator's value is this polynomial."""
    for lemma in prover.library.shortcuts if len(poly.terms) > 1 else ():
        short, long = lemma.conclusion.operands
        if isinstance(short, Operation) and isinstance(long, Sum):
            yield from prover.matcher.instances_at(lemma, long, poly)
