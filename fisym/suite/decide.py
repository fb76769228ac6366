"""Decides a claim that comes without a derivation."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from fisym.errors import InputError
from fisym.instances.models.restrictions import restriction
from fisym.instances.refuting.counterexamples import Search, find_counterexample
from fisym.instances.refuting.descent import is_inequality
from fisym.logic.kernel.polynomials import Rejected, TooLarge
from fisym.logic.kernel.theorems import Theorem
from fisym.logic.terms.relations import Property, Relation, Tends, symmetric
from fisym.logic.terms.setting import Setting, given
from fisym.numeric.instance import Instance
from fisym.numeric.judge import Counterexample, Model, side_conditions
from fisym.prover.automatic import is_matrix_root
from fisym.prover.budget import STEPS
from fisym.prover.restating import restatements
from fisym.suite.claims import Claim
from fisym.suite.grounds import Proof, as_fault, as_proved, as_refuted, conditions_of
from fisym.suite.hints import hints
from fisym.suite.proving import Proving
from fisym.suite.results import Result
from fisym.suite.vacuity import InDoubt, require_model

_FIRST_STEPS = 4000
_SHORT_STEPS = 60_000
_BRIEF_STEPS = 200_000
PROOF_STEPS = _SHORT_STEPS + _BRIEF_STEPS + STEPS
"""For all the side conditions, links and passes of a claim together."""
_OPENING_STEPS = 400_000
_EARLY_SHARE = 0.3
"""Of the thorough search, before the long proof. A claim that has survived so far is mostly true."""


def decide(
    claim: Claim,
    setting: Setting,
    links: Sequence[Relation],
    effort: int = 1,
    using: Mapping[Theorem, str] = {},
) -> tuple[Result, list[Theorem]]:
    """The search may cite the theorems that it is `using`, each of which comes with the id of its claim."""
    result = claim.result("open", hypotheses=setting.hypotheses, statement=tuple(links))
    attempt = _Attempt(setting, links, effort, using)
    try:
        attempt.run()
        if not attempt.counterexample and any(isinstance(link, Tends) for link in links):
            return replace(result, message="A limit is decided only in a claim of its own."), []
        for proving in attempt.provings:
            if len(proving.theorems) == len(links):
                return _proved(result, attempt, proving), proving.theorems
        if attempt.counterexample:
            return _refuted(result, attempt, attempt.counterexample), []
    except InDoubt as doubt:
        return replace(result, message=str(doubt)), []
    except Rejected as error:
        return as_fault(result, error), []
    return replace(result, message=" ".join([*_first_doubt(attempt), attempt.trouble])), []


class _Attempt:
    """Looks for a counterexample and for a proof in turn, first briefly and then at length."""

    def __init__(
        self, setting: Setting, links: Sequence[Relation], effort: int, using: Mapping[Theorem, str]
    ) -> None:
        self.setting, self.links, self._using, self._effort = setting, links, using, effort
        self._conditions = side_conditions([*setting.hypotheses, *links])
        self._search = Search(setting, links)
        self._model: Model | None = None
        self._restatements = restatements(setting.hypotheses, links)
        self.provings: list[Proving] = []
        self.counterexample: Counterexample | None = None
        self.failing: list[Instance] = []
        """Instances on which the counterexample's relation fails, the plainest first."""
        self.trouble = (
            "Neither a proof nor a counterexample was found within the budget. "
            f"--effort {4 * effort}, or effort={4 * effort} in Python, searches four times as long."
        )

    def run(self) -> None:
        # A false equation seldom passes even one instance, and a false inequality often does.
        proof_first = not any(map(is_inequality, self.links))
        self._refute(self._search, "glance" if proof_first else "quick")
        if self._undecided or any(map(_needs_symmetry, self._conditions)):
            self._open_next()
        if any(proving.provisos for proving in self.provings):
            self._open_next()
            self.provings.sort(key=lambda proving: proving.provisos)
        if proof_first and not self.counterexample:
            self._prove(_FIRST_STEPS)
            if self._undecided:
                self._refute(self._search, "quick")
        self._prove(_SHORT_STEPS)
        if self._undecided and not self.counterexample:
            self._refute(self._search, "brief")
        if self._undecided and not (self.counterexample or self._search.instances):
            with suppress(InDoubt):
                self._model = require_model(self.setting, self.links, self._effort)
        if self._undecided and self.provings:
            self._open_next()
        self._prove(_BRIEF_STEPS)
        if undecided := self._undecided:
            search = self._thorough_search(undecided)
            self._refute(search, "thorough", _EARLY_SHARE)
            self._prove(self._effort * STEPS)
            if self._undecided:
                search = search if self._undecided == undecided else self._thorough_search(self._undecided)
                self._refute(search, "thorough")

    def _thorough_search(self, links: Sequence[Relation]) -> Search:
        own = set(side_conditions([*self.setting.hypotheses, *links]))
        stricter = given(self.setting, *[c for c in self._conditions if c not in own])
        return Search(stricter, links, with_recipes_dropped=True)

    def model(self, conditions: Sequence[Relation]) -> Model:
        """The kernel has shown that the other side conditions follow, so numbers need not."""
        setting = given(self.setting, *conditions)
        found = self._model or self._search.model(setting.hypotheses)
        return found or require_model(setting, (), self._effort)

    def _refute(self, search: Search, depth: str, share: float = 1) -> None:
        if found := search.find(depth, share * self._effort):
            self.counterexample, self.failing = found, [found.instance, *search.unshrunk]

    def _open_next(self) -> None:
        """Begins with the next way of writing the claim, which is ill-formed only if it is so in each."""
        while self._restatements:
            claim = self._restatements.pop(0)
            try:
                with self._noting_trouble():
                    self.provings.append(Proving(claim, self._using, self._effort * _OPENING_STEPS))
                    return
            except InputError:
                if not (self.provings or self._restatements):
                    raise
        if not self.provings:
            _require_symmetry(self.setting, self._conditions)

    @property
    def proved(self) -> int:
        """How many links, from the first on."""
        return max([len(proving.theorems) for proving in self.provings], default=0)

    @property
    def _undecided(self) -> Sequence[Relation]:
        """The links before a false one are proved too, so that it really is the first to fail."""
        failed = self.counterexample and self.counterexample.relation
        end = next((place for place, link in enumerate(self.links) if link == failed), None)
        return self.links[self.proved : end]

    def _prove(self, steps: int) -> None:
        for proving in self.provings:
            with self._noting_trouble():
                while self._undecided:
                    left = self._effort * PROOF_STEPS - sum(each.scope.budget.spent for each in self.provings)
                    if left <= 0 or not proving.prove_next(min(steps, left)):
                        break

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except TooLarge as error:
            self.trouble = str(error)
        except (Rejected, RecursionError) as error:
            self.trouble = f"The search broke off, which is a fault in fisym: {error}"


