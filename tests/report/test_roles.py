"""The general reader gives each column and row its role, or refuses."""

import numpy as np
import pytest

import fisym

ITEMS = {
    "calm": 0.66,
    "rested": 0.58,
    "still": 0.52,
    "easy": 0.61,
    "games": 0.64,
    "jokes": 0.49,
    "toys": 0.57,
}
LOADINGS = np.array([[value * (j < 4), value * (j >= 4)] for j, value in enumerate(ITEMS.values())])
OTHER = [0.71, 0.55, 0.58, 0.66, 0.60, 0.56, 0.51]


def table(header, row, between=("", ""), footer=""):
    """In `row`: the item, its loading v, its factor (`first` only once), and a, b, its wide loadings."""
    lines = [header]
    for j, (item, v) in enumerate(ITEMS.items()):
        factor, opens = ("Rest", "Play")[j >= 4], j in (0, 4)
        if opens and between[j > 0]:
            lines.append(between[j > 0])
        fields = {"item": item, "v": v, "factor": factor, "first": factor if opens else "", "k": 1 + (j >= 4)}
        fields |= {"a": LOADINGS[j, 0], "b": LOADINGS[j, 1], "once": 0.68 if opens else "", "other": OTHER[j]}
        fields |= {"raw": f"{1 if opens else 1.4 * v:.2f}", "h2": f"{v * v:.2f}", "u2": f"{1 - v * v:.2f}"}
        fields |= {
            "sa": f"{v * (1 if j < 4 else 0.3):.2f}",
            "sb": f"{v * (0.3 if j < 4 else 1):.2f}",
            "n": j + 1,
        }
        lines.append(row.format(**fields))
    return "\n".join(lines) + "\n" + footer


