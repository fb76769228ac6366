"""The range of ρ where loadings are hidden. `pytest -s` prints its coverage and width on real solutions."""

import numpy as np
import pytest

import fisym

CUT = "item,A,B\na,.7,\nb,.6,\nc,.5,.35\nd,,.6\ne,,.7\nf,,.4\n"


def cut_table(loadings, communalities=None):
    rows = [["item", *(f"F{k}" for k in range(1, loadings.shape[1] + 1))]]
    rows += [[f"x{j}", *(f"{v:.2f}" if abs(v) >= 0.3 else "" for v in row)] for j, row in enumerate(loadings)]
    if communalities is not None:
        rows = [
            [*row, h2] for row, h2 in zip(rows, ["h2", *map("{:.2f}".format, communalities)], strict=True)
        ]
    return "Pattern matrix\n" + "\n".join(map(",".join, rows))


@pytest.mark.long
@pytest.mark.parametrize("with_communalities", [False, True])
def test_the_range_holds_real_solutions(real_solutions, report_on, with_communalities):
    held, widths = [], []
    for loadings, phi in real_solutions:
        communalities = (loadings @ phi * loadings).sum(axis=1) if with_communalities else None
        truth = fisym.FactorModel(loadings, phi).determinacy().rho
        try:
            low, high = report_on(cut_table(loadings, communalities), phi=phi.round(2)).models[0].rho_range.T
        except fisym.InputError as error:
            assert "With the blanks taken as 0" in str(error)
            held += [False] * len(phi)
            continue
        held += list((low <= truth) & (truth <= high))
        widths += list(high - low)
    print(
        f"{len(real_solutions)} solutions, {len(held)} factors:",
        f"{np.mean(held):.1%} held, median width {np.median(widths):.3f}",
    )
    assert len(held) > 200 and np.mean(held) >= 0.9 and np.median(widths) <= 0.08


def widths(report):
    return np.diff(report.models[0].rho_range).ravel()


def test_the_range_is_repeatable_and_holds_rho(report_on):
    first, second = (report_on(CUT, phi=".3") for _ in range(2))
    (model,) = first.to_json()["models"]
    assert model["rho_range"] == second.to_json()["models"][0]["rho_range"]
    assert all(low < rho < high for rho, (low, high) in zip(model["rho"], model["rho_range"], strict=True))
    assert "{:.3f} to {:.3f}".format(*model["rho_range"][0]) in str(first)


@pytest.mark.parametrize(
    "note", ["Note. Loadings below .10 are not shown.", "(blanks represent abs(loading)<.1)"]
)
def test_a_stated_cut_narrows_the_range(report_on, note):
    assert (widths(report_on(CUT + note, phi=".3")) < widths(report_on(CUT, phi=".3")) / 1.5).all()


@pytest.mark.parametrize(
    "text",
    [
        CUT.replace(",\n", ",0\n").replace(",,", ",0,"),
        "Confirmatory factor analysis\n" + CUT,
        "Factor,Item,Loading\nA,a,.7\nA,b,.6\nB,c,.5\nB,d,.6",
    ],
)
def test_there_is_no_range_where_nothing_is_hidden(report_on, text):
    assert report_on(text, phi=".3").to_json()["models"][0]["rho_range"] is None
