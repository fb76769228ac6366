import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fisym
from fisym.present.documents.latex import document
from fisym.present.latex.prose import prose
from tests.present.samples import FALSE, HOSTILE, LEMMA, OPEN, THEOREM, large_results

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
SAMPLES = [LEMMA, THEOREM, FALSE, OPEN, HOSTILE]
AWKWARD = "aAxIΛξρ²⁻¹ᵀ₁'*_^()/|‖√−=<→ \u0302\u0301é\\{}$%&#~`\"[]-1.,\n因"


def complaints(source, folder):
    (folder / "paper.tex").write_text(source, "ascii")
    for _ in range(2):
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
        subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, timeout=300)
    log = (folder / "paper.log").read_text("latin-1")
    return re.findall(r"(?m)^(?:!|Overfull|Missing character|.*undefined|.*multiply.defined).*\n.*", log)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("so γ_k = 2ρ_k² − 1.", r"so $\gamma _{k} = 2\rho _{k}^{2} - 1$."),
        ("ξ̂, Σ⁻¹", r"$\hat{\xi}$, $\boldsymbol{\Sigma}^{-1}$"),
        ("A model with m = 1", "A model with $m = 1$"),
        ("like 1/p, and v_limit", r"like $1/p$, and $v_{\mathrm{limit}}$"),
        ("tr V > 0", r"$\mathrm{tr}\,\mathbf{V} > 0$"),
        ("√(gh)/2, √m, √det V", r"$\sqrt{gh}/2$, $\sqrt{m}$, $\sqrt{\mathrm{det}\,\mathbf{V}}$"),
        ("√P_kk or √ρ or √gh", r"$\sqrt{\mathbf{P}_{kk}}$ or $\sqrt{\rho }$ or $\surd gh$"),
        ("N(c), where N is I", r"$\mathrm{N}(c)$, where $\mathrm{N}$ is $\mathbf{I}$"),
        ('a "ρ" and "so"', r"a ``$\rho $'' and ``so''"),
        ("I don't use Guttman's my_name (a)", r"I don't use Guttman's my\_name (a)"),
        ("Jöreskog: 5% & $1", r"J\"{o}reskog: 5\% \& \$1"),
        ("a χ²-distributed one", r"a $\chi ^{2}$-distributed one"),
    ],
)
def test_prose(text, latex):
    assert prose(text) == latex


def test_an_option_keeps_both_its_hyphens():
    assert prose("Pass --effort, as on pages 3--5") == "Pass -{}-effort, as on pages 3--5"


def test_prose_tells_a_product_of_the_claims_matrices_from_a_word():
    latex = prose("As if BA or b'x. A model", frozenset("ABbsx"))
    assert latex == r"As if $\mathbf{B}\mathbf{A}$ or $\mathbf{b}^{\top }\mathbf{x}$. A model"


@given(st.text(AWKWARD) | st.text())
def test_prose_is_balanced_ascii(text):
    latex = prose(text)
    bare = re.sub(r"\\.", "", latex)
    assert latex.isascii() and bare.count("{") == bare.count("}") and bare.count("$") % 2 == 0
    assert not {"%", "#", "&"} & set(bare)


def test_only_a_proved_claim_is_a_theorem():
    source = document(SAMPLES, fragment=False)
    assert re.findall(r"\\begin\{theorem\}\n\\label\{fisym:(.*?)\}", source) == ["two-facts", "split"]
    assert source.count(r"\begin{fisymclaim}") == 3 and r"\input{" not in source


def test_references_name_the_part_and_the_index_follows_the_paper():
    source = document(SAMPLES, fragment=False)
    assert r"Theorem~\ref{fisym:two-facts}(a)" in source
    assert re.findall(r"textbf\{Paper, (.*?):", source) == [r"\S{}2.3", r"\S{}2.10", "equation (9)"]
    assert r"\textbf{Elementary trigonometry.} Used in Theorem~\ref{fisym:split}" in source


def test_a_selection_brings_its_lemmas():
    source = fisym.latex("guttman-criterion")
    labels = set(re.findall(r"\\label\{fisym:(.*?)\}", source))
    assert set(re.findall(r"\\ref\{fisym:(.*?)\}", source)) <= labels
    assert {*fisym.verify("guttman-criterion", symbolic_only=True)[0].uses} < labels
    assert "theorem-1-determinacy" not in labels


def test_results_of_prove_get_labels_of_their_own():
    results = [fisym.prove(statement, let={"A": "n x n"}) for statement in ("A.T.T == A", "A + A == 2*A")]
    assert len(set(re.findall(r"\\label\{(.*?)\}", fisym.latex(*results)))) == 2


@needs_tex
@pytest.mark.long
def test_hostile_and_huge_claims_compile_with_no_overfull_line(tmp_path):
    texts = []
    given(st.text(AWKWARD, max_size=30))(lambda text: texts.append(text))()
    awkward = [replace(OPEN, id=f"{n}{text}", title=text, chapter=text) for n, text in enumerate(texts)]
    assert not complaints(document([*SAMPLES, *awkward, *large_results()], fragment=False), tmp_path)


@needs_tex
@pytest.mark.long
@pytest.mark.parametrize("targets", [(), (Path(__file__).parent.parent / "cases" / "claims.toml",)])
def test_whole_suites_compile_with_no_overfull_line(targets, tmp_path):
    assert not complaints(fisym.latex(*targets), tmp_path)


@needs_tex
@pytest.mark.parametrize("preamble", ["", r"\usepackage{amsthm}\newtheorem{theorem}{Theorem}[section]"])
def test_a_fragment_compiles_inside_a_plain_article(preamble, tmp_path):
    fisym.latex("statement-4-non-uniqueness", FALSE, output=tmp_path / "body.tex", fragment=True)
    host = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,graphicx}}{preamble}"
        r"\begin{document}See \ref{fisym:statement-4-non-uniqueness}.\input{body}\end{document}"
    )
    assert not complaints(host, tmp_path)


def test_a_selection_keeps_each_chapter_whole_and_each_lemma_first():
    source = fisym.latex("guttman-criterion", "bartlett-scores", fragment=True)
    headings = re.findall(r"\\subsection\*\{(.*)\}", source)
    assert len(headings) == len(set(headings)) > 4
    ids = re.findall(r"\\label\{fisym:([\w-]+)\}", source)
    assert len(ids) > 5 and ids == [claim.id for claim in fisym.catalogue() if claim.id in ids]
