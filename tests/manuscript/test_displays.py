"""Environments, rows, macros and included files."""

# ruff: noqa: E501
import pytest

import fisym
from fisym.errors import InputError
from tests.manuscript.reading import as_read, as_typed, read


def claims(entries):
    return {entry.id: as_read([entry]) if entry.statement else entry.fault for entry in entries}


@pytest.mark.parametrize(
    "text",
    [
        r"$$ AB = C. $$",
        r"$a$$c$ \[ AB = C, \]",
        r"\begin{equation*} AB % = B" + "\n" + r"= C \tag{1} \end{equation*}",
        r"\begin{displaymath} AB = C \end{displaymath}",
        r"\begin{eqnarray} AB & = & C \nonumber \end{eqnarray}",
        r"\begin{eqnarray*} \lefteqn{AB} \\ & = & C \end{eqnarray*}",
        r"\begin{alignat*}{2} AB &= C &\qquad& \text{(by Woodbury)} \end{alignat*}",
        r"\begin{align} AB ={}& C \quad (\text{by } \eqref{a}) \\ \end{align}",
        r"\begin{align} &AB \\[2pt] &= C \end{align}",
        r"\begin{multline} A \\ B = C \end{multline}",
        r"\begin{equation}\begin{split} AB &= \\ &\quad C \end{split}\end{equation}",
        r"\[ \begin{array}{rcl} AB & = & C \end{array} \]",
        r"\[ AB = C \quad \text{for all } A, B \]",
        r"\[ AB = C \in \mathbb{R}^{n \times n} \]",
        r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be AB = C \ee",
        r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{AB &= C}",
        r"\def\[#1\]{\begin{align}#1\end{align}} \[ AB &= C \]",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} AB = C \end{eq}",
        r"\newcommand*\times[2][A]{#1#2} \[ \times{B} = \times[C]{} \]",
        r"\def\*#1{\mathbf{#1}} \let\old\* \def\*{X} \[ \old A \old B = \old C \]",
        r"\let\oldmathbf\mathbf \renewcommand{\mathbf}[1]{\oldmathbf{#1}} \[ \mathbf{AB} = C \]",
        r"\newcommand{\M}{A} \providecommand{\M}{X} \begin{proof}\renewcommand{\M}{B}\end{proof} \[\M B = C\]",
        r"\DeclarePairedDelimiter\paren{(}{)} \NewDocumentCommand\M{O{A} m}{#1#2} \[\paren*{\M{B}} = C\]",
        r"\newcommand{\M}{\ifmmode A\else$A$\fi} \[ \M B = C \]",
        r"\newif\ifold \ifold\def\M{X}\else\def\M{A}\fi \oldtrue \ifold \[ \M B = C \] \else \[ a = c \] \fi",
        r"\iffalse \[ a = c \] \fi \newcommand{\hide}[1]{} \hide{\[ a = c \]} \[ AB = C \]",
        r"\begin{verbatim} \[ a = c \] \end{verbatim} \verb|$$| \url{a%$} \$ \\[2pt] \[ AB = C \]",
        r"\[ AB = C \] \end{document} \[ a = c \]",
        r"\makeatletter \def\M{A} \def\M@x{\M@x} \def\loop{\ifx\a\b\loop\fi} \makeatother \loop \[ \M B = C \]",
        "A stray $ ends with its paragraph.\n\n$$ AB = C $$",
    ],
)
def test_one_claim_however_it_is_set(tmp_path, text):
    assert as_read(read(tmp_path, text)[1]) == as_typed("A*B == C")


