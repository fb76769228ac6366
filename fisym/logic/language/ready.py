"""The factor model that a claim may use without declaring it."""

from collections.abc import Set
from functools import lru_cache

from fisym.errors import InputError
from fisym.logic.terms.base import Node
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, Sigma, m, p
from fisym.logic.terms.nodes import Named, RandomVector, Term
from fisym.logic.terms.relations import equal, full_column_rank
from fisym.logic.terms.setting import Setting, given
from fisym.logic.terms.vocabulary import cov, inv, size

PARAMETERS = frozenset({"Lambda", "Phi", "Psi", "Sigma"})
SIZES = frozenset({"p", "m"})
_VARIABLES = frozenset({"Lambda", "Phi", "Psi", "xi", "epsilon"})
_RANDOM = frozenset({"x", "xi", "epsilon", "xi_hat"})
_DERIVED = frozenset({"J", "W", "P", "V", "Gamma"}) | _RANDOM

_xi, _epsilon = RandomVector("xi", m), RandomVector("epsilon", p)
_HYPOTHESES = given(full_column_rank(Lambda), size(m) < size(p), Phi > 0, Psi > 0)
POSTULATES = given(equal(cov(_xi), Phi), equal(cov(_epsilon), Psi), equal(cov(_xi, _epsilon), 0))


def applies(declared: Set[str], wanted: Set[str], sizes: Set[str]) -> bool:
    """Whether the model serves a claim with these names: declared, used without a meaning, and of sizes."""
    if declared & PARAMETERS:
        return False
    if not declared:
        return bool((wanted | sizes) & SIZES or wanted & (PARAMETERS | _DERIVED))
    # Among matrices of other sizes, a W or an x is more likely a name that the author forgot to declare.
    return bool(wanted & PARAMETERS or (wanted & _DERIVED and (wanted | sizes) & SIZES))


def require_no_definition_of_a_parameter(defined: Set[str]) -> None:
    if fixed := defined & {"Lambda", "Phi", "Psi"}:
        name = min(fixed)
        raise InputError(
            f"{name} belongs to the factor model, so define cannot replace it. "
            f"Assume {name} == ... instead, or declare the whole model with let."
        )


def ready_model(taken: Set[str], wanted: Set[str]) -> tuple[dict[str, Term], Setting]:
    """The names that the claim has not `taken` for itself, and the hypotheses for those that it uses."""
    hypotheses = given(_HYPOTHESES, POSTULATES) if wanted & _RANDOM else _HYPOTHESES
    setting = given(*(h for h in hypotheses.hypotheses if _is_free_of(taken, h)))
    return ready_names(frozenset(taken & (PARAMETERS | _DERIVED))), setting


def rests_on(name: str) -> Set[str]:
    """The model's variables without which one of its names has no meaning."""
    return _VARIABLES if name in _RANDOM else {variable.name for variable in ready_names()[name].variables}


@lru_cache(maxsize=64)
def ready_names(taken: frozenset[str] = frozenset()) -> dict[str, Term]:
    """Each name keeps its meaning when another is taken: the definition of that one is written out."""
    names: dict[str, Term] = {term.name: term for term in (Lambda, Phi, Psi, _xi, _epsilon)}

    def define(name: str, body: Term) -> Term:
        names[name] = body if name in taken else Named(name, body)
        return names[name]

    define("J", Lambda.T @ inv(Psi) @ Lambda)
    weights = define("W", Phi @ Lambda.T @ inv(define("Sigma", Sigma.body)))
    explained = define("P", weights @ Lambda @ Phi)
    define("V", Phi - explained)
    define("Gamma", 2 * explained - Phi)
    define("xi_hat", weights @ define("x", Lambda @ _xi + _epsilon))
    return {name: term for name, term in names.items() if name not in taken and _is_free_of(taken, term)}


def _is_free_of(taken: Set[str], node: Node) -> bool:
    """A claim's own xi is not the model's, so nothing that rests on the model's is left."""
    return taken.isdisjoint(variable.name for variable in node.variables)


def advice(declared: Set[str]) -> dict[str, str]:
    """What to say of a name of the model where the model does not apply."""
    if declared & PARAMETERS:
        return dict.fromkeys(
            PARAMETERS | _DERIVED,
            " A let that declares one of Lambda, Phi, Psi and Sigma replaces the whole factor model, "
            "so declare or define this one too.",
        )
    return {}
