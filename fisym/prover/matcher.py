"""Uses the library: forwards from the terms that are present, and backwards from a goal."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly, Rejected, TooLarge
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, ZERO, Judgement
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Term, Variable
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Relation
from fisym.prover.library import Lemma
from fisym.prover.patterns import Binding, Patterns, dimensions_in, reading
from fisym.prover.words import subwords

if TYPE_CHECKING:
    from fisym.prover.prover import Prover

# A letter that came from a lemma may trigger another. One that came from that one triggers nothing.
_GENERATIONS = 2
# How many lemmas may wait for one another's hypotheses.
_DEEPEST_CHAIN = 3
_MOST_CANDIDATES = 200
_MOST_BINDINGS = 8
_MOST_TRIES = 3
_LONGEST_SUBWORD = 6
_INSTANCE_STEPS = 60
_MATCHING_STEPS = 1500


class Matcher:
    def __init__(self, prover: "Prover") -> None:
        self._prover, self._algebra = prover, prover.algebra
        self.patterns = Patterns(prover.structure, prover.budget, prover.unfolding)
        self._letters: dict[str, None] = {}
        self._polys: dict[Poly, None] = {}
        self._facts_read = 0
        self._noticed: dict[bool, tuple[int, int]] = {}
        self._applied: set[Hashable] = set()
        self._finished: set[Hashable] = set()
        self._failures: dict[Hashable, tuple[int, ...]] = {}
        self._is_going_forwards = False
        self.chain: tuple[Judgement, ...] = ()
        """The goals that wait for the hypotheses of a lemma."""

    def follow(self, other: "Matcher") -> None:
        """Go on from where another is, whose prover's facts this one's has."""
        self.chain, self._applied = other.chain, set(other._applied)
        self._finished, self._failures = set(other._finished), dict(other._failures)

    def notice(self, *polys: Poly, with_bounds: bool = False) -> None:
        """Derive what is always wanted of the terms in these polynomials and in the facts."""
        at_hand = self._prover.library.among(self._algebra.kinds)
        if lemmas := at_hand.triggered if with_bounds else at_hand.for_rewriting:
            self._read(polys)
            if self._noticed.get(with_bounds) != self._state and not self._is_going_forwards:
                self.forwards(lemmas, 0)
                self._noticed[False] = self._noticed[with_bounds] = self._state

    @property
    def _state(self) -> tuple[int, int]:
        return len(self._letters), len(self._prover.scope.assumed)

    def bound(self, lemmas: Sequence[Lemma], poly: Poly) -> Fact | None:
        """The polynomial's sign, if one of its own letters triggers a lemma that says just that."""
        for character in dict.fromkeys(_letters_of(poly)) if lemmas else ():
            for lemma, binding in self._bounds_on(character, lemmas).get(poly, ()):
                if fact := self.instance(lemma, binding, 0):
                    return fact
        return None

    def _bounds_on(self, character: str, lemmas: Sequence[Lemma]) -> dict[Poly, list[tuple[Lemma, Binding]]]:
        memory, key = self._prover.scope.bounds, (character, self._prover.unfolding, *lemmas)
        if key not in memory:
            letter, found = self._algebra.letter(character), defaultdict(list)
            for lemma in lemmas:
                for binding in (
                    b for group in lemma.patterns for b in self._bindings_at(lemma, group, (letter,))
                ):
                    _, (gap,) = self.patterns.translation(binding).judgement(lemma.conclusion)
                    found[gap].append((lemma, binding))
            memory[key] = found
        return memory[key]

    def forwards(self, lemmas: Sequence[Lemma], effort: int, *polys: Poly) -> list[Fact]:
        """Teach the prover each instance that a trigger suggests and whose hypotheses it can prove."""
        found: list[Fact] = []
        if self._is_going_forwards:
            return found
        self._is_going_forwards = True
        try:
            for _ in range(_GENERATIONS + 1):
                self._read(polys)
                new = [fact for lemma in self._relevant(lemmas) for fact in self._triggered(lemma, effort)]
                found += new
                if not new:
                    break
            self._read(())
        finally:
            self._is_going_forwards = False
        return found

    def backwards(self, lemmas: Sequence[Lemma], goal: Judgement, effort: int) -> Fact | None:
        """The goal as an instance of a lemma. If a sign is wanted, a stricter one may come."""
        if not (lemmas and goal[1]) or goal in self.chain or len(self.chain) >= _DEEPEST_CHAIN:
            return None
        kinds = self._algebra.kinds_in(goal[1][0])
        outer, self.chain = self.chain, (*self.chain, goal)
        try:
            for lemma in lemmas:
                if lemma.backwards and lemma.operators <= kinds and self._may_state(lemma, goal[1][0]):
                    stated = self._remembered(
                        (lemma.conclusion, goal), self._stating(lemma.conclusion, goal, Binding())
                    )
                    proper = (binding for binding in stated if self._is_proper(lemma, binding))
                    whole = (full for binding in proper for full in self._completed(lemma, binding))
                    for binding in islice(whole, _MOST_BINDINGS):
                        # A conclusion without operators fits too many goals for a brief search.
                        instance = self.instance(
                            lemma, binding, effort if lemma.operators or effort > 1 else 0
                        )
                        if fact := instance and self._as_goal(instance, goal):
                            return fact
            return None
        finally:
            self.chain = outer

    def instances_at(self, lemma: Lemma, pattern: Term, poly: Poly) -> Iterator[Fact]:
        """Those in which this part of the lemma is the polynomial, and whose hypotheses plainly hold."""
        return filter(
            None,
            (self.instance(lemma, binding, 0) for binding in self._bindings_at(lemma, (pattern,), (poly,))),
        )

    def instance(self, lemma: Lemma, binding: Binding, effort: int) -> Fact | None:
        """The conclusion at these values, if the hypotheses can be proved there."""
        prover, algebra = self._prover, self._algebra
        if lemma.name and lemma.use != "always" and not lemma.presupposed <= algebra.kinds:
            return None
        prover.budget.spend(_INSTANCE_STEPS)
        translation = self.patterns.translation(binding)
        try:
            wanted = [translation.judgement(hypothesis) for hypothesis in lemma.hypotheses]
        except (Rejected, TooLarge):
            return None
        for hypothesis in lemma.hypotheses:
            prover.structure.study_instance(hypothesis, translation)
        # A hypothesis about an inverse that does not plainly exist would be a detour.
        inverted = [translation.poly(variable) for variable in lemma.inverted_in_hypotheses] if effort else []
        if not all(prover.ranks.injective(matrix, 0) for matrix in inverted):
            return None
        premises = self._premises(wanted, effort)
        if premises is None:
            return None
        theorem = lemma.theorem
        with suppress(Rejected, TooLarge):
            fact = algebra.workspace.instantiate(theorem, binding.values, premises, binding.sizes)
            prover.structure.study_instance(lemma.conclusion, translation)
            for operation, letter in binding.letters:
                self._identify(letter, [translation.poly(operand) for operand in operation.operands])
            return fact
        return None

    def _premises(self, wanted: list[Judgement], effort: int) -> list[Fact] | None:
        prover = self._prover
        found: dict[Judgement, Fact | None] = {}
        for judgement in wanted:
            if judgement in self.chain:
                return None
            # Most premises that a trigger suggests are false, and completion would run on each in vain.
            is_plain = judgement[0] == ZERO and judgement[1][0].terms and self._is_going_forwards
            found[judgement] = (
                prover.equations.vanishing(judgement[1][0]) if is_plain else prover.prove(judgement, 0)
            )
            if not (
                found[judgement]
                or (effort and prover.may_hold(judgement, effort > 1 or self._is_going_forwards))
            ):
                return None
        premises = []
        for judgement in wanted:
            premise = found[judgement] or self._searched(judgement, effort)
            if premise is None:
                return None
            premises.append(premise)
        return premises

    def _searched(self, judgement: Judgement, effort: int) -> Fact | None:
        predicate, arguments = judgement
        if effort < 2 or predicate not in (SEMIDEFINITE, DEFINITE):
            return self._prover.briefly(judgement)
        sign = self._prover.subgoal(arguments[0], predicate == DEFINITE)
        return self._algebra.weak(sign) if sign and predicate == SEMIDEFINITE else sign

    def _identify(self, value: Poly, arguments: list[Poly]) -> None:
        """The instance may spell out what the letter that it matched abbreviates."""
        prover, alphabet = self._prover, self._algebra.alphabet
        letter = alphabet.sole_letter(value)
        twin = alphabet.apply(letter.kind, *arguments)
        if twin != value and not OPERATORS[letter.kind].is_linear:
            same = [prover.zero(old - new) for old, new in zip(letter.arguments, arguments, strict=True)]
            if all(same):
                prover.learn(self._algebra.workspace.congruent(value, twin, list(filter(None, same))))

    def _as_goal(self, fact: Fact, goal: Judgement) -> Fact | None:
        prover, (predicate, arguments) = self._prover, goal
        if fact.arguments == arguments:
            return fact
        if predicate == ZERO:
            prover.learn(fact)
            return prover.zero(arguments[0])
        return prover.transport(fact, *arguments, effort=0)

    def _relevant(self, lemmas: Sequence[Lemma]) -> list[Lemma]:
        kinds = self._algebra.kinds
        return [lemma for lemma in lemmas if lemma.may_trigger_among(kinds)]

    def _triggered(self, lemma: Lemma, effort: int) -> Iterator[Fact]:
        letters, budget = self._algebra.letters, self._prover.budget
        for group in lemma.patterns:
            firsts, *others = map(self._candidates, group)
            if others and all(others):
                # What does not match the first pattern is not worth pairing with anything.
                firsts = [poly for poly in firsts if self._matches(group[:1], (poly,))]
            for polys in islice(product(firsts, *others), _MOST_CANDIDATES):
                budget.spend(1)
                if (lemma, group, polys) in self._finished:
                    continue
                generation, older = max(map(self._generation, polys)), len(letters)
                bindings = self._bindings_at(lemma, group, polys) if generation < _GENERATIONS else []
                keys = [(lemma, frozenset(b.values.items()), frozenset(b.sizes.items())) for b in bindings]
                for key, binding in zip(keys, bindings, strict=True):
                    yield from filter(None, [self._learned(key, lemma, binding, effort)])
                if lemma.is_bound_by(group) and self._applied.issuperset(keys):
                    self._finished.add((lemma, group, polys))
                for letter in islice(reversed(letters), len(letters) - older):
                    self._algebra.generations.setdefault(letter, generation + 1)

    def _learned(self, key: Hashable, lemma: Lemma, binding: Binding, effort: int) -> Fact | None:
        """The instance, if it is news. One that failed gets a few more tries, as more becomes known."""
        prover = self._prover
        state = len(prover.facts)
        failures = self._failures.get((key, effort, len(prover.scope.assumed)), ())
        if key in self._applied or state in failures or len(failures) >= (1 if effort else _MOST_TRIES):
            return None
        self._failures[key, effort, len(prover.scope.assumed)] = (*failures, state)
        fact = self.instance(lemma, binding, effort)
        if fact is None:
            return None
        self._applied.add(key)
        if (fact.predicate == ZERO and not fact.poly.terms) or (
            fact.predicate,
            fact.arguments,
        ) in prover.known:
            return None
        prover.learn(fact)
        return fact

    def _bindings_at(self, lemma: Lemma, group: tuple[Term, ...], polys: tuple[Poly, ...]) -> list[Binding]:
        matches = [binding for binding in self._matches(group, polys) if self._is_proper(lemma, binding)]
        whole = (full for binding in matches for full in self._completed(lemma, binding))
        return list(islice(whole, _MOST_BINDINGS))

    def _matches(self, group: tuple[Term, ...], polys: tuple[Poly, ...]) -> list[Binding]:
        return self._remembered((group, polys), self.patterns.match_all(group, polys, Binding()))

    def _is_proper(self, lemma: Lemma, binding: Binding) -> bool:
        for name in lemma.proper:
            value = binding.values.get(name)
            letter = value and self._algebra.lone_letter(value)
            is_unit = value is not None and (value.constant in (1, -1) or (letter and letter.kind == "ones"))
            if is_unit or binding.sizes.get(name) is ONE:
                return False
        return True

    def _remembered(self, question: Hashable, matches: Iterator[Binding]) -> list[Binding]:
        """A match does not depend on what is known, so all the provers of a scope share it."""
        memory, key = self._prover.scope.matches, (question, self._prover.unfolding)
        if key not in memory:
            found: list[Binding] = []
            self._prover.budget.within(_MATCHING_STEPS, lambda: found.extend(islice(matches, _MOST_BINDINGS)))
            memory[key] = found
        return memory[key]

    def _may_state(self, lemma: Lemma, poly: Poly) -> bool:
        """Scalars have their own means, more direct than the lemmas about sums and order of matrices."""
        conclusion, subject = lemma.conclusion, lemma.conclusion.operands[0]
        is_of_operator = isinstance(subject, Operation) and not isinstance(conclusion, Comparison)
        return is_of_operator or poly.shape != (ONE, ONE) or subject.size == (ONE, ONE)

    def _completed(self, lemma: Lemma, binding: Binding) -> Iterator[Binding]:
        """Variables that are still free get their values from facts in the form of the hypotheses."""
        free = set(lemma.variables.values()) - binding.values.keys() - {lemma.every}
        if not free:
            if lemma.every and lemma.every not in binding.values:
                length = lemma.every.size[0].xreplace(binding.sizes)
                binding = binding.with_value(
                    lemma.every, self._algebra.arbitrary_index(length, binding.values.values())
                )
            inverts_identity = any(
                binding.values[v].constant == 1 for v in binding.values.keys() & lemma.inverted
            )
            if dimensions_in(lemma.conclusion) <= binding.sizes.keys() and not inverts_identity:
                yield binding
            return
        # A hypothesis that is just a variable would match every fact, so one with more form comes first.
        relevant = [hypothesis for hypothesis in lemma.hypotheses if hypothesis.variables & free]
        hypothesis = max(relevant, key=lambda h: (len(h.variables), h.depth), default=None)
        for fact in list(self._prover.facts) if hypothesis is not None else ():
            assert hypothesis is not None
            for bound in self._stating(hypothesis, (fact.predicate, fact.arguments), binding, is_given=True):
                yield from self._completed(lemma, bound)

    def _stating(
        self, relation: Relation, judgement: Judgement, binding: Binding, is_given: bool = False
    ) -> Iterator[Binding]:
        """Values at which the relation gives the judgement, or if that `is_given`, follows from it."""
        predicate, arguments = judgement
        own, sides, summands = reading(relation)
        stronger, weaker = (predicate, own) if is_given else (own, predicate)
        is_weakened = stronger == DEFINITE and (weaker == SEMIDEFINITE or (is_given and weaker == INJECTIVE))
        if own != predicate and not is_weakened:
            return
        if not summands:
            yield from self.patterns.match_all(sides, arguments, binding)
            return
        (poly,) = arguments
        if poly.shape == (ONE, ONE) and not sides[0].shape:
            poly = self._algebra.alphabet.trace(poly)
        for form in (poly, -poly) if own == ZERO else (poly,):
            if written := self._prover.structure.sides_of(form):
                yield from self.patterns.match_all(sides, written, binding)
            elif len(summands) > 1 and self._algebra.lone_letter(form) and type(sides[1]) is nodes.Zero:
                yield from self.patterns.match(sides[0], form, binding)  # It may be the name of a sum.
            yield from self.patterns.match_sum(summands, form, binding)

    def _candidates(self, pattern: Term) -> list[Poly]:
        """The terms that are present and could have this form."""
        algebra = self._algebra
        if isinstance(pattern, Operation | Variable | nodes.Trace):
            kind = "variable" if isinstance(pattern, Variable) else getattr(pattern, "name", "trace")
            found = [algebra.letter(c) for c in self._letters if algebra.letters[c].kind == kind]
            if isinstance(pattern, Variable) or not getattr(pattern, "is_linear", kind == "trace"):
                return found
        elif pattern.shape and isinstance(pattern, nodes.Product | nodes.Power):
            words = [word for poly in self._polys for word, _ in poly.terms]
            words += [
                w for c in self._letters if algebra.letters[c].kind == "trace" for w in algebra.rotations(c)
            ]
            found = [algebra.word(word) for word in subwords(words, _LONGEST_SUBWORD) if word[1:]]
        else:
            found = []
        written = [
            poly
            for poly, term in self._prover.structure.terms.items()
            if type(term) is type(pattern) and all(c in self._letters for c in _letters_of(poly))
        ]
        return list(dict.fromkeys([*written, *found]))

    def _generation(self, poly: Poly) -> int:
        generations, letters = self._algebra.generations, self._algebra.letters
        inner = [
            c
            for letter in _letters_of(poly)
            if letters[letter].kind == "trace"
            for c in letters[letter].label
        ]
        return max((generations.get(letter, 0) for letter in (*_letters_of(poly), *inner)), default=0)

    def _read(self, polys: Iterable[Poly]) -> None:
        facts = self._prover.facts
        unread, self._facts_read = facts[self._facts_read :], len(facts)
        for poly in (*polys, *(argument for fact in unread for argument in fact.arguments)):
            if poly not in self._polys:
                self._polys[poly] = None
                self._scan(_letters_of(poly))

    def _scan(self, characters: str) -> None:
        """Inner letters come first, since a lemma about an outer one may need what is known of them."""
        for character in characters:
            if character not in self._letters:
                letter = self._algebra.letters[character]
                if letter.kind == "trace":
                    self._scan(letter.label)
                elif letter.kind != "named" or self._prover.unfolding:
                    self._read(letter.arguments)
                self._letters[character] = None
                self._scan(self._algebra.alphabet.transpose_word(character))


def _letters_of(poly: Poly) -> str:
    return "".join([word + scalars for word, scalars in poly.terms])
