"""A small manuscript around one display."""

from fisym.logic.language import read_claim
from fisym.logic.manuscript.reading import read_manuscript

LET = {
    "A": "n x n",
    "B": "n x n",
    "C": "n x n",
    "Sigma": "n x n",
    "X": "n x k",
    "Lambda": "n x k",
    "x": "n x 1",
    "y": "n x 1",
    "a": "scalar",
    "c": "scalar",
    "t": "scalar",
    "i": "index n",
    "j": "index n",
    "xi": "random k",
    "epsilon": "random n",
    "B_r": "n x k",
    "Sigma_hat": "n x n",
    "Lambda_star": "n x k",
    "Psi1": "n x n",
    "Sigma_x_given_y": "n x n",
    "SSE": "scalar",
    "df": "scalar",
}
DECLARATIONS = "".join(f"% fisym: let {name}: {shape}\n" for name, shape in LET.items())


def read(folder, text, declarations=DECLARATIONS):
    (folder / "paper.tex").write_text(declarations + text)
    return read_manuscript(folder / "paper.tex")


def as_typed(*statements):
    return [str(link) for statement in statements for link in read_claim(statement, LET).links]


def as_read(entries):
    return [str(link) for entry in entries for link in entry.read().links]
