"""An identification result in plain words: headings, paragraphs and tables."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from fisym.factor.identification.anchors import EQUAL_LOADINGS, FIXED_VARIANCE

if TYPE_CHECKING:
    from fisym.factor.identification.result import Identification
    from fisym.factor.identification.witness import Witness

_MOST_NAMES = 40
_MOST_ROWS = 40
UNBROKEN = "\N{NO-BREAK SPACE}"


class Heading(NamedTuple):
    text: str


_Table = list[tuple[str, ...]]
_Block = Heading | str | _Table


def number(value: Fraction | Decimal) -> str:
    return str(value) if isinstance(value, Fraction) else f"{value:f}"


def blocks(result: "Identification") -> Iterator[_Block]:
    yield _verdict(result)
    yield _size(result)
    yield _call(result)
    if result.factors:
        yield Heading("1. The restriction on the factor covariances Φ")
        yield _restriction(result)
        yield Heading("2. The transformations A that preserve it")
        yield _preserving(result)
        yield Heading(f"3. What the restrictions on the loadings {'and intercepts ' * result.means}leave")
        yield from _remaining(result)
    yield Heading(f"{'4. ' if result.factors else ''}Identification")
    yield from _local(result)
    yield _global(result)
    if result.factors and result.groups > 1:
        yield Heading(f"What sets the scale {'and the origin ' * result.means}in each group")
        yield from _anchors(result)
    if result.factors:
        yield Heading("Regularity conditions")
        yield from _conditions(result)
    if result.witness:
        yield Heading("Witness")
        yield from _witness(result.witness, _moments(result))
    if result.notes:
        yield Heading("Notes")
        yield from result.notes


def _moments(result: "Identification") -> str:
    return "Σ and μ" if result.means else "Σ"


def _verdict(result: "Identification") -> str:
    if not result.locally_identified:
        leave = "leave" if result.means else "leaves"
        undetermined = _count(len(result.unidentified), "parameter")
        return f"Not identified: {_moments(result)} {leave} {undetermined} undetermined."
    return {
        "proved": "Identified, locally and globally.",
        "refuted": "Locally identified, but not globally: "
        f"a second solution gives the same {_moments(result)}.",
        "open": "Locally identified. Whether there is a distant second solution is open.",
    }[result.global_verdict]


def _size(result: "Identification") -> str:
    variables = _count(len(result.items), "item" if result.factors else "observed variable")
    if result.factors:
        variables += f" and {_count(len(result.factors), 'factor')}"
    if result.groups > 1:
        variables += f" in {result.groups} groups"
    spare = result.moments - result.free_parameters
    balance = f"leaves {_count(spare, 'degree')} of freedom" if spare >= 0 else f"is {-spare} too many"
    parameters = _count(result.free_parameters, "free parameter")
    return f"{variables}: {parameters} against {_count(result.moments, 'moment')}, which {balance}."


def _call(result: "Identification") -> str:
    means = "a mean structure" if result.means else "no mean structure"
    advice = " No call was given. If yours differs, give it with --call." * result.call_assumed
    return f"This is for {result.call}, with continuous items and {means}.{advice}"


def _restriction(result: "Identification") -> str:
    given = result.restrictions
    variances = {"unit": "fixed to 1", "free": "free", "restricted": "partly or wholly fixed or tied"}
    if given.paths:
        return (
            f"The model has {_count(given.paths, 'path')}, from which Φ follows. "
            f"The factors' variances, or residual variances, are {variances[given.variances]}."
        )
    if len(result.factors) == 1:
        state = "fixed or tied" if given.variances == "restricted" else variances[given.variances]
        return f"The factor's variance is {state}."
    if (given.variances, given.covariances) == ("unit", "zero"):
        return "Φ = I: the factors have unit variances and are uncorrelated."
    covariances = variances | {"zero": "fixed to 0"}
    return (
        f"The variances are {variances[given.variances]}, the covariances {covariances[given.covariances]}."
    )


def _preserving(result: "Identification") -> str:
    given = result.restrictions
    if len(result.factors) == 1:
        kind = "Any change of scale" if given.dimension else "Only a change of sign"
    elif given.paths:
        kind = "Those for which A⁻¹ΦA⁻ᵀ follows from the same paths"
    else:
        kind = {
            ("unit", "zero"): "Every orthogonal A",
            ("unit", "free"): "Every oblique rotation that keeps unit variances",
            ("free", "zero"): "Every A that keeps the factors uncorrelated",
            ("free", "free"): "Every invertible A",
        }.get((given.variances, given.covariances), "Every A for which A⁻¹ΦA⁻ᵀ keeps those values and ties")
    if result.groups > 1:
        kind += ", in each group"
    return f"{kind}: {_dimensions(given.dimension)}." if given.dimension else f"{kind}."


def _remaining(result: "Identification") -> Iterator[str]:
    given, left = result.restrictions, result.transformations
    scale, rotation, location = left.scale, left.rotation, left.location
    yield f"Loadings fixed to 0: {given.zero_loadings}. Otherwise fixed or tied: {given.other_loadings}."
    if scale.dimension:
        yield f"Scale remains, in {_dimensions(scale.dimension)}, for {_names(scale.factors)}."
    if rotation.dimension:
        yield f"Rotation remains, in {_dimensions(rotation.dimension)}, among {_names(rotation.factors)}."
    if location.dimension:
        yield f"Location remains, in {_dimensions(location.dimension)}, for {_names(location.factors)}."
    elif result.means:
        yield "No freedom of location remains."
    if left.only_signs:
        only = "Of scale and rotation, only" if result.means else "Only"
        yield f"{only} {'changes of sign remain' if left.signs else 'A = I remains'} (0 dimensions)."
    elif not scale.dimension and not rotation.dimension:
        yield "No continuous change of scale or rotation remains (0 dimensions), though isolated ones may."
    if left.signs:
        groups = [names[0] if len(names) == 1 else f"({_names(names)} together)" for names in left.signs]
        yield f"The sign can be reversed for {_names(groups)}."
    for names in left.swaps:
        yield f"The order is open: {_names(names)} can change places."
    if mend := result.mend:
        yield f"To mend this, fix these terms: {_formulas(mend.restrictions)}"
        outcome = "is then" if mend.locally_identified else "is still not"
        freedoms = "scale, rotation or location" if result.means else "scale or rotation"
        yield (
            f"Checked: this leaves no {freedoms}, and does not lower the rank. "
            f"The model {outcome} locally identified."
        )
    elif left.dimension:
        yield "No way was found to mend this by fixing single parameters to 0 or 1."


def _local(result: "Identification") -> Iterator[str]:
    answer = "yes" if result.locally_identified else "no"
    rank = f"rank {result.rank} of {result.free_parameters}"
    yield f"Local: {answer}. The Jacobian of {_moments(result)} has {rank}."
    if result.locally_identified:
        return
    yield f"Undetermined: {_names(result.unidentified)}."
    if result.groups > 1:
        yield "As in lavaan, a name that ends in .g2 is in the second group, and so on."
    if other := result.free_parameters - result.rank - result.transformations.dimension:
        freedoms = "Scale, rotation and location" if result.means else "Scale and rotation"
        yield (
            f"{freedoms} do not account for {_dimensions(other)} of this freedom. "
            "That takes more items, or more restrictions."
            if result.factors
            else f"It takes {_count(other, 'more restriction')}, or more instruments."
        )


def _global(result: "Identification") -> str:
    if result.global_verdict == "proved":
        signs = " and up to signs" if result.factors else ""
        return f"Global: proved, for almost all values{signs}, by {_names(result.rules)}."
    if result.global_verdict == "refuted":
        return "Global: refuted by the witness below."
    if not result.locally_identified:
        return "Global: open, as no admissible witness was found. It cannot hold without the local kind."
    return "Global: open. No sufficient condition was found to hold, and no second solution was found."


def _anchors(result: "Identification") -> Iterator[_Block]:
    for anchor in result.anchors[:_MOST_ROWS]:
        first, last = anchor.groups[0], anchor.groups[-1]
        is_run = last - first + 1 == len(anchor.groups) > 2
        groups = f"{first} to {last}" if is_run else _names([str(group) for group in anchor.groups])
        origin = f" Origin: {_names(anchor.origin) or 'nothing'}." if result.means else ""
        yield (
            f"{anchor.factor} in group{'s' if first < last else ''} {groups}. "
            f"Scale: {_names(anchor.scale) or 'nothing'}.{origin}"
        )
    if len(result.anchors) > _MOST_ROWS:
        yield "--json has the rest."
    if twice := [
        anchor.factor for anchor in result.anchors if {EQUAL_LOADINGS, FIXED_VARIANCE} <= {*anchor.scale}
    ]:
        yield (
            f"Equal loadings already carry the scale of {_names(list(dict.fromkeys(twice)))} "
            "to a later group. A variance that is fixed there too is a further hypothesis about that group."
        )


def _conditions(result: "Identification") -> Iterator[_Block]:
    given = result.conditions
    answers = {True: "yes", False: "no", None: "locally"}
    yield [
        ("Condition", "Met", "Here"),
        ("m < p/2", answers[given.few_factors], f"m = {given.m}, p = {given.p}"),
        (
            "order condition",
            answers[given.order],
            f"{result.free_parameters} {'≤' if given.order else '>'} {result.moments}",
        ),
        ("rank of Λ is m", answers[given.loading_rank == given.m], f"rank {given.loading_rank}"),
        ("rotational uniqueness", answers[given.rotational_uniqueness], ""),
        ("m is minimal", "assumed", ""),
    ]
    if given.m < len(result.factors):
        yield "Here m counts the factors that have items of their own."


def _witness(witness: "Witness", moments: str) -> Iterator[_Block]:
    agreement = f"exactly the same {moments}" if witness.exact else f"the same {moments} to 30 digits"
    yield f"These two admissible parameter sets give {agreement}."
    first, second = witness.first, witness.second
    names = (
        list(first) if len(first) <= _MOST_ROWS else [name for name in first if first[name] != second[name]]
    )
    rows: _Table = [
        (name, number(first[name]), "the same" if first[name] == second[name] else number(second[name]))
        for name in names[:_MOST_ROWS]
    ]
    rows += [
        (
            f"ρ² of {factor}",
            *("none" if each[factor] is None else f"{each[factor]:.4f}" for each in witness.rho2),
        )
        for factor in witness.rho2[0]
    ]
    yield [("", "first", "second"), *rows]
    if len(first) > _MOST_ROWS:
        shown = "Only" if len(names) <= _MOST_ROWS else f"Only {_MOST_ROWS} of"
        yield f"{shown} the {len(names)} values that differ are shown. --json has both sets in full."


def _count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' if count != 1 else ''}"


def _dimensions(count: int) -> str:
    return _count(count, "dimension")


def _names(names: Sequence[str]) -> str:
    shown = [name.replace(" ", UNBROKEN) if "~" in name else name for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        shown.append(f"{len(names) - _MOST_NAMES} more (see --json)")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _formulas(restrictions: Sequence[str]) -> str:
    terms: dict[str, list[str]] = {}
    for restriction in restrictions:
        formula, _, term = restriction.rpartition(" ")
        terms.setdefault(formula.replace(" ", UNBROKEN), []).append(term)
    return "; ".join(f"{formula}{UNBROKEN}{' + '.join(each)}" for formula, each in terms.items())
