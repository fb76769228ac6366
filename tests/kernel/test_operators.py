"""Each operator's record is true: its meanings are NumPy's, and the kernel's letters have those values."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from fisym.authoring import (
    Coordinate,
    I,
    Matrix,
    RandomVector,
    Scalar,
    absolute,
    block,
    corr,
    cov,
    det,
    diag,
    diagvec,
    dimensions,
    eigmax,
    eigmin,
    equal,
    exp,
    frobenius,
    grad,
    hadamard,
    inv,
    kron,
    log,
    norm,
    ones,
    pinv,
    rank,
    sqrt,
    stack,
    symmetric,
    tr,
    vec,
)
from fisym.errors import InputError
from fisym.logic.kernel.laws import LAWS
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.operation import Transposition
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.instance import Instance, holds

n, k = dimensions("n k")
A, B, P, v, c = Matrix("A", n, k), Matrix("B", n, k), Matrix("P", n, n), Matrix("v", n, 1), Scalar("c")
SIZES = [(1, 1), (1, 3), (2, 2), (3, 2), (2, 3)]


def drawn(rows, columns, seed):
    """Entries come from so few numbers that low ranks and repeated eigenvalues are common."""
    random = Random(seed)
    entries = random.choice([(0, 1), (-1, 0, 0, 1), range(-3, 4)])
    shapes = {A: (rows, columns), B: (rows, columns), P: (rows, rows), v: (rows, 1), c: (1, 1)}
    return {x: np.array([random.choices(entries, k=w) for _ in range(h)]) for x, (h, w) in shapes.items()}


def as_floats(matrix):
    return np.array([[float(entry) for entry in row] for row in matrix.tolist()])


IN_NUMPY = {
    diag(P): lambda at: np.diag(np.diag(at[P])),
    diag(v): lambda at: np.diag(at[v][:, 0]),
    diagvec(P): lambda at: np.diag(at[P])[:, None],
    ones(n * k): lambda at: np.ones((at[A].size, 1)),
    hadamard(A, B): lambda at: at[A] * at[B],
    kron(A, P): lambda at: np.kron(at[A], at[P]),
    vec(A): lambda at: at[A].reshape(-1, 1, order="F"),
    eigmin(P + P.T): lambda at: np.linalg.eigvalsh(at[P] + at[P].T)[0],
    eigmax(P + P.T): lambda at: np.linalg.eigvalsh(at[P] + at[P].T)[-1],
    norm(A): lambda at: np.linalg.norm(at[A], 2),
    norm(v): lambda at: np.linalg.norm(at[v]),
    frobenius(A): lambda at: np.linalg.norm(at[A]),
    rank(A): lambda at: np.linalg.matrix_rank(at[A]),
    pinv(A): lambda at: np.linalg.pinv(at[A]),
    absolute(c): lambda at: abs(at[c]),
    exp(c): lambda at: np.exp(at[c]),
    log(c**2 + 1): lambda at: np.log(at[c] ** 2 + 1),
}


@pytest.mark.parametrize("term", IN_NUMPY, ids=str)
def test_an_operator_means_what_numpy_computes(term):
    for seed in range(30):
        values = drawn(*SIZES[seed % len(SIZES)], seed)
        instance, expected = Instance.of(values), IN_NUMPY[term](values)
        assert as_floats(instance.value(term)) == pytest.approx(np.atleast_2d(expected), abs=1e-12)
        if type(term) in OPERATORS.values():
            stacks = [as_floats(instance.value(operand))[None] for operand in term.operands]
            with np.errstate(all="ignore"):
                assert term.floats(np, *stacks)[0] == pytest.approx(np.atleast_2d(expected), abs=1e-12)


def claimed_by(record):
    """The equations that the kernel builds into an operator's letters."""
    first, other = (P, P @ P.T) if record.name in ("inverse", "root", "diagonal", "adjugate") else (A, B)
    rest = [B] * (len(record.kinds) - 1)
    value = record(first, *rest)
    if record.is_linear:
        yield equal(record(c * first + other, *rest), c * value + record(other, *rest))
        if rest:
            yield equal(record(first, c * B + A), c * value + record(first, A))
    if record.transposition is Transposition.SYMMETRIC:
        yield symmetric(record(other))
    if record.transposition is Transposition.PASSES_INSIDE:
        yield equal(value.T, record(*[operand.T for operand in value.operands]))
    if record.ignores_transpose:
        yield equal(value, record(first.T))
    if record.is_commutative:
        yield equal(value, record(*value.operands[::-1]))


BUILT_IN = [
    equation
    for record in OPERATORS.values()
    if record.is_linear or record.transposition is not Transposition.OPAQUE
    for equation in claimed_by(record)
]


@pytest.mark.parametrize("equation", BUILT_IN, ids=str)
def test_what_the_kernel_builds_in_holds(equation):
    assert not Workspace().plain.judgement(equation)[1][0].terms
    truths = []
    for seed in range(30):
        instance = Instance.of(drawn(*SIZES[seed % len(SIZES)], seed))
        if all(holds(condition, instance) for condition in equation.side_conditions):
            truths.append(holds(equation, instance))
    assert True in truths and False not in truths


