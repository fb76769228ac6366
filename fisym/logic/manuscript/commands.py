"""What LaTeX's commands and characters mean in a formula."""

from fisym.logic.terms.names import GREEK


def _table(rows: dict[str, str]) -> dict[str, str]:
    """From each meaning and its spellings, to each spelling and its meaning. A word is a command."""
    return {
        "\\" + word if word.isascii() and word.isalpha() else word: meaning
        for meaning, words in rows.items()
        for word in words.split()
    }


VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "kappa", "pi", "rho", "sigma", "phi")}
VARIANTS |= {"ell": "l"}
LETTERS = (
    {f"\\{name}": name for name in (*GREEK, *VARIANTS)}
    | {f"\\{style}{name}": name for name in GREEK for style in ("up", "var") if name.istitle()}
    | {f"\\up{name}": name for name in (*GREEK, *VARIANTS) if name.islower()}
    | {f"\\Up{name.lower()}": name for name in GREEK if name.istitle()}
    | {letter: name for name, letter in GREEK.items()}
    | {"ε": "varepsilon", "ϵ": "epsilon", "φ": "varphi", "ϕ": "phi", "ϑ": "vartheta", "ℓ": "ell"}
)

# Those that take an argument, and those that last to the end of their group.
FONTS = _table(
    {
        "bold": "mathbf bm boldsymbol pmb mathbfit symbf symbfit symbfup mathbold mathbfup boldsym vb",
        "roman": "mathrm mathup symup",
        "italic": "mathit symit",
        "plain": "mathnormal",
        "sf": "mathsf symsf",
        "tt": "mathtt",
        "cal": "mathcal symcal",
        "scr": "mathscr",
        "frak": "mathfrak",
        "bb": "mathbb mathbbm mathds Bbb symbb",
        "arrow": "vec overrightarrow",
        "underline": "underline utilde undertilde uline",
    }
)
FONT_SWITCHES = _table(
    {
        "bold": "bf boldmath bfseries",
        "roman": "rm rmfamily upshape normalfont",
        "italic": "it itshape mit",
        "sf": "sf sffamily",
        "cal": "cal",
    }
)
TEXT = _table(
    {
        "roman": "text textrm mbox hbox textnormal textup textsc",
        "italic": "textit emph",
        "bold": "textbf",
        "sf": "textsf",
        "tt": "texttt",
    }
)
ACCENTS = _table(
    {
        "hat": "hat widehat Hat",
        "tilde": "tilde widetilde Tilde",
        "bar": "bar overline widebar Bar",
        "check": "check widecheck",
        "breve": "breve",
        "dot": "dot",
        "ddot": "ddot",
    }
)

