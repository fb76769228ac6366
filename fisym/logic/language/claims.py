"""Reads a whole claim: its declarations, definitions, assumptions and statement."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import count

from fisym.errors import InputError
from fisym.logic.language import ready
from fisym.logic.language.expressions import Translator, names_in
from fisym.logic.language.names import parse
from fisym.logic.language.preamble import Preamble, read_preamble, within
from fisym.logic.language.relevance import mentions
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.root import Root
from fisym.logic.syntax import Formula
from fisym.logic.terms.dimensions import dimension
from fisym.logic.terms.nodes import Named, Power, Product, Term
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting, given
from fisym.logic.terms.vocabulary import size

MAX_FACTORS = 2_000

_NO_PREAMBLE = Preamble()


@dataclass(frozen=True)
class Statement:
    """A claim as terms: in `setting`, each of the `links` of its chain holds."""

    setting: Setting
    links: tuple[Relation, ...]
    widened: Callable[[], Sequence[Relation]] = field(default=tuple, compare=False)
    """Gives its file's hypotheses that share even one dimension with it, and so may rule out some sizes."""


def read_claim(
    statement: str,
    let: Mapping[str, str] | None = None,
    define: Mapping[str, str] | None = None,
    assume: Sequence[str] = (),
    suite: Preamble = _NO_PREAMBLE,
) -> Statement:
    """Read a claim in the claim language. A mistake raises InputError, which shows its place."""
    if not isinstance(statement, str):
        raise InputError("The statement must be text.")
    preamble = read_preamble(let, define, assume, len(statement))
    conclusion = parse(statement)
    if suite == _NO_PREAMBLE:
        return _statement(preamble, conclusion, suite)

    def within_suite(widely: bool) -> Statement:
        joined, apart = preamble.within(suite, conclusion, widely)
        if apart == _NO_PREAMBLE:
            return _statement(joined, conclusion, suite)
        others = _read_apart(apart, suite, preamble.names, preamble.sizes | names_in([conclusion])[1])
        # The claim may use their dimensions as numbers, as it may those of the suite's declarations.
        counts = mentions(others).sizes & names_in([conclusion, *joined.formulas])[0] - joined.names
        read = _statement(joined, conclusion, suite, counts)
        return replace(read, setting=given(read.setting, *others))

    return replace(within_suite(False), widened=lambda: within_suite(True).setting.hypotheses)


def _statement(
    preamble: Preamble, conclusion: Formula, suite: Preamble, counts: Set[str] = frozenset()
) -> Statement:
    used, sizes = names_in([conclusion])
    translator, setting = _setting(preamble, suite, used, sizes | counts)
    return Statement(setting, translator(conclusion).links())


def _read_apart(apart: Preamble, suite: Preamble, names: Set[str], sizes: Set[str]) -> list[Relation]:
    """A suite's hypotheses, for a claim with these sizes, and with these names for things of its own."""
    hypotheses = _setting(apart, suite, set(), sizes, hidden=names)[1].hypotheses
    in_use = names | sizes | suite.names | suite.sizes
    renamed = {
        dimension(name): dimension(next(new for k in count() if (new := f"{name}_{k}") not in in_use))
        for name in names & (apart.sizes | suite.sizes | ready.SIZES)
    }
    return [hypothesis.xreplace(renamed) for hypothesis in hypotheses]


def _setting(
    preamble: Preamble, suite: Preamble, used: Set[str], sizes: Set[str], hidden: Set[str] = frozenset()
) -> tuple[Callable[[Formula], Translator], Setting]:
    """A reader for a statement that has these terms and sizes, and the hypotheses."""
    scope, hypotheses = _variables(preamble, suite, used, sizes, hidden)
    advice = ready.advice({*preamble.lets, *suite.lets})
    lengths: dict[Term, int] = {}
    for name in _in_order(preamble.definitions):
        with within(f"the definition of {name}"):
            formula = preamble.definitions[name]
            scope[name] = abbreviation(name, Translator(formula, scope, advice).term(formula.tree), lengths)
    for premise in preamble.premises:
        with within("an assumption"):
            hypotheses += Translator(premise, scope, advice).hypotheses()
    return lambda formula: Translator(formula, scope, advice), given(*hypotheses)


def _variables(
    preamble: Preamble, suite: Preamble, used: Set[str], sizes: Set[str], hidden: Set[str]
) -> tuple[dict[str, Term], list[Relation | Setting]]:
    """The meaning of each name that has no definition, and the hypotheses that come with those names.

    The ready model leaves out the `hidden` names.
    """
    scope: dict[str, Term] = {}
    hypotheses: list[Relation | Setting] = []
    for name, declaration in preamble.lets.items():
        with within(f"the declaration of {name}"):
            scope[name], properties = declaration.of(name)
        hypotheses += properties
    used = used | names_in(preamble.formulas)[0]
    sizes = sizes | preamble.sizes | (used & suite.sizes) - preamble.names
    wanted = used - preamble.names - sizes
    declared = preamble.lets.keys() | (suite.lets.keys() & ready.PARAMETERS)
    if ready.applies(declared, wanted, sizes - suite.sizes):
        ready.require_no_definition_of_a_parameter(preamble.names)
        names, setting = ready.ready_model(preamble.names | hidden | sizes - ready.PARAMETERS, wanted)
        scope |= names
        sizes |= ready.SIZES
        hypotheses.insert(0, setting)
    if clashes := sizes & {*scope, *preamble.definitions}:
        raise InputError(f"{min(clashes)} names both a dimension and a matrix or scalar. Rename one of them.")
    return scope | {name: size_named(name) for name in sorted(sizes)}, hypotheses


def read_model_formula(text: str) -> Term | tuple[Relation, ...]:
    """A term, or the links of a chain, in the names of the factor model."""
    formula = parse(text)
    translator = Translator(formula, ready.ready_names() | {n: size_named(n) for n in ready.SIZES}, {})
    return translator.links() if translator.is_relation else translator.term(formula.tree)


@lru_cache(maxsize=64)
def size_named(name: str) -> Term:
    return size(dimension(name))


def abbreviation(name: str, body: Term, lengths: dict[Term, int]) -> Named:
    """`lengths` remembers the work on earlier ones."""
    if _longest_product(body, lengths) > MAX_FACTORS:
        raise InputError(f"Written out, it has a product of more than {MAX_FACTORS:,} factors, the limit.")
    return Named(name, body)


def _longest_product(term: Term, known: dict[Term, int]) -> int:
    """How many factors it has when multiplied out. Each definition in a tower can double that."""
    if term not in known:
        lengths = [_longest_product(operand, known) for operand in term.operands]
        match term:
            case Product():
                known[term] = sum(lengths)
            case Power():
                known[term] = lengths[0] * term.exponent
            case Inverse() | Root():
                known[term] = 1
            case _:
                known[term] = max(lengths, default=1)
    return known[term]


def _in_order(definitions: dict[str, Formula]) -> list[str]:
    """The defined names, each after those that it uses."""
    uses = {name: sorted(names_in([f])[0] & definitions.keys()) for name, f in definitions.items()}
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        raise InputError(f"The definitions go in a circle: {' uses '.join(error.args[1][::-1])}.") from None
