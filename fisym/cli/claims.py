"""The commands about claims: `list`, `verify`, `show`, `prove` and `latex`."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click

import fisym
from fisym.errors import InputError
from fisym.present.layout.console import print_error, print_json, printable, status_line, terminal_width

if TYPE_CHECKING:
    from fisym.suite.results import Result, Results

_TARGETS = (
    "A TARGET is a claim's id, a chapter, your own .toml or .py suite, a .tex manuscript, or FILE::ID for "
    "one claim of a file. The default is the whole catalogue."
)
_effort = click.option(
    "--effort", default=1, show_default=True, metavar="N", help="Search N times as long before giving up."
)
_jobs = click.option(
    "--jobs",
    type=int,
    metavar="N",
    help="Check N claims at a time, on Linux.  [default: 2, or 1 when models are drawn]",
)
_json = click.option("--json", is_flag=True, help="Print JSON.")


@click.command("list")
@_json
def list_claims(json: bool) -> None:
    """List the catalogue's claims by chapter."""
    from fisym.present.documents.catalogue import as_json, listing

    claims = fisym.catalogue()
    if json:
        print_json(as_json(claims))
    else:
        print(listing(claims, terminal_width()))


@click.command(epilog=_TARGETS)
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option(
    "--examples", default=100, show_default=True, metavar="N", help="Drawn models to evaluate each step on."
)
@click.option("--seed", default=0, show_default=True, metavar="N", help="Seed for drawing the models.")
@click.option("--symbolic-only", is_flag=True, help="Check the proofs, and draw no models.")
@_effort
@_jobs
@_json
def verify(targets: Sequence[str], json: bool, **options: Any) -> None:
    """Prove claims, and evaluate them on drawn models."""
    from fisym.present.manuscripts import declarations_for, overview

    results = _run(targets, derivations=False, **options)
    if json:
        print_json(results.to_json() | ({"declare": lines} if (lines := declarations_for(results)) else {}))
    else:
        print(overview(results, terminal_width()))
    sys.exit(0 if results.as_expected else 1)


@click.command(epilog="An ID may also be a chapter, your own suite or manuscript, or FILE::ID.")
@click.argument("targets", nargs=-1, required=True, metavar="ID...")
@_effort
@_jobs
def show(targets: Sequence[str], **options: Any) -> None:
    """Print a claim with its derivation or counterexample."""
    from fisym.present.plain_text import as_text

    results = _run(targets, symbolic_only=True, **options)
    print("\n\n\n".join(as_text(result, terminal_width()) for result in results))
    sys.exit(0 if results.as_expected else 1)


# A statement may start with a minus sign.
@click.command(
    context_settings={"ignore_unknown_options": True}, epilog='A STATEMENT is such as "inv(A).T == inv(A.T)".'
)
@click.argument("statement")
@click.option(
    "--let",
    multiple=True,
    metavar='"A: n x n pd"',
    help="Declare a name. With none, the factor model applies.",
)
@click.option("--define", multiple=True, metavar='"J = ..."', help="Name a term.")
@click.option("--assume", multiple=True, metavar="RELATION", help="Add a hypothesis.")
@_effort
@_json
def prove(
    statement: str, let: Sequence[str], define: Sequence[str], assume: Sequence[str], effort: int, json: bool
) -> None:
    """Prove your own claim for all dimensions, or refute it."""
    from fisym.logic.language.options import split_defines, split_lets
    from fisym.present.plain_text import as_text

    lets, defines = split_lets(let), split_defines(define)
    result = fisym.prove(statement, let=lets, define=defines, assume=assume, effort=effort)
    if json:
        print_json({"claims": [result.to_json()]})
    if result.verdict == "error":
        raise InputError(result.message)
    if not json:
        print(as_text(result, terminal_width()))
    sys.exit(0 if result.verdict == "proved" else 1)


@click.command(epilog=_TARGETS)
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@click.option("--output", "-o", metavar="FILE", help="A .tex or .pdf file. Default: print the LaTeX.")
@click.option("--fragment", is_flag=True, help="Write only a body to \\input.")
@_effort
@_jobs
def latex(targets: Sequence[str], output: str | None, fragment: bool, **options: Any) -> None:
    """Write claims and their derivations as LaTeX or PDF."""
    from fisym.present.documents.output import check_output, is_printed
    from fisym.present.manuscripts import result_lines
    from fisym.present.verdicts import summary

    check_output(output, targets, fragment=fragment)
    results = _run(targets, symbolic_only=True, with_lemmas=True, **options)
    for result in results:
        if not is_printed(result):
            print("\n".join(result_lines(result, terminal_width())), file=sys.stderr)
    if printed := list(filter(is_printed, results)):
        source = fisym.latex(*printed, output=output, fragment=fragment)
        if output is None:
            print(source, end="")
        else:
            print(f"Wrote {printable(output)}. {summary(results)}")
    if not (results.as_expected and printed):
        surprises = ", ".join(result.id for result in results if not result.as_expected)
        print_error(
            f"These claims did not come out as expected: {surprises}." if printed else "Nothing to write."
        )
        sys.exit(1)


def _run(targets: Sequence[str], jobs: int | None, **options: Any) -> "Results":
    if jobs is None:
        # Drawn models double a job's memory. A third job would mostly prove the same lemmas again.
        has_two_cores = sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1
        jobs = 2 if has_two_cores and options["symbolic_only"] else 1
    # A suite in Python may print, and standard output is for the results alone.
    with status_line() as status, redirect_stdout(sys.stderr):

        def progress(result: "Result", done: int, total: int) -> None:
            status(f"[{done}/{total}] {result.id}")

        status("Loading the claims")
        try:
            return fisym.verify(*targets, progress=progress, jobs=jobs, **options)
        except SystemExit:
            raise InputError("The suite called exit() before its claims were checked.") from None
