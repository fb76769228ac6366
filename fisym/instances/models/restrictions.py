"""Notices when a result's conditions leave models at only some of the sizes that its hypotheses allow."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, islice, permutations, product
from random import Random

from fisym.instances.models.builder import ALL_STYLES, Builder
from fisym.instances.models.plan import plan_for
from fisym.logic.terms.dimensions import Dim
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting, given
from fisym.numeric.judge import Model
from fisym.numeric.meter import Meter

_Named = Mapping[Dim, int]

_STEPS = 150_000
_STEPS_AT_A_SIZE = 6000
_STYLES = ("generic", "fractions", "generic", *ALL_STYLES)
_MOST_SIZES = 27


def restriction(setting: Setting, conditions: Sequence[Relation], model: Model) -> str:
    """Such as "n = 1" or "k ≤ n": what held of all the models that were found. Empty if nothing stood out."""
    meter, random = Meter(), Random(0)
    # A condition may need random vectors to be correlated.
    narrow, wide = (
        Builder(plan_for(s, (), coupled=True), random, meter) for s in (given(setting, *conditions), setting)
    )
    names = narrow.plan.sizes.names
    if not (names and narrow.plan.sizes.smallest and wide.plan.sizes.smallest):
        return ""
    least = dict.fromkeys(names, 1) | wide.plan.sizes.named(wide.plan.sizes.smallest[0])

    def has_model(builder: Builder, named: _Named) -> bool:
        sizes = tuple([named[name] for name in builder.plan.sizes.names])
        meter.allow(_STEPS_AT_A_SIZE)
        return any(builder.attempt(sizes, style) for style in _STYLES if meter.left > 0)

    found: list[_Named] = [{name: model.instance.dimensions.get(name, least[name]) for name in names}]
    missed: list[_Named] = []

    def look(offsets: Sequence[int]) -> None:
        named = {name: least[name] + offset for name, offset in zip(names, offsets, strict=True)}
        if meter.spent < _STEPS and named not in (*found, *missed):
            if has_model(narrow, named):
                found.append(named)
            elif has_model(wide, named):
                missed.append(named)

    for offsets in _telling_offsets(len(names)):
        look(offsets)
    for offsets in islice(product(range(3), repeat=len(names)), _MOST_SIZES if missed else 0):
        look(offsets)
    return _in_words(names, found, missed)


def _telling_offsets(count: int) -> Iterator[tuple[int, ...]]:
    """All the dimensions alike, and then each in turn above the others."""
    for offset in range(3):
        yield (offset,) * count
    for place in range(count):
        yield tuple([1 + (at == place) for at in range(count)])


def _in_words(names: Sequence[Dim], found: list[_Named], missed: list[_Named]) -> str:
    phrases = []
    for phrase, test in _descriptions(names, found):
        if all(map(test, found)) and not all(map(test, missed)):
            phrases.append(phrase)
            missed = list(filter(test, missed))
    if missed:
        sizes = ", ".join(f"{name} = {missed[0][name]}" for name in names)
        phrases.append(f"some sizes (not {sizes})")
    return " and ".join(phrases)


def _descriptions(
    names: Sequence[Dim], found: list[_Named]
) -> Iterator[tuple[str, Callable[[_Named], bool]]]:
    """Each test must be used before the next is asked for."""
    for name in names:
        yield f"{name} = {found[0][name]}", lambda sizes: sizes[name] == found[0][name]  # noqa: B023
    for one, other in combinations(names, 2):
        yield f"{one} = {other}", lambda sizes: sizes[one] == sizes[other]  # noqa: B023
    for one, other in permutations(names, 2):
        yield f"{one} ≤ {other}", lambda sizes: sizes[one] <= sizes[other]  # noqa: B023
    for name in names:
        least = min(sizes[name] for sizes in found)
        yield f"{name} ≥ {least}", lambda sizes: sizes[name] >= least  # noqa: B023
