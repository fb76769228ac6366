"""Words that restrict a relation: "if", "for all", a range of an index, or an inequality that trails it."""

from collections.abc import Collection, Sequence

from fisym.logic.language.relevance import mentions
from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.chains import Chain, Range
from fisym.logic.manuscript.scope import Scope
from fisym.logic.manuscript.scripts import named, raised
from fisym.logic.manuscript.setting import Setting
from fisym.logic.manuscript.statements import Outcome
from fisym.logic.operators.norms import Length
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Coordinate, Term, Variable
from fisym.logic.terms.notation import Size
from fisym.logic.terms.relations import Comparison, Property, Relation

_OF_EVERY = (
    "A hypothesis cannot speak of every value or every index. State it of the whole matrix, as in "
    r"\operatorname{diag}(R) = I, \Psi = \operatorname{diag}(\Psi) or A \succeq 0."
)


def bound_names(ranges: Sequence[Range], chains: Sequence[Chain], scope: Scope) -> set[Term]:
    """Those that "for all" or a range speaks of. An index stands for every place, so its range is whole."""
    letters = [chain.first for chain in chains if chain.is_universal and chain.first.kind == "letter"]
    for chain in chains[1:]:  # As in Ax = 0, x ∈ ℝⁿ, but not where a matrix is given its shape.
        if [sign.text for sign in chain.signs] == ["∈"] and chain.first.kind == "letter":
            term = _meaning(chain.first, scope)
            letters += [chain.first] if term is not None and term.size[1] == ONE else []
    for span in ranges:
        if raised(span.end):
            raise span.end.fault("A range must end at a number or a dimension.")
        end = span.end.text if span.end.kind == "number" else scope.find(named(span.end, scope).symbol)
        for letter in span.letters:
            index = _meaning(letter, scope)
            if index is not None and not (isinstance(index, Coordinate) and str(index.size[0]) == end):
                raise letter.fault(
                    "Only an index has a range, and it must be the one that it is declared with."
                )
        letters += span.letters
    return {term for letter in letters if (term := _meaning(letter, scope)) is not None}


def _meaning(letter: Atom, scope: Scope) -> Term | None:
    return scope.meaning(named(letter, scope).symbol)


def as_hypotheses(outcomes: dict[Chain, Outcome], bound: set[Term]) -> None:
    """A hypothesis holds of one value of each name, so one that is meant of all would be weakened."""
    for chain, outcome in outcomes.items():
        for link in outcome.links:
            variables = link.relation.variables
            has_index = any(isinstance(variable, Coordinate) for variable in variables)
            if not bound.isdisjoint(variables) or (has_index and not _compares_indices(link.relation)):
                outcome.fail(chain.first.fault(_OF_EVERY))
        if chain.role == "if" and outcome.links:
            outcome.fail(chain.first.fault("A hypothesis cannot have a condition."))


def with_conditions(outcomes: dict[Chain, Outcome], bound: set[Term], setting: Setting) -> list[Outcome]:
    """Those of the claims and definitions, each with the conditions that can belong to no other."""
    main: list[Outcome] = []
    restricting: list[Chain] = []
    for chain, outcome in outcomes.items():
        before = main[-1] if main and main[-1].last_row == outcome.first_row else None
        trails = (
            chain.role == "claim" and not chain.follows_word and before and _trails(outcome, before, setting)
        )
        # No one claims i ≠ j, in whichever row it stands.
        of_indices = (
            main and outcome.links and all(_compares_indices(link.relation) for link in outcome.links)
        )
        if trails and not of_indices:
            outcome.fail(
                chain.first.fault(
                    r"This may be a condition or a further claim. Put \text{if} or \text{and} before it, "
                    'or state it in a "% fisym: assume" comment.'
                )
            )
            main.append(outcome)
        elif of_indices or chain.role in ("if", "as"):
            restricting.append(chain)
        else:
            main.append(outcome)
    for chain in restricting:
        outcome = outcomes[chain]
        beside = [other for other in main if other.first_row <= outcome.first_row <= other.last_row]
        claims = [other for other in beside if other.links or other.fault]
        if chain.role == "as" and not claims:
            outcome.fail(chain.first.fault('Only a limit can stand before "as".'))
        elif outcome.links:
            _attach(chain, outcome, claims, bound)
        above = [other for other in main if other.last_row < outcome.first_row][-1:]
        for claim in (claims or above) if outcome.fault else ():
            claim.fail(outcome.fault)
        main += [outcome] if outcome.fault and not claims else []
    for chain, outcome in outcomes.items():
        if outcome in main and outcome.links and bound:
            _require_unrestricted(chain, outcome, bound, setting)
    return main


def _attach(chain: Chain, condition: Outcome, claims: list[Outcome], bound: set[Term]) -> None:
    relations = [link.relation for link in condition.links]
    if len(claims) != 1 or any(link.sign.row != condition.first_row for link in claims[0].links):
        condition.fail(chain.first.fault("A condition needs exactly one claim beside it, all in its row."))
        return
    stated = {variable for link in claims[0].links for variable in link.relation.variables}
    own = {variable for relation in relations for variable in relation.variables} - stated
    is_of_every = any(variable in bound or isinstance(variable, Coordinate) for variable in own)
    if is_of_every and claims[0].links:
        condition.fail(chain.first.fault(_OF_EVERY))
    else:
        claims[0].conditions += relations


def _compares_indices(relation: Relation) -> bool:
    return all(isinstance(side, Coordinate) for side in relation.operands)


def _trails(outcome: Outcome, before: Outcome, setting: Setting) -> bool:
    """Whether it is an inequality of bare names and numbers, as in "t² > t, t > 1", and not assumed."""
    relations = [link.relation for link in outcome.links]
    earlier = [link.relation for link in before.links] + (
        [before.definition.definition] if before.definition else []
    )
    if not (relations and earlier and all(map(_is_bare_inequality, relations))):
        return False
    is_list = all(map(_is_bare_inequality, earlier))
    return not is_list and not setting.assumes(relations)


def _is_bare_inequality(relation: Relation) -> bool:
    """As t > 1. Any ≠ counts, as it mostly says where a formula is defined."""
    if not isinstance(relation, Comparison) or relation.sign == "==":
        return False
    sides = [side.operands[0] if isinstance(side, Length) else side for side in relation.operands]
    return relation.sign == "!=" or all(isinstance(s, Variable | Size) or not s.variables for s in sides)


def _require_unrestricted(chain: Chain, outcome: Outcome, bound: Collection[Term], setting: Setting) -> None:
    """Beyond what its declaration says, a name that is to take all values may have no hypothesis."""
    for hypothesis in setting.hypotheses:
        is_declared = isinstance(hypothesis, Property) or mentions([hypothesis]).holds_at_any_size
        if not is_declared and (names := [name for name in bound if name in hypothesis.variables]):
            outcome.fail(chain.first.fault(f"This is for all {names[0]}, but {hypothesis} is assumed."))
