"""Which words beside a formula can be passed over: those that only say why it holds."""

import re

QUALIFYING = re.compile(
    r"\b(if|iff|when|whenever|for|provided|assuming|unless|only|under|or|not|otherwise|subject|s\.t|a\.s|almost|"
    r"approx\w*|asympt\w*|in (general|probability|distribution|law)|up to|"
    r"\w*wise|off-?diagonal|case|given|identically|false|wrong|fails?)\b",
    re.IGNORECASE,
)
"""A remark with one of these words restricts its formula, however it starts."""

_REASON = re.compile(
    r"[(\[ ]*(by|since|because|using|from|see|cf|say|eqs?|\\\w*(ref|cite)\w*)\b", re.IGNORECASE
)
_STEP = re.compile(r"[a-z*]|[ivx]+|(\w\.)?\d+(\.\d+)*[a-z]?")
_PROPER_NAME = re.compile(r"([A-Z][a-z']+[-–, ]*)+[\d.]*")
_RESULT = re.compile(
    r"\b(identity|inequality|lemma|theorem|property|rule|definition|formula|linearity|symmetry|cyclicity)\b",
    re.IGNORECASE,
)


def is_reason(words: str) -> bool:
    """As "by symmetry", or in brackets "a", "Cauchy-Schwarz" or "push-through identity"."""
    inner = words[1:-1].strip() if words.startswith(("(", "[")) else ""
    is_named = _STEP.fullmatch(inner) or _PROPER_NAME.fullmatch(inner) or _RESULT.search(inner)
    return bool(_REASON.match(words) or is_named) and not QUALIFYING.search(words)