LONG, WIDE, PLAIN = "{first},{item},{v}", "{item},{a},{b}", ("Item,Loading", "{item},{v}")
READ = {
    "validity columns": table(
        "Construct,Item,Outer loading,VIF,Cronbach's α,rho_A,CR,AVE", LONG + ",1.4" + ",{once}" * 4
    ),
    "repeated reliabilities": table("Factor,Item,λ,ω,α,CR", "{factor},{item},{v},.7,.69,.71"),
    "an unknown statistic": table("Scale,Item,Factor loading,Hi", LONG + ",{other}"),
    "tests": table("Latent variable,Indicator,Std. loading,S.E.,C.R.,P,SMC", LONG + ",.04,12.1,***,{h2}"),
    "intervals": table("Factor,Item,β,95% CI LL,95% CI UL,t,Sig.", LONG + ",.4,.8,9.1,.000"),
    "interval in the cell": table("Factor,Item,λ [95% CI]", '{first},{item},"{v} [.41, .77]"'),
    "marker beside standardized": table(
        "Factor,Item,Unstandardized,SE,Standardized", "{first},{item},{raw},.1,{v}"
    ),
    "lavaan's columns": table(
        "Factor,Item,Estimate,Std.Err,z-value,P(>|z|),Std.lv,Std.all",
        "{first},{item},{raw},.1,7,0,{other},{v}",
    ),
    "unstandardized residuals": table("Factor,Item,B,β,Residual variance", "{first},{item},{raw},{v},2.31"),
    "spanning kinds": table(
        ",,Unstandardized,,Standardized,\nFactor,Item,Est.,SE,Est.,SE", "{first},{item},{raw},.1,{v},.04"
    ),
    "remarks after the numbers": table("Item,λ,Remark", "{item},{v},fine {n}", ("Rest,,new", "Play,,old")),
    "factor last": table("Item,Loading,Subscale", "{item},{v},{factor}"),
    "factor by number": table("Item,Factor,Loading", "{item},{k},{v}"),
    "factor by number, first": table("Factor,Item,Loading", "{k},{item},{v}"),
    "factor on a row of its own": table("Factor,Item,Loading,CR", ",{item},{v},", ("Rest,,,.7", "Play,,,.6")),
    "subheadings with statistics": table(
        "Item,Loading,α,AVE", "{item},{v},,", ("Rest,,.68,.35", "Play,,.59,.32")
    ),
    "summaries between": table(*PLAIN, ("Rest,", "AVE,.35\nCR,.69\nPlay,"), "AVE,.32\nCR,.59"),
    "summaries between groups": table(
        "Factor,Item,Loading", LONG, ("", ",Cronbach's alpha,.68"), ",Cronbach's alpha,.6"
    ),
    "spaced subheadings": table(
        "Item               Loading     SE", "  {item:14}{v:10}    .04", ("Rest at home", "Play outside")
    ),
    "subheadings that name the columns": table("Item,Rest,Play", WIDE, ("Rest,,", "Play,,")),
    "subheadings with alpha, wide": table("Item,F1,F2,CR", WIDE + ",", ("Quiet,,,.68", "Active,,,.59")),
    "standard errors in the cell": table("Factor,Item,Loading (SE)", LONG + " (.04)"),
    "subheadings of one word": table("Item,F1,F2", WIDE, ("Quiet,,", "Active,,")),
    "factor column beside wide": table("Factor,Item,Rest,Play", "{first}," + WIDE),
    "item statistics": table(
        "Item,M,SD,Skew,Rest,Play,CITC,α if item deleted", "{item},3.1,.9,-.3,{a},{b},{other},.7"
    ),
    "proportions": table("Item,Mean,Rest,Play,r", "{item},{other},{a},{b},{other}"),
    "factors named like statistics": table("Item,N,CR,h2", WIDE + ",{h2}"),
    "factors that hold a statistic's letters": table("Item,Attainment value,Fear of missing out", WIDE),
    "confidence": table("Item,Confidence,CI", WIDE),
    "communalities in another language": table("Item,Ruhe,Spiel,Gemeinsame Varianz", WIDE + ",{h2}"),
    "errors beside each factor": table(",Rest,,Play,\nItem,λ,SE,λ,SE", "{item},{a},.04,{b},.05"),
    "named loadings": table("Item,F1 loading,F1 SE,F2 loading,F2 SE", "{item},{a},.04,{b},.05"),
    "heading from above": table("Item,Factor loadings,,h2\n,1,2,", WIDE + ",{h2}"),
    "pattern and structure": table(",Pattern,,Structure,\nItem,1,2,1,2", WIDE + ",{sa},{sb}"),
    "P and S": table(",Rest,,Play,\nItem,P,S,P,S", "{item},{a},{sa},{b},{sb}"),
    "variance in another language": table("Item,Ruhe,Spiel", WIDE, footer="Erklärte Varianz,.20,.14"),
    "indices": table("Item,Rest,Play", WIDE, footer="ω,.69,.59\nH index,.70,.60\nDeterminacy,.83,.78"),
    "a sentence that ends in a number": table(
        "Item    Rest   Play", "{item:7}{a:5}{b:7}", footer="None are hidden below .30"
    ),
    "R Markdown": "".join(
        f"## {line}\n" for line in table("        Rest  Play", "{item:7}{a:5}{b:6}").splitlines()
    ),
}
REFUSED = {
    "two samples": (
        table("Item,Women,Men", "{item},{v},{other}", ("Rest,,", "Play,,")),
        "two sets of loadings",
    ),
    "two samples by factor": (table("Factor,Item,EFA,CFA", LONG + ",{other}"), "two sets of loadings"),
    "two samples, spanned": (table(",Study 1,,Study 2,\nItem,F1,F2,F1,F2", WIDE + ",{a},{b}"), "two sets of"),
    "repeated headings": (table("Item,F1,F2,F1,F2", WIDE + ",{sa},{sb}"), "two sets of loadings"),
    "two kinds of loading": (table("Item,Loading,λ", "{item},{v},{other}"), "could hold the loadings"),
    "an estimate and what else": (
        table("Item,Estimate,Normiert", "{item},{other},{v}"),
        "could hold the loadings",
    ),
    "a loading and a factor": (table("Item,Loading,Method", "{item},{v},{b}"), "could hold the loadings"),
    "an unknown column": (
        table("Item,Rest,Play,Trennschärfe", WIDE + ",{other}"),
        "Trennschärfe does not look",
    ),
    "an unknown small column": (table("Item,Rest,Play,Fehler", WIDE + ",.04"), "Fehler does not look"),
    "an unknown sparse column": (table("Item,F1,F2,Güte", WIDE + ",{once}"), "Güte does not look"),
    "an unknown large column": (table("Item,F1,F2,Mittel", WIDE + ",3.{n}"), "Mittel holds 3.7"),
    "only B": (table("Factor,Item,B,SE", LONG + ",.04"), "unstandardized.*--psi"),
    "unstandardized by its title": (
        table("Unstandardized loadings\nItem,F1,F2", WIDE),
        "unstandardized.*--psi",
    ),
    "markers": (table("Factor,Item,Loading", "{first},{item},{raw}"), "calm loads exactly 1.*--psi"),
    "markers and R²": (
        table("Factor,Item,Loading,R²", "{first},{item},{raw},{h2}"),
        "loads exactly 1.*--psi",
    ),
    "communalities that do not fit": (table("Item,F1,F2,h2", WIDE + ",{other}"), "h2 does not fit"),
    "a subheading or an item": (table(*PLAIN, ("", "Play,")), r"\(Play\) has no loading"),
    "a missing loading": (table("Factor,Item,Loading", LONG).replace("0.52", ""), "Line 4 has no loading"),
    "a missing loading under a subheading": (
        table("Item,λ,SE", "{item},{v},.04", ("Rest,,", "Play,,")).replace("0.52", "NA"),
        "Line 5 has no loading",
    ),
    "factors that only AVE shows": (
        table("Item,Loading,AVE", "{item},{v},{once}").replace("0.68", ".3", 1),
        "several factors",
    ),
    "factors that only the names show": (table("Item,Loading", "{factor}{n},{v}"), "several factors"),
    "factors that only a gap shows": (
        "Item,Loading\ncalm,.7\nrested,.6\nstill,.5\n\ngames,.7\njokes,.6\ntoys,.6",
        "several factors, since a gap after line 4",
    ),
    "a second order": (table("Factor,Item,Loading", LONG, footer="All,Rest,.8\n,Play,.7"), "Rest is both"),
    "a second table": (
        table("Item,F1,F2", WIDE, footer="Eigenvalue,1.4,1\n" + table("Item,G1,G2", WIDE)),
        "second table",
    ),
    "components by heading": (table("Item,Component 1,Component 2", WIDE), "principal components"),
    "components by a spanning heading": (table(",Component,\n,1,2", WIDE), "principal components"),
    "components by a note": (
        table("Item,F1,F2", WIDE, footer="Note. PCA with varimax."),
        "principal components",
    ),
}


