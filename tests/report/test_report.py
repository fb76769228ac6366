import json
import os
import re
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import fisym
from fisym import FactorModel, evaluate
from fisym.authoring import I, Lambda, Matrix, Phi, Sigma, corr, cov, dimensions, m, p, sqrt, tr
from fisym.factor.figures.cone import cone
from fisym.factor.reporting.display import answer_section, determinacy_section, scores_section
from fisym.proofs.notation import k, x, xi
from tests.model.claimed import applies, each_factor, left, named, proved, right, sources
from tests.model.drawn import close, models, rescaled_models

FITS = Path(__file__).parent / "cases" / "fits"
TWO_BLOCKS = "item,<script>$x$,[red]G\x1b\n" + "".join(f"a{j},.8,\nb{j},,.8\n" for j in range(3))


def only(model):
    return fisym.report(model).models[0]


def correlations(covariance):
    sd = np.sqrt(covariance.diagonal().astype(float))
    return covariance / np.outer(sd, sd)


@pytest.mark.long
@settings(max_examples=20)
@given(models())
def test_score_qualities_are_those_of_the_claims_scores(model):
    part, random = only(model), sources(model)
    weights = {
        method: evaluate(named(name, symbol), model).astype(float)
        for method, name, symbol in (
            ("regression", "general-determinacy", "W"),
            ("bartlett", "bartlett-scores", "B_B"),
            ("anderson_rubin", "anderson-rubin-scores", "B_AR"),
            ("ten_berge", "ten-berge-scores", "B_tB"),
        )
    }
    loadings, phi, sigma = (evaluate(term, model).astype(float) for term in (Lambda, Phi, Sigma))
    sd = np.sqrt(phi.diagonal())
    sizes = abs(loadings) * sd / np.sqrt(sigma.diagonal())[:, None]
    signs = np.sign(loadings) * (sizes >= np.minimum(sizes.max(axis=1, keepdims=True), 0.3) - 1e-12)
    if signs.any(axis=0).all():
        weights["unit_weighted"] = (signs * sd / np.sqrt((signs.T @ sigma @ signs).diagonal())).T
    B = Matrix("B", m, p)
    for method, rows in weights.items():
        found, values = part.scores[method], {**random, B: rows}
        close(found.mse, evaluate(right("best-linear-predictor"), model, values).diagonal())
        close(found.validity, each_factor(corr((B @ x)[k], xi[k]), model, values))
        close(found.bias**2, evaluate(cov((B @ Lambda - I(m)) @ xi), model, values).diagonal())
        gaps = correlations(evaluate(cov(B @ x), model, values)) - correlations(phi)
        close(found.distortion, abs(gaps).max(axis=1))
    close(part.scores["regression"].bias ** 2, evaluate(right("bias-variance", 2), model).diagonal())
    close(part.scores["bartlett"].mse, evaluate(right("bartlett-scores", 1), model).diagonal())


@pytest.mark.long
@settings(max_examples=100)
@given(rescaled_models(general=True))
def test_a_statement_applies_just_where_its_claim_does(pair):
    standard, model = pair
    for statement in only(model).statements:
        assert statement.applies == applies(statement.claim, standard), statement.claim
        assert statement.applies == bool(statement.values) == ("does not apply" not in statement.text)


@pytest.mark.long
@settings(max_examples=100)
@given(rescaled_models(general=True))
def test_a_table_names_just_the_claims_that_apply(pair):
    standard, model = pair
    named_here = only(model).claims
    for table, names in only(FactorModel([0.8] * 3)).claims.items():
        assert named_here[table] == [name for name in names if applies(name, standard)]


def test_with_an_item_without_error_only_the_general_claims_are_named():
    report = fisym.report(FactorModel([1, 0.8, 0.8]))
    assert report.models[0].claims["determinacy"] == ["general-determinacy"]
    for page in (str(report), report.to_html()):
        assert "general-determinacy" in page and "guttman-criterion" not in page and "more-items" not in page


@given(rescaled_models(general=True))
def test_the_statements_numbers_are_their_claims_terms(pair):
    standard, model = pair

    def value(term, values=None):
        return np.array(evaluate(term, standard, values), dtype=float)

    def distance(name):
        opposite = {Matrix("H_1", m, m): np.eye(model.m), Matrix("H_2", m, m): -np.eye(model.m)}
        return value(tr(right(name)), {Matrix("R", m, m): value(sqrt(named("posterior", "V"))), **opposite})

    items = np.sqrt(value(Sigma).diagonal())
    claimed = {
        "items": lambda name: value(right(name, 2)),
        "sources": lambda name: value(left(name, 2)),
        "variance_shares": lambda name: value(left(name, 0), sources(standard)).diagonal(),
        "largest_covariance_with_errors": lambda name: abs(
            value(left(name, 2), sources(standard)) / items
        ).max(),
        "rho2": lambda name: each_factor(left(name, 2), standard),
        "mean_squared_distance": distance,
        "gamma": lambda name: each_factor(right("guttman-criterion"), standard),
        "opening_degrees": lambda name: np.degrees(each_factor(2 * named("cone-angles", "alpha"), standard)),
        "mse": lambda name: value(left(name)),
        "largest_precision_gap": lambda name: abs(value(left(name, 1)) * np.outer(items, items)).max(),
        "posterior_sd": lambda name: each_factor(sqrt(left(name, 1)[k, k]), standard),
    }
    for statement in only(model).statements:
        for key, number in statement.values.items():
            close(number, claimed[key](statement.claim))


