"""Has the kernel check each line of a derivation, from the facts that the line cites."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from fisym.logic.kernel.polynomials import Poly, Rejected, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, ZERO, Judgement
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.relations import Relation
from fisym.present.explanation.existence import CARRYING_STEPS, establish
from fisym.present.explanation.plans import Link, Plan
from fisym.present.explanation.reasons import INVERSE_OF_PRODUCT
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import is_square, law_of
from fisym.prover.budget import Exhausted
from fisym.prover.library import Library
from fisym.prover.prover import Prover
from fisym.prover.scope import Scope

_STEPS_PER_LINE = 150_000
_PROOF_STEPS, _FEWEST_STEPS = 450_000, 15_000
"""Once a proof's lines have taken so many together, each further one gets only a brief search."""


class Confirmer:
    def __init__(self, scope: Scope, sight: Sight, certificate: Sequence[Fact]) -> None:
        self._sight = sight
        self._at_sight = [fact for fact in certificate if law_of(fact) == "diag-column"]
        self._scope, self._certificate = scope, certificate
        self._scope_under = cache(self._branch)
        # A line may lean on what each operator is, but on no lemma that it does not cite.
        self._axioms = Library(scope.library.by_name, scope.library.always)
        self._confirmed: set[Plan] = set()
        self._steps_left = _PROOF_STEPS

    def confirm(self, plan: Plan) -> None:
        """Raises `Rejected` unless every line holds, and its inverses and roots exist."""
        if plan not in self._confirmed:
            scope = self._scope_under(plan.assuming)
            self._carry_back(scope, plan.links)
            facts = [self._line(scope, link) for link in plan.links]
            plan.fact = plan.fact or self._line(scope, Link(plan.statement, (), facts))
            self._confirmed.add(plan)

    def _carry_back(self, scope: Scope, links: Sequence[Link]) -> None:
        """An inverse in the middle of a calculation may exist because one at its end does."""
        scope.budget.allow(CARRYING_STEPS)
        with suppress(Exhausted):
            for link in reversed(links[1:]):
                for judgement in map(scope.judgement, link.relation.side_conditions):
                    if judgement not in scope.established:
                        self._carry(scope, judgement, link.facts, link.relation)

    def _line(self, scope: Scope, link: Link) -> Fact:
        facts = list(link.facts)
        for cited in link.citations:
            if isinstance(cited, Plan):
                self.confirm(cited)
                facts += [cited.fact] if cited.fact and not cited.assuming else []
        scope.budget.allow(steps := min(_STEPS_PER_LINE, max(self._steps_left, _FEWEST_STEPS)))
        try:
            return self._from_facts(scope, link, facts)
        finally:
            self._steps_left -= steps - scope.budget.left

    def _from_facts(self, scope: Scope, link: Link, facts: list[Fact]) -> Fact:
        scope.structure.study(link.relation)
        # A lemma brings the inverses of its conclusion, and what it was given shows that they exist.
        for premise in (premise for fact in facts if law_of(fact) for premise in fact.premises):
            if premise.predicate != ZERO:
                scope.established.setdefault((premise.predicate, premise.arguments), premise)
        for condition in link.relation.side_conditions:
            self._establish(scope, condition, facts, link.relation)
        if not link.is_natural and (fact := self._as_certified(scope, link)):
            return fact
        judgement = scope.judgement(link.relation)
        polys = [*judgement[1], *(fact.poly for fact in facts if fact.arguments)]
        prover = Prover(scope, [*facts, *self._at_sight, *self._sight.definitions_behind(polys)])
        prover.library = self._axioms
        self._teach(prover, polys)
        if INVERSE_OF_PRODUCT in link.citations:
            self._invert_factors(prover, polys)
        fact = _without_axioms(prover, judgement) or _derived(prover, judgement, facts)
        if fact is None:
            raise Rejected(f"It is not shown that {link.relation}.")
        scope.conclude(link.relation, fact)
        return fact

    def _as_certified(self, scope: Scope, link: Link) -> Fact | None:
        """The last of its facts is the line itself, but for what cancels."""
        (gap,), whole = scope.judgement(link.relation)[1], link.facts[-1]
        prover = Prover(scope, [])
        prover.library = self._axioms
        if gap.shape != whole.poly.shape or not (rest := prover.zero(gap - whole.poly)):
            return None
        fact = scope.algebra.summed([whole, rest])
        scope.conclude(link.relation, fact)
        return fact

    def _teach(self, prover: Prover, polys: Sequence[Poly]) -> None:
        """What completion would find only the long way: that operators agree where their arguments do."""
        algebra, sight = prover.algebra, self._sight
        characters = sorted(set().union(*map(sight.letters_in, polys)))
        seen: list[str] = []
        for character in sorted(characters, key=sight.weight):
            letter, own = algebra.letters[character], algebra.letter(character)
            if letter.kind in OPERATORS and OPERATORS[letter.kind].is_linear:
                _normalize_inside(prover, character)
                continue
            if letter.kind not in OPERATORS or len(letter.arguments) != 1:
                continue
            for other in seen:
                twin = algebra.letters[other]
                old, new = letter.arguments[0], twin.arguments[0]
                is_alike = (letter.kind, letter.shape, old.shape) == (twin.kind, twin.shape, new.shape)
                if is_alike and (equation := self._vanishing(prover, old - new)):
                    prover.learn(algebra.workspace.congruent(own, algebra.letter(other), [equation]))
                    break
            else:
                seen.append(character)
            if letter.kind == "root" and not letter.shape:
                self._split_root(prover, own)
            if letter.kind == "inverse" and letter.shape and letter.arguments[0].is_wordless:
                self._invert_multiple(prover, own, Poly(letter.arguments[0].terms, (ONE, ONE)))

    def _invert_multiple(self, prover: Prover, inverse: Poly, factor: Poly) -> None:
        """(cI)⁻¹ is I/c."""
        if rank := self._sight.plainly(factor, INJECTIVE):
            quotient = identity(inverse.shape[0]).scaled(prover.equations.invert(rank))
            if same := Prover(prover.scope, []).zero(inverse - quotient):
                prover.learn(same)

    def _invert_factors(self, prover: Prover, polys: Sequence[Poly]) -> None:
        """The factors' own inverses may have cancelled, so that neither side of the line shows them."""
        algebra, sight = prover.algebra, self._sight
        for character in sorted(set().union(*map(sight.letters_in, polys))):
            is_inverse = algebra.letters[character].kind == "inverse"
            for factor in map(algebra.letter, sorted(sight.inside(character)) if is_inverse else ()):
                if is_square(factor) and (rank := sight.plainly(factor, INJECTIVE)):
                    prover.equations.invert(rank)

    @staticmethod
    def _vanishing(prover: Prover, gap: Poly) -> Fact | None:
        return None if prover.normal(gap).terms else prover.equations.vanishing(gap)

    def _split_root(self, prover: Prover, root: Poly) -> None:
        product = self._sight.tidy(root)
        letter = prover.algebra.lone_letter(product)
        if letter and letter.kind == "root":
            return
        signs = [self._sight.plainly(side, SEMIDEFINITE) for side in (root, product)]
        square = prover.zero(root @ root - product @ product, 1) if all(signs) else None
        if square:
            prover.learn(prover.algebra.law("root-unique", *filter(None, signs), square, P=root, Q=product))

    def _establish(self, scope: Scope, condition: Relation, facts: Sequence[Fact], line: Relation) -> None:
        judgement = scope.judgement(condition)
        if judgement not in scope.established and (fact := self._sight.plainly(*judgement[1], judgement[0])):
            scope.established[judgement] = fact
        is_known = scope.existence(judgement[0], *judgement[1]) or self._carry(scope, judgement, facts, line)
        if not (is_known or establish(scope, judgement, facts)):
            raise Rejected(f"It is not shown that {condition}.")

    def _carry(self, scope: Scope, judgement: Judgement, facts: Sequence[Fact], line: Relation) -> bool:
        """What a substitution makes of an invertible matrix is invertible."""
        predicate, (poly,) = judgement
        for known in filter(
            None, [scope.established.get(scope.judgement(condition)) for condition in line.side_conditions]
        ):
            if known.predicate == predicate and known.poly.shape == poly.shape:
                prover = Prover(scope, facts)
                prover.library = self._axioms
                self._teach(prover, [poly, known.poly])
                if equation := self._vanishing(prover, poly - known.poly):
                    scope.established[judgement] = scope.workspace.rewrite(known, equation)
                    return True
        return False

    def _branch(self, assuming: tuple[Relation, ...]) -> Scope:
        """A scope in which all that the certificate shows to exist, under these cases, is established."""
        scope = self._scope.branch()
        allowed = {*self._scope.assumed, *assuming}
        for fact in self._certificate:
            if fact.predicate != ZERO and fact.hypotheses <= allowed:
                scope.established.setdefault((fact.predicate, fact.arguments), fact)
        return scope


