"""Turns the certificate of a claim that the search proved into a derivation.

The certificate shows which hypotheses and laws were needed. The calculations between them are found anew.

narration     tries the ways of `equations` and `inequalities`, as `plans`, and has `confirming` check them
existence     that the inverses in the middle of a calculation exist
citing        what a line cites. `evidence` says what needs no step, and `reasons` has the words for each rule
summands      takes the certificate of an inequality apart
rivals        other proofs of an inequality, where the search's own is long
direction     reads a calculation from the end at which it cancels terms
apart         determinants and logarithms of products
routes        looks for a short calculation by `moves` on `grounds`, up to what `sight` makes plain
preparation   steps that work out a part of a term before its calculation
chains        the certificate's own calculation, for where no route is found
calculation   writes a route as terms
spelling      polynomials back to terms, with `factoring`, `lowest_terms` and `building`
statements    facts back to relations
"""

from collections.abc import Mapping, Sequence

from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.terms.relations import Relation
from fisym.prover.scope import Scope
from fisym.suite.records.proofs import Part


def explain(
    scope: Scope, proofs: Sequence[tuple[Relation, Fact]], claims: Mapping[Theorem, str] | None = None
) -> tuple[Part, ...]:
    """A stated part for each relation, after those that serve it. `claims` names earlier theorems."""
    from fisym.present.explanation.narration import narrated

    return narrated(scope, proofs, claims or {})
