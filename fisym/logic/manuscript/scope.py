"""What the names of a manuscript mean at one place in it."""

from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.records import Place
from fisym.logic.manuscript.symbols import Key, Symbol, Use, fine_print, key_of
from fisym.logic.terms.nodes import Term

READINGS = {
    "prime": ("transpose", "name"),
    "star": ("name", "transpose"),
    "T": ("transpose",),
    "bars": ("abs", "determinant"),
    "norm": ("spectral", "frobenius"),
}
"""What `% fisym: read SIGN as MEANING` may settle."""


class Scope:
    def __init__(self) -> None:
        self.terms: dict[str, Term] = {}
        self.lost: dict[str, Place] = {}
        """Names whose declaration or definition could not be read."""
        self.uses: dict[str, Use] = {}
        self.written: dict[Term, Use] = {}
        """As `uses`, for every term that a name has ever had."""
        self.pinned: set[str] = set()
        """Names that were declared in LaTeX, and so with a font."""
        self.readings: dict[str, str] = {}
        self.words: set[str] = set()
        """The stems of more than one letter."""
        self._names: dict[Key, str] = {}

    def bind(self, name: str, meaning: Term | Place) -> None:
        """Give a name a term, or the place at which it failed to get one."""
        self.forget(self._names.get(key_of(name), name))
        self._names[key_of(name)] = name
        if isinstance(meaning, Term):
            self.terms[name] = meaning
        else:
            self.lost[name] = meaning
        if len(stem := key_of(name).stem) > 1:
            self.words.add(stem)

    def forget(self, name: str) -> None:
        for table in (self.terms, self.lost, self.uses):
            table.pop(name, None)
        self._names.pop(key_of(name), None)
        self.pinned.discard(name)

    def spelled(self, name: str) -> str | None:
        """The name that is known under this spelling or another."""
        return self._names.get(key_of(name))

    def find(self, symbol: Symbol) -> str | None:
        return next((self._names[key] for key in symbol.candidates() if key in self._names), None)

    def meaning(self, symbol: Symbol) -> Term | None:
        return self.terms.get(self.find(symbol) or "")

    def name_for(self, symbol: Symbol) -> str:
        """The name under which to give it a meaning, so that no other look of its letter loses one."""
        known = self.find(symbol)
        look = self.uses[known].symbol if known in self.uses else symbol._replace(font=("plain",))
        if known and not look.looks_like(symbol) and not key_of(known).font:
            return symbol.own_name
        return known or symbol.name

    def note_use(self, name: str, symbol: Symbol, atom: Atom) -> None:
        """A name has one look, which its first use fixes."""
        first = self.uses.setdefault(name, Use(symbol, atom.token.place, atom))
        if not first.symbol.looks_like(symbol):
            raise atom.fault(
                f"This is {symbol}, and line {first.place.line} has {first.symbol}. They may be one thing or "
                f"two. Write both alike, or declare or define this one as {symbol.own_name}."
            )
        if fine_print(first.atom) != fine_print(atom):
            raise atom.fault(
                f"Line {first.place.line} sets the subscript of {name} differently. They may be one thing or "
                "two. Write both alike, or give one of them other letters."
            )
        if name in self.terms:
            self.written.setdefault(self.terms[name], first)
