"""Each formula is read as the claim on the page, or refused."""

import pytest

from tests.manuscript.reading import as_read, as_typed, read

# ruff: noqa: E501
READ = r"""
A' + A^\prime + A^T + A^\top + A^{\mathsf T} + A^{\intercal} = B  ⟹  A.T + A.T + A.T + A.T + A.T + A.T == B
A^{\mathrm{T}} A^{\text{T}} A^{\rm T} A^{\!\top} A^{'} = B  ⟹  A.T*A.T*A.T*A.T*A.T == B
A^{\mbox{\tiny T}} A^{{\scriptscriptstyle\mathsf{T}}} = B  ⟹  A.T*A.T == B
A^{-\top} + A^{-T} + A^{-1\prime} + {A^{-1}}' + A^{-1'} = B  ⟹  inv(A).T + inv(A).T + inv(A).T + inv(A).T + inv(A).T == B
A'^{-1} = {A^\top}^{-1}  ⟹  inv(A.T) == inv(A.T)
A^{1/2} A^{-\frac12} A^{\frac{-1}{2}} A^{0.5} = A^{-2}  ⟹  sqrt(A)*A**(-1/2)*A**(-1/2)*sqrt(A) == A**-2
{A^2}^3 = A^{12}  ⟹  (A**2)**3 == A**12
A^12 = B  ⟹  A**1*2 == B
{AB}^{-1} = {A + B}C  ⟹  A*inv(B) == A + B*C
X^+ = X^\dagger  ⟹  pinv(X) == pinv(X)
\mathbf{X'X} = \bm{X}^\top {\bf X} + \mbox{\boldmath$X$}'\textbf{X}  ⟹  X.T*X == X.T*X + X.T*X
\pmb\Lambda = \boldsymbol{\Lambda} + \mathbf{\Lambda} + \bm\varLambda  ⟹  Lambda == Lambda + Lambda + Lambda
B_r' B_{r} = B'_r B^{\top}_{\mathrm{r}}{}'  ⟹  B_r.T*B_r == B_r.T*B_r.T.T
\hat{\bm\Sigma} = \bm{\hat\Sigma}^{-1} + \widehat{\bm{\Sigma}}  ⟹  Sigma_hat == inv(Sigma_hat) + Sigma_hat
\Lambda^{*\prime}\Lambda^* = \Lambda^{\ast\top}\Lambda^{\star} + {\Lambda^*}'\Lambda  ⟹  Lambda_star.T*Lambda_star == Lambda_star.T*Lambda_star + Lambda_star.T*Lambda
\Psi_1^{-1} = \Sigma_{x|y} + \Sigma_{x \mid y}  ⟹  inv(Psi1) == Sigma_x_given_y + Sigma_x_given_y
\mathrm{SSE} = \text{SSE} + SSE  ⟹  SSE == SSE + SSE
Σ ⪰ ΛΛ′ − A  ⟹  Sigma >= Lambda*Lambda.T - A
\left( A + B \right)\bigl[A - B\bigr]\Big\{A\Big\}^2 = C  ⟹  (A + B)*(A - B)*A**2 == C
\frac12 a + \tfrac{a}{2c} + {a \over c} + a/c + .5 + 1.25a = 0  ⟹  1/2*a + a/(2*c) + a/c + a/c + 0.5 + 1.25*a == 0
A \cdot B \times C = 2 \cdot 3\,A  ⟹  A*B*C == 2*3*A
\sqrt{a}\sqrt A = e^{-a/2} A  ⟹  sqrt(a)*sqrt(A) == exp(-a/2)*A
|A||B| = \lvert AB \rvert + \left|A\right|^2 + \begin{vmatrix} a & c \\ c & a \end{vmatrix}  ⟹  det(A)*det(B) == det(A*B) + det(A)**2 + det(block([[a, c], [c, a]]))
|a - c| \le |a| + |x_i|  ⟹  abs(a - c) <= abs(a) + abs(x[i])
||x||\,||y|| \geq \|x\|_2^2 + \lVert A \rVert_F + \left\| A \right\|  ⟹  norm(x)*norm(y) >= norm(x)**2 + frobenius(A) + norm(A)
\log|A| + \ln \det B = \log\det(AB) - \exp\{a\}  ⟹  log(det(A)) + log(det(B)) == log(det(A*B)) - exp(a)
\operatorname{tr}(A) + \mathrm{tr}\,AB + {\rm tr}[A] = \text{trace}\{A\} + tr(B) + \mathop{\rm Tr}\nolimits A^2  ⟹  tr(A) + tr(A*B) + tr(A) == tr(A) + tr(B) + tr(A**2)
\operatorname{tr}(A - B)'(A - B) = \operatorname{tr}(A + B)(A - B) + a  ⟹  tr((A - B).T*(A - B)) == tr((A + B)*(A - B)) + a
\operatorname{tr}(A)B = \operatorname{tr}(A)^2 B  ⟹  tr(A)*B == tr(A)**2*B
\det AB = \det A \det B  ⟹  det(A*B) == det(A)*det(B)
\operatorname{diag}(A)^{-1} = \operatorname{Diag}(x) + \operatorname{dg} A  ⟹  inv(diag(A)) == diag(x) + diag(A)
\operatorname{rank}(X) \neq \lambda_{\min}(A) + \lambda_{\text{max}}(B)  ⟹  rank(X) != eigmin(A) + eigmax(B)
\operatorname{vec}(ABC) = (C' \otimes A)\operatorname{vec} B  ⟹  vec(A*B*C) == kron(C.T, A)*vec(B)
(A \otimes B)(C \otimes C) = AC \otimes BC  ⟹  kron(A, B)*kron(C, C) == kron(A*C, B*C)
A \odot B = B \circ A  ⟹  hadamard(A, B) == hadamard(B, A)
A x'y = x'y A + \langle x, y \rangle A  ⟹  A*(x.T*y) == x.T*y*A + x.T*y*A
(I + X'X)^{-1} \preceq \mathbf{I}  ⟹  inv(I(k) + X.T*X) <= I(k)
X I = I X + 0  ⟹  X*I(k) == I(n)*X + 0
\mathbb{I}_{n+k} = I_{(n+k) \times (n+k)}  ⟹  I(n + k) == I(n + k)
(I - \frac1n \mathbf{1}\mathbf{1}')A = \mathbf{0}  ⟹  (I(n) - 1/n*ones(n)*ones(n).T)*A == 0
1'A1_n > 0  ⟹  ones(n).T*A*ones(n) > 0
(I \otimes A)\operatorname{vec}(X) = \mathbf{0}  ⟹  kron(I(k), A)*vec(X) == 0
\begin{pmatrix} I & X \\ 0 & I \end{pmatrix} = \left[\begin{array}{c|c} A & \mathbf{0} \\ \hline X' & X'X \\ \end{array}\right]  ⟹  block([[I(n), X], [0, I(k)]]) == block([[A, 0], [X.T, X.T*X]])
[X, A][X, A]' = A  ⟹  block([[X, A]])*block([[X, A]]).T == A
\operatorname{diag}(A, X'X) = I  ⟹  block([[A, 0], [0, X.T*X]]) == I(n + k)
A_{ij} + (A^{-1})_{ii} + [AB]_{i,j} = x_i^2, \quad i, j = 1, \dots, n  ⟹  A[i, j] + inv(A)[i, i] + (A*B)[i, j] == x[i]**2
\bm{A}\bm{e}_i = \bm{A}_{\cdot i} A_{ii}  ⟹  A*i == A.T[i].T*A[i, i]
\operatorname{Var}(\Lambda\xi) = \mathrm{cov}[\varepsilon, \Lambda\xi]  ⟹  cov(Lambda*xi) == cov(epsilon, Lambda*xi)
\mathbb{E}[\xi\xi'] = E(\Lambda'\epsilon\xi^\top) + \mathrm{E}\{\xi\epsilon'\Lambda\}  ⟹  cov(xi) == cov(Lambda.T*epsilon, xi) + cov(xi, Lambda.T*epsilon)
E(\epsilon - \Lambda\xi)(\epsilon - \Lambda\xi)' = A  ⟹  cov(epsilon - Lambda*xi) == A
E[\epsilon' A \epsilon] = E(\epsilon_i^2)  ⟹  tr(cov(A.T*epsilon, epsilon)) == cov(epsilon[i])
\frac{\partial \log|A|}{\partial A} = \nabla_A \operatorname{tr}(AB) + \frac{\partial}{\partial A}(x'Ax)  ⟹  grad(log(det(A)), A) == grad(tr(A*B), A) + grad(x.T*A*x, A)
\frac{\partial}{\partial x}(x - y)'A(x - y) = x  ⟹  grad((x - y).T*A*(x - y), x) == x
\underbrace{A + B}_{=C} \overset{(a)}{=} \boxed{B} + \textcolor{red}{A}  ⟹  A + B == B + A
A + B \text{ is symmetric}  ⟹  symmetric(A + B)
\lim_{t \to \infty} \frac{a}{t} = 0  ⟹  tends(a/t, t, 0)
1/t \to \infty \text{ as } t \to 0^+  ⟹  tends(1/t, t, oo, at_zero=True)
\lim_{n \to \infty} \frac{a}{n} = 0  ⟹  tends(a/n, n, 0, fixed=[a])
A{^\top} B\ensuremath{^\prime} C{'} = A^{-1}{}^{\top}  ⟹  A.T*B.T*C.T == inv(A).T
\mathbb{V}\mathrm{ar}(\mathbf{\Lambda\xi}) = \mathbb{E}[\mathbf{\Lambda}\bm\xi\bm\xi'\mathbf{\Lambda}']  ⟹  cov(Lambda*xi) == cov(Lambda*xi)
\mathbf{11}' = A(\Lambda^*)(\Lambda^*)'  ⟹  ones(n)*ones(n).T == A*Lambda_star*Lambda_star.T
x = \operatorname{diag}(A)  ⟹  x == diagvec(A)
x \cdot y = \frac{d}{dt}(t^2)  ⟹  x.T*y == grad(t**2, t)
\operatorname{Cov}(\xi, \epsilon') = X'  ⟹  cov(xi, epsilon) == X.T
\underset{n \times k}{X} = A_{n \times n} X  ⟹  X == A*X
A_{n \times n} <= B  ⟹  A <= B
[A \mid X] = (B : X)  ⟹  block([[A, X]]) == block([[B, X]])
(\mbox{\boldmath$X$}\mbox{\boldmath$X$}^T)\text{$A$} = B  ⟹  X*X.T*A == B
A' = A  ⟹  A.T == A
(A)' = B  ⟹  A.T == B
\frac{\partial}{\partial a}(a + 1)^2 = \nabla_a (a c)^{-1}  ⟹  grad((a + 1)**2, a) == grad((a*c)**-1, a)
\log(1 + a)/a = \log(1 + a)\log(1 + c)  ⟹  log(1 + a)/a == log(1 + a)*log(1 + c)
\operatorname{tr}(A + B)C = A  ⟹  tr(A + B)*C == A
a = c\,\text{df}\,(\text{df})  ⟹  a == c*df*df
A \overset{\text{by Lemma 2}}{=} B \quad \text{(Sherman--Morrison)}  ⟹  A == B
A \overset{(\ref{a})}{=} B \quad (\text{push-through identity})  ⟹  A == B
A = B \quad \text{by } \eqref{a}, \text{ say}  ⟹  A == B
A = B \quad \text{(since $A$ is symmetric)}  ⟹  A == B
(A \; - \; B)(\operatorname{tr}\; A) = C  ⟹  (A - B)*tr(A) == C
\underbrace{A}^{-1} = B  ⟹  inv(A) == B
\exp{(a + c)} = \log{|a - c|}  ⟹  exp(a + c) == log(abs(a - c))
A + I_{} = B  ⟹  A + I(n) == B
"""
REFUSED = r"""
a/2c = 1  ⟹  above or below
2\frac12 = a  ⟹  part of the number
1\,000 = a  ⟹  part of the number
\operatorname{tr}(AB)^2 = a  ⟹  inside tr or to its value
\log a c = 1  ⟹  one factor or to the whole product
\log a / c = 1  ⟹  inside or outside
A \odot BC = A  ⟹  one factor or to the whole product
A \otimes B \odot C = A  ⟹  which of
A * B = C  ⟹  several products
|x'y| = x'y  ⟹  determinant or its absolute value
|x| = a  ⟹  its length
|X| = a  ⟹  not square
\|A\|_1 = a  ⟹  Of norms
\|\xi\|^2 = a  ⟹  is random
A^{-1}_{ii} = a  ⟹  matrix or to its entry
X_i + X_j = 0  ⟹  row or a column
(AB)_{11} = a  ⟹  must pick an entry
A^n = B  ⟹  exponent must be a number
A^{1/3} = B  ⟹  whole number or a half
A^- = B  ⟹  not unique
A^t B = C  ⟹  may be a power
A\,{}^TB = C  ⟹  nothing before it
c' + a = 0  ⟹  needs no transpose
A' = BAB  ⟹  may define A_prime
A^* = A  ⟹  read star as
A^* A = I  ⟹  If the star transposes
(AB)^* = C  ⟹  read star as transpose
\mathbf{A} = A  ⟹  declare or define this one as A_plain
\mathcal{A} + \mathbf{A} = B  ⟹  one thing or two
\operatorname{Cov}(\epsilon) = \operatorname{Cov}(\varepsilon)  ⟹  as varepsilon
\widehat{AB} = C  ⟹  over one letter
\operatorname{tr}(I) = n  ⟹  Nothing settles the size
a(c + t) = a(c) + a(t)  ⟹  may be a product, or a function
A(t)^{-1} = B  ⟹  may be a product, or a function
B = \Sigma(\theta) A  ⟹  Not declared: Sigma_at_theta
f(x) = x'x  ⟹  write := for =
a^{2-1} = a  ⟹  exponent must be a number
A^{T-1} = B  ⟹  exponent must be a number
A_{n \times k} + B = C  ⟹  this is n × n
0 < a, c < 1  ⟹  Both bounds
A \quad B = C  ⟹  states no relation
t^+ \ge 0  ⟹  positive part
t^2 > t, \quad t > 1  ⟹  condition or a further claim
G = A + aI, \quad a > 0  ⟹  condition or a further claim
B = 0 \text{ if } By = 0 \text{ for all } y  ⟹  every value
\operatorname{tr} A = n \text{ if } A_{ii} = 1  ⟹  every value
t^2 < 1, \quad |t| < 1  ⟹  condition or a further claim
A + 1 = B  ⟹  identity matrix
a = c + O(1/n)  ⟹  Not declared: O
A + \mathcal{I} = B  ⟹  Not declared: I
[X \quad X'] = A  ⟹  row of blocks
\sum_i x_i = a  ⟹  sum or product over an index
a \approx c  ⟹  approximation
a = \pm c  ⟹  choice of signs
\operatorname{Cov}(\xi \mid \epsilon) = A  ⟹  conditional
\operatorname{Cov}(\xi | \epsilon) = A  ⟹  conditional
A = B \Rightarrow B = A  ⟹  arrow
a \overset{d}{=} c  ⟹  over or under
A \succeq_e B  ⟹  cannot state this relation
\foo A = B  ⟹  does not know \foo
\operatorname{adj}(A) = B  ⟹  does not know the function adj
(A + B = C  ⟹  never closed
A + B  ⟹  states no relation
A =  ⟹  side of this relation is missing
= A  ⟹  Nothing stands on the left
(2) \quad a = c  ⟹  states no relation
A = B \text{ or } A = C  ⟹  cannot state "or"
A = B \quad \text{(if they commute)}  ⟹  may restrict
A = B \quad \text{where } A = C  ⟹  condition or a claim
a = c, \; c = t \text{ if } a > 0  ⟹  exactly one claim
x_i = y_i, \quad i = 1, \dots, k  ⟹  declared with
x_i = y_i, \quad i = 2, \dots, n  ⟹  dots
\xi \sim N(0, X'X)  ⟹  only be assumed
\lim_{t \to 0} t = 0  ⟹  0^{+}
E[\xi\xi'\xi] = 0  ⟹  two moments
a/\operatorname{tr}(A) c = 1  ⟹  above or below
a/\log c t = 1  ⟹  above or below
\det AB = \log a c  ⟹  one factor or to the whole product
\operatorname{tr}(A + B)C = 0  ⟹  one factor or to the whole product
\operatorname{tr}(A + B)C = \operatorname{tr}(B + A)C  ⟹  one factor or to the whole product
\log(1 + a)(1 - a) = t  ⟹  one factor or to the whole product
\frac12 \log(1 + a)/(1 - a) = t  ⟹  inside or outside
\frac{d}{da}(a + 1)(a - 1) = 2a  ⟹  one factor or to the whole product
\nabla_a^2 a^3 = 6a  ⟹  only the first
A = B \quad \text{off the diagonal}  ⟹  may restrict
A = B \quad \text{at the optimum}  ⟹  may restrict
A \geq B \quad \text{(element-wise)}  ⟹  may restrict
A = B \quad \text{($A$ symmetric)}  ⟹  may restrict
a = c \text{ + const}  ⟹  may restrict
a = c \, \text{det(A)}  ⟹  may restrict
a \overset{(a.s.)}{=} c  ⟹  over or under
a \overset{(H_0)}{=} c  ⟹  over or under
a = c \; t = 1  ⟹  may continue
a^2 > a \text{ if } a > 1, \quad c^2 < 0  ⟹  further condition or another claim
a^2 > a \text{ if } a > 1; c^2 < 0  ⟹  further condition or another claim
a^2 > a \text{ if } a > 1 \text{ but } c^2 < 0  ⟹  further condition or another claim
a^2 > a \text{ if } a > 1 \text{ and } a^2 < a \text{ if } a < 0  ⟹  further condition or another claim
A^{-1}A = I, \quad |A| \ne 0  ⟹  condition or a further claim
a^2 = c, \quad t > 1  ⟹  condition or a further claim
a = \left\{ \begin{array}{ll} c & t > 1 \\ 1 & t < 1 \end{array} \right.  ⟹  by cases
x_i = y_i, \quad i = 1, 3, \dots, n  ⟹  dots
x_i = y_i, \quad i = 1, \dots, n^2  ⟹  must end at
[A + B \quad C] = A  ⟹  row of blocks
[A \;\; -B] = C  ⟹  row of blocks
\operatorname{rank}(A \quad B) = n  ⟹  row of blocks
\begin{pmatrix} A \quad B \\ B \quad A \end{pmatrix} = 0  ⟹  row of blocks
\left(\begin{aligned} a & c \\ t & a \end{aligned}\right) = 0  ⟹  row of blocks
G_{x \cdot y} = A, \quad G_{xy} = B  ⟹  one thing or two
G_{12.3} = A, \quad G_{12,3} = B  ⟹  one thing or two
G_{x^2} = A, \quad G_{x_2} = B  ⟹  one thing or two
G_{\mathcal{F}} = A, \quad G_F = B  ⟹  one thing or two
G_\epsilon = A, \quad G_\varepsilon = B  ⟹  one thing or two
\widehat{\Sigma^{-1}} A = I  ⟹  accent over a power
\vec(A) = \vec(B)  ⟹  draws an arrow
I_{\theta\theta} \succ 0  ⟹  size or part of a name
E(xx') = A  ⟹  Nothing in this mean is random
\det(A_{ij}) = a  ⟹  whole matrix
\|A_{ij}\| \geq 0  ⟹  whole matrix
\operatorname{Var}(\epsilon, \xi) = X  ⟹  both together
\operatorname{diag}(X'X)^{-1} = X'X  ⟹  inside diag or to its value
A := B  ⟹  defines no new name
\E{\epsilon_i^2 + a} = t  ⟹  do not print
\exp{a + c} = t  ⟹  do not print
AB = BA \tag{if both are diagonal}  ⟹  may restrict
A = B \quad \text{(Orthogonal Case)}  ⟹  may restrict
"""


