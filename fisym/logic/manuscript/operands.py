"""Reads what stands by itself: a name, a number, an identity, a zero or ones, with its scripts."""

from dataclasses import replace

from fisym.errors import InputError
from fisym.logic.language.claims import size_named
from fisym.logic.language.names import parse
from fisym.logic.language.sizes import read_size
from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.commands import FUNCTIONS
from fisym.logic.manuscript.scope import Scope
from fisym.logic.manuscript.scripts import (
    Raised,
    indices,
    lowered,
    named,
    number,
    raised,
    without_last_subscript,
)
from fisym.logic.manuscript.symbols import font_of
from fisym.logic.manuscript.tree import Name, Tree, call
from fisym.logic.terms.dimensions import ONE, Dim, describe
from fisym.logic.terms.nodes import Coordinate, Named, Term
from fisym.logic.terms.notation import Size
from fisym.logic.terms.vocabulary import pi

_LONGEST_WORD = 12
_EXTREMES = {("lambda", "min"): "eigmin", ("lambda", "max"): "eigmax", ("sigma", "max"): "norm"}


def with_words(atoms: list[Atom], scope: Scope) -> list[Atom]:
    """Runs of ordinary letters that spell a function, as in tr(A), or a declared name, as words."""
    result: list[Atom] = []
    place = 0
    while place < len(atoms):
        run = _letters_from(atoms, place)
        while len(run) > 1 and not _is_word(run, atoms[place + len(run) : place + len(run) + 1], scope):
            run.pop()
        if len(run) > 1:
            word = "".join(atom.text for atom in run)
            if all(scope.find(named(replace(atom, scripts=[]), scope).symbol) for atom in run):
                advice = rf"Write \mathrm{{{word}}}, or a space between the letters."
                raise run[0].fault(f"This may be {word} or a product of its letters. {advice}")
            result.append(replace(run[0], kind="word", text=word, scripts=run[-1].scripts))
        else:
            result.append(atoms[place])
        place += max(len(run), 1)
    return result


def _letters_from(atoms: list[Atom], start: int) -> list[Atom]:
    run: list[Atom] = []
    for atom in atoms[start : start + _LONGEST_WORD]:
        if atom.kind != "letter" or len(atom.text) > 1 or atom.accents:
            break
        if run and (run[-1].scripts or atom.font != run[0].font or atom.after_space or atom.token.spaced):
            break
        run.append(atom)
    return run


def _is_word(run: list[Atom], following: list[Atom], scope: Scope) -> bool:
    word = "".join(atom.text for atom in run)
    is_call = word.lower() in FUNCTIONS and word[1:].islower() and [a.kind for a in following] == ["bracket"]
    return is_call or word in scope.words


def applied(atom: Atom, following: Atom) -> Atom | None:
    """A name with its arguments, such as Σ(θ), as one atom. A product would need no brackets there."""
    if atom.kind not in ("letter", "word") or (following.kind, following.text) != ("bracket", "("):
        return None
    if "operator" in atom.font:
        return None
    inner = following.parts[0]
    names, commas = inner[::2], inner[1::2]
    if not (len(names) > len(commas) and all(comma.is_sign(",", ";") for comma in commas)):
        return None
    if any(name.kind not in ("letter", "number") or not _is_bare(name, following) for name in names):
        return None
    return replace(atom, arguments=inner, scripts=[*atom.scripts, *following.scripts])


def lone_name(atoms: list[Atom], scope: Scope) -> Atom | None:
    """The one name that these atoms are, with whatever superscripts. A function of fisym's is none."""
    match with_words(atoms, scope):
        case [atom] if atom.kind in ("letter", "word") and "operator" not in atom.font:
            return atom
        case [atom, bracket] if not function_named(atom, bracket, scope):
            return applied(atom, bracket)
    return None


def function_named(atom: Atom, following: Atom | None, scope: Scope) -> str:
    """The function that a letter or a word stands for, if any."""
    if atom.kind not in ("letter", "word") or atom.accents:
        return ""
    is_called = following is not None and following.kind == "bracket"
    if atom.text in ("E", "V") and not atom.scripts:
        is_operator = "operator" in atom.font or "bb" in atom.font
        if atom.text == "V":
            return "cov" if is_operator else ""
        is_free = not scope.spelled("E") and (is_called or font_of(atom) == ("roman",))
        return "mean" if is_operator or is_free else ""
    subscript = "".join(part.text for script in lowered(atom) for part in script)
    if is_called and (atom.text, subscript) in _EXTREMES:
        return "" if scope.spelled(f"{atom.text}_{subscript}") else _EXTREMES[atom.text, subscript]
    function = FUNCTIONS.get(atom.text.lower(), "") if atom.kind == "word" else ""
    if function and "operator" not in atom.font and not is_called and scope.spelled(atom.text):
        return ""
    if function and subscript:
        raise atom.fault(f"fisym does not know {atom.text} with a subscript.")
    return function


