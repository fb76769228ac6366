"""Decides a limit that comes without a derivation."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from fisym.errors import InputError
from fisym.instances.families import FamilySearch, Found
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.operators.norms import Norm
from fisym.logic.terms.nodes import Term, is_literal_zero
from fisym.logic.terms.relations import Tends, equal
from fisym.logic.terms.setting import Setting, given
from fisym.logic.terms.vocabulary import absolute
from fisym.prover.automatic import open_scope, theorems_used
from fisym.prover.squeezing import as_both_bounds
from fisym.suite.claims import Claim
from fisym.suite.grounds import Proof, as_proved
from fisym.suite.limits.bounding import Bounds
from fisym.suite.limits.closed_forms import as_rational
from fisym.suite.limits.growth import ATTEMPTS, ProvedLimit, held, proved_limit, require_growth
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.ledger import Ledger
from fisym.suite.limits.parts import gap, linear_part
from fisym.suite.limits.refutation import NoRefutation, as_refuted, refutation
from fisym.suite.records.families import Family
from fisym.suite.results import Result
from fisym.suite.vacuity import InDoubt, require_model

# The rest of the time goes to families.
_STEPS = 400_000
_FIRST_ATTEMPTS = 250
# The families on which rates are read off, and those that the kernel is asked to confirm as refuting.
_MOST_FAMILIES, _MOST_REFUTATIONS = 40, 3


def decide_limit(
    claim: Claim, setting: Setting, limit: Tends, effort: int, using: Mapping[Theorem, str]
) -> tuple[Result, list[Theorem], list[ProvedLimit]]:
    result = claim.result("open", hypotheses=setting.hypotheses, statement=(limit,))
    scope = open_scope(setting.hypotheses, [limit], using=list(using))
    # What the scope had to assume for the terms to exist restricts the sequences, as a hypothesis does.
    stricter = given(setting, *scope.assumed)
    fixed = held(limit, setting.hypotheses)
    try:
        model = require_model(stricter, (), effort)
    except InDoubt as doubt:
        return replace(result, message=str(doubt)), [], []
    require_growth(stricter, limit, fixed, effort)
    families = _Families(stricter, limit, fixed)
    if refuted := families.refuted(result, _FIRST_ATTEMPTS):
        return refuted, [], []
    ledger = Ledger(scope, limit, effort * _STEPS)
    proofs = () if families.trouble else _proofs(ledger, Guesses(stricter, limit, families.seen))
    fact = None
    with suppress(InputError):  # A term that the search made up is ill-formed, and the claim is not.
        fact = next(filter(None, proofs), None)
    if fact:
        theorem = scope.conclude(limit, fact)
        result = replace(as_proved(result, [Proof(theorem, model)]), derive=partial(ledger.parts, fact))
        uses = dict.fromkeys(using[used] for used in theorems_used(scope, [fact]) if used in using)
        return replace(result, uses=tuple(uses)), [theorem], [proved_limit(stricter, fact)]
    message = (
        "Neither a bound that gives the limit nor a family that refutes it was found within the budget. "
        f"--effort {4 * effort}, or effort={4 * effort} in Python, searches four times as long."
    )
    return (
        families.refuted(result, effort * ATTEMPTS) or replace(result, message=families.trouble or message),
        [],
        [],
    )


class _Families:
    def __init__(self, setting: Setting, limit: Tends, fixed: Sequence[Term]) -> None:
        self._setting, self._limit, self._fixed = setting, limit, fixed
        self._search = FamilySearch(setting, limit, fixed)
        self._chances = _MOST_REFUTATIONS
        self.seen: list[Found] = []
        self.trouble = ""
        """Why a family on which the limit fails has not refuted it."""

    def refuted(self, result: Result, attempts: int) -> Result | None:
        for found in self._search.within(attempts if self._chances else 0):
            if len(self.seen) < _MOST_FAMILIES:
                self.seen.append(found)
            if self._chances and found.members.refutes(self._setting.hypotheses, self._limit, self._fixed):
                self._chances -= 1
                family = Family(self._limit, found.recipe.parameter, found.recipe.values, found.recipe.sizes)
                try:
                    return as_refuted(result, [refutation(self._setting, family)])
                except NoRefutation as flaw:
                    self.trouble = self.trouble or str(flaw)
                except InputError:
                    self.trouble = (
                        self.trouble or "Exact computation finds a sequence on which the limit fails."
                    )
        return None


def _proofs(ledger: Ledger, guesses: Guesses) -> Iterator[Fact | None]:
    limit = ledger.limit
    function, value = limit.function, limit.value
    if not all(map(ledger.grants, (limit.driver > 0, *limit.provisos))):
        return
    bounds = Bounds(ledger, guesses)
    rational = as_rational(ledger, guesses, function)
    if rational is None and value is not None and guesses.agree(function, value):
        rational = value if ledger.finds(equal(function, value)) else None
    if rational is not None and (rational == function or ledger.finds(equal(function, rational))):
        yield ledger.squeezes(*as_both_bounds(limit, rational))
        return
    yield ledger.by_cited_bounds()
    if value is None:
        floor = bounds.scalar_floors.of(function if limit.direction > 0 else -function)
        if floor and floor.order > 0:
            yield ledger.squeezes(*((floor.term, None) if limit.direction > 0 else (None, -floor.term)))
        for bound in guesses.lower_bounds(function if limit.direction > 0 else -function):
            if ledger.finds(function >= bound if limit.direction > 0 else function <= -bound):
                yield ledger.squeezes(*((bound, None) if limit.direction > 0 else (None, -bound)))
    else:
        yield from _from_parts(ledger, guesses, bounds, function, value)
        yield from _fitted(ledger, guesses, function, value)


def _from_parts(
    ledger: Ledger, guesses: Guesses, bounds: Bounds, function: Term, value: Term
) -> Iterator[Fact | None]:
    if type(function) is Norm and is_literal_zero(value) and not function.operands[0].is_random:
        if bound := bounds.of(function.operands[0]):
            yield ledger.squeezes(value, bound.term)
        return
    distance = gap(function, value)
    # A matrix that vanishes as a whole may have words that do not, and that cancel only in part.
    if (linear := linear_part(distance)) and guesses.vanishes(linear[0]) and (whole := bounds.of(linear[0])):
        bound = bounds.of_functional(distance, distance, linear[0], whole)
        if bound and bound.order < 0 and ledger.limit.motion.is_rational(bound.term):
            yield _within(ledger, distance, value, bound.term)
    if (bound := bounds.words.by_expansion(distance)) and bound.order < 0:
        yield _within(ledger, distance, value, bound.term)
    target = bounds.targets.target(function)
    if target is None or not (target == value or ledger.finds(equal(target, value))):
        return
    if bound := bounds.of(gap(function, target)):
        within = absolute(distance) <= bound.term
        if ledger.follows(within, "equal-absolute-bound", c=distance, d=gap(function, target), a=bound.term):
            yield _within(ledger, distance, value, bound.term)


def _within(ledger: Ledger, distance: Term, value: Term, bound: Term) -> Fact | None:
    for side in (distance, -distance):
        ledger.teaches("within-bound", c=side, a=bound)
    return ledger.squeezes(value - bound, value + bound)


def _fitted(ledger: Ledger, guesses: Guesses, function: Term, value: Term) -> Iterator[Fact | None]:
    """A bound on the whole function, which the search must prove as it stands."""
    side = guesses.sign(function - value)
    for bound in islice(guesses.upper_bounds(function - value), 3):
        lower = value if side > 0 else -bound.term if is_literal_zero(value) else value - bound.term
        upper = value if side < 0 else bound.term if is_literal_zero(value) else value + bound.term
        if bound.order < 0 and ledger.finds(function >= lower) and ledger.finds(function <= upper):
            yield ledger.squeezes(lower, upper)
