"""The equations that a calculation may cite, and what each costs a reader."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, product

from fisym.errors import InputError
from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, ZERO
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.logic.terms.nodes import Coordinate
from fisym.logic.terms.relations import Property, Relation
from fisym.present.explanation.apart import taken_apart
from fisym.present.explanation.evidence import Evidence
from fisym.present.explanation.moves import Ground, Move, Mover, Rule
from fisym.present.explanation.plans import cases_of
from fisym.present.explanation.reasons import is_derived, is_inverse_law
from fisym.present.explanation.routes import Route, Router
from fisym.present.explanation.sight import Sight
from fisym.present.explanation.spelling import Speller
from fisym.present.explanation.statements import Statements, is_equation, sides_of
from fisym.prover.algebra import below, law_of, split_by_sign
from fisym.prover.budget import Exhausted
from fisym.prover.patterns import Binding
from fisym.prover.prover import Prover
from fisym.prover.scope import Scope
from fisym.prover.unfolding import unfolded

_MATCHING_STEPS = 60_000
# In lines.
_OWN_STEP, _NEEDLESS_TRACE = 2.5, 0.5
_SHORT_EQUATION = 16
"""In symbols. A derived equation up to this size may be worth a step of its own."""


class Grounds:
    def __init__(
        self,
        scope: Scope,
        sight: Sight,
        mover: Mover,
        router: Router,
        speller: Speller,
        statements: Statements,
        evidence: Evidence,
    ) -> None:
        self._scope, self._algebra, self._sight, self._mover = scope, scope.algebra, sight, mover
        self._speller, self._statements, self._evidence = speller, statements, evidence
        self._given = [fact for fact in scope.assumed.values() if fact.predicate == ZERO]
        self._prover = Prover(scope, [*scope.assumed.values(), *self._named_ranks()], unfolding=True)
        self._lemmas = [lemma for lemma in scope.library.matched if is_equation(lemma.conclusion)]
        self._router = router
        self._suggested = set[Fact]()
        self._moments: dict[Poly, list[Rule]] = {}
        self.written: dict[Ground, Relation] = {}
        self._rules = cache(self._rules_of)
        self._inverse_laws = cache(self._laws_of_inverse)
        self._pieces = cache(self._rules_for_pieces)
        self._at_names = cache(self._instance_at_names)
        self._swaps = cache(self._rules_to_swap)
        self._rewritten = cache(self._rewritten_definition)

    def rules(
        self,
        ends: Sequence[Poly],
        certificate: Iterable[Fact],
        with_derived: bool,
        told: Collection[Fact],
        barred: Collection[Fact],
    ) -> list[Rule]:
        """For a calculation between the ends, which the certificate's facts join in some way."""
        facts = [
            *self._given,
            *(fact for fact in self._scope.cited if fact.predicate == ZERO),
            *self._instances(ends),
            *self._equations_under(certificate, with_derived),
        ]
        facts += [fact for fact in told if fact.predicate == ZERO]
        rules = self._distinct(
            rule for fact in facts if fact not in barred for rule in self._rules(fact, fact in told)
        )
        rules = _chained(rules)
        letters = self._sight.letters_behind([*ends, *(rule.ground.poly for rule in rules)])
        definitions = [
            rule for c in letters if self._kind(c) == "named" for rule in self._rules(self._algebra.define(c))
        ]
        rules += [rule for c in letters for fact in self._inverse_laws(c) for rule in self._rules(fact)]
        named = [
            self._at_names(ground)
            for ground in dict.fromkeys(r.ground for r in rules)
            if ground.facts[0] not in barred
        ]
        rules = [*(rule for fact in named if fact for rule in self._rules(fact)), *rules]
        rules = self._distinct([*definitions, *(self._folded(rule, definitions) for rule in rules)])
        lemmas = tuple(rule for rule in rules if rule.is_plain and rule.ground.kind == "instantiate")
        derived = [new for rule in definitions if rule.is_plain for new in self._rewritten(rule, lemmas)]
        derived += [new for rule in definitions if rule.is_plain for new in self._skew(rule)]
        return [
            *(rule for character in letters for rule in self._pieces(character)),
            *rules,
            *derived,
            *self._solved(letters),
            *self._entries(letters),
            *self._commutations(letters),
            *self._covariances(letters, rules),
        ]

    def _named_ranks(self) -> Iterator[Fact]:
        """A lemma may need the inverse of a matrix with its names written out."""
        scope, unfolder = self._scope, Prover(self._scope, [], unfolding=True)
        scope.budget.allow(_MATCHING_STEPS)
        for fact in dict.fromkeys([*scope.assumed.values(), *scope.established.values()]):
            if fact.predicate not in (INJECTIVE, DEFINITE) or cases_of(scope, [fact]):
                continue
            letter = self._algebra.lone_letter(fact.poly)
            if letter and letter.kind == "named" and fact.rule == "assume":
                yield scope.workspace.rewrite(
                    fact, self._algebra.negated(self._algebra.define(spelling(fact.poly)))
                )
            elif not letter and (spelled := unfolded(self._algebra, fact.poly)) != fact.poly:
                with suppress(Exhausted):
                    yield from filter(None, [unfolder.transport(fact, spelled, effort=0)])

    def _instances(self, polys: Sequence[Poly]) -> list[Fact]:
        """Of the lemmas that these terms suggest, whether or not the search needed them."""
        self._scope.budget.allow(_MATCHING_STEPS)
        with suppress(Exhausted):
            self._prover.matcher.forwards(self._lemmas, 0, *polys)
        facts = [fact for fact in self._prover.having(ZERO) if fact.rule == "instantiate"]
        self._suggested.update(fact for fact in facts if fact.premises)
        return facts

    def _distinct(self, rules: Iterable[Rule]) -> list[Rule]:
        best: dict[tuple[str, str, Poly], Rule] = {}
        for rule in rules:
            key = min(
                [(one.word, one.scalars, one.replacement) for one in self._mover.mirrored(rule)],
                key=lambda k: k[0],
            )
            if key not in best or rule.ground.cost < best[key].ground.cost:
                best[key] = rule
        return list(best.values())

    def _kind(self, character: str) -> str:
        return self._algebra.letters[character].kind

    def _equations_under(self, facts: Iterable[Fact], with_derived: bool) -> Iterator[Fact]:
        def only_passes_on(fact: Fact) -> bool:
            return is_derived(fact) or fact.rule == "congruent" or law_of(fact) in ("transpose", "trace")

        roots = list(facts)
        for fact in below(roots, lambda fact: fact.predicate != ZERO or only_passes_on(fact)):
            is_worth_a_step = with_derived and fact not in roots and self._is_short(fact)
            if fact.predicate == ZERO and (is_worth_a_step or not only_passes_on(fact)):
                yield fact

    def _is_short(self, fact: Fact) -> bool:
        return fact.rule == "congruent" or (
            fact.predicate == ZERO and self._sight.size(self._sight.tidy(fact.poly)) <= _SHORT_EQUATION
        )

    def _rules_of(self, fact: Fact, is_told: bool = False) -> list[Rule]:
        poly = self._sight.termwise(fact.poly) if is_inverse_law(fact) else self._sight.tidy(fact.poly)
        if not self._sight.fingerprint(poly):
            return []
        cost = 0 if is_told else self.cost(fact) + _NEEDLESS_TRACE * self._sight.brings_a_trace(fact.poly)
        ground = Ground(poly, (fact,), cost, takes_apart=law_of(fact) == "block-diagonal-inverse")
        if poly.shape[0] == OMEGA:
            return list(self._mover.rules(ground, None))
        try:
            relation = self.written[ground] = self._statements.of(fact)
        except InputError:  # The pseudoinverse of a random vector, say, cannot be written.
            return []
        sides = [self._speller.tidy(side) for side in sides_of(relation)]
        is_symmetry = isinstance(relation, Property) and relation.name == "symmetric"
        rules = list(self._mover.rules(ground, sides[1] if is_symmetry else sides[0]))
        if fact in self._suggested:
            # A lemma that the search did not need is tried as it stands, and to fold its longest term away.
            longest = max(rules, key=lambda rule: len(rule.word), default=None)
            folding = (
                [replace(longest, must_shorten=True)] if longest and longest.replaced not in sides else []
            )
            return [*(rule for rule in rules if rule.replaced in sides), *folding]
        return rules

    def cost(self, fact: Fact) -> float:
        """A guess at the lines that must come before the fact can be cited."""
        if self._evidence.is_evident(fact):
            return 0
        steps = fact.premises if fact.rule == "instantiate" else [fact]
        hidden = [step for step in steps if not self._evidence.is_evident(step)]
        work = below(hidden, lambda used: not self._evidence.is_evident(used))
        return _OWN_STEP * len(hidden) + sum(map(is_derived, work)) / 4

    def _laws_of_inverse(self, character: str) -> list[Fact]:
        """A reader cancels an inverse at sight, unless it is that of a sum."""
        letter = self._algebra.letters[character]
        if letter.kind != "inverse" or not letter.shape or len(letter.arguments[0].terms) == 1:
            return []
        rank = self._sight.plainly(matrix := letter.arguments[0], INJECTIVE)
        return [self._algebra.law(f"{side}-inverse", rank, P=matrix) for side in ("right", "left") if rank]

    def _rules_for_pieces(self, character: str) -> list[Rule]:
        ground = taken_apart(self._algebra, self._sight, character)
        rules = self._mover.rules(ground, self._algebra.letter(character)) if ground else ()
        return [rule for rule in rules if rule.is_plain]

    def _instance_at_names(self, ground: Ground) -> Fact | None:
        """The same law with J for Λ'Ψ⁻¹Λ, where the search had written the name out."""
        fact = ground.facts[0]
        lemma = self._scope.library.by_name.get(law_of(fact))
        if lemma is None or lemma.every or is_inverse_law(fact):
            return None
        values = dict(fact.detail[1])
        for body, name in self._sight.names.items():
            if list(body.terms.values()) == [1] and (word := next(iter(body.terms)))[0] and not word[1]:
                fold = Rule(word[0], "", name, ground, False)
                values = {variable: self._mover.applied(value, fold) for variable, value in values.items()}
        if values == {variable: self._sight.tidy(value) for variable, value in fact.detail[1].items()}:
            return None
        self._scope.budget.allow(_MATCHING_STEPS)
        with suppress(Exhausted):
            named = self._prover.matcher.instance(lemma, Binding(values), 0)
            self._suggested.update([named] if named and fact in self._suggested else [])
            return named
        return None

    def _folded(self, rule: Rule, definitions: Sequence[Rule]) -> Rule:
        """An instance of a law, with the author's names inside its operators."""
        if rule.ground.kind != "instantiate":
            return rule
        replacement, facts = rule.replacement, rule.ground.facts
        for fold in (one for one in definitions if not one.is_plain and len(one.replacement.terms) == 1):
            shorter = self._mover.applied_inside(replacement, fold)
            if self._sight.size(shorter) < self._sight.size(replacement):
                replacement, facts = shorter, (*facts, *fold.ground.facts)
        if replacement == rule.replacement:
            return rule
        return replace(
            rule, replacement=replacement, ground=Ground(rule.ground.poly, facts, rule.ground.cost)
        )

    def _rewritten_definition(self, definition: Rule, lemmas: tuple[Rule, ...]) -> list[Rule]:
        """Other forms of a name's body, each of which can be a step before the calculation."""
        body, rules = definition.replacement, []
        name = definition.replaced
        for lemma in lemmas:
            form = self._mover.applied(body, lemma)
            if form != body and len(form.terms) <= len(body.terms):
                route = Route(name, form, [(Move((definition,)), body), (Move((lemma,)), form)], [], 0)
                ground = Ground(name - form, (), lemma.ground.cost + 2, route, renames=True)
                rules += [rule for rule in self._mover.rules(ground, name) if rule.is_plain]
        return rules

    def _entries(self, letters: Sequence[str]) -> Iterator[Rule]:
        """What a hypothesis about a diagonal says of one entry."""
        algebra = self._algebra
        indices = [algebra.word(c) for c in letters if type(algebra.letters[c].label) is Coordinate]
        for fact, index in product(self._given, indices):
            kinds = {self._kind(c) for word, _ in fact.poly.terms for c in word}
            if fact.rule == "assume" and "diagonal" in kinds and fact.poly.shape == (index.shape[0],) * 2:
                entry = self._sight.tidy(algebra.transpose(index) @ fact.poly @ index)
                yield from self._mover.rules(Ground(entry, (fact,)), split_by_sign(entry)[0])

    def _commutations(self, letters: Sequence[str]) -> Iterator[Rule]:
        """A diagonal matrix passes another, on its way to its own inverse."""
        algebra, shape = self._algebra, self._algebra.alphabet.shape
        inverted = [algebra.letters[c].arguments[0] for c in letters if self._kind(c) == "inverse"]
        matrices = [algebra.word(c) for c in letters if algebra.letters[c].shape and shape(c) != (ONE, ONE)]
        for first in filter(None, [self._sight.plainly(m, "diagonal") for m in inverted if m in matrices]):
            others = [
                m
                for m in matrices
                if m.shape == first.poly.shape
                and not self._sight.letters_in(m) >= self._sight.letters_in(first.poly)
            ]
            for second in filter(None, [self._sight.plainly(m, "diagonal") for m in others]):
                yield from self._swaps(first, second)

    def _rules_to_swap(self, first: Fact, second: Fact) -> list[Rule]:
        fact = self._algebra.law("diagonal-commute", first, second, P=first.poly, Q=second.poly)
        return list(self._mover.rules(Ground(self._sight.tidy(fact.poly), (fact,)), None))

    def _skew(self, definition: Rule) -> list[Rule]:
        """K' = −K, where the body shows it."""
        body, flip = definition.replacement, self._algebra.transpose
        if not definition.word or flip(body) != -body:
            return []
        name = self._algebra.word(definition.word)
        ground = Ground(flip(name) + name, definition.ground.facts, 1, Route(flip(name), -name, [], [], 0))
        return [Rule(self._algebra.alphabet.transpose_word(definition.word), "", -name, ground, True)]

    def _covariances(self, letters: Sequence[str], rules: Sequence[Rule]) -> Iterator[Rule]:
        """Those of named random vectors, such as Cov(x) = Σ, each worked out once as a step."""
        alphabet = self._algebra.alphabet
        vectors = [c for c in letters if (shape := self._algebra.letters[c].shape) and shape[1] == OMEGA]
        given = [rule for rule in rules if rule.ground.kind in ("assume", "define")]
        for one, other in combinations_with_replacement(vectors, 2):
            if "named" in (self._kind(one), self._kind(other)):
                pair = (
                    one + alphabet.transpose_word(other)
                    if self._kind(one) == "named"
                    else other + alphabet.transpose_word(one)
                )
                covariance = self._sight.tidy(self._algebra.word(pair))
                if covariance not in self._moments:
                    self._moments[covariance] = self._worked_out(covariance, given)
                given += self._moments[covariance]  # Inner names come first, and serve the outer ones.
                yield from self._moments[covariance]

    def _worked_out(self, covariance: Poly, rules: Sequence[Rule]) -> list[Rule]:
        path = []
        for move, poly in self._router.simplifications(covariance, rules):
            path.append((move, poly))
            if not self._sight.is_random(poly):
                break
        else:
            return []
        names = [
            rule
            for rule in rules
            if rule.is_plain and rule.ground.kind == "define" and rule.replacement == poly
        ]
        end = names[0].replaced if names else poly
        route = Route(covariance, end, path, [(Move((rule,)), poly) for rule in names[:1]], 0)
        earlier = sum(used.cost for move, _ in path for used in move.grounds)
        ground = Ground(covariance - end, (), len(path) + len(names[:1]) + earlier, route)
        return (
            [rule for rule in self._mover.rules(ground, covariance) if rule.is_plain] if len(path) > 1 else []
        )

    def _solved(self, letters: Sequence[str]) -> Iterator[Rule]:
        """A hypothesis Xw = b, for a sum X whose inverse is at hand, as w = X⁻¹b."""
        sums = [c for c in letters if self._kind(c) == "inverse" and self._inverse_laws(c)]
        for fact in self._given if sums else ():
            equation = self._sight.tidy(fact.poly)
            for character in sums if fact.rule == "assume" else ():
                matrix = self._algebra.letters[character].arguments[0]
                for word in dict.fromkeys(word[-1] for word, _ in equation.terms if word):
                    unknown = self._algebra.word(word)
                    if (matrix.shape[0], unknown.shape) != (equation.shape[0], equation.shape):
                        continue
                    for side in (equation, -equation):
                        if (matrix @ unknown).terms.items() <= side.terms.items():
                            value = self._algebra.word(character) @ (matrix @ unknown - side)
                            ground = Ground(unknown - value, (fact,), 1, Route(unknown, value, [], [], 0))
                            yield from (rule for rule in self._mover.rules(ground, unknown) if rule.is_plain)


def _chained(rules: Sequence[Rule]) -> list[Rule]:
    """With the hypotheses a = b and b = c, a becomes c at once."""
    onward = {rule.replaced: rule for rule in rules if rule.is_plain and rule.ground.kind == "assume"}
    chained = []
    for rule in rules:
        passed = {rule.replaced} if onward.get(rule.replaced) is rule else set(onward)
        while rule.replacement in onward.keys() - passed:
            passed.add(rule.replacement)
            following = onward[rule.replacement]
            ground = Ground(rule.replaced - following.replacement, rule.ground.facts + following.ground.facts)
            rule = replace(rule, replacement=following.replacement, ground=ground)
        chained.append(rule)
    return chained
