"""Reads one chain of a display: the name that it defines, if any, and the relations that it states."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from fisym.logic.language.declarations import read_properties
from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.building import Builder, at
from fisym.logic.manuscript.chains import Chain
from fisym.logic.manuscript.operands import lone_name, read_name, read_sizes
from fisym.logic.manuscript.parser import Parser, Reach
from fisym.logic.manuscript.scope import Scope
from fisym.logic.manuscript.scripts import lowered, named, raised
from fisym.logic.manuscript.symbols import Symbol
from fisym.logic.manuscript.tokens import Unreadable
from fisym.logic.manuscript.tree import Tree, call
from fisym.logic.terms.dimensions import ONE, describe
from fisym.logic.terms.nodes import Named, Term, is_literal_zero
from fisym.logic.terms.relations import Comparison, Relation

_T = TypeVar("_T")

_EQUALS = ("==", ":=", "=:", "≡")
_ORDERS = (">=", ">", "<=", "<")
# Each costs another reading of the whole chain.
_MOST_DOUBTS = 30


class NewName(NamedTuple):
    name: str
    symbol: Symbol
    atom: Atom
    side: int


class Link(NamedTuple):
    relation: Relation
    sign: Atom
    last_row: int


@dataclass
class Reading:
    trees: list[Tree]
    terms: list[Term] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Outcome:
    """What became of one chain."""

    first_row: int
    last_row: int
    fault: Unreadable | None = None
    definition: Named | None = None
    links: list[Link] = field(default_factory=list)
    conditions: list[Relation] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    starts: dict[int, int] = field(default_factory=dict)
    """For each row that has a claim of this chain, the row in which that claim begins."""

    def start(self, row: int) -> int:
        return self.starts.get(row, self.first_row)

    def fail(self, fault: Unreadable | None) -> None:
        self.fault, self.links = self.fault or fault, []


class Undeclared(Unreadable):
    """Names with no meaning. The trees serve to infer their shapes."""

    def __init__(self, names: list[Tree], trees: list[Tree], scope: Scope, *, is_ordered: bool) -> None:
        super().__init__("A name is not declared.", names[0].atom.token)
        self.names, self.trees, self.is_ordered = names, trees, is_ordered
        self.defined = ""
        """The name that the chain would have defined."""
        self.lost = {t.value.text: scope.lost[t.value.text] for t in names if t.value.text in scope.lost}
        self.hints = [
            hint for t in names if t.value.text not in self.lost and (hint := _hint(t.value.symbol, scope))
        ]


def _hint(symbol: Symbol, scope: Scope) -> str:
    """What else a name that is not declared may be."""
    if symbol.marks == ("star",) and scope.find(symbol._replace(marks=())):
        return 'If the star transposes, say so with "% fisym: read star as transpose".'
    if not symbol.subscripts or not set("".join(symbol.subscripts)) <= set("ijkl"):
        return ""
    if whole := scope.find(symbol._replace(subscripts=())):
        return f'If {symbol.name} is an entry of {whole}, write "% fisym: let i, j: index n".'
    if whole := scope.find(Symbol(symbol.letter.title(), symbol.font)):
        definition = f"% fisym: define {symbol.name} = {whole}[i, j]"
        return f'If {symbol.name} is an entry of {whole}, say so as in "{definition}".'
    return ""


def new_name(chain: Chain, scope: Scope, *, redefining: bool) -> NewName | None:
    """The name that the chain defines: a new one alone on its left, or on the right of a defining sign."""
    for place, side in enumerate(chain.sides if chain.signs else ()):
        sign = chain.signs[max(place - 1, 0)].text
        if not side or sign not in (("=:", "≡", ":=") if place else ("==", ":=", "≡")) or len(side) > 12:
            continue
        if (atom := lone_name(side, scope)) is None:
            continue
        if redefining and not place:
            symbol, own, rest = named(atom, scope, defining=True)
            return None if rest else NewName(scope.name_for(symbol), symbol, own, place)
        symbol, own, rest = named(atom, scope, defining=sign in (":=", "=:"))
        if (
            not rest
            and not scope.find(symbol)
            and _is_free(own, symbol, scope, is_explicit=sign in (":=", "=:"))
        ):
            return NewName(symbol.name, symbol, own, place)
    return None


def _is_free(atom: Atom, symbol: Symbol, scope: Scope, *, is_explicit: bool) -> bool:
    """Whether it is no identity, entry or the like."""
    if atom.arguments:
        # Otherwise it may be a claim about a product, or about a function that fisym does not know.
        parts = [replace(atom, arguments=[]), *(part for part in atom.arguments if part.kind == "letter")]
        is_unknown = atom.kind == "letter" and not any(
            scope.find(named(part, scope).symbol) for part in parts
        )
        return is_unknown or is_explicit
    if any(mark.startswith("prime") for mark in symbol.marks):
        return True
    tree = read_name(atom, scope)
    if tree.form != "name" or tree.value.term is not None:
        return False
    whole = scope.meaning(symbol._replace(subscripts=()))
    if whole is not None and whole.shape and set("".join(symbol.subscripts) or "-") <= set("ijk"):
        raise atom.fault(
            'This may be an entry or a new name. Declare its indices, as in "% fisym: let i, j: index n", '
            'or put "% fisym: define" before the display.'
        )
    return True


def read_sides(
    sides: list[list[Atom]],
    owner: Atom,
    scope: Scope,
    finish: Callable[[Reading], _T],
    *,
    are_alike: bool = True,
) -> _T:
    """The one reading of the sides that their shapes allow. `finish` relates them, or refuses them."""

    def parse(parser: Parser) -> list[Tree]:
        return [parser.side(side, owner) for side in sides]

    def fit(trees: list[Tree]) -> _T:
        return finish(build(trees, scope, are_alike=are_alike, is_ordered=owner.text in _ORDERS))

    def fits(trees: list[Tree]) -> bool:
        try:
            fit(trees)
        except Unreadable:
            return False
        return True

    reach: Reach = "usual"
    known, parser = len(scope.terms), Parser(scope)
    trees = parse(parser)  # Only the shapes may rule a reading out, so a fault of the parser's stands.
    try:
        result = fit(trees)
    except Undeclared:
        if len(scope.terms) == known:
            raise
        return read_sides(sides, owner, scope, finish, are_alike=are_alike)  # As with n in 1/n 1_n.
    except Unreadable:
        others: dict[Reach, object] = {"short": parser.doubts, "long": parser.may_be_long}
        others["column"] = parser.has_diagonal
        for reach in filter(others.get, others):
            if fits(trees := parse(parser := Parser(scope, reach))):
                break
        else:
            raise
        result = fit(trees)
    # Each alone, and all together, as the shapes of det AB = det BA allow only that.
    doubts = list(parser.doubts)
    for odd in [*([token] for token in doubts), doubts] if len(doubts) > 1 else filter(None, [doubts]):
        if len(doubts) > _MOST_DOUBTS or fits(parse(Parser(scope, reach, odd))):
            raise parser.doubts[odd[0]].fault(
                "This may apply to one factor or to the whole product. Add brackets."
            )
    return result


def build(trees: list[Tree], scope: Scope, *, are_alike: bool = True, is_ordered: bool = False) -> Reading:
    if names := [
        tree for side in trees for tree in side.walk() if tree.form == "name" and tree.value.term is None
    ]:
        raise Undeclared(names, trees, scope, is_ordered=is_ordered)
    builder = Builder(trees, are_alike=are_alike)
    return Reading(trees, [builder.term(tree) for tree in trees], builder.remarks)


def read_chain(chain: Chain, scope: Scope, defined: NewName | None) -> tuple[Reading, list[Link]]:
    """Without the side that is being defined. Its body is the term before its place, or the first."""
    sides, signs = list(chain.sides), list(chain.signs)
    if defined:
        del sides[defined.side], signs[max(defined.side - 1, 0)]
    ending = signs.pop() if signs and (signs[-1].kind == "prose" or signs[-1].text == "∈") else None
    space = sides.pop() if ending else []
    for sign in signs:
        if sign.text not in (*_EQUALS, *_ORDERS, "!=") or sign.scripts or sign.kind == "prose":
            raise sign.fault("fisym cannot state this relation here.")

    def finish(reading: Reading) -> tuple[Reading, list[Link]]:
        links = [
            Link(at(sign, Comparison, "==" if sign.text in _EQUALS else sign.text, *pair), sign, side[-1].row)
            for sign, pair, side in zip(signs, pairwise(reading.terms), sides[1:], strict=True)
        ]
        if ending and ending.kind == "prose":
            if space:
                raise space[0].fault("This cannot stand here.")
            properties = at(ending, read_properties, reading.terms[-1], ending.text)
            links += [Link(relation, ending, ending.row) for relation in properties]
        elif ending:
            _require_member(reading.terms[-1], space, ending, scope)
        return reading, links

    reading, links = read_sides(sides, chain.signs[0], scope, finish)
    _require_plain_marks(reading, chain, scope, defined)
    return reading, links


def _require_member(term: Term, space: list[Atom], sign: Atom, scope: Scope) -> None:
    """A statement of shape, which the shapes themselves check."""
    reals = space[0]
    if (
        len(space) > 1
        or reals.text != "R"
        or "bb" not in reals.font
        or lowered(reals)
        or len(reals.scripts) > 1
    ):
        raise sign.fault(r"Of sets, fisym knows only \mathbb{R}^{n \times k} and the like.")
    sizes = (*(read_sizes(reals.scripts[0].atoms, scope) if reals.scripts else ()), ONE, ONE)[:2]
    if sizes != (term.size[0], ONE if term.is_random else term.size[1]):
        raise sign.fault(f"By its declarations this is {describe(term.shape)}.")


class PrimeInDoubt(Unreadable):
    def __init__(self, tree: Tree, symbol: Symbol) -> None:
        self.name = symbol._replace(marks=(*symbol.marks, "prime")).name
        super().__init__(
            f"This may define {self.name} or speak of a transpose. Say which with "
            '"% fisym: read prime as name" or "% fisym: read prime as transpose".',
            tree.atom.token,
        )


def _require_plain_marks(reading: Reading, chain: Chain, scope: Scope, defined: NewName | None) -> None:
    """A' = B reads as a definition too, and A* = A as a claim."""
    first, last = reading.trees[0], reading.trees[-1]
    while last.form in ("negative", "power") and last.value in (None, -1):
        last = last.parts[0]
    only = last.value.symbol if last.form == "name" else None
    if defined:
        is_starred = defined.symbol.marks == ("star",) and "star" not in scope.readings
        if is_starred and only == defined.symbol._replace(marks=()):
            raise defined.atom.fault(
                "This may define a name or speak of a transpose. Say which with "
                '"% fisym: read star as name" or "% fisym: read star as transpose".'
            )
    elif first.form == "transpose" and first.value.text == "'" and chain.signs[0].text in _EQUALS:
        name, (rows, columns) = first.parts[0], reading.terms[0].size
        is_bare = name.form == "name" and chain.sides[0][0].kind != "bracket"
        if is_bare and rows == columns and only != name.value.symbol and "prime" not in scope.readings:
            raise PrimeInDoubt(name, name.value.symbol)


