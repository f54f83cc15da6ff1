"""Whether a rewritten sentence may stand for its original: first by rules, then by an entailment model."""

import re
from collections import Counter
from collections.abc import Sequence

from generators import meaning
from generators.readability.easier import struck_out, unaccounted
from generators.text import NEGATION, content_words, has_phrase, lemmas, sentences, unsupported
from generators.wholeness import is_whole

LEAST_ENTAILMENT = 0.85
LEAST_CONVERSE = 0.95  # if a word is lost, the original must follow from the rewrite too
# Content words, apart from swaps for an easier equal. A split may need a new one for its subject.
MOST_LOST, MOST_ADDED = 3, 1
MOST_DOUBT, WORST_DOUBT = 0.42, 4.5  # in nats, for the mean token and the least likely
# Losing or gaining one of these changes what is claimed.
_CLAIMS = [
    re.compile(rf"\b({pattern})\b", re.I)
    for pattern in (
        r"re-\w+|again",
        "if|unless|whether|provided that|as long as",
        "may|might|could|can|perhaps|possibl[ey]|probably|likely|able|potential(ly)?|enabl(es?|ed|ing)|allow(s|ed|ing)?|lets?|help(s|ed)?",
        "typically|usually|often|generally|mostly|most|mainly|largely|primarily|sometimes|frequently|commonly|majority",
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
_SLIP = re.compile(r"\b(?:the|an?) (?:[a-z]+ed[.,]|an? |the )")
_QUOTED = re.compile(r'[“"]((?:[^\s“”"]+ ){0,7}[^\s“”"]+)[”"]')


def is_fluent(doubts: Sequence[float]) -> bool:
    """Most faulty rewrites are ones that the model itself found unlikely."""
    return sum(doubts) <= MOST_DOUBT * max(len(doubts), 8) and max(doubts, default=0) <= WORST_DOUBT


def breaks_a_rule(original: str, rewrite: str, keep: Sequence[str]) -> bool:
    terms = [*keep, *_QUOTED.findall(original)]
    lost, added = unaccounted(original, rewrite)
    negations = len(NEGATION.findall(rewrite)) - len(NEGATION.findall(original))
    negatives = len(_NEGATIVE.findall(original)) - len(_NEGATIVE.findall(rewrite))
    return bool(
        len(lost) > MOST_LOST
        or lost & struck_out(original, rewrite)
        or len(added) > MOST_ADDED
        or any(part in whole for part in added for whole in lost)  # "reopen" is not "open"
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
    parts, allowed = sentences(rewrite), Counter(lemmas(original))
    contents = [content_words(part) for part in parts]
    for index, part in enumerate(parts):
        own = contents[index].difference(*contents[:index], *contents[index + 1 :])
        repeats = any(
            count > (allowed[word] or 2) for word, count in Counter(lemmas(part)).items() if word in contents[index]
        )
        stranded = (found := _STRANDED.match(part)) and found.group().lower() not in original.lower()
        if stranded or repeats or not own or part.endswith(" .") or not is_whole(part):
            return False
    return True


def in_quotation_style(rewrite: str, original: str) -> str:
    """The model straightens quotation marks and apostrophes; this gives them back their shapes."""
    marks = re.findall('["“”]', original)
    if len(marks) == len(re.findall('["“”]', rewrite)):
        rewrite = re.sub('["“”]', lambda _: marks.pop(0), rewrite)
    return rewrite.replace("'", "’") if "’" in original and "'" not in original else rewrite


def entailed(triples: Sequence[tuple[str, str, str]]) -> list[bool]:
    """For an original, the part being rewritten and its rewrite: whether that follows, and loses nothing."""
    passed = [bool(p >= LEAST_ENTAILMENT) for p in meaning.entailment([(first, new) for first, _, new in triples])]
    doubtful = {i: (new, old) for i, (_, old, new) in enumerate(triples) if passed[i] and unaccounted(old, new)[0]}
    for index, probability in zip(doubtful, meaning.entailment(list(doubtful.values())), strict=True):
        passed[index] = bool(probability >= LEAST_CONVERSE)
    return passed
