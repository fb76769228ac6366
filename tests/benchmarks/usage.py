"""How many of the true claims under `tests/cases` each tactic and each lemma helps to prove."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import fisym
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.relations import Tends
from fisym.prover import automatic
from fisym.prover.algebra import below
from fisym.prover.budget import STEPS
from fisym.prover.rewriting.equations import Equations
from fisym.prover.schedule import SCHEDULE
from fisym.prover.tactic import Schedule
from fisym.prover.textbook import theories

CASES = Path(__file__).parents[1] / "cases"


def name_of(tactic):
    function = getattr(tactic, "func", tactic)
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


class Credits:
    """Notes which tactics were at work when each fact was made, or its equation promised."""

    def __init__(self):
        self.at_work, self.of_fact = (), {}

    def within(self, names, function):
        def credited(*arguments):
            outer, self.at_work = self.at_work, (*self.at_work, *names)
            try:
                return function(*arguments)
            finally:
                self.at_work = outer

        return credited

    def schedule(self):
        # The prover knows a tactic that it has tried by its identity.
        wrapped = cache(lambda tactic: self.within([name_of(tactic)], tactic))

        def credited(turn):
            return replace(turn, tactic=wrapped(turn.tactic))

        return Schedule(*([list(map(credited, turns)) for turns in efforts] for efforts in SCHEDULE))

    def patches(self):
        make, promise = Workspace._fact, Equations.promise

        def made(*arguments, **options):
            fact = make(*arguments, **options)
            self.of_fact[fact] = self.at_work
            return fact

        def promised(equations, poly, derive, *options, **named):
            promise(equations, poly, self.within(self.at_work, derive), *options, **named)

        return (
            patch.object(Workspace, "_fact", made),
            patch.object(Equations, "promise", promised),
            patch.object(automatic, "SCHEDULE", self.schedule()),
        )


def used_by(statement, credits):
    scope = automatic.open_scope(statement.setting.hypotheses, statement.links)
    facts = [automatic.find_proof(scope, link, STEPS) for link in statement.links]
    certificate = list(below([*facts, *scope.established.values()])) if all(facts) else []
    tactics = {name for fact in certificate for name in credits.of_fact.get(fact, ())}
    return tactics | {fact.detail[0].name for fact in certificate if fact.rule == "instantiate"}


def count(files):
    credits, uses = Credits(), Counter()
    first, second, third = credits.patches()
    with first, second, third:
        for claim in (claim for file in files for claim in fisym.load(file) if claim.expect == "proved"):
            (statement,) = claim.content
            if not any(isinstance(link, Tends) for link in statement.links):
                uses.update(used_by(statement, credits))
                credits.of_fact.clear()
    return uses


def tables(files=None):
    uses = count(files or sorted(CASES.rglob("*.toml")))
    tactics = {name_of(turn.tactic) for efforts in SCHEDULE for turns in efforts for turn in turns}
    lemmas = {lemma.name for theory in theories().values() for lemma in theory}
    for heading, names in (("Tactic", tactics), ("Lemma", lemmas)):
        yield f"\n| {heading} | Proofs that use it |\n|---|---|"
        yield from (f"| `{name}` | {uses[name]} |" for name in sorted(names, key=lambda n: (-uses[n], n)))
