"""The judge of instances. It alone makes a model or a counterexample, as the kernel alone makes a theorem.

Its answers are true, false and unknown (None), and the first two are certain. It computes in rationals, in
balls after an irrational step, and in algebraic numbers where the balls overlap.

>>> from fisym.authoring import Scalar, equal, sqrt
>>> a = Scalar("a")
>>> judge = Judge(Instance.of({a: 2}))
>>> judge.truth(equal(sqrt(a) * sqrt(a + 1), sqrt(6))), judge.truth(sqrt(a) ** 2 > 2)
(True, False)
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import Any

from flint import fmpq_mat

from fisym.errors import InputError
from fisym.logic.terms.dimensions import OMEGA, describe
from fisym.logic.terms.nodes import Coordinate, Term, Variable
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.numeric.algebraic import Algebraic, Irrational
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.exact import Exact
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.forms import Forms
from fisym.numeric.gaussians import in_covariances
from fisym.numeric.instance import Instance, Rows, require_variable, require_whole_dimensions
from fisym.numeric.matrices import Mat, is_exact, is_index
from fisym.numeric.meter import Meter
from fisym.numeric.mismatches import mismatch

ALGEBRAIC_STEPS = 60_000
_JUDGED = object()


@dataclass(frozen=True)
class Model:
    """An instance on which the hypotheses are defined and certainly true."""

    seal: InitVar[object]
    instance: Instance
    hypotheses: frozenset[Relation]

    def __post_init__(self, seal: object) -> None:
        if seal is not _JUDGED:
            raise TypeError("Only the judge makes models and counterexamples.")


@dataclass(frozen=True)
class Counterexample(Model):
    """A model on which `relation` is defined and certainly false."""

    relation: Relation
    left: Rows
    right: Rows
    """The values of the sides. A random vector is shown by its covariance, and a property has no right."""
    reason: str

    def to_json(self) -> dict[str, Any]:
        failure = {"relation": str(self.relation), "left": self.left, "right": self.right}
        return self.instance.to_json() | failure | {"reason": self.reason}


class Judge:
    """Raises `InputError` for an ill-formed instance. Its random vectors are taken to be jointly Gaussian."""

    def __init__(self, instance: Instance, algebraic_steps: int = ALGEBRAIC_STEPS) -> None:
        require_whole_dimensions(instance.dimensions)
        values = {variable: _copied(value, variable) for variable, value in instance.values.items()}
        gram = None if instance.gram is None else _copied(instance.gram, "gram")
        self.instance = Instance(dict(instance.dimensions), values, gram)
        self._meters = Meter(), Meter(algebraic_steps)
        self._balls = _Balls(self, Exact(self.instance.dimensions, self._meters[0]))
        for variable, value in values.items():
            self._require_of_its_kind(variable, value)
        if gram is not None:
            self._require_covariances(gram)

    @property
    def steps(self) -> int:
        """The work done so far."""
        return sum(meter.spent for meter in self._meters)

    def truth(self, relation: Relation) -> bool | None:
        """Raises `Undefined` where one of the relation's side conditions is false."""
        for condition in relation.side_conditions:
            exists = self._balls.truth(condition)
            if exists is None:
                return None
            if not exists:
                raise Undefined(
                    f"{relation} has no meaning at these values, as it is false that {condition}."
                )
        return _all(map(self._balls.truth, in_covariances(relation)))

    def meets(self, hypotheses: Iterable[Relation]) -> bool | None:
        """A hypothesis that has no meaning is not met."""
        try:
            return _all(map(self.truth, hypotheses))
        except Undefined:
            return False

    def model(self, hypotheses: Sequence[Relation]) -> Model | None:
        return Model(_JUDGED, self.instance, frozenset(hypotheses)) if self.meets(hypotheses) else None

    def counterexample(self, hypotheses: Sequence[Relation], relation: Relation) -> Counterexample | None:
        if not (self.meets([*hypotheses, *relation.side_conditions]) and self.truth(relation) is False):
            return None
        with suppress(Undecided):
            description = mismatch(relation, self.value)
            return Counterexample(_JUDGED, self.instance, frozenset(hypotheses), relation, *description)
        return None

    def value(self, term: Term) -> Mat:
        """Rationals, or balls that hold the value."""
        try:
            return self._balls.value(term)
        except Undecided:
            return self._balls.algebra.held(self.exactly.value(term))

    @cached_property
    def exactly(self) -> Evaluator:
        values = [*self.instance.values.values(), self.instance.gram]
        field = next((value.field for value in values if type(value) is Irrational), None)
        return self.instance.evaluator(Algebraic(self.instance.dimensions, self._meters[1], field))

    def _require_of_its_kind(self, variable: Variable, value: Mat) -> None:
        require_variable(variable)
        if self._balls.algebra.shape(*variable.size) != (value.nrows(), value.ncols()):
            raise InputError(f"{variable} is {describe(variable.shape)}, which its value does not fit.")
        if variable.is_random and self.instance.gram is None:
            raise InputError(f"{variable} is random, and its covariances are not given.")
        if isinstance(variable, Coordinate) and not is_index(value):
            raise InputError(f"{variable} is an index, so its value must be a column of the identity.")

    def _require_covariances(self, gram: Mat) -> None:
        algebra = self._balls.algebra if is_exact(gram) else self.exactly.algebra
        order = self.instance.dimensions.get(OMEGA)
        fits = gram.nrows() == gram.ncols() == order
        if not (fits and algebra.exceeds(gram, fmpq_mat(order, order), strictly=False)):
            raise InputError(f"gram must be a semidefinite matrix of order {order}.")


