"""Reads off a certificate what it really used."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, ZERO
from fisym.logic.operators.correlation import Correlation
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.norms import Frobenius, Norm
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.logic.terms.nodes import Coordinate, Named, Term
from fisym.logic.terms.relations import Comparison, Property, Tends, invertible
from fisym.prover.algebra import below, law_of
from fisym.prover.scope import Scope
from fisym.prover.squeezing import in_words
from fisym.prover.textbook import library
from fisym.suite.records.proofs import Part, Reason

LAWS = library().by_name

MERGED = Reason("law", "several steps, merged here for length")
TRACES = Reason("law", LAWS["trace"].reason, law="trace")
BLOCKS = Reason("law", "block multiplication")
ROOTS = Reason("law", LAWS["root-square"].reason, law="root-square")
INVERSES = Reason("law", "inverses cancel", law="right-inverse")
INVERSE_OF_PRODUCT = Reason("law", "the inverse of a product", law="inverse-product")
LEFT_INVERSE = Reason("law", "the last factor of a product of full rank", law="rank-factor")
CHAIN_RULE = Reason("law", "by the chain rule")

# Laws that only restate their premise, and laws whose conclusion shows its sign in the way it is written.
RESTATING = {"weaken", "transpose", "trace", "symmetric", "diagonal-symmetric", "definite-invertible"}
BUILDING = {"sum", "scale", "congruence", "trace-order", "trace-strict", "weaken"}
BUILDING |= {"sum-strict", "scale-strict", "congruence-strict"}
# Laws whose conclusion has no form of its own, so that a line which only used it would not show it.
CONCLUDING = {"cancel", "root-unique", "vanishing", "strict", "root-order", "root-strict", "rank-factor"}

_SIGN_OF = {"inverse": "the inverse keeps the sign", "root": "the root keeps the sign"}

# Too small for a blackboard.
_UNSPOKEN = {"weaken", "identity", "transpose", "symmetric", "definite-invertible", "diagonal-identity"}
_UNSPOKEN |= {"rank-factor", "rank-scalar", "rank-transpose", "nonzero-transpose", "diagonal-symmetric"}
# Said only where there is nothing else to say.
_MINOR_LAWS = (
    "diagonal-sum",
    "one-by-one",
    "coordinate",
    "unit-entry",
    "rank-product",
    "scale",
    "scale-strict",
)
_MINOR = {BLOCKS, TRACES, *(Reason("law", LAWS[name].reason) for name in _MINOR_LAWS)}
_COVERED_BY = {
    Reason("law", LAWS[name].reason): Reason("law", LAWS[f"{name}-strict"].reason)
    for name in ("sum", "congruence")
} | {
    Reason("law", said): Reason("law", LAWS["root-unique"].reason)
    for said in (LAWS["root-square"].reason, _SIGN_OF["root"])
}
_DEFINED = {Correlation: "corr", Norm: "the norm", Frobenius: "the Frobenius norm"}
_GIVEN = ("part", "claim", "definition", "hypothesis", "cited")
_ORDER = (*_GIVEN, "evident", "inverse", "law")


def reasons(scope: Scope, fact: Fact, cited: Mapping[Fact, Reason]) -> tuple[Reason, ...]:
    """`cited` says what to call the facts that stand for parts and claims."""
    existence = {
        known for known in scope.established.values() if known not in cited and known.rule != "assume"
    }

    def is_own(used: Fact) -> bool:
        return not (used in cited or used in existence or used.rule == "assume" or is_inverse_law(used))

    def is_instance(used: Fact) -> bool:
        return used in cited and used.rule == "instantiate"

    def said(descend: Callable[[Fact], bool]) -> list[Reason]:
        found = (cited.get(u) or own_reason(scope, u, u in existence) for u in below([fact], descend))
        return list(filter(None, found))

    # Of the reasons why an inverse or a root has a sign, a reader needs only what was given.
    found = [reason for reason in said(is_own) if reason.kind in _GIVEN]
    found += said(lambda used: is_own(used) and not inherited_sign(scope, used))
    # A lemma's hypotheses may have been discharged by other things that the step cites.
    lemmas = [used for used in below([fact], is_own) if is_instance(used)]
    grounds = below(lemmas, lambda used: is_instance(used) or is_own(used))
    found += filter(None, map(cited.get, grounds))
    # A theorem shows its own hypotheses. A law has only its name, so what meets them is said.
    laws = [used for used in lemmas if cited[used].kind == "law"]
    taken = below(laws, lambda used: used in laws or is_own(used))
    return pruned([*found, *(own_reason(scope, used) for used in taken if used.rule in ("assume", "define"))])


def is_plain_algebra(part: Part) -> bool:
    """Whether it is an equation that takes only multiplying out."""
    is_equation = isinstance(part.statement, Comparison) and part.statement.sign == "=="
    return is_equation and all(set(line.reasons) <= {BLOCKS} for line in part.lines)


def pruned(found: Iterable[Reason | None]) -> tuple[Reason, ...]:
    """The reasons in their order of telling, without those that the others make plain."""
    distinct = dict.fromkeys(filter(None, found))
    kept = [reason for reason in distinct if reason not in _MINOR and _COVERED_BY.get(reason) not in distinct]
    return tuple(sorted(kept or distinct, key=lambda reason: _ORDER.index(reason.kind)))


def is_derived(fact: Fact) -> bool:
    """Whether the fact is an equation that is only a sum of multiples of others."""
    return fact.predicate == ZERO and fact.rule in ("combine", "rewrite")


def is_built(fact: Fact) -> bool:
    """Whether the fact is a sign that is put together from others."""
    return fact.predicate in (SEMIDEFINITE, DEFINITE) and (fact.rule == "rewrite" or law_of(fact) in BUILDING)


def has_inverse(matrix: Term) -> Reason:
    return Reason("inverse", relation=invertible(matrix))


def notation_unfolded(one: Term, other: Term) -> list[Reason]:
    """The definitions of those functions that stand on one side of a step only."""
    mine, theirs = ({type(term) for term in outside_names(side)} for side in (one, other))
    return [Reason("definition", name) for kind, name in _DEFINED.items() if kind in mine ^ theirs][:1]


def outside_names(term: Term) -> Iterator[Term]:
    yield term
    for operand in () if type(term) is Named else term.operands:
        yield from outside_names(operand)


def is_inverse_law(fact: Fact) -> bool:
    return law_of(fact) in ("left-inverse", "right-inverse")


def inherited_sign(scope: Scope, fact: Fact) -> Fact | None:
    """Where the fact signs an inverse or a root, the one below it that signs the matrix inside."""
    if fact.predicate not in (SEMIDEFINITE, DEFINITE) or list(fact.poly.terms.values()) != [1]:
        return None
    letter = scope.algebra.letters.get(spelling(fact.poly))
    if letter is None or letter.kind not in _SIGN_OF:
        return None
    needed = (DEFINITE,) if (letter.kind, fact.predicate) == ("root", DEFINITE) else (DEFINITE, SEMIDEFINITE)
    signs = (used for used in below([fact]) if used.predicate in needed)
    return next((sign for sign in signs if sign.arguments == letter.arguments), None)


def own_reason(scope: Scope, fact: Fact, shows_existence: bool = False) -> Reason | None:
    """What there is to say of the fact's last rule, its premises aside."""
    name = law_of(fact)
    if fact.rule == "assume":
        return Reason("hypothesis", relation=fact.detail)
    if fact.rule == "define":
        named = scope.structure.terms.get(scope.algebra.letter(fact.detail))
        label = scope.algebra.letters[fact.detail].label
        return Reason("definition", label, named.definition if isinstance(named, Named) else None)
    if fact.rule == "cases":
        return Reason("law", "one of the two cases holds")
    if fact.rule == "squeeze" and isinstance(fact.predicate, Tends):
        return Reason("law", in_words(scope.workspace.plain, fact.predicate, fact.detail))
    if fact.rule == "sympy":
        return Reason("cited", fact.detail)
    if fact.rule == "partition":
        return BLOCKS
    if is_inverse_law(fact):
        matrix = fact.premises[0].poly
        return (
            Reason("law", "nonzero factors cancel", law=name)
            if matrix.is_scalar
            else _has_inverse(scope, matrix)
        )
    if shows_existence:
        return _has_inverse(scope, fact.poly) if fact.predicate == INJECTIVE else None
    if inherited_sign(scope, fact):
        kind = scope.algebra.letters[spelling(fact.poly)].kind
        return Reason("law", _SIGN_OF[kind], law="root-sign" if kind == "root" else "congruence")
    if name == "congruence" and fact.premises[0].poly.constant:
        return _is_gram(fact)
    if name in ("congruence", "congruence-strict") and fact.poly.shape == (ONE, ONE):
        return _is_quadratic_form(scope, fact)
    if name in ("trace-order", "trace-strict") and fact.premises[0].poly.shape == (ONE, ONE):
        return None
    if name == "one-sided" and _is_orthogonality(fact.premises[0]):
        return None
    if name and name not in _UNSPOKEN:
        return Reason("cited" if fact.detail[0].cites else "law", fact.detail[0].reason, law=name)
    return None


