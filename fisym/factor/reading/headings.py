"""What a column's heading says that the column holds."""

import re
import unicodedata
from typing import Literal, NamedTuple

Kind = Literal[
    "uniqueness", "communality", "threshold", "statistic", "abbreviation", "loading", "structure", "name"
]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_UNIQUENESS = _set(
    """u2 uniq unique uniqueness uniquenesses uniquevar uniquevariance uniquevariances specificvar
    specificvariance psi ψ theta θ θδ θε δ ε 1h2 1r2 error errors errorvar errorvariance errorvariances
    residual residuals residualvar residualvariance residualvariances resvar residvar unicidad
    einzigartigkeit"""
)
_COMMUNALITY = _set(
    """h2 r2 rsq rsquare rsquared comm communality communalities comunality comunalities commonality smc
    extraction λ2 loading2 squaredloading squaredloadings itemreliability indicatorreliability
    kommunalität comunalidad comunalidade communauté"""
)
# Found from the start of any word, in a heading without its spaces.
_STATISTIC_PHRASES = _set(
    """itemtotal itemrest itemscale deleted dropped removed stderr standarderr stddev standarddev pvalue
    pval tvalue zvalue zscore tstat criticalratio confidenceint cronbach mcdonald compositerel
    constructrel averagevar eigenvalue skew kurtosis"""
)
_STATISTIC_WORDS = _set(
    """ave ci msa msai kmo vif citc itc rit rir sig df ecv iecv msv asv htmt llci ulci lcl ucl rhoa rhoc
    rdrop rcor infit outfit"""
)
# These are also the names of factors, such as N for neuroticism, so the column's numbers must agree.
_ABBREVIATIONS = _set(
    """se sd m n p t z r cr com complexity p2 mean means median mdn min max range var variance lower upper
    ll ul low high alpha α omega ω ρ rho reliability correlation corr weight weights difficulty
    discrimination intercept intercepts missing %"""
)
_STANDARDIZED = _set("β beta std stand standardized standardised stdyx sfl srw")
_UNSTANDARDIZED = _set("unstandardized unstandardised unstd unstand raw lv nox")
_LOADING = _set("loading loadings load λ lambda pattern ladung carga cargas")
_ESTIMATE = _set("estimate estimates est coefficient coefficients coef coeff")
_FILLERS = _set("factor factors item all outer path on value regression weight weights")
_GROUPING = _set(
    """factor construct scale subscale dimension domain latent latentvariable latentfactor latentconstruct
    lv lhs"""
)
_COMPONENT = (
    r"(?:pca?|rc|tc|prin|(?:principal|rotated|haupt)?[ck]omp(?:onente?|osante)?)(?:\d+|[ivx]+$).*|pca?"
)


class Heading(NamedTuple):
    kind: Kind
    name: str = ""
    """The factor that it names, if any."""
    standardized: bool | None = None
    vague: bool = False
    """It speaks of an estimate or a coefficient, and not of a loading."""


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+|%", unicodedata.normalize("NFKC", heading))


def heading_key(heading: str) -> str:
    """A heading without its case, spaces and markup, or a remark in brackets at its end."""
    remark = heading.rfind("(")
    return "".join(_words(heading[:remark] if remark > 0 else heading)).casefold()


def names_groups(heading: str) -> bool:
    """Whether the column says to which factor each row belongs."""
    return heading_key(heading).removesuffix("s") in _GROUPING


def is_about_a_scale(heading: str) -> bool:
    """Whether the column holds a statistic of a factor's items together, such as their reliability."""
    words = {word.casefold() for word in _words(heading)}
    return bool(words & {"ave", "cr", "α", "alpha", "ω", "omega", "reliability", "extracted"})


def is_numbered_factor(heading: str) -> bool:
    """F1, Factor II, MR3 and the like, or the general factor."""
    key = heading_key(heading)
    stem = key.rstrip("0123456789").removeprefix("factor")
    numbered = key[-1:].isdigit() and stem in (
        "",
        "f",
        "s",
        "v",
        "mr",
        "ml",
        "pa",
        "wls",
        "uls",
        "gls",
        "column",
    )
    return numbered or not stem.strip("ivx") or key == "g" or key.startswith(("general", "global", "gfactor"))