def test_every_claim_that_the_report_names_is_proved():
    part = only(FactorModel([0.8] * 3))
    sections = [section(part) for section in (determinacy_section, scores_section, answer_section)]
    names = [*(s.claim for s in part.statements), *(name for section in sections for name in section.claims)]
    text = str(fisym.report(part.model))
    assert len(names) > 8 and all(proved(name).id in text for name in names)


def test_every_claim_that_the_code_names_is_proved():
    code = " ".join(path.read_text(encoding="utf-8") for path in Path(fisym.__file__).parent.rglob("*.py"))
    lists = re.findall(r"\(claims?\s+(`[^)]+`)\)", code)
    names = {name for listed in lists for name in re.findall(r"`([^`]+)`", listed)}
    assert {"woodbury", "credible-box"} <= {proved(name).id for name in names}


def test_statements_outside_their_hypotheses_give_no_number():
    second_order = only(FITS / "hs_second_order" / "estimates.csv")
    assert [s.number for s in second_order.statements if not s.applies] == [2, 3, 5, 7]
    without_error = only(FactorModel([1, 0.8, 0.8]))
    assert all("does not apply" in s.text and not s.values for s in without_error.statements)
    assert without_error.determinacy.rho2[0] == 1 and without_error.weights["bartlett"] is None


@pytest.mark.parametrize("pattern", [[0.5, 0], [0.3, 0], [0.6, 0.25], [0.9, 0]])
@pytest.mark.parametrize("phi", [0, 0.4])
def test_the_items_needed_are_the_fewest_that_suffice(pattern, phi):
    model = FactorModel([pattern] * 3 + [[0, 0.9]] * 4, [[1, phi], [phi, 1]])
    (q,) = dimensions("q")

    def rho2_with(count):
        if not count:
            return each_factor(right("general-determinacy", 2), model)[0]
        new = {
            Matrix("Lambda_2", q, m): [pattern] * count,
            Matrix("Psi_2", q, q): model.psi[0] * np.eye(count),
        }
        return 1 - evaluate(left("more-items-help"), model, new)[0, 0]

    needed = only(model).items_needed[0]
    assert rho2_with(needed) >= 0.81
    assert needed == 0 or rho2_with(needed - 1) < 0.81


def test_some_factors_are_out_of_reach():
    assert only(FactorModel([[0.5, 0.5]] * 4)).items_needed == [None, None]
    # J = 81/19 gives ρ = .9 exactly.
    assert only(FactorModel([Fraction(1)] * 3, psi=[Fraction(19, 9)] * 3)).items_needed == [6]


def test_the_command(cli, tmp_path):
    (tmp_path / "l.csv").write_text(TWO_BLOCKS)
    (tmp_path / "phi.csv").write_text("1\n.5,1\n")
    text = cli("report", "l.csv", "--phi", "phi.csv", env=os.environ | {"COLUMNS": "100"}).stdout
    assert re.search(r"<script>\$x\$ +0.921 +0.848 +0.697 +0.389 +0.152 +22.9°", text)
    assert "[red]G" in text and "\x1b" not in text and "standardized" in text
    result = cli("report", "l.csv", "--phi", "phi.csv", "--json", "--html", "page.html")
    (model,) = json.loads(result.stdout)["models"]
    close([*model["rho2"], model["mse"]], [28 / 33, 28 / 33, 10 / 33])
    assert model["group"] is None and np.shape(model["weights"]["ten_berge"]) == (6, 2)

    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    parser.feed(page)
    assert [tag for tag, _ in tags].count("svg") == 2 and "γ = cos 2α = 0.697" in page
    assert not any(tag == "script" or {"src", "href"} & set(attributes) for tag, attributes in tags)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((FITS / "heywood_lavaan_negative_variance" / "estimates.csv", "--json", "--html", "out.html"), "x8"),
        (("l.csv", "--orthogonal", "--json", "--html", "nowhere/out.html"), "Cannot write"),
        (("l.csv", "--html", "out.html"), "--orthogonal"),
        (("l.csv", "--orthogonal", "--html", "l.csv"), "is an input file"),
    ],
)
def test_a_refusal_is_one_message_and_no_output(cli, tmp_path, arguments, cause):
    (tmp_path / "l.csv").write_text(TWO_BLOCKS)
    result = cli("report", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr and [path.name for path in tmp_path.iterdir()] == ["l.csv"]


def test_the_cone_has_the_models_angle():
    model = FactorModel([[0.8, 0]] * 3 + [[0, 0.5]], factors=["strong", "weak"])
    (axes,) = cone(model, "weak", double=True).axes
    tips = [line.get_xydata()[2] for line in axes.lines if len(line.get_xydata()) == 3]
    close(tips, [[0.75**0.5, 0.5], [0.75**0.5, -0.5]])
    assert any("α = 60.0°" in text.get_text() and "−0.500" in text.get_text() for text in axes.texts)
    with pytest.raises(fisym.InputError, match="Did you mean weak"):
        cone(model, "week")


def test_a_weak_factor_takes_its_best_items():
    part = only(FactorModel([[0.8, 0.2], [0.8, -0.15], [0.8, 0.05]]))
    assert part.item_counts == [3, 2] and part.items_needed[1] > 20
