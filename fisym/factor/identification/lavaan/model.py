"""From a model's text and its call to the matrices that lavaan would fit."""

from typing import NamedTuple

from fisym.errors import InputError
from fisym.factor.identification.lavaan.constraints import Constraints
from fisym.factor.identification.lavaan.defaults import complete_table
from fisym.factor.identification.lavaan.options import Options, check_arguments, read_options
from fisym.factor.identification.lavaan.request import read_request, with_flags, with_groups
from fisym.factor.identification.lavaan.statements import RELATIONS, Statement, line_error, read_statements
from fisym.factor.identification.lavaan.table import Roles, Row, written_rows
from fisym.factor.identification.lavaan.ties import label_rows, shared_values
from fisym.factor.identification.linear import Linear, constant
from fisym.factor.identification.structure import Entry, Structure
from fisym.factor.identification.variables import ONE, Variables
from fisym.graphs import connected_to


class Model(NamedTuple):
    structure: Structure
    call: str
    is_call_assumed: bool
    notes: list[str]
    """What was passed over or may surprise."""


def read_model(
    text: str,
    call: str | None = None,
    groups: int | None = None,
    std_lv: bool = False,
    orthogonal: bool = False,
) -> Model:
    notes: list[str] = []
    texts, fit, is_assumed = read_request(text, call, notes)
    check_arguments(fit)
    statements = read_statements(texts)
    for statement in read_statements(fit.texts("constraints")):
        if statement.operator not in (*RELATIONS, ":="):
            raise line_error(statement.line, statement.text, "constraints= takes only ==, <, > and :=.")
        statements.append(statement)
    written, roles = written_rows(statements, notes)
    _check_names(roles, notes)

    in_modifiers = max((len(values) for row in written for values in row.modifiers.values()), default=1)
    fit = with_flags(fit, {"std.lv": std_lv, "orthogonal": orthogonal})
    fit, groups = with_groups(fit, is_assumed, groups, in_modifiers)
    options = read_options(fit, groups, has_intercepts=any(row.operator == "~1" for row in written))
    rows = complete_table(written, roles, options, notes)
    structure = _structure(rows, roles, options, statements, notes)
    if structure.bounds:
        notes.append(
            "The witness and the mend keep the inequalities. The rank and the signs leave them aside."
        )
    _note_surprises(statements, roles, options, notes)
    return Model(structure, str(fit), is_assumed, list(dict.fromkeys(notes)))


def _structure(
    rows: list[Row], roles: Roles, options: Options, statements: list[Statement], notes: list[str]
) -> Structure:
    variables = Variables(
        list(roles.items), list(roles.factors), _proxied(rows, roles), options.groups, options.meanstructure
    )
    entries = [Entry(*place, constant(1)) for place in variables.fixed_at_one()]
    ordered = sorted(rows, key=lambda row: row.operator == "~1")
    numbers = {row: number for number, row in enumerate(ordered, len(entries))}

    labels = label_rows(rows, roles, options, notes)
    constraints = Constraints(shared_values(labels, numbers, notes), numbers)
    constraints.code_effects(options)
    if options.marker_int_zero:
        constraints.zero_marker_intercepts(roles.items)
    constraints.add_written(statements, labels)
    values = constraints.values()

    positions = {row: position for position, row in enumerate(rows)}
    entries += [_entry(row, variables, values[row], positions[row]) for row in ordered]
    structure = Structure(variables, entries, constraints.bounds())
    for row in rows:
        if row.is_given and not structure.untied[numbers[row]]:
            raise InputError(f"fixed.x holds {row.name} at the sample's value, so nothing can be tied to it.")
    return structure


def _entry(row: Row, variables: Variables, value: Linear, position: int) -> Entry:
    target, source = (row.right, row.left) if row.operator == "=~" else (row.left, row.right or ONE)
    place = variables.number(target, row.group), variables.number(source, row.group)
    return Entry(
        row.operator != "~~", *place, value, row.term, row.operator, row.group, position, row.is_given
    )


def _proxied(rows: list[Row], roles: Roles) -> tuple[str, ...]:
    """The observed variables that are more than indicators, or that covary with such a one or a factor."""
    covariances = [(row.left, row.right) for row in rows if row.operator == "~~" and not row.group]
    structural = {*roles.factors, *roles.predictors, *(roles.outcomes.keys() - roles.indicators.keys())}
    latent = connected_to(structural, covariances)
    return tuple(name for name in roles.items if name in latent)


def _check_names(roles: Roles, notes: list[str]) -> None:
    if not roles.items and not roles.factors:
        raise InputError("The model has no formula. Write one as in: f =~ x1 + x2 + x3")
    if not roles.items:
        raise InputError("The model has no observed variable: every name in it is a factor.")
    used = roles.indicators | roles.outcomes | roles.predictors
    if used and (loose := [item for item in roles.items if item not in used]):
        notes.append(f"Counted as items, though they load on no factor: {', '.join(loose)}.")
    spellings: dict[str, str] = {}
    for name in roles.factors | roles.items:
        if (first := spellings.setdefault(name.casefold(), name)) != name:
            notes.append(f"{first} and {name} are different variables: letter case matters, as in lavaan.")


def _note_surprises(statements: list[Statement], roles: Roles, options: Options, notes: list[str]) -> None:
    if lines := sorted({statement.line for statement in statements if statement.operator == ":="}):
        notes.append(
            f"Passed over on line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines))}: "
            "defined parameters (:=). They add no free parameter."
        )
    if options.fixed_x and roles.covariates:
        notes.append(
            f"fixed.x holds the moments of {', '.join(roles.covariates)} at the sample's values. "
            "As in lavaan, they count neither as parameters nor as moments."
        )