def _is_bare(name: Atom, bracket: Atom) -> bool:
    """Whether the brackets do nothing for it, as they do in (A^*)' or (B_1)^{-1}."""
    return len(lowered(name)) == len(name.scripts) and not (
        bracket.scripts and (name.scripts or name.accents)
    )


def _require_no_product(atom: Atom, term: Term | None, scope: Scope) -> None:
    """What depends on a declared name can be defined, but it is no variable."""
    letters = [part for part in atom.arguments if part.kind == "letter"]
    if isinstance(term, Named) or not any(scope.find(named(letter, scope).symbol) for letter in letters):
        return
    raise atom.fault(
        "This may be a product, or a function that no display has defined. "
        "For a product, drop the brackets. To define a function, write := for =."
    )


def read_number(atom: Atom, scope: Scope) -> Tree:
    is_marked = font_of(atom) not in (("plain",), ("roman",)) or lowered(atom)
    items = raised(atom)
    is_transposed = any(item.kind in ("prime", "transpose") for item in items)
    if atom.text in ("0", "1") and (is_marked or is_transposed):
        tree = Tree("zero" if atom.text == "0" else "ones", atom, value=_sizes(atom, scope))
        return with_scripts(tree, atom, items, scope, lower=False)
    return with_scripts(Tree("number", atom, value=number(atom)), atom, items, scope)


def read_name(atom: Atom, scope: Scope) -> Tree:
    symbol, own, rest = named(atom, scope)
    if atom.arguments and scope.find(symbol) not in scope.lost:
        _require_no_product(atom, scope.meaning(symbol), scope)
    if name := scope.find(symbol):
        scope.note_use(name, symbol, own)
        return with_scripts(_name(name, own, scope), atom, rest, scope, lower=False)
    if sized := _with_its_size(atom, scope):
        return sized
    if lowered(atom) and (places := indices(lowered(atom)[-1], scope)):
        symbol_of_whole, whole, _ = named(without_last_subscript(atom), scope)
        if name := scope.find(symbol_of_whole):
            if symbol_of_whole.font != ("plain",):  # An entry of a bold matrix is set in the plain font.
                scope.note_use(name, symbol_of_whole, whole)
            entry = _entry(_name(name, whole, scope), atom, places, rest)
            return with_scripts(entry, atom, rest, scope, lower=False)
        if atom.text == "e" and len(places) == len(lowered(atom)) == 1 and not symbol.marks:
            return with_scripts(Tree("constant", atom, value=places[0]), atom, rest, scope, lower=False)
    if not (symbol.marks or atom.arguments or "sup" in symbol.subscripts) and len(lowered(atom)) <= 1:
        is_entry = bool(lowered(atom) and indices(lowered(atom)[0], scope))
        # A plain O is Landau's, and a curly I the information.
        is_identity = atom.text in ("I", "Id") and {"cal", "scr", "frak"}.isdisjoint(symbol.font)
        if (is_identity or (atom.text == "O" and symbol.is_bold)) and not is_entry:
            tree = Tree("zero" if atom.text == "O" else "identity", atom, value=_sizes(atom, scope))
            return with_scripts(tree, atom, rest, scope, lower=False)
        if symbol == ("pi", ("plain",), (), ()):
            return with_scripts(Tree("constant", atom, value=pi), atom, rest, scope)
    return with_scripts(
        Tree("name", own, value=Name(symbol.name, symbol, None)), atom, rest, scope, lower=False
    )


def _with_its_size(atom: Atom, scope: Scope) -> Tree | None:
    """A declared matrix with its own size as a subscript."""
    if not (lowered(atom) and any(part.is_sign("×") for part in lowered(atom)[-1])):
        return None
    whole = without_last_subscript(atom)
    if (term := scope.meaning(named(whole, scope).symbol)) is None:
        return None
    if read_sizes(lowered(atom)[-1], scope) != (term.size[0], ONE if term.is_random else term.size[1]):
        raise atom.fault(f"By its declaration this is {describe(term.shape)}.")
    return read_name(whole, scope)


