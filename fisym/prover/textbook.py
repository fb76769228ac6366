"""The library of lemmas: how one is declared, and how it is proved when it is first used.

    @lemma("congruence keeps order", P >= Q, A.T @ P @ A >= A.T @ Q @ A)
    def congruence_order() -> Grounds:
        return law("congruence", P=P - Q, A=A)

The function gives the reasons for the last relation: derivations, and citations of laws or other lemmas.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from threading import RLock
from types import ModuleType

from fisym.errors import InputError, did_you_mean
from fisym.logic.kernel.cited import CITED_FACTS
from fisym.logic.kernel.laws import LAWS
from fisym.logic.kernel.lemmas import as_law
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.kernel.theorems import Fact, Law, Theorem
from fisym.logic.terms.dimensions import Dim
from fisym.logic.terms.nodes import Operand, Variable
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting
from fisym.prover import lemmas
from fisym.prover.budget import Budget, Exhausted
from fisym.prover.checking import Checker, StepFailed
from fisym.prover.derivations import Citation, Grounds, show
from fisym.prover.library import Lemma, Library, Trigger, Use, axiom
from fisym.prover.schedule import SCHEDULE
from fisym.prover.scripts import Script

# For each step of a lemma's proof. A claim's budget pays nothing, so no verdict depends on what ran before.
_STEPS = 300_000

AXIOMS = [axiom(law) for law in (*LAWS.values(), *CITED_FACTS.values())]
_THEORIES: dict[str, list[Lemma]] = {}
# Axioms and basic lemmas that a theory hands to the matcher. They are no lemmas of that theory.
_BORROWED: set[Lemma] = set()
_PROVING = RLock()
_UNDER_WAY: list[str] = []


class BrokenLemma(Exception):
    """The proof of a lemma fails, which is a fault in fisym."""


def lemma(
    reason: str,
    *relations: Relation,
    on: Sequence[Trigger] = (),
    use: Use = "search",
    backwards: bool = True,
    using: Sequence[Lemma | ModuleType] = (),
    proper: Sequence[Variable | Dim] = (),
) -> Callable[[Callable[[], Grounds]], Lemma]:
    """Make a lemma of a function that gives its proof. The last relation follows from those before it.

    Each step of the proof has all the hypotheses. Its matcher has the axioms, the lemmas above it in its
    file, and the lemmas and theories that it is `using`.
    """

    def declare(write: Callable[[], Grounds]) -> Lemma:
        theory = _THEORIES.setdefault(write.__module__, [])
        earlier = [*theory]
        for source in using:
            earlier += [source] if isinstance(source, Lemma) else _THEORIES[source.__name__]
        name = write.__name__.replace("_", "-")
        declared: Lemma = Lemma(
            name,
            reason,
            relations[:-1],
            relations[-1],
            lambda: _proved(declared, lambda: _checked(declared, write(), earlier)),
            on,
            use,
            backwards,
            proper=proper,
        )
        theory.append(declared)
        return declared

    return declare


def basic(reason: str, *relations: Relation, name: str = "") -> Callable[[Callable[[Script], Fact]], Lemma]:
    """Make a lemma that the search calls by name, and whose proof therefore cannot use the search."""

    def declare(write: Callable[[Script], Fact]) -> Lemma:
        def derive() -> Theorem:
            script = Script(declared, library())
            return script.conclude(write(script))

        title = name or write.__name__.replace("_", "-")
        declared: Lemma = Lemma(
            title, reason, relations[:-1], relations[-1], lambda: _proved(declared, derive), use="cited"
        )
        _THEORIES.setdefault(write.__module__, []).append(declared)
        return declared

    return declare


def matched(
    theory: str,
    source: Lemma | str,
    on: Sequence[Trigger] = (),
    use: Use = "search",
    backwards: bool = True,
    proper: Sequence[Variable | Dim] = (),
) -> None:
    """Have the matcher try an axiom or a basic lemma, as it would a lemma at this place of the theory."""
    known = source if isinstance(source, Lemma) else next(law for law in AXIOMS if law.name == source)
    borrowed = replace(
        known, prove=lambda: known.theorem, triggers=on, use=use, backwards=backwards, proper=proper
    )
    _BORROWED.add(borrowed)
    _THEORIES.setdefault(theory, []).append(borrowed)


def law(name: str, /, **values: Operand) -> Citation:
    """An axiom, a lemma or a cited fact, with terms put for its variables."""
    known = library().by_name
    if name not in known:
        raise InputError(f"There is no law {name!r}.{did_you_mean(name, known)}")
    return known[name](**values)


@cache
def _declared() -> dict[str, list[Lemma]]:
    names = {file.name: f"{lemmas.__name__}.{file.name}" for file in iter_modules(lemmas.__path__)}
    return {name: _THEORIES[import_module(module).__name__] for name, module in names.items()}


def theories() -> dict[str, list[Lemma]]:
    """The lemmas of each file of `lemmas/`."""
    return {
        name: [lemma for lemma in theory if lemma not in _BORROWED] for name, theory in _declared().items()
    }


@cache
def library() -> Library:
    everything = [*AXIOMS, *(lemma for theory in _declared().values() for lemma in theory)]
    return Library({lemma.name: lemma for lemma in everything if lemma not in _BORROWED}, everything)


def _checked(lemma: Lemma, grounds: Grounds, earlier: list[Lemma]) -> Theorem:
    available = Library(library().by_name, [*AXIOMS, *earlier])
    checker = Checker(Setting(lemma.hypotheses), available, SCHEDULE, _STEPS, cites_hypotheses=False)
    return checker.derive(show(lemma.conclusion, by=grounds)).theorem


def _proved(lemma: Lemma, derive: Callable[[], Theorem]) -> Law:
    with _PROVING, Budget().metering():
        if lemma.name in _UNDER_WAY:
            raise BrokenLemma(f"These lemmas rest on each other: {', '.join(_UNDER_WAY)}.")
        _UNDER_WAY.append(lemma.name)
        try:
            return as_law(derive(), lemma.name, lemma.reason, lemma.hypotheses)
        except (StepFailed, Exhausted, Rejected) as failure:
            raise BrokenLemma(f"The proof of the lemma {lemma.name} fails. {failure}") from failure
        finally:
            _UNDER_WAY.pop()
