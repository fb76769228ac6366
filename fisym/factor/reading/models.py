"""From files to models."""

from typing import Any

from fisym.errors import InputError, did_you_mean
from fisym.factor.model.factor_model import FactorModel
from fisym.factor.model.labels import Names, listed
from fisym.factor.reading.blocks import table_blocks
from fisym.factor.reading.cells import split_rows
from fisym.factor.reading.covariances import read_phi, read_psi
from fisym.factor.reading.defaults import pattern_model
from fisym.factor.reading.programs import read_output
from fisym.factor.reading.solutions import Estimates, Options, Output, Pattern
from fisym.factor.reading.sources import blaming, is_path, text_of

MOST_SOLUTIONS = 1_000


def read_model(
    source: Any,
    phi: Any = None,
    psi: Any = None,
    *,
    orthogonal: bool = False,
    residuals: str | None = None,
    group: object = None,
) -> FactorModel:
    """The model in a table of loadings, or in a program's output. The arguments are those of `report`.

    A file of several groups or solutions needs `group`.
    """
    models = read_models(source, checked_options(phi, psi, orthogonal, residuals))
    name = None if group is None else str(group)
    if name in models:
        return models[name]
    names = [str(name) for name in models]
    if len(names) == 1:
        raise InputError("The table has only one group. Leave out group.")
    raise InputError(f"Choose a group among {', '.join(names)}.{did_you_mean(name or '', names)}")


def checked_options(phi: Any, psi: Any, orthogonal: bool, residuals: str | None) -> Options:
    if orthogonal and phi is not None:
        raise InputError("Pass either --phi or --orthogonal, not both.")
    if residuals not in (None, "correlations", "covariances"):
        raise InputError(f"residuals must be 'correlations' or 'covariances', not {residuals!r}.")
    return Options(phi, psi, orthogonal, residuals)


def read_models(source: Any, options: Options) -> dict[str | None, FactorModel]:
    """A model for each group or solution. A single one has no name."""
    text = text_of(source)
    with blaming(source):
        output = read_output(text)
        if len(output.solutions) > MOST_SOLUTIONS:
            raise InputError(f"The limit is {MOST_SOLUTIONS:,} groups or solutions.")
    del text
    several = len(output.solutions) > 1
    models: dict[str | None, FactorModel] = {}
    failures: dict[str, InputError] = {}
    for name, solution in output.solutions.items():
        try:
            models[name if several else None] = _model(
                source, name if several else None, solution, output, options
            )
        except InputError as error:
            without_factors = isinstance(solution, Estimates) and not solution.versions[0].factors
            if not (output.alternatives or without_factors):
                raise
            failures[name] = error
    if not models:
        raise list(failures.values())[-1]
    for model in models.values():
        model.notes += tuple(f"Not reported: {str(e).removeprefix(f'{source}: ')}" for e in failures.values())
    return models


def _model(
    source: Any, name: str | None, solution: Pattern | Estimates, output: Output, options: Options
) -> FactorModel:
    description = output.description
    if isinstance(solution, Estimates):
        from fisym.factor.reading import versions  # A table of loadings starts sooner without it.

        if (pattern := versions.as_pattern(solution)) is None:
            items = tuple(solution.versions[0].observed())
            options = options._replace(psi=_psi(options.psi, items, len(items)))
            with blaming(source), blaming(name):
                model, used = versions.estimates_model(solution, options)
            return _accounted(model, f"{description}, from its {used}", [])
        solution = pattern
    table = solution.loadings
    p, m = table.values.shape
    options = options._replace(phi=_phi(options.phi, table.columns, m), psi=_psi(options.psi, table.rows, p))
    with blaming(source), blaming(name):
        model = pattern_model(solution, options)
    if solution.part:
        description += f", from its {solution.part}"
    if solution.phi is not None and options.phi is None and not options.orthogonal:
        description += ", with the factor correlations"
    return _accounted(model, description, solution.passed_over)


def _phi(phi: Any, factors: Names | None, m: int) -> Any:
    if not is_path(phi):
        return phi
    text = text_of(phi)
    with blaming(phi):
        return read_phi(table_blocks(split_rows(text)), factors, m)


def _psi(psi: Any, items: Names | None, p: int) -> Any:
    if not is_path(psi):
        return psi
    text = text_of(psi)
    with blaming(psi):
        return read_psi(table_blocks(split_rows(text)), items, p)


def _accounted(model: FactorModel, description: str, passed_over: list[str]) -> FactorModel:
    account = f"Read as {description}. Taken for {'factors' if model.m > 1 else 'the factor'}: "
    account += f"{listed(model.factors, 12)}."
    if passed_over:
        account += f" Passed over: {'; '.join(passed_over)}."
    if model.origin.assumed:
        account += f" Assumed, since the table does not say: {'; '.join(model.origin.assumed)}."
    model.origin = model.origin._replace(account=account)
    return model
