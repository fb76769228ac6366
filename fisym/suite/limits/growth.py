"""A driver that cannot move makes any limit true. So a proof needs a family along which it does move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from fisym.errors import InputError
from fisym.graphs import reached
from fisym.instances.families import Found, likely_sequences
from fisym.logic.kernel.limits import Squeeze
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.base import Node
from fisym.logic.terms.motion import names_in
from fisym.logic.terms.nodes import Term, Variable
from fisym.logic.terms.relations import Relation, Tends, tends
from fisym.logic.terms.setting import Setting, given
from fisym.prover.derivations import Derivation
from fisym.prover.squeezing import rate

ATTEMPTS = 1500


class ProvedLimit(NamedTuple):
    """What the second opinion needs to know."""

    setting: Setting
    limit: Tends
    squeeze: Squeeze
    rate: Term | None
    """The power of the driver like which the bounds are said to close in, or to diverge."""

    def check(self, examples: int, seed: int) -> int:
        from fisym.suite.limits.second_opinion import check_limit

        return check_limit(self, examples, seed)


def proved_limit(setting: Setting, fact: Fact) -> ProvedLimit:
    """Of a fact that the kernel's rule for limits has made."""
    limit, squeeze = fact.predicate, fact.detail
    assert isinstance(limit, Tends) and isinstance(fact.workspace, Workspace)
    # A hypothesis on a variable that neither the limit nor its proof mentions would only cost time.
    variables = limit.variables.union(*[hypothesis.variables for hypothesis in fact.hypotheses])
    setting = replace(setting, hypotheses=tuple(h for h in setting.hypotheses if h.variables <= variables))
    return ProvedLimit(setting, limit, squeeze, rate(fact.workspace.plain, limit, squeeze))


def with_growth(
    setting: Setting, derived: Sequence[tuple[Derivation, Fact]], effort: int
) -> list[ProvedLimit]:
    """Raises `InputError` if a limit's driver cannot move. Returns those that are not merely cited.

    A name that only the hypotheses mention may move, since the proof holds whatever it does.
    """
    limits = []
    for derivation, fact in derived:
        limit, own = derivation.statement, given(setting, derivation.assumptions)
        assert isinstance(limit, Tends)
        require_growth(own, limit, limit.fixed, effort)
        if fact.rule == "squeeze":
            limits.append(proved_limit(own, fact))
    return limits


def held(limit: Tends, hypotheses: Sequence[Relation]) -> tuple[Term, ...]:
    """The fixed names. Where they are "every other name", those of the hypotheses are among them."""
    if not limit.moves_alone:
        return limit.fixed
    return tuple(name for name in names_in([limit, *hypotheses]) if name != limit.driver)


def require_growth(setting: Setting, limit: Tends, fixed: Sequence[Term], effort: int = 1) -> Found:
    """A family that meets the hypotheses that bear on the driver. The others need only a single model."""
    bearing = _bearing_on(limit.driver, [*setting.hypotheses, *fixed])
    hypotheses = [hypothesis for hypothesis in setting.hypotheses if hypothesis in bearing]
    own = [name for name in fixed if name in bearing]
    motion = tends(0, limit.driver, 0, fixed=own, at_zero=limit.at_zero)
    if found := confirmed_sequence(replace(setting, hypotheses=tuple(hypotheses)), motion, effort * ATTEMPTS):
        return found
    how = "falls to 0" if limit.at_zero else "grows without bound"
    stay = f" while {', '.join(map(str, own))} {'stays' if len(own) == 1 else 'stay'} fixed" if own else ""
    raise InputError(
        f"Found no sequence that meets the hypotheses and along which {limit.driver} {how}{stay}. "
        "They may tie it down, and then the limit says nothing."
    )


@lru_cache(maxsize=64)
def confirmed_sequence(
    setting: Setting, motion: Tends, attempts: int, others: tuple[Variable, ...] = ()
) -> Found | None:
    """The first family that the judge confirms. The `others` get values too."""
    for found in likely_sequences(setting, motion, motion.fixed, attempts, others):
        if found.members.is_sequence(setting.hypotheses, motion, motion.fixed):
            return found
    return None


def _bearing_on(driver: Term, ties: Sequence[Node]) -> set[Node]:
    """The hypotheses and fixed names that share a name with the driver, or with one that does."""
    names = {tie: set(names_in([tie])) for tie in ties}

    def beside(name: Term) -> Iterator[Term]:
        return (other for own in names.values() if name in own for other in own)

    tied = set(reached(names_in([driver]), beside))
    return {tie for tie, own in names.items() if own & tied}
