"""`verify` and `prove`."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any

from fisym.errors import InputError
from fisym.logic.language.claims import Statement, read_claim
from fisym.suite.claims import Claim
from fisym.suite.loading import Target, holds_its_lemmas, load
from fisym.suite.results import Result, Results
from fisym.suite.runner import Runner

MAX_EXAMPLES = 100_000
MAX_EFFORT = 1000
MAX_JOBS = 64


def verify(
    *targets: Target,
    examples: int = 100,
    seed: int = 0,
    effort: int = 1,
    symbolic_only: bool = False,
    with_lemmas: bool = False,
    derivations: bool = True,
    progress: Callable[[Result, int, int], None] | None = None,
    jobs: int = 1,
) -> Results:
    """Check claims, chapters or suites, and by default the whole catalogue.

    Each proof is also evaluated on `examples` drawn models, unless `symbolic_only`. With `with_lemmas`, the
    claims that the targets rest on come first. Without `derivations` the results have no `parts`, and a large
    suite takes less memory. `effort` multiplies the budget of the searches. On Linux, so many `jobs`
    check claims at the same time.
    """
    if not 0 <= examples <= MAX_EXAMPLES:
        raise InputError(f"The number of examples must lie between 0 and {MAX_EXAMPLES:,}.")
    _require_count("effort", effort, MAX_EFFORT)
    _require_count("number of jobs", jobs, MAX_JOBS)
    start = perf_counter()
    runner = Runner(0 if symbolic_only else examples, seed, derivations, effort)
    claims = load(*targets)
    if with_lemmas and not holds_its_lemmas(targets):
        claims = runner.with_lemmas(claims)
    results = {}
    for claim, result in _as_checked(runner, claims, min(jobs, len(claims))):
        results[claim] = result
        if progress:
            progress(result, len(results), len(claims))
    return Results([results[claim] for claim in claims], perf_counter() - start)


def _require_count(what: str, value: int, largest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= largest:
        raise InputError(f"The {what} must be a whole number from 1 to {largest:,}, not {value!r}.")


def _as_checked(runner: Runner, claims: Sequence[Claim], jobs: int) -> Iterator[tuple[Claim, Result]]:
    left = dict.fromkeys(claims)
    # Elsewhere a fork is missing or unsafe.
    if jobs > 1 and sys.platform == "linux":
        from fisym.suite.workers import in_workers

        def run(place: int) -> Result:
            # A source may hold a whole manuscript, which need not travel with each result.
            return replace(runner.run(claims[place]), source=None)

        for place, result in in_workers(run, len(claims), jobs):
            del left[claims[place]]
            yield claims[place], replace(result, source=claims[place].source)
    for claim in left:
        yield claim, runner.run(claim)


def prove(
    statement: Any,
    let: Mapping[Any, str] | None = None,
    define: Mapping[str, str] | None = None,
    assume: Sequence[Any] | str = (),
    *,
    examples: int = 0,
    effort: int = 1,
) -> Result:
    """Prove or refute a statement in the claim language, or a SymPy relation over `MatrixSymbol`s.

    An ill-formed one gets the verdict `error`. A proof is also evaluated on `examples` drawn models.
    `effort` multiplies the budget of the searches.
    """

    def read() -> Statement:
        if isinstance(statement, str):
            return read_claim(statement, let, define, assume)
        from fisym.logic.language.from_sympy import from_sympy

        if define:
            raise InputError("define is for statements given as text. With SymPy, use Python variables.")
        return from_sympy(statement, let, assume)

    return verify(Claim("statement", read), examples=examples, effort=effort)[0]