def are_components(headings: tuple[str, ...]) -> bool:
    if all(heading.startswith("Dim.") for heading in headings):
        return True  # from FactoMineR
    return all(re.fullmatch(_COMPONENT, heading_key(heading)) for heading in headings)


def name_an_extraction(headings: tuple[str, ...]) -> bool:
    """psych heads each column with the method that extracted the factors."""
    return all(re.fullmatch(r"(?:MR|ML|PA|[WUG]LS)\d+", heading) for heading in headings)


def read_headings(headings: tuple[str, ...]) -> list[Heading]:
    """Each heading, in the light of the others."""
    keys = [heading_key(heading) for heading in headings]
    read = [_heading(heading, key, set(keys)) for heading, key in zip(headings, keys, strict=True)]
    endings = [(_words(heading) or [""])[-1].casefold() for heading in headings]
    has_loadings = any(heading.kind == "loading" for heading in read)
    all_structure = all(heading.kind != "name" for heading in read)
    paired = endings.count("p") == endings.count("s") > 1
    for place, (heading, ending) in enumerate(zip(headings, endings, strict=True)):
        name = " ".join(_words(heading)[:-1])
        if paired and ending in ("p", "s"):
            read[place] = Heading("loading" if ending == "p" else "structure", name)
        elif ending == "b" and ((has_loadings and not name) or "se" in keys) and "a" not in endings:
            read[place] = Heading("loading", name, standardized=False, vague=True)
        elif read[place].kind == "structure" and not (has_loadings or all_structure):
            read[place] = Heading("name", heading)  # as in "Initiating structure"
    return read


def _heading(heading: str, key: str, keys: set[str]) -> Heading:
    if remarked := re.fullmatch(r"(.+)[(\[]([^()[\]]+)[)\]]\W*", heading[:200]):
        # The cells of "Loading (SE)" hold the loadings, with the rest in brackets.
        before, remark = (_heading(part, heading_key(part), set()) for part in remarked.groups())
        if before.kind == "loading" and remark.kind in ("statistic", "abbreviation"):
            return before
    words = _words(heading)
    folded = {word.casefold() for word in words}
    if key.endswith("2") and f"{key[:-1]}1" in keys and not folded & (_LOADING | _ESTIMATE | {"structure"}):
        return Heading("name", heading)  # H1, H2, H3
    if key in _UNIQUENESS:
        return Heading("uniqueness")
    if key in _COMMUNALITY:
        return Heading("communality")
    if key.rstrip("0123456789") in ("threshold", "thresholds", "thresh", "tau", "τ"):
        return Heading("threshold")
    tails = ["".join(words[k : k + 4]).casefold().replace("factor", "") for k in range(len(words))]
    if (
        heading.strip("*_ ") in ("p", "t", "z")
        or (key in ("com", "p2") and {"h2", "u2"} <= keys)  # from psych
        or (folded & _STATISTIC_WORDS and key != "ci")
        or any(tail.startswith(tuple(_STATISTIC_PHRASES)) for tail in tails)
    ):
        return Heading("statistic")
    known = _STANDARDIZED | _UNSTANDARDIZED | _LOADING | _ESTIMATE | {"structure"}
    rest = [word for word in words if word.casefold() not in known]
    name = "" if {word.casefold() for word in rest} <= _FILLERS else " ".join(rest)
    if (name and folded & _ABBREVIATIONS) or key in _ABBREVIATIONS:
        return Heading("abbreviation", heading)
    if "structure" in folded:
        return Heading("structure", name)
    if not folded & known:
        return Heading("name", heading)
    standardized = False if folded & _UNSTANDARDIZED else True if folded & _STANDARDIZED else None
    return Heading("loading", name, standardized, vague=not (folded & _LOADING or standardized))