def _has_inverse(scope: Scope, matrix: Poly) -> Reason:
    written, sides = scope.structure.terms, (matrix, scope.algebra.transpose(matrix))
    inverses = [written.get(scope.algebra.alphabet.inverse(side)) for side in sides]
    terms = [inverse.operands[0] for inverse in inverses if isinstance(inverse, Inverse)]
    terms += [written[side] for side in sides if side in written]
    return has_inverse(terms[0]) if terms else INVERSES


def _is_gram(fact: Fact) -> Reason | None:
    if not fact.poly.terms:
        return None
    if fact.premises[0].poly.shape[0] == OMEGA:
        return Reason("law", "a covariance is semidefinite", law="congruence")
    return Reason(
        "law",
        "a square is not negative" if fact.poly.is_scalar else "a Gram matrix is semidefinite",
        law="congruence",
    )


def _is_quadratic_form(scope: Scope, fact: Fact) -> Reason:
    vector = next(value for variable, value in fact.detail[1].items() if variable.name == "A")
    is_entry = isinstance(scope.structure.terms.get(vector), Coordinate)
    return Reason(
        "law", f"a {'diagonal entry' if is_entry else 'quadratic form'} keeps the sign", law=law_of(fact)
    )


def _is_orthogonality(fact: Fact) -> bool:
    return isinstance(fact.detail, Property) and fact.detail.name == "orthogonal"