@pytest.mark.parametrize(
    "false",
    [
        equal(kron(P, P.T), kron(P.T, P)),
        equal(vec(P.T), vec(P)),
        equal(pinv(A + B), pinv(A) + pinv(B)),
        equal(pinv(P).T, pinv(P)),
        equal(hadamard(P, P).T, hadamard(P, P)),
        equal(hadamard(c * A, c * B), c * hadamard(A, B)),
        equal(diag(P @ P), diag(P) @ diag(P)),
        equal(eigmin(-(P @ P.T)), -eigmin(P @ P.T)),
        equal(tr(I(n * k)), tr(I(n + k))),
    ],
    ids=str,
)
def test_the_kernel_builds_in_nothing_false(false):
    assert Workspace().plain.judgement(false)[1][0].terms


def test_an_eigenvalue_needs_a_symmetric_matrix():
    assert eigmin(P).side_conditions == eigmax(P).side_conditions == (symmetric(P),)
    with pytest.raises(Undefined):
        Instance.of({P: [[1, 1], [0, 1]]}).value(eigmax(P))


def test_the_rank_of_an_irrational_matrix_is_known_only_when_full():
    assert as_floats(Instance.of({P: [[2, 1], [1, 1]]}).value(rank(sqrt(P)))) == pytest.approx(2)
    with pytest.raises(Undecided):
        Instance.of({P: [[1, 1], [1, 1]]}).value(rank(sqrt(P)))


def test_the_logarithm_has_no_value_outside_its_domain():
    for value in (0, -1):
        with pytest.raises(Undefined):
            Instance.of({c: value}).value(log(c))
    workspace = Workspace()
    with pytest.raises(Rejected):
        workspace.instantiate(LAWS["log-bound"], {Scalar("a"): workspace.plain.poly(c)})


x, i, j = RandomVector("x", k), Coordinate("i", n), Coordinate("j", k)
GRAM = A.T @ A + I(k)
FUNCTIONS = [
    tr(A.T @ P @ A @ B.T @ A) * c,
    tr(inv(GRAM) @ B.T @ A),
    log(det(GRAM)) / exp(A[i, j] / 10),
    tr((A @ B.T) ** 3) + tr((A @ B.T) ** 0),
    tr(diag(A @ B.T) @ P) + tr(diagvec(A @ A.T).T @ diag(v) @ A @ ones(k)),
    tr(hadamard(A, hadamard(A, B)).T @ A),
    frobenius(A - B) ** 2 + frobenius(stack(A, I(k))) + absolute(tr(GRAM)),
    det(block([[GRAM, A.T], [A, -I(n)]])),
    tr(cov(stack(A @ x, c * x), stack(B @ x, A.T @ A @ x))),
    corr(stack(x)[j], (GRAM @ x)[j] * c + 5 * x[j]),
    tr(grad(tr(GRAM @ GRAM), A).T @ B),
    tr(grad(det(I(k) * 50 + B.T @ A), A).T @ B) * c,
]


@pytest.mark.parametrize("variable", [A, c], ids=str)
@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_the_chain_rule_agrees_with_differences(function, variable):
    step = Fraction(1, 10**8)
    for seed, (rows, columns) in enumerate(SIZES):
        values = drawn(rows, columns, seed) | {i: 0, j: columns - 1, x: np.tri(columns, dtype=int), c: [[2]]}
        start = np.array(values[variable], dtype=object)
        expected = np.zeros(start.shape)
        for place in np.ndindex(*start.shape):
            shift = np.zeros(start.shape, dtype=object)
            shift[place] = step
            above, below = (
                Instance.of(values | {variable: start + s * shift}).value(function) for s in (1, -1)
            )
            expected[place] = float(above[0, 0] - below[0, 0]) / float(2 * step)
        computed = Instance.of(values).value(grad(function, variable).meaning)
        assert as_floats(computed) == pytest.approx(expected, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("function", [absolute(c), sqrt(c), norm(c * v), 1 / c, log(c)], ids=str)
def test_a_gradient_does_not_exist_where_the_function_is_not_smooth(function):
    instance = Instance.of({c: 0, v: [1, 2]})
    assert any(holds(condition, instance) is False for condition in grad(function, c).side_conditions[:2])


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (rank(A), "a rank jumps"),
        (eigmax(A.T @ A), "where it is repeated"),
        (norm(A), "where it is repeated"),
        (tr(pinv(A) @ B), "where the rank changes"),
        (tr(sqrt(A.T @ A)), "no closed form"),
    ],
    ids=str,
)
def test_a_derivative_that_cannot_be_written_is_refused(function, cause):
    with pytest.raises(InputError, match=f"Cannot differentiate.*{cause}"):
        grad(function, A)


def test_a_determinant_has_a_gradient_at_singular_matrices():
    gradient = grad(det(P), P)
    assert not gradient.side_conditions
    assert Instance.of({P: [[1, 2], [3, 6]]}).value(gradient.meaning).tolist() == [[6, -3], [-2, 1]]


def test_a_second_gradient_of_a_determinant_needs_an_inverse():
    instance = Instance.of({P: [[1, 0], [0, 0]]})
    assert any(
        holds(condition, instance) is False for condition in grad(tr(grad(det(P), P)), P).side_conditions
    )


def test_a_gradient_ignores_symmetry():
    Q = Matrix("Q", n, n)
    plain = Workspace([symmetric(P)]).plain
    assert plain.poly(grad(tr(Q @ P), P)) == plain.poly(Q.T)
