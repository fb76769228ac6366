"""Claims close to a false one that may be true. They are only candidates, until the kernel proves them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from fisym.instances.models.contents import Contents, is_zero
from fisym.instances.refuting.counterexamples import survives
from fisym.instances.refuting.mutations import Mutation, mutations
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.factor_model import Phi, Sigma, m
from fisym.logic.terms.nodes import Named, Negative, Sum, Term
from fisym.logic.terms.relations import Comparison, Relation, equal
from fisym.logic.terms.setting import Setting, given
from fisym.logic.terms.substitution import substituted
from fisym.logic.terms.vocabulary import I
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.instance import Instance
from fisym.numeric.meter import Meter
from fisym.numeric.tolerant import Tolerant

# The description completes the sentence "The claim holds ...".
NearMiss = tuple[str, Setting, Comparison]

_MUTATED_NODES = 20_000
"""The longer a claim is, the fewer of its mutants are tried."""
_INSTANCES = 3
_INSTANCES_FOR_A_TIE = 30
_STEPS = 100_000
# For each sign, the others to try, the strongest first in each direction.
_OTHER_SIGNS = {
    "==": (">", ">=", "<", "<="),
    ">": (">=", "<", "<="),
    "<": ("<=", ">", ">="),
    ">=": ("<", "<="),
    "<=": (">", ">="),
}


def slips(setting: Setting, comparison: Comparison, failing: Sequence[Instance] = ()) -> Iterator[NearMiss]:
    """The claim with one change, the likeliest first. Its counterexamples rule out most at once."""
    meter = Meter()
    evaluators = [instance.evaluator(Tolerant(instance.dimensions, meter)) for instance in failing]
    # The last instance is where the claim was first seen to fail, before its values were made plain.
    return _survivors(_slips(setting, comparison, evaluators, meter), meter, len(failing) > 1)


def special_cases(
    setting: Setting, comparison: Comparison, failing: Sequence[Instance] = ()
) -> Iterator[NearMiss]:
    """The claim for Φ = I, or for a dimension of 1."""
    return _survivors(_special_cases(setting, comparison, failing), Meter())


def _survivors(
    neighbours: Iterator[NearMiss], meter: Meter, passed_an_instance: bool = False
) -> Iterator[NearMiss]:
    """Those that survive a glance for counterexamples."""
    for description, setting, comparison in neighbours:
        if meter.spent > _STEPS:
            return
        # A false equation seldom passes even one instance.
        is_equality = comparison.sign == "=="
        instances = 1 if is_equality else _INSTANCES
        if (is_equality and passed_an_instance) or survives(setting, comparison, meter, instances):
            yield description, setting, comparison


def _fails(comparison: Relation, instances: Sequence[Evaluator]) -> bool:
    for instance in instances:
        try:
            if instance.truth(comparison) is False:
                return True
        except (Undefined, Undecided):  # The claim had a meaning here, which a repair should not take away.
            return True
    return False


def _slips(
    setting: Setting, comparison: Comparison, failing: Sequence[Evaluator], meter: Meter
) -> Iterator[NearMiss]:
    left, right = comparison.left, comparison.right
    ordered = left.size[0] == left.size[1] and not left.is_random
    reordered = (Comparison(sign, left, right) for sign in _OTHER_SIGNS.get(comparison.sign, ()) if ordered)
    other_signs = (
        (f"with {other.sign} for {comparison.sign}", setting, other)
        for other in reordered
        if not _fails(other, failing)
    )
    if comparison.sign != "==":
        yield from other_signs
    length = sum(len(term.operands) for term in comparison.walk())
    changes = mutations(comparison, _changeable(setting, comparison), partial(_matters, failing[:1]))
    for mutation in islice(changes, _MUTATED_NODES // (length + 1)):
        if meter.spent > _STEPS:
            return
        mutant = mutation.relation
        if not isinstance(mutant, Comparison) or _fails(mutant, failing):
            continue
        if not _is_empty(mutant, failing) and _is_telling(mutation, setting, comparison, meter):
            yield (mutation.description, setting, mutant)
    if comparison.sign == "==":
        yield from other_signs


def _changeable(setting: Setting, comparison: Comparison) -> list[Named]:
    """Not the model's own Σ. Nor any if a hypothesis uses one, whose name would then mean two things."""
    if any(type(term) is Named for hypothesis in setting.hypotheses for term in hypothesis.walk()):
        return []
    return [term for term in comparison.walk() if type(term) is Named and term is not Sigma]


def _matters(instances: Sequence[Evaluator], old: Term, new: Term) -> bool:
    """A change that keeps the term's value on a counterexample cannot mend the claim."""
    if old.shape != new.shape or old.is_random:
        return True
    try:
        return not any(i.algebra.equal(i.value(old), i.value(new)) for i in instances)
    except (Undefined, Undecided):
        return False


def _special_cases(
    setting: Setting, comparison: Comparison, failing: Sequence[Instance]
) -> Iterator[NearMiss]:
    if Phi in comparison.variables:
        yield ("for Φ = I", given(setting, equal(Phi, I(m))), comparison)
    for name in Contents([comparison]).dimensions:
        if any(instance.dimensions.get(name) == 1 for instance in failing):
            continue
        hypotheses = [substituted(hypothesis, {name: ONE}) for hypothesis in setting.hypotheses]
        yield (f"for {name.name} = 1", given(*hypotheses), substituted(comparison, {name: ONE}))


def _is_telling(mutation: Mutation, setting: Setting, original: Comparison, meter: Meter) -> bool:
    """Whether a mutant that is true could be what the author meant, and not true for some empty reason."""
    mutant = mutation.relation
    if mutant.operands[0] == mutant.operands[1] or _cancellations(mutant) > _cancellations(original):
        return False
    if Sigma in original.walk() and Sigma not in mutant.walk():
        return False
    if original.sign != "==" and _only_loosens(mutation, setting, meter):
        return False
    if mutation.kind != "sign":
        return True
    if any(type(term) is Named and term.body == mutation.old for term in original.walk()):
        return False
    has_zero_side = any(map(is_zero, original.operands))
    return mutation.old not in original.operands or (original.sign == "==" and not has_zero_side)


def _only_loosens(mutation: Mutation, setting: Setting, meter: Meter) -> bool:
    """With a smaller side, or another quantity, most false inequalities become true and say less."""
    if mutation.kind in ("transpose", "swap") or type(mutation.new) in (LeastEigenvalue, GreatestEigenvalue):
        return False
    if "definition" in mutation.place or mutation.kind == "operator" or not mutation.old.variables:
        return True
    # A bound that is worth stating is attained.
    mutant = mutation.relation
    strict = Comparison(mutant.args[0].name[0], *mutant.operands)
    return strict == mutant or survives(setting, strict, meter, _INSTANCES_FOR_A_TIE)


def _is_empty(mutant: Comparison, instances: Sequence[Evaluator]) -> bool:
    """Whether its sides seem to compare only since 0 lies between them, or is both of them."""
    if any(map(is_zero, mutant.operands)) or not instances:
        return False
    sign = mutant.sign[0] + "="
    return not any(
        _fails(Comparison(sign, *sides), instances) for sides in ((mutant.left, 0), (0, mutant.right))
    )


def _cancellations(relation: Relation) -> int:
    """How many sums hold both X and −X."""
    sums = (set(term.operands) for term in relation.walk() if type(term) is Sum)
    return sum(any(type(part) is Negative and part.operands[0] in parts for part in parts) for parts in sums)
