"""Sequences given by a formula: their sums, their verdicts and their refusals."""

from decimal import Decimal

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fisym
from fisym import InputError


def verdict(formula):
    return fisym.limit(loading=formula, p=1, digits=5).determinate


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("0.6", "equal-loadings"),
        ("1/sqrt(j+1)", "harmonic"),
        ("(-1)**j * (j+1)**-0.5", "harmonic"),
        ("exp(-log(j+1)/2)", "harmonic"),
        ("1/(j+1)", "fading-loadings"),
        ("j/(j+1)", "vanishing-noise"),
    ],
)
def test_a_formula_gives_every_digit_of_the_named_sequence(formula, name):
    own, named = fisym.limit(loading=formula), fisym.limit(name)
    assert (own.rows, own.determinate) == (named.rows, named.determinate)


@pytest.mark.long
def test_a_thousand_digits():
    options = {"p": "1e12", "digits": 1000}
    assert fisym.limit(loading="1/sqrt(j+1)", **options).rows == fisym.limit("harmonic", **options).rows


@pytest.mark.parametrize(
    ("formula", "loading"),
    [
        ("1/log(j+2)", lambda j: 1 / mpmath.log(j + 2)),
        ("sqrt(j+1) - sqrt(j)", lambda j: mpmath.sqrt(j + 1) - mpmath.sqrt(j)),
        ("0.9*exp(-((j-2000)/300)**2)", lambda j: 9 * mpmath.exp(-(((j - 2000) / 300) ** 2)) / 10),
        ("abs(j-1500)/(j+2000)", lambda j: abs(j - 1500) / (j + 2000)),
        ("(2 + cos(pi*j/2))/4 * j/(j+5)", lambda j: (2 + mpmath.cospi(j / 2)) / 4 * j / (j + 5)),
        ("sin(j/500)/2", lambda j: mpmath.sin(j / 500) / 2),
        ("sin(j)/j", lambda j: mpmath.sin(j) / j),
        ("tanh(j/900)", lambda j: mpmath.tanh(j / 900)),
        ("atan(j)/log10(j+99) / 2**(1/j)", lambda j: mpmath.atan(j) / mpmath.log10(j + 99) / 2 ** (1 / j)),
    ],
)
def test_sums_and_maxima_agree_with_adding_every_term(formula, loading):
    (row,) = fisym.limit(loading=formula, p=4001, digits=30).rows
    with mpmath.workdps(45):
        squares = [loading(mpmath.mpf(j)) ** 2 for j in range(1, 4002)]
        posterior = 1 / (1 + mpmath.fsum(square / (1 - square) for square in squares))
        top = max(squares)
        assert mpmath.almosteq(mpmath.mpf(str(row.posterior_norm)), posterior, 5e-30, 0)
        assert mpmath.almosteq(
            mpmath.mpf(str(row.precision_error)), posterior * top / (1 - top) ** 2, 5e-30, 0
        )


@pytest.mark.parametrize(
    "formula",
    [
        *("1e-300", "(j+1)**-0.4999", "1/sqrt((j+1)*log(j+2))", "(j+1)**(-0.5-1/j)", "sqrt(j+1)-sqrt(j)"),
        *("1/sqrt((j+20)*log(j+20)*log(log(j+20)))", "1/(j+1) + 1e-99", "1-exp(-j)", "tanh(j)"),
        *(
            "(1+1/j)**j/3",
            "sin(j)/2",
            "cos(j)/sqrt(j+1)",
            "(1+(-1)**j)/4",
            "sin(pi*j/2)/2",
            "0.5+0.3*sin(j**2)",
        ),
    ],
)
def test_determinate(formula):
    assert verdict(formula) is True