def _name(name: str, atom: Atom, scope: Scope) -> Tree:
    return Tree(
        "name", atom, value=Name(name, named(atom, scope, defining=True).symbol, scope.terms.get(name))
    )


def _entry(whole: Tree, atom: Atom, places: tuple[Coordinate | None, ...], items: list[Raised]) -> Tree:
    if len(places) == 2 and None not in places and items:
        raise atom.fault(
            "The superscript may apply to the matrix or to its entry. Write (A^{-1})_{ij} or (A_{ij})^{-1}."
        )
    return Tree("entry", atom, (whole,), places)


def with_scripts(tree: Tree, atom: Atom, items: list[Raised], scope: Scope, *, lower: bool = True) -> Tree:
    """Apply an atom's superscripts, and with `lower` its subscript, which must then pick an entry."""
    for script in lowered(atom) if lower else ():
        if not (places := indices(script, scope)):
            advice = (
                "Here a subscript must pick an entry, by indices declared as in % fisym: let i, j: index n"
            )
            raise (script[0] if script else atom).fault(advice)
        tree = _entry(tree, atom, places, items)
    for item in items:
        mark = item.atoms[0]
        if item.kind == "power":
            tree = Tree("power", atom, (tree,), item.value)
        elif item.kind == "pseudoinverse":
            tree = call("pinv" if mark.text == "†" else "plus", atom, tree)
        elif item.kind == "label" or (item.kind == "star" and scope.readings.get("star") != "transpose"):
            advice = ' If a star transposes, say so with "% fisym: read star as transpose".'
            raise mark.fault("This can only be part of a name." + (advice if item.kind == "star" else ""))
        else:
            _require_no_exponent(mark, scope)
            tree = Tree("transpose", atom, (tree,), mark)
    return tree


def _require_no_exponent(mark: Atom, scope: Scope) -> None:
    if mark.kind == "letter" and font_of(mark) == ("plain",) and "T" not in scope.readings:
        term = scope.terms.get(mark.text)
        if term is not None and term.shape is None:
            raise mark.fault(
                f"{mark.text} is a number too, so this may be a power. "
                'If it transposes, say so with "% fisym: read T as transpose".'
            )


def _sizes(atom: Atom, scope: Scope) -> tuple[Dim, ...]:
    """Those of a subscript such as n, p + q or n × k."""
    if len(lowered(atom)) > 1:
        raise atom.fault("This has two subscripts.")
    return read_sizes(lowered(atom)[0], scope) if lowered(atom) else ()


def read_sizes(script: list[Atom], scope: Scope) -> tuple[Dim, ...]:
    if not script:
        return ()
    texts, joins = [""], False
    for atom in script:
        if atom.is_sign("×", ","):
            texts.append("")
        elif atom.kind in ("letter", "word", "number", "open"):
            texts[-1] += "*" * joins + _size_text(atom, scope)
        elif (atom.kind == "close" or atom.is_sign("+", "-", "·")) and not atom.scripts:
            texts[-1] += {"(": ")", "·": "*"}.get(atom.text, atom.text)
        else:
            raise atom.fault("Expected a size, such as n, p + q or n × k.")
        joins = atom.kind in ("letter", "word", "number", "close")
    try:
        sizes = tuple(read_size(formula, formula.tree) for formula in map(parse, texts))
    except InputError as error:
        raise script[0].fault(str(error).partition("\n")[0]) from None
    if len(sizes) > 2:
        raise script[0].fault("A matrix has two sizes.")
    for name in {symbol.name for size in sizes for symbol in size.free_symbols} - scope.terms.keys():
        scope.bind(name, size_named(name))
    return sizes


def _size_text(atom: Atom, scope: Scope) -> str:
    if atom.kind in ("number", "open"):
        if atom.scripts:
            raise atom.fault("Expected a size, such as n, p + q or n × k.")
        return atom.text
    symbol, own, rest = named(atom, scope)
    name = scope.find(symbol)
    if (name and not isinstance(scope.terms.get(name), Size)) or any(item.kind != "power" for item in rest):
        raise atom.fault(f"This should be a size, and {name or symbol.name} is no dimension.")
    if name:
        scope.note_use(name, symbol, own)
    elif len(atom.text) > 1:  # As in the information I_θ or I_obs.
        raise atom.fault(
            f"This may be a size or part of a name. Declare the name, or {symbol.name} as a dimension."
        )
    return (name or symbol.name) + "".join(f"**({item.value})" for item in rest)