@pytest.mark.parametrize(
    ("body", "statements"),
    [
        (r"a &= c, \quad c = t \quad\text{and}\quad t > 0; t < 1", ["a == c", "c == t", "t > 0", "t < 1"]),
        (r"a &= c & -c &= t \\ t &> 0 \qquad t < 1", ["a == c", "-c == t", "t > 0", "t < 1"]),
        (r"a &= c \\ &\quad + t \\ &\quad - 1 \\ &\leq 2, \\ &< 3", ["a == c + t - 1 <= 2 < 3"]),
        (r"a &= c \\ -c &= t", ["a == c", "-c == t"]),
        (r"a &= c \\ & - t = 1", ["a == c - t == 1"]),
        (r"a &= c + {} \\ &\phantom{=} + t", ["a == c + t"]),
        (r"a &= (c + 1) \\ &\quad\times (t + 1) \\ & (t + 2)", ["a == (c + 1)*(t + 1)*(t + 2)"]),
        (r"a &= \left( c \right. \\ &\left. - t \right)^2", ["a == (c - t)**2"]),
        (r"a &= c \intertext{and so} &= t", ["a == c == t"]),
        (r"a &= c \intertext{and} t &= 1", ["a == c", "t == 1"]),
        (r"a &= c \kern 3em t = 1 \mkern-3mu a", ["a == c", "t == 1*a"]),
        (r"a = c, \quad t &= 1 \\ &= 2", ["a == c", "t == 1 == 2"]),
        (r"& a = c \\ & t = 1", ["a == c", "t == 1"]),
        (r"a &= c \\ [t + 1] &= 2", ["a == c", "t + 1 == 2"]),
        (r"a &= c \ \ t = 1 \hspace{20pt} c = 0", ["a == c", "t == 1", "c == 0"]),
        (r"\left\{ \begin{aligned} a &= c \\ t &= 1 \end{aligned} \right.", ["a == c", "t == 1"]),
        (r"\begin{cases} a = c \\ t = 1 \end{cases}", ["a == c", "t == 1"]),
        (r"A, B &\succ 0", ["A > 0", "B > 0"]),
    ],
)
def test_rows_and_separators(tmp_path, body, statements):
    assert as_read(read(tmp_path, rf"\begin{{align*}} {body} \end{{align*}}")[1]) == as_typed(*statements)


@pytest.mark.parametrize("body", [r"a &= c \\ & (t + 1) = 2", r"a &= c \quad -t = 1", r"&a = c \\ &-t = 1"])
def test_a_row_that_may_continue_or_start_is_refused(tmp_path, body):
    (entry,) = read(tmp_path, rf"\begin{{align*}} {body} \end{{align*}}")[1]
    assert "may continue" in entry.fault


def test_each_label_has_its_claim_and_a_fault_stays_in_its_row(tmp_path):
    text = r"""\begin{align}
        a &= c \nonumber \\
          &= t \label{first} \\
          &> 0 \label{second} \\
        \int a &= 1 \label{third} \\
        J &:= AB = C \label{fourth} \\
        J &= J'
    \end{align}"""
    entries = read(tmp_path, text, "% fisym: let a, c, t: scalar; A, B, C: n x n\n")[1]
    assert [(entry.id, entry.place.line) for entry in entries] == [
        ("first", 2),
        ("second", 5),
        ("third", 6),
        ("fourth", 7),
        ("line-8", 8),
    ]
    found = claims(entries)
    assert "integral" in found.pop("third")
    assert list(found.values()) == [["a = c", "c = t"], ["t > 0"], ["AB = C"], ["J = J'"]]


def definitions(manuscript):
    return [str(note.relation) for note in manuscript.notes if note.kind == "defined"]


def test_definitions_in_any_order_and_on_either_side(tmp_path):
    text = r"""\[ G \succeq 0, \quad\text{where } G = H'H, \quad H \equiv A + B \]
        \[ AB = BA \eqqcolon K \] \[ \tilde{K}^{(1)} \stackrel{\rm def}{=} K^2 \]"""
    manuscript, entries = read(tmp_path, text)
    assert [text.split(" = ")[1] for text in definitions(manuscript)] == ["H'H", "A + B", "BA", "K²"]
    assert as_read(entries) == ["G ≥ 0", "AB = BA"]


def test_a_name_is_shown_much_as_it_is_written(tmp_path):
    text = r"\[ \bar{P}_{t|t-1} = A, \quad W^{(1)} = A, \quad W^{(r+1)} = A, \quad S_0(\theta) = A \] \[ A = A \]"
    names = [text.split(" = ")[0] for text in definitions(read(tmp_path, text)[0])]
    assert names == ["P̄_(t|t−1)", "W⁽¹⁾", "W^(r+1)", "S₀(θ)"]