def read_distribution(chain: Chain, scope: Scope) -> tuple[Reading, list[Link]]:
    """Of u ~ N(0, S) only the covariance matters, as no claim goes beyond second moments."""
    sign, law = chain.signs[0], chain.sides[-1]
    if len(chain.signs) > 1 or [atom.text for atom in law] != ["N", "("] or raised(law[0]) or law[1].scripts:
        raise sign.fault("Of distributions, fisym reads only u \\sim N(0, S).")
    parser = Parser(scope)
    vector, moments = parser.side(chain.sides[0], sign), parser.arguments(law[1])
    mean = moments[0]
    if len(moments) != 2 or not (mean.form == "zero" or (mean.form == "number" and not mean.value)):
        raise sign.fault("Random vectors have mean zero. Write u \\sim N(0, S).")
    reading = build([call("cov", sign, vector), moments[1]], scope)
    return reading, [Link(at(sign, Comparison, "==", *reading.terms), sign, chain.last_row)]


def is_trivial(link: Link) -> bool:
    """As E(u) = 0, which holds of every random vector."""
    sides = link.relation.operands
    is_equation = isinstance(link.relation, Comparison) and link.relation.sign == "=="
    return is_equation and (sides[0] == sides[1] or all(map(is_literal_zero, sides)))


def with_subject(subject: Chain, chain: Chain) -> Chain:
    """The A of "A, B > 0", with the rest of that relation."""
    return replace(
        chain, first=subject.first, is_listed=subject.is_listed, sides=[subject.sides[0], *chain.sides[1:]]
    )
