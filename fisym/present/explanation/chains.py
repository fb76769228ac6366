"""Orders the multiples that make up an equation into a chain from its left side to its right."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Coefficient, Poly, Rejected, collect, merge
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.workspace import Multiple, Workspace
from fisym.logic.terms.dimensions import Shape
from fisym.present.explanation.moves import Ground, Move
from fisym.present.explanation.reasons import is_derived
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import law_of, split_by_sign, total

# What a line, and a part, cost a reader beyond their letters.
_LINE, _PART = 8, 12
_MOST_WORK = 400_000
_MOST_MOVES = 24
_LONGEST_LINE = 130


class TooLong(Exception):
    """The certificate is too large to be told step by step."""


class _Jump(NamedTuple):
    """`before` minus these multiples of one equation is `after`, but for what cancels."""

    before: Poly
    after: Poly
    multiples: list[Multiple]


def _untransposed(equation: Fact) -> Fact:
    return equation.premises[0] if law_of(equation) == "transpose" else equation


def _once(equation: Fact) -> Multiple:
    return Multiple(1, "", "", equation, "")


class Chains:
    def __init__(self, workspace: Workspace, sight: Sight, facts: Iterable[Fact]) -> None:
        self._workspace, self._sight, self._cancelled = workspace, sight, sight.termwise
        self._plans: dict[Fact, tuple[list[Multiple], float]] = {}
        self._readers = Counter(premise for fact in facts for premise in set(fact.premises))
        self._alike: dict[Poly, Fact] = {}
        self._work = _MOST_WORK

    def path(self, start: Poly, equations: Sequence[Fact]) -> list[tuple[Move | None, Poly]]:
        """From `start` to what is left once the equations are taken from it."""
        end = total([start, *(-equation.poly for equation in equations)])
        multiples = [multiple for equation in equations for multiple in _summands(equation)]
        jumps = self._walk(start, end, self._plan(start, end, multiples)[0])
        groups = _grouped(self._without_loops(jumps))
        return [(self._move(group), self._sight.tidy(group[-1].after)) for group in groups]

    def _without_loops(self, jumps: list[_Jump]) -> list[_Jump]:
        kept: list[_Jump] = []
        for jump in jumps:
            kept.append(jump)
            gaps = (self._sight.fingerprint(self._sight.tidy(one.before - jump.after)) for one in kept[:-1])
            del kept[next((at for at, gap in enumerate(gaps) if not gap), len(kept)) :]
        return kept

    def _move(self, jumps: list[_Jump]) -> Move | None:
        if not self._sight.fingerprint(self._sight.tidy(jumps[0].before - jumps[-1].after)):
            return None
        multiples = [multiple for jump in jumps for multiple in jump.multiples]
        used = [Ground(fact.poly, (fact,)) for fact in dict.fromkeys(m.equation for m in multiples)]
        whole = self._workspace.combine(multiples, jumps[0].before.shape)
        is_merged = len(jumps) > 1 or self._needs_padding(whole.poly, jumps[0])
        return Move(equations=tuple(used), sums=(whole,), is_merged=is_merged)

    def _needs_padding(self, multiple: Poly, jump: _Jump) -> bool:
        """Whether its terms meet the lines only once a matrix and its inverse are put into them."""
        shown = {word for side in (jump.before, jump.after) for word, _ in self._sight.tidy(side).terms}
        padded = [
            self._inverses_in(word) > self._inverses_in(short)
            for word, _ in multiple.terms
            for short, _ in self._cancelled(Poly({(word, ""): 1}, multiple.shape)).terms
            if short and short in shown
        ]
        return bool(padded) and all(padded)

    def _inverses_in(self, word: str) -> int:
        return sum(self._workspace.alphabet.letters[character].kind == "inverse" for character in word)

    def _value(self, multiple: Multiple, shape: Shape) -> Poly:
        coefficient, scalars, left, equation, right = multiple
        terms = equation.poly.terms.items()
        summands = [((left + w + right, merge(scalars, s)), coefficient * c) for (w, s), c in terms]
        return self._cancelled(Poly(collect(summands, {}), shape))

    def _plan(self, start: Poly, end: Poly, multiples: list[Multiple]) -> tuple[list[Multiple], float]:
        """Write out each derived equation in place where that is shorter to read. Gives the length too."""
        multiples = self._collected(multiples)
        cost = self._cost(start, end, multiples)
        apart: dict[Fact, float] = {}
        while waiting := [
            m.equation for m in multiples if is_derived(m.equation) and m.equation not in apart
        ]:
            if self._work < _MOST_WORK // 2:
                break  # What is left is for telling the steps, however long they are.
            equation = waiting[0]
            if equation not in self._plans:
                self._plans[equation] = self._plan(*split_by_sign(equation.poly), _summands(equation))
            inner, own = self._plans[equation]
            apart[equation] = (own + _PART) / max(1, self._readers[equation])
            if (longer := _substituted(multiples, equation, inner, start.shape)) is not None:
                longer = self._collected(longer)
                length = self._cost(start, end, longer)
                if len(inner) <= 1 or length <= cost + apart[equation]:
                    multiples, cost = longer, length
                    del apart[equation]
        return multiples, cost

    def _collected(self, multiples: Iterable[Multiple]) -> list[Multiple]:
        sums: dict[tuple[str, str, Fact, str], Coefficient] = {}
        for coefficient, scalars, left, equation, right in multiples:
            if not is_derived(equation):
                equation = self._alike.setdefault(equation.poly, equation)
            key = scalars, left, equation, right
            sums[key] = sums.get(key, 0) + coefficient
        return [Multiple(coefficient, *key) for key, coefficient in sums.items() if coefficient]

    def _cost(self, start: Poly, end: Poly, multiples: list[Multiple]) -> float:
        return sum(_LINE + length(move.after) for move in self._walk(start, end, multiples))

    def _walk(self, start: Poly, end: Poly, multiples: list[Multiple]) -> list[_Jump]:
        """Works inwards from both ends, each time with the equation that lengthens its end least.

        The multiples that are left always add up to the gap, so one of them bears on one of the ends.
        """
        pending: dict[Fact, dict[Multiple, Poly]] = {}
        for multiple in multiples:
            self._spend(len(multiple.equation.poly.terms))
            pending.setdefault(_untransposed(multiple.equation), {})[multiple] = self._value(
                multiple, start.shape
            )
        front, back = self._cancelled(start), self._cancelled(end)
        opening: list[_Jump] = []
        closing: list[_Jump] = []
        while self._sight.fingerprint(front - back):
            options = [
                (length(reached) - length(poly), sign, reached, taken)
                for sign, poly in ((-1, front), (1, back))
                for group in pending.values()
                for reached, taken in [self._absorb(poly, sign, group)]
                if taken
            ]
            if not options:
                raise Rejected("The equations do not join the two ends.")
            _, sign, reached, taken = min(options, key=lambda option: option[:2])
            for multiple in taken:
                del pending[_untransposed(multiple.equation)][multiple]
            if sign < 0:
                opening.append(_Jump(front, front := reached, taken))
            else:
                closing.append(_Jump(reached, back, taken))
                back = reached
        return opening + closing[::-1]

    def _absorb(self, poly: Poly, sign: int, group: dict[Multiple, Poly]) -> tuple[Poly, list[Multiple]]:
        """Adds or subtracts each multiple that cancels something."""
        terms, taken = dict(poly.terms), []
        self._spend(len(terms))
        for multiple, value in group.items():
            self._spend(len(value.terms))
            if any(sign * c * terms.get(monomial, 0) < 0 for monomial, c in value.terms.items()):
                collect([(monomial, sign * c) for monomial, c in value.terms.items()], terms)
                taken.append(multiple)
        return Poly(terms, poly.shape), taken

    def _spend(self, work: int) -> None:
        self._work -= work + 1
        if self._work < 0:
            raise TooLong


def _grouped(jumps: list[_Jump]) -> list[list[_Jump]]:
    """Those of each line. They are merged where there are too many, or one ends in too long a sum."""
    inner = sorted(range(len(jumps) - 1), key=lambda place: length(jumps[place].after))
    shown = sorted(
        place + 1 for place in inner[: _MOST_MOVES - 1] if length(jumps[place].after) <= _LONGEST_LINE
    )
    return [jumps[start:stop] for start, stop in zip([0, *shown], [*shown, None], strict=True) if jumps]


def length(poly: Poly) -> int:
    return sum(1 + len(word) + len(scalars) for word, scalars in poly.terms)


def _summands(equation: Fact) -> list[Multiple]:
    if not is_derived(equation):
        return [_once(equation)]
    return list(equation.detail if equation.rule == "combine" else map(_once, equation.premises))


def _substituted(
    multiples: list[Multiple], equation: Fact, inner: list[Multiple], shape: Shape
) -> list[Multiple] | None:
    """With the equation's own multiples in its place. A scalar equation fits where they may not."""
    result = []
    for outer in multiples:
        if outer.equation is not equation:
            result.append(outer)
            continue
        is_whole = equation.poly.shape == shape and not outer.left + outer.right
        fits = all(m.equation.poly.is_wordless and not m.left + m.right for m in inner)
        if equation.poly.is_wordless and not (is_whole or fits):
            return None
        result += [
            Multiple(outer.coefficient * c, merge(outer.scalars, s), outer.left + u, used, v + outer.right)
            for c, s, u, used, v in inner
        ]
    return result