class _Balls(Evaluator):
    """Where balls leave a relation undecided, it looks at its form, and then asks for algebraic numbers."""

    algebra: Exact

    def __init__(self, judge: Judge, algebra: Exact) -> None:
        start = judge.instance.evaluator(algebra)
        super().__init__(algebra, start.known, start.gram)
        self._judge, self._forms = judge, Forms(self.value)
        self._truths: dict[Relation, bool | None] = {}

    def truth(self, relation: Relation) -> bool | None:
        if relation not in self._truths:
            truth = None
            for way in (super().truth, self._by_form, self._exactly):
                with suppress(Undecided):
                    truth = way(relation)
                if truth is not None:
                    break
            self._truths[relation] = truth
        return self._truths[relation]

    def _by_form(self, relation: Relation) -> bool | None:
        is_symmetry = isinstance(relation, Property) and relation.name == "symmetric"
        is_order = isinstance(relation, Comparison) and relation.sign[0] in "<>"
        if not ((is_symmetry or is_order) and all(map(self._forms.is_symmetric, relation.operands))):
            return None
        if not isinstance(relation, Comparison):
            return True
        larger, smaller = map(self.value, relation.operands[:: 1 if relation.sign[0] == ">" else -1])
        return self.algebra.is_positive(self.algebra.subtract(larger, smaller), len(relation.sign) == 1)

    def _exactly(self, relation: Relation) -> Any:
        return self._judge.exactly.truth(relation)


def side_conditions(relations: Iterable[Relation]) -> list[Relation]:
    """What must hold for all their terms to have a meaning, innermost first."""
    return [*dict.fromkeys(condition for relation in relations for condition in relation.side_conditions)]


def _all(truths: Iterable[bool | None]) -> bool | None:
    verdict: bool | None = True
    for truth in truths:
        if truth is False:
            return False
        verdict = verdict and truth
    return verdict


def _copied(value: Mat, name: object) -> Mat:
    """Whoever brought a value must not be able to change it afterwards. A ball is no value."""
    if type(value) is Irrational:
        return value
    if not is_exact(value):
        raise InputError(f"The value of {name} is not exact.")
    return fmpq_mat(value)