RELATIONS = _table(
    {
        "==": "=",
        ":=": "coloneqq coloneq ≔",
        "=:": "eqqcolon eqcolon",
        "≡": "equiv ≡ triangleq ≜ doteq",
        "!=": "neq ne ≠",
        ">=": "ge geq geqslant geqq succeq succcurlyeq ≥ ⪰ ≽",
        "<=": "le leq leqslant leqq preceq preccurlyeq ≤ ⪯ ≼",
        ">": "> gt succ ≻",
        "<": "< lt prec ≺",
        "→": "to rightarrow longrightarrow →",
        "∈": "in ∈",
        "∼": "sim",
    }
)
SIGNS = _table(
    {
        "+": "+",
        "-": "- − –",
        "/": "/",
        "·": "cdot centerdot · ⋅",
        "×": "times ×",
        "*": "* ast star ∗",
        "⊗": "otimes ⊗",
        "⊙": "odot circ ⊙ ∘",
        "'": "prime",
        "⊤": "top intercal ⊤",
        "†": "dagger dag †",
        "∂": "partial ∂",
        "∇": "nabla ∇",
        "∞": "infty ∞",
        "∀": "forall ∀",
        "…": "dots ldots cdots dotsc hdots …",
        "⊥": "perp bot",
        ":": ": colon vcentcolon",
        "given": "mid",
        ",": ",",
        ";": ";",
        ".": ".",
    }
)
OPENING = _table(
    {"(": "( lparen", "[": "[ lbrack", "{": r"\{ lbrace", "⟨": "langle", "|": "lvert", "‖": "lVert"}
)
CLOSING = _table(
    {"(": ") rparen", "[": "] rbrack", "{": r"\} rbrace", "⟨": "rangle", "|": "rvert", "‖": "rVert"}
)
BARS = _table({"|": "| vert", "‖": r"\| Vert ‖"})
SIZES = _table(
    {
        "open": "left mleft bigl Bigl biggl Biggl",
        "close": "right mright bigr Bigr biggr Biggr",
        "": "big Big bigg Bigg middle bigm Bigm biggm Biggm",
    }
)
GRIDS = {"vmatrix": "|", "Vmatrix": "‖"} | dict.fromkeys(
    ("matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "psmallmatrix", "bsmallmatrix", "array"), ""
)
# Environments that only arrange a display's rows, with the number of their arguments.
ARRANGEMENTS = {"split": 0, "aligned": 0, "gathered": 0, "multlined": 0, "alignedat": 1}

SPACES = {r"\,", r"\:", r"\;", r"\>", "\\ ", "\\\n", "\\\t", "~", r"\thinspace", r"\medspace", r"\thickspace"}
GAPS = set(_table({"": "quad qquad enspace enskip hfill"}))
INVISIBLE = set(
    _table(
        {
            "": r"\! \/ \- negthinspace negmedspace nonumber notag displaystyle textstyle scriptstyle "
            "scriptscriptstyle limits nolimits relax protect xspace allowbreak nobreak mathstrut strut "
            "qedhere displaybreak hline hdashline tiny scriptsize footnotesize small normalsize large Large "
            "unboldmath IEEEnonumber IEEEyesnumber"
        }
    )
)
# How many arguments a command drops. Whatever follows them is read as if the command were not there.
WRAPPERS = {
    command: int(count)
    for command, count in _table(
        {
            "0": "ensuremath boxed smash mathord mathbin mathrel mathinner mathopen mathclose mathop lefteqn "
            "mathclap mathllap mathrlap shoveleft shoveright MoveEqLeft",
            "1": "color textcolor phantom hphantom vphantom vspace raisebox scalebox "
            "footnote index noalign cline",
            "2": "setlength",
            "3": "mathchoice",
        }
    ).items()
}
FRACTIONS = set(_table({"": "frac dfrac tfrac cfrac nicefrac sfrac"}))
REFERENCES = set(_table({"": "ref eqref cref Cref autoref cite citep citet"}))

# By their names in lower case, to those of the claim language.
FUNCTIONS = {
    spelling: name
    for name, spellings in {
        "tr": "tr trace",
        "det": "det",
        "logdet": "logdet",
        "diag": "diag dg",
        "blockdiag": "blockdiag blkdiag bdiag",
        "diagvec": "diagvec vecdiag",
        "rank": "rank rk",
        "vec": "vec",
        "eigmin": "eigmin",
        "eigmax": "eigmax",
        "cov": "cov var",
        "corr": "corr cor",
        "log": "log ln",
        "exp": "exp",
        "abs": "abs",
        "sin": "sin",
        "cos": "cos",
        "arccos": "arccos",
    }.items()
    for spelling in spellings.split()
}
# Commands that print their own name. Beyond LaTeX's, they are those that packages and journals define.
OPERATORS = set(
    _table(
        {
            "": "det log ln exp sin cos arccos min max lim tr Tr trace rank diag Diag Cov cov Var var "
            "VAR COV Corr corr E"
        }
    )
)

_UNSTATED = "fisym checks matrix algebra, and cannot state"
NO_MEANING = {
    command: f"{_UNSTATED} {what}."
    for command, what in _table(
        {
            "a sum or product over an index": "sum prod",
            "an integral": "int iint oint",
            "an approximation": "approx simeq cong propto ll gg asymp lesssim gtrsim",
            "a choice of signs": "pm mp",
            "a conditional": "mid",
            "a pattern with dots": "dots ldots cdots vdots ddots",
            "an optimum": "arg sup inf argmin argmax",
        }
    ).items()
} | dict.fromkeys(
    _table({"": "Rightarrow implies iff Leftrightarrow Longrightarrow Longleftrightarrow Leftarrow"}),
    "An arrow may join two claims or make one depend on the other. Use two displays, or \\text{if}.",
)