def rows(table):
    return [line.split("  ⟹  ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("latex", "text"), rows(READ))
def test_a_formula_is_read_as_typed(tmp_path, latex, text):
    assert as_read(read(tmp_path, rf"\[ {latex} \]")[1]) == as_typed(text)


@pytest.mark.parametrize(("latex", "cause"), rows(REFUSED))
def test_a_formula_without_one_reading_is_refused(tmp_path, latex, cause):
    (entry,) = read(tmp_path, rf"\[ {latex} \]")[1]
    assert entry.statement is None and cause in entry.fault


@pytest.mark.parametrize(
    ("setting", "latex", "text"),
    [
        ("read bars as abs", "|x'y| > 0", "abs(x.T*y) > 0"),
        ("read bars as determinant", "|x'y| > |a|", "det(x.T*y) > abs(a)"),
        ("read star as transpose", "(AB)^* = B^*A^*", "(A*B).T == B.T*A.T"),
        ("read prime as transpose", "A' = BAB", "A.T == B*A*B"),
        ("read T as transpose", "A^t = B", "A.T == B"),
        ("read norm as frobenius", r"\|A\| > \|A\|_2", "frobenius(A) > norm(A)"),
        (r"\def\foo#1{#1^\top}", r"\foo A = B", "A.T == B"),
    ],
)
def test_a_comment_settles_a_reading(tmp_path, setting, latex, text):
    assert as_read(read(tmp_path, f"% fisym: {setting}\n\\[ {latex} \\]")[1]) == as_typed(text)
