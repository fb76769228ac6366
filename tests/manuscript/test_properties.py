"""What fisym prints reads back as itself, and no text makes the reader crash."""

import random
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from fisym.errors import InputError
from fisym.logic.language import read_claim
from fisym.logic.operators.norms import Absolute
from fisym.logic.terms.latex import LATEX
from fisym.logic.terms.nodes import Matrix
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.instance import Instance
from tests.manuscript.reading import DECLARATIONS, LET, read
from tests.manuscript.test_formulas import READ, REFUSED, rows

# For each kind of term its names, and how to make one of others: s is a scalar, v a column, M a square
# matrix, R a rectangular one and u a random vector.
GRAMMAR = {
    "s": (
        "a c n 2 (1/2) 0.25 SSE",
        "s+s s-s -s s*s s/s s**2 s**-1 sqrt(s) log(s) exp(s) abs(s) tr(M) det(M) rank(R) eigmin(M) eigmax(M) "
        "norm(v) norm(R) frobenius(R) M[i,j] v[i] v.T*v corr(u[i],u[j])",
    ),
    "v": ("x y ones(n) i", "v+v M*v s*v v/s diagvec(M) hadamard(v,v) grad(s,x) v*s"),
    "M": (
        "A B Sigma_hat Psi1 I(n)",
        "M+M M-M -M M*M M*M s*M M/s M.T inv(M) M**2 sqrt(M) M**(-1/2) pinv(M) R*R.T v*v.T diag(M) diag(v) "
        "hadamard(M,M) cov(u) cov(u,u) grad(s,A)",
    ),
    "R": ("X Lambda_star B_r", "R+R M*R pinv(R).T s*R cov(u,xi)"),
    "u": ("epsilon", "u+u M*u R*xi u/s"),
}
SIDES = "s v M M R kron(M,R) vec(R) block([[M,R],[R.T,I(k)]]) block([[s,s],[s,1]])"
KIND = re.compile(r"\b[svMRu]\b")


def drawn(form, depth, rng):
    def part(found):
        names, forms = GRAMMAR[found[0]]
        return (
            f"({drawn(rng.choice((forms if rng.random() < depth / 2 else names).split()), depth - 1, rng)})"
        )

    return KIND.sub(part, form)


def values(link):
    """Numbers at one point, so that a bracket that both printers drop shows too."""
    rng = np.random.default_rng(0)
    origin = {Matrix("origin", "n", "k"): [[0, 0], [0, 0]]}
    sizes = {"n": 2, "k": 2, "1": 1}
    point = {}
    for variable in sorted(link.variables, key=str):
        if variable.is_random:
            return None
        shape = [sizes[str(side)] for side in variable.size]
        entries = rng.integers(1, 9, shape).tolist()
        point[variable] = 1 if variable.name in ("i", "j") else entries if variable.shape else entries[0][0]
    with suppress(Undefined, Undecided):
        return [str(Instance.of(point | origin).value(side)) for side in link.operands]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in (1, 2, 3))])
def test_a_printed_statement_reads_back_as_itself(tmp_path, seed):
    rng, links = random.Random(seed), []
    while len(links) < 150:
        form = rng.choice(SIDES.split())
        sign = rng.choice(["==", "!=", ">=", "<"] if form in "sM" else ["==", "!="])
        with suppress(InputError):  # Such as a gradient that the language cannot write.
            links += read_claim(f"{drawn(form, 3, rng)} {sign} {drawn(form, 2, rng)}", LET).links
    links = [link for link in links if not any(map(is_printed_like_another, link.walk()))]
    printed = [LATEX.write(link) for link in links]
    settled = DECLARATIONS + "% fisym: read bars as abs\n"
    entries = read(tmp_path, "".join(f"\\[ {text} \\]\n" for text in printed), settled)[1]
    wrong = [
        (text, entry.fault or str(entry.statement.links[0]))
        for link, text, entry in zip(links, printed, entries, strict=True)
        if entry.fault or [bare(LATEX.write(back)) for back in entry.statement.links] != [bare(text)]
    ]
    assert not wrong
    pairs = [(values(link), values(e.statement.links[0])) for link, e in zip(links, entries, strict=True)]
    assert all(first == second for first, second in pairs) and any(first for first, _ in pairs)


def is_printed_like_another(term):
    """||c|| is read as the norm of c, which is the same number."""
    return type(term) is Absolute and type(term.operands[0]) is Absolute


def bare(latex):
    return re.sub(r"\\(left|right|cdot|,)|\s", "", latex)


PIECES = [
    *re.findall(r"\\[A-Za-z]+|\S", " ".join(latex for latex, _ in rows(READ) + rows(REFUSED))),
    *(
        [
            r"\\",
            r"&",
            r"$",
            r"$$",
            r"\[",
            r"\]",
            r"#",
            r"#1",
            r"\def",
            r"\newcommand",
            r"\let",
            r"\iffalse",
            r"\fi",
            r"\else",
            r"\label",
            r"\begin",
            r"\end",
            r"\input",
        ]
        * 9
    ),
    *(
        [
            r"\begin{align}",
            r"\end{align}",
            r"\begin{split}",
            r"\text{if}",
            r"\text{as}",
            r"\text{where}",
            r"\verb",
            r"\over",
        ]
        * 9
    ),
    *("\n% fisym: assume\n", "\n% fisym: define\n", "\n% fisym: let ", "\n% fisym: skip\n", "\n\n", "\x00")
    * 9,
]


def mutated(text, rng):
    pieces = re.findall(r"\\[A-Za-z]+ ?|.", text, re.DOTALL)
    for _ in range(rng.randint(1, 4)):
        place = rng.randrange(len(pieces) + 1)
        pieces[place : place + rng.randint(0, 2)] = [
            f"{piece} " for piece in rng.sample(PIECES, rng.randint(0, 2))
        ]
    return "".join(pieces)


def fuzz(folder, seed, rounds):
    rng = random.Random(seed)
    formulas = [latex for latex, _ in rows(READ) + rows(REFUSED)]
    paper = Path(__file__).with_name("paper.tex").read_text()
    for count in range(rounds):
        displays = "".join(f"\\[ {mutated(rng.choice(formulas), rng)} \\]\n" for _ in range(10))
        text, declarations = (
            (mutated(paper, rng), "") if count % 5 == 0 else (displays, DECLARATIONS * (count % 3 > 0))
        )
        with suppress(InputError):
            yield from read(folder, text, declarations)[1]


def test_any_text_is_read_or_refused(tmp_path):
    entries = list(fuzz(tmp_path, 0, 100))
    assert all(bool(entry.statement) != bool(entry.fault) for entry in entries)
    assert any(entry.statement for entry in entries)
