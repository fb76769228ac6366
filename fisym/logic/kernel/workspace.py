"""The rules. Each checks its premises and returns a fact, and `conclude` turns a fact into a theorem."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from fisym.logic.kernel.alphabet import Alphabet
from fisym.logic.kernel.analysis import ANGLES, angle_expansion
from fisym.logic.kernel.limits import LIMITS, Squeeze, bounds_needed, conditions_needed
from fisym.logic.kernel.polynomials import (
    Coefficient,
    Poly,
    Rejected,
    Terms,
    collect,
    identity,
    is_exact,
    merge,
    number,
)
from fisym.logic.kernel.theorems import SEAL, Fact, Law, Theorem
from fisym.logic.kernel.translation import DEFINITE, ZERO, Judgement, Translation
from fisym.logic.terms.dimensions import Dim, Shape, dimension
from fisym.logic.terms.nodes import Coordinate, Matrix, Variable, Zero
from fisym.logic.terms.relations import Comparison, Property, Relation, Tends, symmetric

_OPPOSITES = {"==": "!=", "!=": "==", ">=": "<", "<": ">=", "<=": ">", ">": "<="}


class Multiple(NamedTuple):
    """coefficient · scalars · left · equation · right"""

    coefficient: Coefficient
    scalars: str
    left: str
    equation: Fact
    right: str


class Workspace:
    """One alphabet, and the facts written in it.

    A variable that a standing hypothesis makes symmetric is its own transpose, and every theorem carries
    that symmetry as a hypothesis.
    """

    def __init__(self, standing: Iterable[Relation] = ()) -> None:
        variables = dict.fromkeys(v for v in map(_made_symmetric, standing) if v is not None)
        self.symmetries = frozenset(map(symmetric, variables))
        self.alphabet = Alphabet(variables)
        self.plain = Translation(self.alphabet, {})
        # Hypotheses are listed in the order of their arrival, since that of a set changes from run to run.
        self._arrival: dict[Relation, int] = {symmetric(v): place for place, v in enumerate(variables)}

    def assume(self, hypothesis: Relation, existence: Sequence[Fact]) -> Fact:
        """A hypothesis holds under itself, once the inverses and roots in it are shown to exist."""
        if isinstance(hypothesis, Tends):
            raise Rejected("A limit is about whole sequences, so it cannot be a hypothesis on their members.")
        self._match(self.plain, hypothesis.side_conditions, existence)
        judgement = self.plain.judgement(hypothesis)
        self._arrival.setdefault(hypothesis, len(self._arrival))
        return self._fact(
            judgement, "assume", existence, hypothesis, hypotheses=_needs(existence) | {hypothesis}
        )

    def define(self, letter: str) -> Fact:
        """An abbreviation equals its body."""
        named = self.alphabet.letters.get(letter)
        if not named or named.kind != "named":
            raise Rejected("Only an abbreviation has a definition.")
        difference = self.alphabet.named(named.label, named.arguments[0]) - named.arguments[0]
        return self._fact((ZERO, (difference,)), "define", (), letter)

    def positive(self, value: Coefficient) -> Fact:
        """A positive number is definite."""
        if not is_exact(value) or value <= 0:
            raise Rejected("This is not an exact positive number.")
        return self._fact((DEFINITE, (number(value),)), "positive", ())

    def partition(self, sizes: Sequence[Dim]) -> list[Fact]:
        """The slots E_i of a partition make up an identity: E_i'E_j = δ_ij I and Σ E_i E_i' = I."""
        slots = self.alphabet.slots(tuple(map(dimension, sizes)))
        equations, whole = [], -identity(slots[0].shape[0])
        for i, slot in enumerate(slots):
            across = self.alphabet.transpose(slot)
            whole += slot @ across
            equations += [across @ slot - identity(slot.shape[1]), *(across @ s for s in slots[i + 1 :])]
        return [self._fact((ZERO, (poly,)), "partition", ()) for poly in (*equations, whole)]

    def refine(self, sizes: Sequence[Dim], place: int, inner: Sequence[Dim]) -> list[Fact]:
        """Cutting one slot of a partition into `inner` gives the slots of the finer partition."""
        outer, inner = tuple(map(dimension, sizes)), tuple(map(dimension, inner))
        if not 0 <= place < len(outer):
            raise Rejected("The partition has no such slot.")
        slots = self.alphabet.slots(outer)
        slots[place : place + 1] = [slots[place] @ slot for slot in self.alphabet.slots(inner)]
        finer = self.alphabet.slots(outer[:place] + inner + outer[place + 1 :])
        return [self._fact((ZERO, (a - b,)), "partition", ()) for a, b in zip(slots, finer, strict=True)]

    def combine(self, multiples: Sequence[Multiple], shape: Shape) -> Fact:
        """A sum of multiples of equations is zero."""
        multiples = tuple(multiples)  # An iterator would be empty when its hypotheses are gathered.
        total: Terms = {}
        for coefficient, scalars, left, equation, right in multiples:
            if equation.predicate != ZERO:
                raise Rejected("Only equations can be combined.")
            rows, columns = equation.poly.shape
            if equation.poly.terms and equation.poly.is_wordless:
                # cI = 0 gives c = 0, since no dimension is 0, and a scalar fits into any word.
                frames = [(left + right, shape)]
            else:
                frames = [(left, (shape[0], rows)), (right, (columns, shape[1]))]
            for word, needed in frames:
                self.alphabet.check(Poly({(word, scalars): coefficient}, needed))
            terms = equation.poly.terms.items()
            collect([((left + w + right, merge(scalars, s)), coefficient * c) for (w, s), c in terms], total)
        premises = [multiple.equation for multiple in multiples]
        return self._fact((ZERO, (Poly(total, shape),)), "combine", premises, multiples)

    def rewrite(self, fact: Fact, equation: Fact, place: int = 0) -> Fact:
        """Adding zero to an argument changes nothing."""
        if equation.predicate != ZERO or not 0 <= place < len(fact.arguments):
            raise Rejected("Only an equation can rewrite, and only an argument.")
        arguments = list(fact.arguments)
        arguments[place] += equation.poly
        return self._fact((fact.predicate, tuple(arguments)), "rewrite", (fact, equation))

    def congruent(self, first: Poly, second: Poly, equations: Sequence[Fact]) -> Fact:
        """An operator has equal values at equal arguments. Each equation is an old argument minus the new."""
        letter, equations = self.alphabet.sole_letter(first), tuple(equations)
        if [equation.predicate for equation in equations] != [ZERO] * len(letter.arguments):
            raise Rejected("Each argument needs one equation.")
        arguments = [old - equation.poly for old, equation in zip(letter.arguments, equations, strict=True)]
        if self.alphabet.check(second) != self.alphabet.apply(letter.kind, *arguments):
            raise Rejected("The arguments are not shown to be equal.")
        return self._fact((ZERO, (first - second,)), "congruent", equations)

    def cases(self, condition: Comparison, if_true: Fact, if_false: Fact) -> Fact:
        """What holds under a condition, and also under its `opposite`, holds without either.

        So does a limit, since the two cases split a sequence into two parts with that limit.
        """
        judgement = if_true.predicate, if_true.arguments
        if judgement != (if_false.predicate, if_false.arguments):
            raise Rejected("The two cases have different conclusions.")
        kept = (if_true.hypotheses - {condition}) | (if_false.hypotheses - {opposite(condition)})
        return self._fact(judgement, "cases", (if_true, if_false), condition, hypotheses=kept)

    def squeeze(
        self, statement: Tends, squeeze: Squeeze, bounds: Sequence[Fact], conditions: Sequence[Fact]
    ) -> Fact:
        """A function has the limit of its bounds. They may rest on the provisos, which come true.

        The fact holds along every sequence of values that meet its hypotheses, and not at any one of them.
        """
        bounds, conditions = tuple(bounds), tuple(conditions)
        for needed, facts in ((bounds_needed, bounds), (conditions_needed, conditions)):
            if needed(self.plain, statement, squeeze) != [(fact.predicate, fact.arguments) for fact in facts]:
                raise Rejected("The bounds, or the signs of their coefficients, are not shown.")
        kept = _needs(bounds).difference(statement.provisos, squeeze.provisos) | _needs(conditions)
        return self._fact((statement, ()), "squeeze", (*bounds, *conditions), squeeze, kept, cites=[LIMITS])

    def expand_angle(self, letter: str) -> Fact:
        """A sine or cosine equals its expansion by the addition formulas."""
        difference = angle_expansion(self.alphabet, letter)
        return self._fact((ZERO, (difference,)), "sympy", (), ANGLES, cites=[ANGLES])

    def instantiate(
        self,
        theorem: Theorem,
        values: Mapping[Variable, Poly],
        premises: Sequence[Fact] = (),
        sizes: Mapping[Dim, Dim] | None = None,
    ) -> Fact:
        """A theorem holds at any values and sizes at which its hypotheses do."""
        if type(theorem) not in (Theorem, Law):
            raise Rejected("This is not a theorem.")
        translation = Translation(self.alphabet, values, sizes) if values or sizes else self.plain
        self._match(translation, theorem.hypotheses, premises)
        if isinstance(theorem, Law) and theorem.every is not None:
            self._require_arbitrary(theorem, theorem.every, translation, premises)
        judgement = translation.judgement(theorem.conclusion)
        return self._fact(judgement, "instantiate", premises, (theorem, values), cites=theorem.cites)

    def conclude(self, statement: Relation, fact: Fact, existence: Sequence[Fact]) -> Theorem:
        """Compare what was derived with what was stated."""
        existence = tuple(existence)
        self._match(self.plain, (*statement.side_conditions, statement), (*existence, fact))
        whole = self._fact((fact.predicate, fact.arguments), "conclude", (*existence, fact))
        hypotheses = sorted(whole.hypotheses | self.symmetries, key=lambda h: (h.depth, self._arrival[h]))
        return Theorem(SEAL, hypotheses=tuple(hypotheses), conclusion=statement, cites=whole.cites)

    def _require_arbitrary(
        self, law: Law, every: Variable, translation: Translation, premises: Sequence[Fact]
    ) -> None:
        """What holds for an index that nothing else mentions holds for every index."""
        index = self.alphabet.sole_letter(translation.poly(every)).label
        if type(index) is not Coordinate:
            raise Rejected("Only a variable can stand for every index.")
        others = {variable for hypothesis in law.hypotheses for variable in hypothesis.variables} - {every}
        mentions = [self.alphabet.variables_in(translation.poly(variable)) for variable in others]
        if any(index in names for names in (*mentions, *[h.variables for h in _needs(premises)])):
            raise Rejected(f"The index {index.name} is not arbitrary: a hypothesis or a matrix mentions it.")

    def _match(self, translation: Translation, relations: Sequence[Relation], facts: Sequence[Fact]) -> None:
        if len(relations) != len(facts):
            raise Rejected("Each hypothesis, inverse and root needs exactly one fact.")
        for relation, fact in zip(relations, facts, strict=True):
            if translation.judgement(relation) != (fact.predicate, fact.arguments):
                raise Rejected(f"What was derived is not that {relation}.")

    def _fact(
        self,
        judgement: Judgement,
        rule: str,
        premises: Sequence[Fact],
        detail: Any = None,
        hypotheses: frozenset[Relation] | None = None,
        cites: Iterable[str] = (),
    ) -> Fact:
        premises, cited = tuple(premises), frozenset(cites)
        for premise in premises:
            if type(premise) is not Fact or premise.workspace is not self:
                raise Rejected("A premise comes from another workspace.")
            cited |= premise.cites
        return Fact(
            SEAL,
            workspace=self,
            predicate=judgement[0],
            arguments=judgement[1],
            hypotheses=_needs(premises) if hypotheses is None else hypotheses,
            cites=cited,
            rule=rule,
            premises=premises,
            detail=detail,
        )


def opposite(condition: Comparison) -> Comparison:
    """What holds exactly when the condition fails. Matrices may be ordered neither way, so they have none."""
    if type(condition) is not Comparison or (condition.sign not in ("==", "!=") and condition.left.shape):
        raise Rejected("Cases are taken on an equation, or on an inequality between scalars.")
    return Comparison(_OPPOSITES[condition.sign], *condition.operands)


def _needs(premises: Sequence[Fact]) -> frozenset[Relation]:
    if len(premises) == 1:
        return premises[0].hypotheses
    return frozenset().union(*[premise.hypotheses for premise in premises])


def _made_symmetric(hypothesis: Relation) -> Variable | None:
    """A, if the hypothesis is that A is symmetric or diagonal, or orders A and 0."""
    if type(hypothesis) is Property and hypothesis.name in ("symmetric", "diagonal"):
        candidates = list(hypothesis.operands)
    elif type(hypothesis) is Comparison and hypothesis.sign not in ("==", "!="):
        candidates = [side for side in hypothesis.operands if type(side) is not Zero]
    else:
        return None
    return candidates[0] if len(candidates) == 1 and type(candidates[0]) is Matrix else None
