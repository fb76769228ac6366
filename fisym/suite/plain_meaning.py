"""Refuses claims that a reader would take to say something other than what the kernel proves."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from fisym.errors import InputError
from fisym.logic.language.claims import Statement
from fisym.logic.language.ready import POSTULATES
from fisym.logic.operators.gradient import Gradient
from fisym.logic.operators.probability import ConditionalProbability, Statistic
from fisym.logic.terms.base import terms_in
from fisym.logic.terms.dimensions import OMEGA, describe
from fisym.logic.terms.nodes import Coordinate, Identity, Named, Term, Variable, Zero
from fisym.logic.terms.notation import Size
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Relation, Tends
from fisym.logic.terms.setting import Setting
from fisym.prover.derivations import Derivation


def require_plain_meaning(setting: Setting, content: Sequence[Any]) -> None:
    """Each name stands for one thing, no hypothesis is a limit, and coefficients are not random."""
    written = list(setting.hypotheses)
    for assumptions, relations in _stated(content, set()):
        written += (*assumptions, *relations)
        for limit in (h for h in (*setting.hypotheses, *assumptions) if isinstance(h, Tends)):
            raise InputError(f"A limit cannot be a hypothesis, as {limit} is. Make its function the driver.")
    meanings: dict[str, Hashable] = {}
    for term in terms_in(written):
        if term.is_random or isinstance(term, Statistic):
            _require_fixed_parts(term)
        elif type(term) is Gradient:
            _require_fixed_covariances(term, written)
        for name, meaning in _names(term):
            if meanings.setdefault(name, meaning) != meaning:
                both = f"{_kind(meanings[name])} and {_kind(meaning)}"
                raise InputError(f"Two different things are called {name}: {both}. Rename one of them.")


def _stated(
    items: Iterable[Any], seen: set[Derivation]
) -> Iterator[tuple[Sequence[Relation], Sequence[Relation]]]:
    """Each group of relations with its own assumptions, those of cited derivations included."""
    for item in items:
        # A witness or a family has a reading.
        if isinstance(relation := getattr(item, "reading", item), Relation):
            yield (), [relation]
        elif isinstance(item, Statement):
            yield item.setting.hypotheses, item.links
        elif isinstance(item, Derivation) and item not in seen:
            seen.add(item)
            yield item.assumptions.hypotheses, [step.relation for step in item.steps]
            yield from _stated([ground for step in item.steps for ground in step.by], seen)


def _names(term: Term) -> Iterator[tuple[str, Hashable]]:
    """The names that the term itself shows when it is printed, and what each stands for."""
    if isinstance(term, Variable | Named):
        name = _checked(term.name)
        yield f"e_{name}" if type(term) is Coordinate else name, term
    elif type(term) is Identity:
        yield f"I_{term.size[0]}", term
    elif isinstance(term, Operation) and not term.operands:
        yield term.name, term
    if isinstance(term, Variable | Identity | Zero | Size):
        for size in term.args if type(term) is Size else term.size:
            yield from ((_checked(atom.name), atom) for atom in size.free_symbols - {OMEGA})


def _checked(name: str) -> str:
    if not name.isidentifier():
        raise InputError(f"{name!r} is not a name. Use letters, digits and _, and start with a letter.")
    return name


def _kind(meaning: Hashable) -> str:
    if isinstance(meaning, Named):
        return f"an abbreviation of {meaning.body}"
    if isinstance(meaning, Variable):
        return f"a variable that is {describe(meaning.shape)}"
    return "a constant" if isinstance(meaning, Term) else "a dimension"


def _require_fixed_parts(whole: Term) -> None:
    """Covariances and probabilities take each scalar for a constant, and one that has a condition is none."""
    # A random operand is looked at in its own turn.
    for term in terms_in(operand for operand in whole.operands if not operand.is_random):
        if isinstance(term, ConditionalProbability):
            harm = "multiply a random vector" if whole.is_random else f"be part of {whole.noun}"
            raise InputError(f"{term} may be random itself, so it cannot {harm}.")


def _require_fixed_covariances(gradient: Gradient, written: Sequence[Relation]) -> None:
    """A gradient holds covariances fixed, and a reader may expect Cov(ξ) to move with Φ."""
    function, variable = gradient.operands
    for postulate in POSTULATES.hypotheses:
        covariance, value = postulate.operands
        if value == variable and covariance.variables <= function.variables and postulate in written:
            raise InputError(
                f"In {gradient} it is unclear whether {covariance} moves with {variable}. If it does, write "
                "the covariances in Lambda, Phi and Psi. If they are data, name them, as in S == cov(x)."
            )
