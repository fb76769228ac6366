"""The `let`, `define` and `assume` of a claim or of a whole suite, parsed but not yet terms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from fisym.errors import InputError
from fisym.graphs import reached
from fisym.logic.language.declarations import Declaration, read_declaration
from fisym.logic.language.expressions import names_in
from fisym.logic.language.names import new_name, parse
from fisym.logic.language.ready import SIZES, ready_names, rests_on
from fisym.logic.language.relevance import Mentions, bearing_on
from fisym.logic.syntax import Formula

MAX_PARTS = 200
MAX_TOTAL_LENGTH = 50_000

# Counts as a variable of each formula in the model's names, since its hypotheses tie them all together.
_READY_MODEL = "the ready model"


@dataclass(frozen=True)
class Preamble:
    lets: dict[str, Declaration] = field(default_factory=dict)
    definitions: dict[str, Formula] = field(default_factory=dict)
    premises: tuple[Formula, ...] = ()

    @property
    def formulas(self) -> list[Formula]:
        return [*self.premises, *self.definitions.values()]

    @cached_property
    def names(self) -> set[str]:
        return {*self.lets, *self.definitions}

    @cached_property
    def sizes(self) -> set[str]:
        """The names that stand for dimensions."""
        return names_in(self.formulas)[1].union(*(let.sizes for let in self.lets.values()))

    def within(self, suite: "Preamble", statement: Formula, widely: bool) -> tuple["Preamble", "Preamble"]:
        """With as much of the suite's preamble as the claim uses. The claim's own names win.

        The second part is to be read apart from the claim's names, which would take its meaning away.
        """
        own = self.names | self.sizes | names_in([statement])[1]
        whole = Preamble(
            {name: let for name, let in suite.lets.items() if name not in own} | self.lets,
            {name: body for name, body in suite.definitions.items() if name not in own} | self.definitions,
        )
        written = [statement, *self.formulas]
        claim = whole._mentions(written, own)
        ranked = {name: let for name, let in whole.lets.items() if let.orders_its_sizes}
        offered = [Preamble(premises=(premise,)) for premise in suite.premises]
        offered += [Preamble({name: let}) for name, let in ranked.items()]
        mentions = [whole._mentions([premise], own) for premise in suite.premises]
        mentions += [Mentions(frozenset([name]), frozenset(let.sizes)) for name, let in ranked.items()]
        joined: list[Preamble] = []
        apart: list[Preamble] = []
        for place in bearing_on(claim, mentions, widely):
            part, (variables, sizes, *_) = offered[place], mentions[place]
            is_about_own_names = self.names & (whole._reached(part.premises)[0] | variables)
            has_other_setting = _READY_MODEL in variables - claim.variables or sizes & self.names
            (apart if has_other_setting and not is_about_own_names else joined).append(part)
        return whole._needed_by([*joined, self], statement), whole._needed_by(apart)

    def _needed_by(self, parts: Sequence["Preamble"], *statements: Formula) -> "Preamble":
        """The parts as one, with the declarations and definitions that they and the statements rest on."""
        used = self._reached([*statements, *(formula for part in parts for formula in part.formulas)])[0]
        used.update(*(part.names for part in parts))
        return Preamble(
            {name: let for name, let in self.lets.items() if name in used},
            {name: body for name, body in self.definitions.items() if name in used},
            tuple(premise for part in parts for premise in part.premises),
        )

    def _reached(self, formulas: Iterable[Formula]) -> tuple[set[str], set[str]]:
        """As `names_in`, through the definitions."""
        formulas, definitions = list(formulas), self.definitions

        def defined_in(formula: Formula) -> set[str]:
            return names_in([formula])[0] & definitions.keys()

        opened = reached(set().union(*map(defined_in, formulas)), lambda name: defined_in(definitions[name]))
        return names_in([*formulas, *(definitions[name] for name in opened)])

    def _mentions(self, formulas: Iterable[Formula], taken: Set[str]) -> Mentions:
        names, sizes = self._reached(formulas)
        variables: set[str] = set()
        counts: set[str] = set()
        for name in names - self.definitions.keys():
            if name in self.lets:
                variables.add(name)
                sizes |= self.lets[name].sizes
            elif name in ready_names() and name not in self.sizes and name not in taken:
                variables |= {_READY_MODEL, *rests_on(name)}
                sizes |= SIZES
            else:
                counts.add(name)
        return Mentions(frozenset(variables), frozenset(sizes | counts), frozenset(counts))


def read_preamble(
    let: Mapping[str, str] | None, define: Mapping[str, str] | None, assume: Sequence[str], length: int = 0
) -> Preamble:
    """`length` is that of the statement, which counts towards the limit."""
    lets, defines = _by_name(let, "let"), _by_name(define, "define")
    assumptions = [assume] if isinstance(assume, str) else assume
    if not (isinstance(assumptions, Sequence) and all(isinstance(text, str) for text in assumptions)):
        raise InputError("assume must be a list of relations, each as text.")
    if both := lets.keys() & defines.keys():
        raise InputError(f"{min(both)} is both declared by let and defined. Keep one of the two.")
    if max(len(lets), len(defines), len(assumptions)) > MAX_PARTS:
        raise InputError(f"A claim may have at most {MAX_PARTS} each of let, define and assume.")
    length += sum(map(len, (*defines.values(), *assumptions)))
    if length > MAX_TOTAL_LENGTH:
        raise InputError(f"The claim has {length:,} characters, and the limit is {MAX_TOTAL_LENGTH:,}.")
    declarations, definitions = {}, {}
    for name, text in defines.items():
        with within(f"the definition of {name}"):
            definitions[name] = parse(text)
    with within("an assumption"):
        premises = tuple(map(parse, assumptions))
    for name, text in lets.items():
        with within(f"the declaration of {name}"):
            declarations[name] = read_declaration(text)
    return Preamble(declarations, definitions, premises)


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None


def _by_name(table: Mapping[str, str] | None, key: str) -> dict[str, str]:
    if not isinstance(table, Mapping | None):
        raise InputError(f"{key} must map names to text.")
    texts: dict[str, str] = {}
    for typed, text in (table or {}).items():
        if not (isinstance(typed, str) and isinstance(text, str)):
            raise InputError(f"{key} must map names to text. Put the value for {typed!r} in quotes.")
        if (name := new_name(typed)) in texts:
            raise InputError(f"{name} appears twice in {key}.")
        texts[name] = text
    return texts