def test_a_name_may_have_arguments(tmp_path):
    (entry,) = read(tmp_path, r"\[ S(\theta) = XX' \] \[ f(a) := a^2 \] \[ f(a) S(\theta)' \succeq 0 \]")[1]
    assert [str(next(factor.walk())) for factor in entry.read().links[0].left.operands] == ["a", "X"]


def hypotheses(entry):
    return [str(hypothesis) for hypothesis in entry.read().setting.hypotheses]


def test_a_claim_takes_the_hypotheses_so_far_that_bear_on_it(tmp_path):
    text = r"""\[ A = A \]
        % fisym: assume
        \[ A = B, \quad B \text{ is positive definite}, \quad a > 0, \quad \xi \sim N(0, I), \quad E(\xi) = 0 \]
        % fisym: assume k < n
        \[ A^2 = A \quad \text{if } C = 0 \]
        % fisym: let B: n x n symmetric
        \[ A = B \] \[ \operatorname{Cov}(\xi) = I \]"""
    first, second, third, fourth = read(tmp_path, text)[1]
    assert hypotheses(first) == []
    assert hypotheses(second) == ["A = B", "B > 0", "k < n", "C = 0"]
    assert hypotheses(third) == ["k < n", "B is symmetric"]
    assert hypotheses(fourth) == ["Cov(ξ) = I_k", "k < n"]


def test_what_rests_on_an_unreadable_display_is_not_judged(tmp_path):
    text = r"""% fisym: assume
        \[ A \approx B \] \[ G = \int C \] \[ A = B \label{a} \] \[ G = C \label{b} \] \[ C = C \label{c} \]"""
    found = claims(read(tmp_path, text)[1])
    assert "hypothesis at" in found["a"] and "could not be read" in found["b"] and found["c"] == ["C = C"]


def test_a_letter_in_two_fonts_can_be_two_things(tmp_path):
    text = r"""% fisym: let \mathcal{A}, \bar{\bm{A}}: k x k
        % fisym: let A: n x n
        % fisym: let A_bold: n x k
        \[ A \bm{A} \mathcal{A} = \bm{A} \bar{\bm A} \]"""
    (entry,) = read(tmp_path, text, "")[1]
    assert len(entry.read().links[0].variables) == 4


def test_a_prime_as_part_of_a_name(tmp_path):
    text = r"""\[ A' := BAB \] \[ A'B = C \label{doubt} \]
        % fisym: read prime as name
        \[ A'B = (A')' \label{name} \]
        % fisym: define
        \[ A' = 2B \] \[ A' = B + B \label{again} \]"""
    _, (doubt, name, again) = read(tmp_path, text)
    assert "may be A_prime or the transpose" in doubt.fault
    assert str(name.read().links[0].left.operands[0].body) == "BAB"
    assert str(again.read().links[0].left.body) == "2B"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("% fisym: asume\n", "Did you mean assume"),
        ("% fisym: skip\n", "No display follows"),
        ("% fisym: let D n x n\n", "let A, B: n x n pd"),
        ("% fisym: let D: n x n posdef\n", "not a property"),
        ("% fisym: let n: scalar\n", "is a dimension"),
        ("% fisym: read bars as norm\n", "can be told"),
        ("\\[ A = % fisym: skip\n B \\]", "before its display"),
        (r"\begin{equation} A = B", "never ends"),
        (r"\[ A = {B \]", "not closed"),
        (r"\[ \]", "states nothing"),
        (r"\input{absent}", "no file absent"),
        (r"\input{../secret}", "outside the manuscript's folder"),
        (r"\input{paper}", "includes itself"),
        (r"\ifx\a\b \def\M{A} \else \def\M{B} \fi \[ \M = C \]", "two definitions"),
        (r"\def\M{A} \maybe{\def\M{B}} \[ \M = C \]", "inside braces"),
        (r"\[ A = \ifx\a\b B \else C \fi \]", "Only TeX"),
        (r"\[ A_{ik} = a \]", "entry or a new name"),
        (r"\[ \eta = A\eta + x \]", "Not declared: eta"),
        (r"\[ G \succ 0 \] \[ G = A \]", "defines it"),
    ],
)
def test_nothing_is_passed_over_in_silence(tmp_path, text, cause):
    (entry,) = read(tmp_path, text)[1]
    assert cause in entry.fault