def _needs_symmetry(condition: Relation) -> bool:
    return is_matrix_root(condition) or (isinstance(condition, Property) and condition.name == "symmetric")


def _require_symmetry(setting: Setting, conditions: Sequence[Relation]) -> None:
    """Where a matrix is too large to expand, numbers can still show that it need not be symmetric."""
    for place, condition in enumerate(conditions):
        if _needs_symmetry(condition):
            others = Setting(tuple(h for h in setting.hypotheses if condition not in h.side_conditions))
            matrix = condition.operands[0]
            if find_counterexample(given(others, *conditions[:place]), [symmetric(matrix)]):
                noun = "A root" if is_matrix_root(condition) else "An eigenvalue"
                raise InputError(f"{noun} needs a symmetric matrix, and {matrix} need not be symmetric.")


def _proved(result: Result, attempt: _Attempt, proving: Proving) -> Result:
    conditions = conditions_of(result.hypotheses, result.statement, proving.theorems)
    model = attempt.model(conditions)
    result = as_proved(result, [Proof(theorem, model) for theorem in proving.theorems])
    uses = proving.uses()
    proving.scope.close()
    only_at = restriction(attempt.setting, conditions, model) if conditions else ""
    return replace(result, uses=uses, models_only_at=only_at, derive=proving.parts)


def _refuted(result: Result, attempt: _Attempt, counterexample: Counterexample) -> Result:
    result = as_refuted(result, counterexample, side_conditions(result.statement))
    link = counterexample.relation
    place = result.statement.index(link)
    sentences = [f"Link {place + 1} of the chain fails: {link}."] if len(result.statement) > 1 else []
    if place > attempt.proved:
        sentences += _first_doubt(attempt)
    return replace(result, message=" ".join([*sentences, *hints(attempt.setting, link, attempt.failing)]))


def _first_doubt(attempt: _Attempt) -> list[str]:
    return [f"Link {attempt.proved + 1} of the chain is undecided."] if len(attempt.links) > 1 else []