def _normalize_inside(prover: Prover, character: str) -> None:
    algebra, letter = prover.algebra, prover.algebra.letters[character]
    normal = tuple(map(prover.equations.normal, letter.arguments))
    if normal != letter.arguments:
        gaps = [
            prover.equations.vanishing(old - new) for old, new in zip(letter.arguments, normal, strict=True)
        ]
        if all(gaps):
            value = algebra.alphabet.apply(letter.kind, *normal)
            prover.learn(algebra.workspace.congruent(algebra.letter(character), value, [*filter(None, gaps)]))


def _without_axioms(prover: Prover, judgement: Judgement) -> Fact | None:
    """Penrose's equations for a block matrix are huge, and a line about its rank has no use for them."""
    predicate, (poly, *_) = judgement
    if predicate != ZERO or not prover.algebra.kinds_in(poly) >= {"pseudoinverse", "slot"}:
        return None
    bare = prover.afresh()
    bare.library = Library(prover.library.by_name, [])
    return prover.budget.within(prover.budget.share(1 / 2), partial(bare.zero, poly, 1))


def _derived(prover: Prover, judgement: Judgement, facts: Sequence[Fact]) -> Fact | None:
    """An equation follows from equations. Anything else is the first fact, written in another way."""
    predicate, arguments = judgement
    if judgement in prover.known or predicate == ZERO:
        return prover.prove(judgement)
    fact = (
        prover.algebra.weak(facts[0])
        if (facts[0].predicate, predicate) == (DEFINITE, SEMIDEFINITE)
        else facts[0]
    )
    return prover.transport(fact, *arguments, effort=2) if fact.predicate == predicate else None
