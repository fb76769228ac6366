"""Rewriting inside the arguments of operators."""

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.translation import SEMIDEFINITE, ZERO
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.dimensions import ONE
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal


def normalize_arguments(prover: Prover, goal: Goal) -> None:
    """Linear operators, eigenvalues and roots of 1 × 1 matrices take their arguments' normal forms."""
    algebra = prover.algebra
    is_alone = len(prover.equations.of_kind("root")) == 1
    for character in list(prover.equations.noticed):
        letter = algebra.letters[character]
        is_scalar_root = letter.kind == "root" and letter.arguments[0].shape == (ONE, ONE)
        if (
            is_scalar_root
            or letter.kind == "eigmin"
            or (letter.kind in OPERATORS and OPERATORS[letter.kind].is_linear)
        ):
            forms = [prover.normal(argument) for argument in letter.arguments]
            if is_scalar_root and goal.predicate != ZERO and is_alone and len(forms[0].terms) > 1:
                continue  # Only its square will be needed, and that is rewritten like any other term.
            if forms != list(letter.arguments) and prover.is_new("arguments", character, *forms):
                _replace(prover, algebra.letter(character), forms)


def _replace(prover: Prover, value: Poly, forms: list[Poly]) -> None:
    algebra = prover.algebra
    letter = algebra.alphabet.sole_letter(value)
    same = [
        fact for old, new in zip(letter.arguments, forms, strict=True) if (fact := prover.zero(old - new))
    ]
    if len(same) < len(forms):
        return
    if letter.kind == "root":
        sign = prover.signs.of(letter.arguments[0]) or prover.scope.existence(
            SEMIDEFINITE, letter.arguments[0]
        )
        if sign is None:
            return
        root = prover.signs.root(algebra.workspace.rewrite(sign, algebra.negated(same[0])))
        if forms[0].constant == 1:
            _learn_root_of_one(prover, root)
    prover.learn(algebra.workspace.congruent(value, algebra.alphabet.apply(letter.kind, *forms), same))


def _learn_root_of_one(prover: Prover, root: Poly) -> None:
    algebra = prover.algebra
    one = algebra.weak(algebra.workspace.positive(1))
    sign, square = (algebra.law(name, one, P=one.poly) for name in ("root-sign", "root-square"))
    prover.learn(algebra.law("root-unique", sign, one, square, P=root, Q=one.poly))