def test_included_files_and_packages(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "mine.sty").write_text(r"\def\my@A{A} \newcommand{\M}{\my@A}")
    (tmp_path / "parts" / "one.tex").write_text("\n\\[ \\M B = C \\]\n")
    entries = read(tmp_path, "\\usepackage{amsmath, mine} \\input{parts/one} \\input parts/one.tex\n")[1]
    assert [(e.id, e.place) for e in entries] == [
        (name, (str(tmp_path / "parts" / "one.tex"), 2)) for name in ("line-2", "line-2-2")
    ]
    assert as_read(entries) == as_typed("A*B == C") * 2


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "outer.tex").write_text(r"\[ A = A \]")
    (tmp_path / "inner" / "link.tex").symlink_to(tmp_path / "outer.tex")
    (entry,) = read(tmp_path / "inner", r"\input{link}")[1]
    assert "outside" in entry.fault


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (r"\def\a{\a} \[ \a \]", "call itself"),
        (
            r"\def\a{\b\b\b\b}\def\b{\c\c\c\c}\def\c{\d\d\d\d\d\d\d\d}\def\d#1{\a#1#1} \[ \a \]",
            "20,000 tokens",
        ),
        (r"\[ " + "A" * 30_000 + r" \]", "20,000 tokens"),
        ("x" * 5_000_001, "larger than"),
        (r"\[ G = A \]", "no claims"),
    ],
    ids=lambda value: value[:12],
)
def test_a_manuscript_past_a_limit_is_refused(tmp_path, text, limit):
    with pytest.raises(InputError, match=limit):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "formula",
    [
        "(" * 99 + "A" + ")" * 99,
        "{" * 999 + "A" + "}" * 999,
        r"\hat" * 999 + " A",
        "A" + "'" * 999,
        r"\log" * 999 + " a",
        "a" + "/a" * 999,
    ],
    ids=lambda value: value[:6],
)
def test_a_deep_formula_is_refused(tmp_path, formula):
    (entry,) = read(tmp_path, rf"\[ {formula} = B \]")[1]
    assert "deep at most" in entry.fault


def test_a_tower_of_definitions_fails_where_it_gets_too_deep(tmp_path):
    text = "".join(rf"\[ G_{{{level + 1}}} = G_{{{level}}} + A \]" + "\n" for level in range(70))
    first, *_ = read(tmp_path, r"\[ G_0 = A \]" + text)[1]
    assert "deep at most" in first.fault


@pytest.mark.parametrize(
    "hypothesis",
    [
        r"A_{ii} = 1, \quad i = 1, \dots, n",
        "A_{ii} = 1",
        r"Ax = 0, \quad x \in \mathbb{R}^n",
        r"x'Ax \ge 0 \quad \forall x",
        r"x'Ax > 0 \text{ for } x \ne 0",
    ],
)
def test_a_hypothesis_about_every_value_is_not_weakened_to_one(tmp_path, hypothesis):
    *faults, claim = read(tmp_path, f"% fisym: assume\n\\[ {hypothesis} \\] \\[ A \\succeq 0 \\]")[1]
    assert "every value" in faults[0].fault and "hypothesis at" in claim.fault


