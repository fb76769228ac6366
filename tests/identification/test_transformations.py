import numpy as np
import pytest

from fisym.factor.identification.modular import Field
from fisym.factor.identification.transformations import Freedom
from tests.identification.peers import Model

NONE = Freedom()


def exploratory(m, p, first=""):
    return "\n".join(f"f{k} =~ {first}" + " + ".join(f"x{j}" for j in range(p)) for k in range(m))


def clusters(m, size, first=""):
    return "\n".join(f"f{k} =~ {first}" + " + ".join(f"x{k}.{j}" for j in range(size)) for k in range(m))


def with_restrictions(model, restrictions):
    """Fix each term in place, as a user would."""
    lines = model.text.split("\n")
    for restriction in restrictions:
        formula, _, term = restriction.rpartition(" ")
        if "=~" in formula:
            index = next(i for i, line in enumerate(lines) if line.startswith(formula))
            terms = lines[index].removeprefix(formula).replace(" ", "").split("+")
            name = term.partition("*")[2]
            lines[index] = f"{formula} " + "+".join(term if t.split("*")[-1] == name else t for t in terms)
        else:
            lines.append(restriction)
    return model._replace(text="\n".join(lines))


@pytest.mark.parametrize(
    ("model", "preserving", "scale", "rotation"),
    [
        (Model(exploratory(3, 8), True, True), 3, 0, 3),
        (Model(exploratory(3, 8), True), 6, 0, 6),
        (Model(exploratory(3, 8, "NA*")), 9, 3, 6),
        (Model(exploratory(3, 8, "NA*"), False, True), 6, 3, 3),
        (Model(exploratory(3, 8)), 9, 0, 6),
        (Model(clusters(3, 3, "NA*")), 9, 3, 0),
        (Model(clusters(2, 3, "NA*") + "\nf0 ~~ v*f0\nf1 ~~ v*f1"), 3, 1, 0),
        (Model("f =~ x1+x2+x3+x4+x5+x6\ng =~ x3+x4+x5+x6", True), 2, 0, 1),
        (Model(clusters(3, 3) + "\ng =~ NA*f0 + f1 + f2"), None, 1, 0),
        (Model(clusters(5, 2) + "\ng =~ f0+f1+f2+f3+f4\nh =~ f0+f1+f2+f3+f4", True), None, 0, 2),
        (Model(clusters(30, 8, "NA*")), 900, 30, 0),
        (Model(exploratory(8, 45), True, True), 28, 0, 28),
    ],
)
def test_dimensions_and_their_mending(model, preserving, scale, rotation):
    result = model.identify()
    left = result.transformations
    assert (result.restrictions.dimension, left.scale.dimension, left.rotation.dimension) == (
        preserving,
        scale,
        rotation,
    )
    assert result.free_parameters - result.rank == scale + rotation == len(result.mend.restrictions)
    assert result.conditions.rotational_uniqueness is not True or not rotation
    assert result.mend.locally_identified
    assert result.global_verdict == "refuted"
    mended = with_restrictions(model, result.mend.restrictions).identify()
    assert mended.locally_identified
    assert mended.rank == result.rank


def test_the_factors_that_take_part_are_named():
    left = Model(exploratory(2, 6) + "\ng =~ NA*y1 + y2 + y3\nh =~ z1 + z2 + z3").identify().transformations
    assert (left.scale, left.rotation) == (Freedom(1, ("g",)), Freedom(2, ("f0", "f1")))
    assert left.swaps == (("f0", "f1"),)


def test_mending_the_rotation_may_not_be_enough():
    result = Model(exploratory(2, 4), True, True).identify()
    assert result.mend.restrictions == ("f1 =~ 0*x0",)
    assert not result.mend.locally_identified


@pytest.mark.parametrize(
    "text", ["f =~ x1 + x2", clusters(2, 3) + "; f0 ~ f1; f0 ~~ f1", clusters(2, 3) + "; g =~ f0 + f1"]
)
def test_other_causes_are_not_blamed_on_the_axes(text):
    result = Model(text).identify()
    assert not result.locally_identified
    assert (result.transformations.scale, result.transformations.rotation, result.mend) == (NONE, NONE, None)


@pytest.mark.parametrize(
    ("model", "signs"),
    [
        (Model(clusters(2, 3)), ()),
        (Model(clusters(2, 3), True), (("f0",), ("f1",))),
        (Model(clusters(2, 3) + "; f0 ~~ 0.3*f1", True), (("f0", "f1"),)),
        (Model(clusters(2, 3, "a*"), True), (("f0", "f1"),)),
        (Model("f =~ 0.5*x1 + x2 + x3; g =~ x4 + x5 + x6", True), (("g",),)),
    ],
)
def test_signs(model, signs):
    left = model.identify().transformations
    assert (left.signs, left.only_signs, left.swaps) == (signs, True, ())


def test_conditions():
    wide = Model(exploratory(3, 2), True, True).identify().conditions
    assert (wide.few_factors, wide.order, wide.loading_rank, wide.rotational_uniqueness) == (
        False,
        False,
        2,
        False,
    )
    second_order = Model(clusters(3, 3) + "; g =~ f0 + f1 + f2").identify().conditions
    assert (second_order.m, second_order.few_factors, second_order.loading_rank) == (3, True, 3)
    assert (
        Model("f =~ a*x1 + a*x2 + a*x3; g =~ b*x1 + b*x2 + b*x3", True).identify().conditions.loading_rank
        == 1
    )


@pytest.mark.long
def test_240_items_and_30_factors():
    result = Model(clusters(30, 8)).identify()
    assert (result.free_parameters, result.moments, result.rank) == (915, 28_920, 915)
    assert result.global_verdict == "proved"
    short = Model(clusters(30, 8) + "\ng =~ y1 + y2", True, True).identify()
    assert short.unidentified == ["g =~ y1", "g =~ y2", "y1 ~~ y1", "y2 ~~ y2"]


def test_modular_products_are_exact():
    field = Field(2**31 - 1, np.random.default_rng(0))
    left, right = field.random(4, 3000), field.random(3000, 3)
    left[0], right[:, 0] = field.prime - 1, field.prime - 1
    assert (field.product(left, right) == left.astype(object) @ right.astype(object) % field.prime).all()
