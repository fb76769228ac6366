"""A calculation should cancel terms and not bring them in, so where it would, it is read from its end."""

from collections.abc import Sequence

from fisym.logic.terms.relations import equal
from fisym.present.explanation.plans import Link, Plan, backwards, pads
from fisym.present.explanation.statements import is_equation


def without_loops(links: Sequence[Link]) -> list[Link]:
    """Equations that lead back to a term that was there before are left out."""
    kept: list[Link] = []
    for link in links:
        kept.append(link)
        for start in range(len(kept) - 1, -1, -1):
            if not is_equation(kept[start].relation):
                break
            if str(kept[start].relation.operands[0]) == str(link.relation.operands[1]):
                del kept[start:]
                break
    return kept or list(links)


def without_padding(links: Sequence[Link]) -> Sequence[Link]:
    """A chain of equations, of which the end may become a step that works out the right side."""
    if not all(is_equation(link.relation) for link in links):
        return links

    def paddings(cut: int) -> float:
        is_split = 0 < cut < len(links)
        return sum(map(pads, [*links[:cut], *backwards(links[cut:])])) + is_split / 2

    cut = min(range(len(links), -1, -1), key=paddings)
    if cut == len(links) or paddings(cut) >= 1:
        return links
    if not cut:
        return backwards(links)
    middle, end = links[cut].relation.operands[0], links[-1].relation.operands[1]
    step = Plan(equal(end, middle), backwards(links[cut:]), keeps_its_direction=True)
    return [*links[:cut], Link(equal(middle, end), [step], ())]
