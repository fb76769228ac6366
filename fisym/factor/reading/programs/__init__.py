"""A small reader for each known program, and the choice among them."""

from dataclasses import replace
from importlib import import_module

from fisym.factor.reading.cells import split_rows
from fisym.factor.reading.loadings import read_loadings
from fisym.factor.reading.solutions import Output

# Each module's `read` is tried, and imported, only if the text has one of its marks. It may still decline.
_MARKS = {
    "parameter_tables": ("lhs", "lval"),
    "mplus": ("mplus version", " by\n", " by ", "\tby", "est./s.e."),
    "mplus_efa": ("________",),
    "stata_factor": ("unique variances", "rotated components", "principal components (eigenvectors)"),
    "stata_sem": ("var(e.", "structural equation model"),
    "lavaan_efa": ("unique.var",),
    "psych": ("(pattern matrix) based upon", "schmid leiman factor loadings"),
    "factanal": ("loadings:",),
    "jasp_cfa": ("indicator",),
    "jasp_efa": ("uniqueness",),
    "spss": ("factor matrix", "pattern matrix", "component matrix", "structure matrix"),
    "lavaan_summary": ("=~", "~~", "lavaan"),
}


def read_output(text: str) -> Output:
    for module in _candidates(text):
        output: Output | None = import_module(f"{__name__}.{module}").read(text)
        if output is not None:
            return output
    return Output("a table of loadings", {"": replace(read_loadings(split_rows(text)), anonymous=True)})


def _candidates(text: str) -> list[str]:
    lowered = text.lower()
    return [module for module, marks in _MARKS.items() if any(mark in lowered for mark in marks)]
