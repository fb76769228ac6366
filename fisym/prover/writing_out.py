"""Shows two polynomials equal by writing out abbreviations and defined variables, inside operators too."""

from collections.abc import Callable, Iterable

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.meter import charge
from fisym.logic.kernel.polynomials import Coefficient, Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import Judgement
from fisym.logic.kernel.workspace import Multiple
from fisym.logic.terms.nodes import Variable
from fisym.prover.algebra import Algebra


class WritingOut:
    def __init__(
        self, algebra: Algebra, defined: Iterable[Variable], definition: Callable[[Variable], Fact]
    ) -> None:
        """Each `defined` variable is one side of its `definition`, and has an abbreviation of its name."""
        self._algebra, self._workspace, self._definition = algebra, algebra.workspace, definition
        self._defined = {variable.name: variable for variable in defined}
        self._of_letters: dict[str, Fact] = {}

    def moved(self, fact: Fact, target: Judgement) -> Fact:
        """The same predicate of the target's arguments, if these write out to what the fact's do."""
        for place, (old, new) in enumerate(zip(fact.arguments, target[1], strict=True)):
            if old != new:
                fact = self._workspace.rewrite(fact, self._equation(new - old), place)
        return fact

    def _equation(self, poly: Poly) -> Fact:
        """The polynomial minus what it writes out to."""
        total = self._workspace.combine([], poly.shape)
        while multiples := [
            multiple
            for (word, scalars), value in (poly - total.poly).terms.items()
            if (multiple := self._replacing_a_letter(value, scalars, word))
        ]:
            charge(sum(len(multiple.equation.poly.terms) for multiple in multiples))
            total = self._algebra.summed([total, self._workspace.combine(multiples, poly.shape)])
        return total

    def _replacing_a_letter(self, value: Coefficient, scalars: str, word: str) -> Multiple | None:
        for place, character in enumerate(word):
            if (equation := self._of_letter(character)).poly.terms:
                return Multiple(value, scalars, word[:place], equation, word[place + 1 :])
        for character in scalars:
            if (equation := self._of_letter(character)).poly.terms:
                return Multiple(value, scalars.replace(character, "", 1), word, equation, "")
        return None

    def _of_letter(self, character: str) -> Fact:
        if character not in self._of_letters:
            self._of_letters[character] = self._derived(character)
        return self._of_letters[character]

    def _derived(self, character: str) -> Fact:
        algebra, workspace = self._algebra, self._workspace
        letter, value = algebra.letters[character], algebra.letter(character)
        if letter.kind == "named":
            written_out = algebra.summed([algebra.define(character), self._equation(letter.arguments[0])])
            variable = self._defined.get(letter.label)
            if variable is None or not self._is_kept(variable):
                return written_out
            return algebra.summed([written_out, algebra.negated(self._of_variable(variable))])
        if letter.kind == "transpose":
            inner = self._of_letter(spelling(letter.arguments[0]))
            return algebra.law("transpose", inner, A=inner.poly)
        if letter.kind == "trace":
            inner = self._equation(algebra.word(letter.label))
            return algebra.law("trace", inner, P=inner.poly)
        if letter.arguments:
            same = list(map(self._equation, letter.arguments))
            forms = [old - equation.poly for old, equation in zip(letter.arguments, same, strict=True)]
            return workspace.congruent(value, algebra.alphabet.apply(letter.kind, *forms), same)
        if letter.label in self._defined.values() and not self._is_kept(letter.label):
            return self._of_variable(letter.label)
        return workspace.combine([], value.shape)

    def _is_kept(self, variable: Variable) -> bool:
        """One that is its own transpose stays, and replaces its abbreviation, since its body may not be."""
        return any(variable in symmetry.variables for symmetry in self._workspace.symmetries)

    def _of_variable(self, variable: Variable) -> Fact:
        value, equation = self._algebra.alphabet.variable(variable), self._definition(variable)
        if not value.terms.items() <= equation.poly.terms.items():
            equation = self._algebra.negated(equation)
        return self._algebra.summed([equation, self._equation(value - equation.poly)])
