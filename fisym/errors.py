"""The error that a user's input can cause."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that fisym cannot use. The message names the cause."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known names. Empty if none is near."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known}
    wanted = name.lower()
    near = get_close_matches(wanted, spellings, n=3) or [s for s in spellings if wanted and wanted in s][:3]
    return f" Did you mean {' or '.join(spellings[s] for s in near)}?" if near else ""
