"""The rules that a rewritten sentence must keep before the critic sees it."""

import re
from collections.abc import Sequence

from generators.readability.easier import unaccounted
from generators.text import NEGATION, SENTENCE_END, content_words, has_phrase, sentences, unsupported, words
from generators.wholeness import is_whole

# Losing or gaining one of these changes what is claimed.
_CLAIMS = [
    re.compile(rf"\b({pattern})\b", re.I)
    for pattern in (
        r"re-\w+|again",
        "if|unless|whether|provided that|as long as",
        "may|might|could|can|perhaps|possibl[ey]|probably|likely|able|potential(ly)?|enabl(es?|ed|ing)|allow(s|ed|ing)?|lets?|help(s|ed)?",
        "typically|usually|in some cases|often|"
        "generally|mostly|most|mainly|largely|primarily|sometimes|frequently|commonly|majority",
        "alleged(ly)?|reported(ly)?|claim(s|ed)?|said|says?|according|believed?|thought|thinks?|told|stated?|added|argued?s?|acknowledge[sd]?|admit(s|ted)?|recalls?|explain(s|ed)?|found|indicates?|shows?",
    )
]
_ONLY_WHEN = re.compile(r"\b(only|not)\b[^.]*\b(after|when|until|because)\b")
_NEGATIVE = re.compile(r"\b(?:rather than|instead of|lack|fail|absent|despite|un(?!der|i|til)|im(?=poss)|insuff)", re.I)
_MEASURE = re.compile(
    r"(?:\d|illion)[ -](kilomet|met|mile|f[eo]+t|inch|kilo|pound|ton|lit|acre|year|month|week|day|hour|minute|"
    r"second|dollar|euro)"
)
_STRANDED = re.compile(
    r"\b(?:It|They|He|She) (?:(?:is|was|are|were|will be) (with|especially|for|to|than|\d)|\w+ed by\b)"
)
_SLIP = re.compile(r"\b(?:the|an?) (?:[a-z]+ed[.,]|an? |the )|\ban [b-df-gj-np-tv-z][a-z]+|\ba [aei](?![uw])[a-z]+")
_QUOTED = re.compile(r'[“"]((?:[^\s“”"]+ ){0,7}[^\s“”"]+)[”"]')


def breaks_a_rule(original: str, rewrite: str, keep: Sequence[str]) -> bool:
    terms = [*keep, *_QUOTED.findall(original)]
    lost, added = unaccounted(original, rewrite)
    negations = len(NEGATION.findall(rewrite)) - len(NEGATION.findall(original))
    negatives = len(_NEGATIVE.findall(original)) - len(_NEGATIVE.findall(rewrite))
    return bool(
        any(whole.endswith(part) for part in added for whole in lost)  # "reopen" is not "open"
        or any(has_phrase(original, term) and not has_phrase(rewrite, term) for term in terms)
        or unsupported(rewrite, original)
        or unsupported(original, rewrite)
        or not 0 <= negations <= max(0, negatives)
        or set(_MEASURE.findall(original)) != set(_MEASURE.findall(rewrite))
        or any(claim.search(original) and not claim.search(rewrite) for claim in (*_CLAIMS, _ONLY_WHEN))
        or any(rewrite.count(mark) != original.count(mark) for mark in '"“”?')
        or any(slip not in original for slip in _SLIP.findall(rewrite))
        or rewrite.count("(") != rewrite.count(")")
        or not _reads_whole(original, rewrite)
    )


def _reads_whole(original: str, rewrite: str) -> bool:
    """Each sentence is whole, says something that the others do not, and is no phrase cut loose with an "It is"."""
    parts = sentences(rewrite)
    contents = [content_words(part) for part in parts]
    for index, part in enumerate(parts):
        own = contents[index].difference(*contents[:index], *contents[index + 1 :])
        stranded = (found := _STRANDED.match(part)) and found.group().lower() not in original.lower()
        ending = " ".join(words(part)[-2:])  # "the place we come from" ends well if the original's clause did
        ended = f"{part[:-1]} here." if re.search(rf"{re.escape(ending)}[,;.]", original) else part
        if stranded or not own or part.endswith(" .") or not SENTENCE_END.search(part) or not is_whole(ended):
            return False
    return True


def in_quotation_style(rewrite: str, original: str) -> str:
    """The model straightens quotation marks and apostrophes; this gives them back their shapes."""
    marks = re.findall('["“”]', original)
    if len(marks) == len(re.findall('["“”]', rewrite)):
        rewrite = re.sub('["“”]', lambda _: marks.pop(0), rewrite)
    return rewrite.replace("'", "’") if "’" in original and "'" not in original else rewrite
