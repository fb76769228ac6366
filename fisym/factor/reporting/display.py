"""The sections of a report, and their form in the terminal."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from fisym.factor.model.weights import METHODS
from fisym.factor.reporting.answer import findings, score_advice, verdict_table
from fisym.present.layout.console import columns, padded, printable, wrap
from fisym.present.layout.table import Table, number

if TYPE_CHECKING:
    from fisym.factor.reporting.report import ModelReport, Report

SCORE_NAMES = {**METHODS, "unit_weighted": "Unit-weighted sum"}


class Section(NamedTuple):
    title: str
    table: Table
    legend: list[tuple[str, str]]
    claims: list[str]


def headline(report: "Report", part: "ModelReport") -> str:
    model = part.model
    size = f"{model.p:,} item{'s' if model.p > 1 else ''}, {model.m} factor{'s' if model.m > 1 else ''}"
    names = ", ".join(
        filter(
            None,
            (report.source, part.group and (f"group {part.group}" if part.group.isdigit() else part.group)),
        )
    )
    return f"{names}: {size}" if names else size


def answer_section(part: "ModelReport") -> Section:
    legend = [
        ("ρ", "correlation of the factor with its best score, the determinacy coefficient"),
        ("Verdict", "good from ρ = .9, adequate from .8, poor below that, and very poor below .707"),
    ]
    if "very poor" in part.verdicts:
        legend.append(
            ("γ", "2ρ² − 1, the least correlation between two equally valid versions of the factor")
        )
    if part.rho_range is not None:
        legend.append(("Range", "where ρ probably lies, whatever the hidden loadings are"))
    legend += [
        ("Own items", "those that load most on this factor, or at least .3 in standardized units"),
        ("More for", "how many more items like those, with uncorrelated errors, bring this factor to that ρ"),
    ]
    return Section(
        "How well the factors are determined", verdict_table(part), legend, part.claims["items_needed"]
    )


def determinacy_section(part: "ModelReport") -> Section:
    total = number(float(part.determinacy.unexplained.sum()))
    return Section(
        "Determinacy",
        part.determinacy.table(),
        [
            ("ρ", "correlation of the factor with its best score"),
            ("ρ²", "share of the factor's variance that the items explain"),
            ("γ", "2ρ² − 1, the least correlation between two equally valid versions of the factor"),
            ("Posterior SD", "uncertainty about one person's value, given their items, in SDs of the factor"),
            ("MSE", f"mean squared error of the best score, as a share of the variance; in total {total}"),
            ("Cone angle", "α, between the best score and every version of the factor"),
        ],
        part.claims["determinacy"],
    )


def scores_section(part: "ModelReport") -> Section:
    rows = []
    for k, factor in enumerate(part.model.factors):
        variance = float(part.model.phi[k, k])
        for place, (method, quality) in enumerate(part.scores.items()):
            values = [math.nan] * 4
            if not isinstance(quality, str):
                errors = quality.bias[k] / math.sqrt(variance), quality.mse[k] / variance
                values = [quality.validity[k], *errors, quality.distortion[k]]
            cells = ["n/a" if math.isnan(value) else float(value) for value in values]
            rows.append(("" if place else factor, SCORE_NAMES[method], *cells))
    return Section(
        "Factor scores",
        Table(("Factor", "Score", "Validity", "Bias", "MSE", "Distortion"), rows, names=2),
        [
            ("Validity", "correlation of the score with its factor"),
            ("Bias", "systematic error for given factor values, as a root mean square, in SDs of the factor"),
            ("MSE", "mean squared error, as a share of the factor's variance: squared bias plus noise"),
            ("Distortion", "largest change in this factor's correlation with another"),
            (
                "Sum",
                "of the factor's own items, reversed where they load negatively, at the factor's variance",
            ),
        ],
        part.claims["scores"],
    )


def text(report: "Report", width: int) -> str:
    return printable("\n\n\n".join("\n".join(_lines(report, part, width)) for part in report.models))


def _lines(report: "Report", part: "ModelReport", width: int) -> Iterator[str]:
    def wrapped(lead: str, words: str) -> str:
        return "\n".join(wrap(words, width, lead))

    def heading(title: str) -> str:
        return f"\n{title}\n{'-' * columns(title)}"

    def terms(entries: list[tuple[str, str]]) -> Iterator[str]:
        room = max(columns(term) for term, _ in entries)
        yield from (wrapped(f"  {padded(term, room)}  ", meaning) for term, meaning in entries)

    def section(content: Section, *sentences: str) -> Iterator[str]:
        yield heading(content.title)
        if sentences:
            yield "\n".join(wrapped("", sentence) for sentence in sentences) + "\n"
        yield content.table.text(width) + "\n"
        claims = [("Claims", ", ".join(content.claims))] if content.claims else []
        yield from terms([*content.legend, *claims])

    yield wrapped("", headline(report, part))
    if part.model.origin.account:
        yield wrapped("", part.model.origin.account)
    yield from section(answer_section(part), *findings(part))
    yield heading("Which score to use")
    yield from terms(score_advice(part))
    if part.notes:
        yield heading("Notes")
        yield from (wrapped("- ", note) for note in part.notes)
    yield from section(determinacy_section(part))
    yield from section(scores_section(part))
    yield heading("The eight statements")
    for statement in part.statements:
        yield wrapped(f"{statement.number}. ", f"{statement.title} [{statement.claim}]")
        yield wrapped("   ", statement.text)
