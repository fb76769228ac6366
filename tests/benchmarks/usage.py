"""Which true claims, of the catalogue and under `tests/cases`, each tactic and each lemma serves.

It serves a claim if it made a fact of the certificate, if the printed proof cites it, or if it helps to prove
a lemma that serves the claim. Printing is slow, so only the field's and the Cookbook's claims are printed.
"""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import fisym
from fisym.logic.kernel.workspace import Workspace
from fisym.prover.algebra import below
from fisym.prover.prover import Prover
from fisym.prover.rewriting.equations import Equations
from fisym.prover.schedule import SCHEDULE
from fisym.prover.textbook import theories

CASES = Path(__file__).parents[1] / "cases"
# Where there are no more claims than this, the table names them.
FEW = 2
PRINTED = ("catalogue", "field", "cookbook")


def name_of(tactic):
    function = getattr(tactic, "func", tactic)
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


class Credits:
    """Notes which tactics were at work when each fact was made, and which facts became theorems."""

    def __init__(self):
        self.at_work, self.of_fact, self.concluded = (), {}, []

    def within(self, names, function, *arguments):
        outer, self.at_work = self.at_work, (*self.at_work, *names)
        try:
            return function(*arguments)
        finally:
            self.at_work = outer

    def patches(self):
        take, make, promise, conclude = Prover._take, Workspace._fact, Equations.promise, Workspace.conclude

        def taken(prover, turn, goal):
            return self.within([name_of(turn.tactic)], take, prover, turn, goal)

        def made(*arguments, **options):
            fact = make(*arguments, **options)
            self.of_fact[fact] = self.at_work
            return fact

        def promised(equations, poly, derive, *options, **named):
            names = self.at_work
            promise(equations, poly, lambda: self.within(names, derive), *options, **named)

        def concluded(workspace, statement, fact, existence):
            self.concluded += [fact, *existence]
            return conclude(workspace, statement, fact, existence)

        return (
            patch.object(Prover, "_take", taken),
            patch.object(Workspace, "_fact", made),
            patch.object(Equations, "promise", promised),
            patch.object(Workspace, "conclude", concluded),
        )

    def names(self):
        facts = list(below(self.concluded))
        tactics = {name for fact in facts for name in self.of_fact.get(fact, ())}
        return tactics | {getattr(fact.detail[0], "name", "") for fact in facts if fact.rule == "instantiate"}


@contextmanager
def recording():
    """Gives a set, which in the end names the tactics and laws behind the theorems that were made."""
    credits, names = Credits(), set()
    with ExitStack() as stack:
        for replacement in credits.patches():
            stack.enter_context(replacement)
        yield names
    names |= credits.names()


@cache
def used_by_lemmas():
    lemmas = [lemma for theory in theories().values() for lemma in theory]
    # A lemma that was proved on first use would pass for a part of whatever used it.
    assert all(lemma.theorem for lemma in lemmas)
    used = {}
    for lemma in lemmas:
        with recording() as used[lemma.name]:
            lemma.prove()
    return used


def printed_in(result):
    """Printing searches again, and so comes to cite shortcuts that the certificate does without."""
    return {reason.law for part in result.parts for line in part.lines for reason in line.reasons}


def with_their_grounds(used):
    names, new = set(), used
    while new:
        names |= new
        new = {name for lemma in new for name in used_by_lemmas().get(lemma, ())} - names
    return names


def true_claims():
    suites = {file.stem: fisym.load(file) for file in sorted(CASES.rglob("*.toml"))}
    claims = {
        f"{suite}::{claim.id}": claim
        for suite, members in {"catalogue": fisym.load(), **suites}.items()
        for claim in members
        if claim.expect == "proved"
    }
    misses = (CASES / "open.txt").read_text().splitlines()
    return {name: claim for name, claim in claims.items() if name not in misses}


def served(claims):
    """For each tactic and law, the names of the claims that it serves."""
    used_by_lemmas()
    claims_of = defaultdict(list)
    for name, claim in claims.items():
        with recording() as certified:
            (result,) = fisym.verify(claim, symbolic_only=True)
        if result.verdict == "proved":
            printed = printed_in(result) if name.startswith(PRINTED) else set()
            for used in with_their_grounds(certified | printed):
                claims_of[used].append(name)
    return claims_of


def tables(claims=None):
    claims_of = served(claims or true_claims())
    tactics = {name_of(turn.tactic) for efforts in SCHEDULE for turns in efforts for turn in turns}
    for heading, names in (("Tactic", tactics), ("Lemma", used_by_lemmas())):
        yield f"\n| {heading} | Claims | Lemmas | Which claims, if few |\n|---|---|---|---|"
        for name in sorted(names, key=lambda name: (-len(claims_of[name]), name)):
            own, lemmas = claims_of[name], sum(name in used for used in used_by_lemmas().values())
            yield f"| `{name}` | {len(own)} | {lemmas} | {', '.join(own) if len(own) <= FEW else ''} |"
