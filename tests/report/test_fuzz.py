"""Whatever a file holds, the outcome is a sound report or an InputError."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fisym
from tests.report.test_programs import OUTPUTS
from tests.report.test_roles import READ

EXPORTS = Path(__file__).parent / "exports"
SAMPLES = [path.read_text() for path in sorted(EXPORTS.iterdir()) if path.stat().st_size < 3000]
SAMPLES += [*(text for text, _ in OUTPUTS.values()), *READ.values()]
CELLS = st.sampled_from(
    [
        *(
            "",
            "0",
            "1",
            "2",
            ".5",
            "-.3",
            "0,7",
            "1e308",
            "1e-320",
            "1/3",
            "nan",
            "inf",
            "—",
            "(.4)",
            '"',
            "٣",
        ),
        *("a", "b", "x1", "F1", "F2", "item", "Factor", "h2", "u2", "SE", "Total", "Eigenvalue", "Phi", "V"),
        *("lhs", "op", "rhs", "est", "est.std", "lval", "group", "=~", "~~", "~", "Uniquenesses:", "[,1]"),
    ]
)
TABLES = st.builds(
    lambda rows, separator: "\n".join(separator.join(row) for row in rows),
    st.lists(st.lists(CELLS, max_size=5), max_size=7),
    st.sampled_from([",", ";", "\t", " ", "   ", "|"]),
)


@st.composite
def damaged_exports(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start] + draw(CELLS | st.sampled_from("\n ,;")) + text[start + draw(st.integers(0, 60)) :]
        )
    return text


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def run(*texts):
        paths = [None if text is None else folder / f"{place}.csv" for place, text in enumerate(texts)]
        for path, text in zip(paths, texts, strict=True):
            if path:
                path.write_text(text, encoding="utf-8")
        with suppress(fisym.InputError):
            report = fisym.report(*paths, orthogonal=len(texts[0]) % 2 and not any(paths[1:2]))
            for model in json.loads(json.dumps(report.to_json(), allow_nan=False))["models"]:
                assert all(0 <= rho2 <= 1 for rho2 in model["rho2"])
            assert "nan" not in str(report).split() or "nan" in "".join(filter(None, texts))

    return run


@pytest.mark.long
@pytest.mark.filterwarnings("error")
@settings(max_examples=400)
@example("h2\nh2\n1/3,1,Total,-.3,[,1]\nh2")
@example("item,F,u2\na,1e308,.5\nb,.5,.5")
@given(TABLES | damaged_exports() | st.text())
def test_any_first_file(attempt, text):
    attempt(text)


@pytest.mark.long
@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(st.none() | TABLES, st.none() | TABLES)
def test_any_phi_and_psi(attempt, phi, psi):
    attempt("item,F1,F2\na,.5,0\nb,.5,.2\nx1,0,.6", phi, psi)


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n" * 1_000_001, "1,000,000 lines"),
        ("1," * 500_001, "characters"),
        ((".01," * 501 + "\n") * 501, "500 factors"),
        (".1," * 100_000 + "\n.1" * 300, "20,000,000 cells"),
        ('a,.5\nb,"' + "x\n" * 100_000, "quotation mark"),
        ("lhs,op,rhs,group,est\n" + "".join(f"f,=~,x,{n},1\n" for n in range(1001)), "1,000 groups"),
    ],
    ids=lambda value: value[:16],
)
def test_limits(tmp_path, text, cause):
    (tmp_path / "large.csv").write_text(text)
    with pytest.raises(fisym.InputError, match=cause):
        fisym.report(tmp_path / "large.csv")