@pytest.mark.parametrize("form", READ)
def test_read(report_on, form):
    model = report_on(READ[form], orthogonal=True).models[0].model
    assert model.items == tuple(ITEMS)
    np.testing.assert_allclose(model.loadings, LOADINGS)
    np.testing.assert_allclose(model.psi, 1 - (LOADINGS**2).sum(axis=1))


@pytest.mark.parametrize("form", REFUSED)
def test_refused(report_on, form):
    text, cause = REFUSED[form]
    with pytest.raises(fisym.InputError, match=cause):
        report_on(text, orthogonal=True)


def test_the_report_opens_with_its_account(report_on):
    report = report_on(READ["summaries between groups"], orthogonal=True)
    assert "Taken for factors: Rest, Play. Passed over: the row Cronbach's alpha." in " ".join(
        str(report).splitlines()[1:3]
    )
    (model,) = report_on(READ["item statistics"], orthogonal=True).to_json()["models"]
    assert "the columns M, SD, Skew, CITC, α if item deleted" in model["reading"]


def test_a_phi_of_the_right_size_vouches_for_a_column(report_on):
    dense = table("Item,Rest,Play,Mood", WIDE + ",.4")
    assert report_on(dense, phi=np.eye(3)).models[0].model.factors == ("Rest", "Play", "Mood")
    with pytest.raises(fisym.InputError, match="must be 3 x 3"):
        report_on(dense, phi=np.eye(2))


def test_factors_named_like_statistics_with_items_in_mixed_order(report_on):
    text = "item,E,N,P\n" + "".join(f"q{j},{',' * (j % 3)}.6{j}{',' * (2 - j % 3)}\n" for j in range(9))
    assert report_on(text, orthogonal=True).models[0].model.factors == ("E", "N", "P")