@pytest.mark.parametrize(
    "formula",
    [
        *("0", "(j+1)**-0.5001", "1/(sqrt(j+1)*log(j+2))", "0.9**j", "(-0.5)**j", "0.5/j**j", "(j+1)**-pi"),
        *(
            "0.5*exp(-j/1e50)",
            "sin(1/j)",
            "1-cos(1/j)",
            "sin(j)/j",
            "sin(pi*j)",
            "(1+cos(pi*j))*sin(pi*j/2)/3",
        ),
        *("exp(-sqrt(log(j+1)))/sqrt(j)", "0.5/(1+j/1e40)", "1/(2**j+1)", "log(1+1/j)"),
    ],
)
def test_not_determinate(formula):
    assert verdict(formula) is False


@pytest.mark.parametrize("formula", ["sin(j**2)/2", "sin(j)"])
def test_what_cannot_be_shown_is_left_undecided(formula):
    assert verdict(formula) is None


@pytest.mark.parametrize(
    ("formula", "item"),
    [
        ("1/sqrt(j)", 1),
        ("(-1)**j", 1),
        ("j/10", 10),
        ("0.6+0.5*(-1)**j", 2),
        ("sqrt(100-j)/11", 101),
        ("0.1/(j-70)", 70),
        ("1.0000001*cos(j)", 355),
        ("2*exp(-(j-5000000)**2)", 5_000_000),
        ("-j/1e15", 10**15),
        ("j**0.01/2", 2**100),
        ("log(j)/100", 26881171418161354484126255515800135873611119),
    ],
)
def test_the_first_bad_loading_is_named_however_far_out(formula, item):
    with pytest.raises(InputError, match=f"at j = {item} "):
        verdict(formula)


def test_a_loading_that_passes_one_beyond_any_printable_item():
    with pytest.raises(InputError, match="At every large j"):
        verdict("log(log(j+2))/10")


def test_sums_out_of_reach_stop_the_table_or_are_refused():
    table = fisym.limit(loading="sin(j)/2", digits=5)
    assert table.rows[-1].p == 10**4 and "stops early" in table.notes[0]
    with pytest.raises(InputError, match="p = 1000000000000 is out of reach"):
        fisym.limit(loading="sin(j)/2", p=1e12)


def test_no_loading_gives_no_bound():
    (row,) = fisym.limit(loading="0", p=5).rows
    assert (row.posterior_norm, row.gamma, row.posterior_norm_bound, row.rate) == (1, -1, None, Decimal(0))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("1/sqrt(i+1)", "The item's number is j"),
        ("1/sqr(j+1)", "Did you mean sqrt"),
        ("1/j^2", r"Write \*\*"),
        ("1/j(j+1)", r"Write \*"),
        ("log(j, 2)", "one argument"),
        ("j < 1", "formula in j"),
        ("__import__(j)", "Unknown function"),
        ("1/(j-j)", "no real value"),
        ("+".join(["1/1000"] * 200), "at most 200"),
        ("9**9**9**9", "j = 1 "),
    ],
)
def test_bad_formulas_name_their_cause(formula, message):
    with pytest.raises(InputError, match=message):
        verdict(formula)


formulas = st.recursive(
    st.sampled_from(["j", "j", "(j+1)", "0", "1", "2", "0.5", "(-1)", "pi", "1e30"]),
    lambda parts: (
        st.builds("({} {} {})".format, parts, st.sampled_from(["+", "-", "*", "/", "**"]), parts)
        | st.builds(
            "{}({})".format, st.sampled_from(["sqrt", "exp", "log", "sin", "abs", "atan", "tanh"]), parts
        )
    ),
    max_leaves=6,
)


@pytest.mark.long
@settings(max_examples=30)
@given(formulas, st.sampled_from(["{}", "1/(2 + abs({}))"]))
def test_any_formula_gives_a_table_or_one_clear_error(formula, wrapper):
    try:
        (row,) = fisym.limit(loading=wrapper.format(formula), p=300, digits=10).rows
    except InputError as error:
        assert "j = " in str(error) or "p = " in str(error) or "no real value" in str(error)
    else:
        assert 0 < row.posterior_norm <= 1