def test_conditions_and_quantifiers_of_claims(tmp_path):
    text = r"""\[ A_{ij} = 0, \quad i \neq j \] \[ x'Ax > 0 \text{ for all } x \neq 0 \]
        % fisym: assume a > 0
        \[ a^2 > 0, \quad a > 0 \]
        % fisym: assume A*x == y
        \[ x'Ax = x'y \quad \forall x \]
        \begin{align} c^2 \ge c, \quad c + 1 &= 1 + c \\ &\ge 2 \quad \text{if } c \ge 1 \end{align}
        % fisym: assume B <= t*I(n)
        \[ \lim_{n \to \infty} \operatorname{tr}(B)/n^2 = 0 \]"""
    off, form, assumed, bound, pooled, limit = read(tmp_path, text)[1]
    assert (hypotheses(off), hypotheses(form)) == (["e_i ≠ e_j"], ["x ≠ 0"])
    assert as_read([assumed]) == ["a² > 0", "a > 0"]
    assert "is assumed" in bound.fault and "exactly one claim" in pooled.fault
    assert [str(name) for name in limit.read().links[0].fixed] == ["t"]


def test_a_condition_in_a_row_of_its_own_fails_the_claim_above_it(tmp_path):
    entries = read(tmp_path, r"\begin{align} t^2 &> t \\ \text{if } t &> 1 \end{align}")[1]
    assert all("exactly one claim" in entry.fault for entry in entries)


def test_a_rank_that_bounds_a_dimension_bears_on_other_matrices(tmp_path):
    text = r"""% fisym: let L: n x 2 full-column-rank
        \[ \det(x x') = 0 \]"""
    read(tmp_path, text)
    (result,) = fisym.verify(tmp_path / "paper.tex", symbolic_only=True)
    assert result.verdict in ("proved", "open") and "L has full column rank" in map(str, result.hypotheses)


def test_an_error_names_a_name_that_a_later_display_fails_to_define(tmp_path):
    first, *_ = read(tmp_path, r"\[ G \succ 0 \] \[ G = \int A \] \[ G \succeq 0 \]")[1]
    assert "G is not declared" in first.fault


@pytest.mark.parametrize(
    "body",
    [
        r"a &= c & t &= 1 \\ &= 2 & &= 3",
        r"a &= c & t &= 1 \\ c &= 2 & &= 3",
        r"a &= c && \text{since } t > 0 \\ &= 2",
        r"a &= c \quad \text{if } t > 0 \\ &= 2",
    ],
)
def test_a_link_below_two_relations_is_not_given_to_the_last(tmp_path, body):
    entries = read(tmp_path, rf"\begin{{align*}} {body} \end{{align*}}")[1]
    assert "side by side" in entries[-1].fault


def test_several_conditions_and_one_on_indices(tmp_path):
    text = r"\[ ac > t \text{ if } a > 0, c > 0 \text{ and } t < 0 \] \[ A_{ij} = 1, \quad i = j \]"
    assert list(map(hypotheses, read(tmp_path, text)[1])) == [["a > 0", "c > 0", "t < 0"], ["e_i = e_j"]]


def test_a_derivative_where_d_is_a_name(tmp_path):
    text = (
        r"\[ \frac{\mathrm{d}}{\mathrm{d}t} t^2 = 2t \] \[ \frac{d}{d + 1} < 1 \] \[ \frac{d}{dt} t^2 = 2t \]"
    )
    *clear, doubt = read(tmp_path, text, "% fisym: let t: scalar; d: dimension\n")[1]
    assert as_read(clear) == ["∇_t(t²) = 2t", "d/(d + 1) < 1"] and "derivative or a quotient" in doubt.fault


def test_an_inverse_function_is_no_reciprocal(tmp_path):
    first, second = read(tmp_path, r"\[ f(a) := a^3 \] \[ f^{-1}(a) = c \] \[ f(a)^{-1} = c \]")[1]
    assert "inverse function" in first.fault and second.statement


def test_a_macro_is_one_argument_but_not_one_script(tmp_path):
    text = r"\def\s{a + c} \def\m{2t} \def\b{\bm} \[ \frac\s\m + \frac{1}\s = a^\m |\hat\b\Sigma| \]"
    assert as_read(read(tmp_path, text)[1]) == as_typed("(a + c)/(2*t) + 1/(a + c) == a**2*t*det(Sigma_hat)")


def test_a_comment_needs_no_colon(tmp_path):
    assert read(tmp_path, "% fisym read bars as abs\n\\[ |x'y| > 0 \\]")[1][0].statement
