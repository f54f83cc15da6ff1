"""Whether a rewritten sentence may stand for its original: first by rules, then by an entailment model."""

import re
from collections import Counter
from collections.abc import Sequence

from generators import meaning
from generators.readability.wholeness import is_whole
from generators.text import NEGATION, content_words, has_phrase, lemmas, sentences, unsupported

LEAST_ENTAILMENT = 0.85
LEAST_SIMILARITY = 0.8
LEAST_CONVERSE = 0.3  # the original must follow from the rewrite too, unless few of its words are lost
MOST_LOST = 2
# Losing or gaining one of these changes what is claimed.
_CLAIMS = [
    re.compile(rf"\b({pattern})\b", re.I)
    for pattern in (
        "if|unless|whether|provided that|as long as",
        "may|might|could|can|perhaps|possibl[ey]|probably|likely|able|potential(ly)?|enables?|allows?|lets?",
        "typically|usually|often|generally|mostly|most|mainly|largely|primarily|sometimes|frequently|commonly|majority",
        "alleged(ly)?|reported(ly)?|claim(s|ed)?|said|says?|according|believed?|thought|thinks?|told|stated?|added|argued?s?|acknowledge[sd]?|admit(s|ted)?|recalls?|explain(s|ed)?|found|indicates?|shows?",
    )
]
_ONLY_WHEN = re.compile(r"\b(only|not)\b[^.]*\b(after|when|until|because)\b")
_MEASURE = re.compile(
    r"(?:\d|illion)[ -](kilomet|met|mile|f[eo]+t|inch|kilo|pound|ton|lit|acre|year|month|week|day|hour|minute|"
    r"second|dollar|euro)"
)
_STRANDED = re.compile(
    r"\b(?:It|They|This|He|She) (?:is|was|are|were|will be) (by|with|especially|for|to|as|on|at|than|\d)"
)
_QUOTED = re.compile(r'[“"]((?:[^\s“”"]+ ){0,7}[^\s“”"]+)[”"]')


def breaks_a_rule(original: str, rewrite: str, keep: Sequence[str]) -> bool:
    terms = [*keep, *_QUOTED.findall(original)]
    return bool(
        any(has_phrase(original, term) and not has_phrase(rewrite, term) for term in terms)
        or unsupported(rewrite, original)
        or unsupported(original, rewrite)
        or len(NEGATION.findall(original)) != len(NEGATION.findall(rewrite))
        or set(_MEASURE.findall(original)) != set(_MEASURE.findall(rewrite))
        or any(claim.search(original) and not claim.search(rewrite) for claim in (*_CLAIMS, _ONLY_WHEN))
        or any(rewrite.count(mark) != original.count(mark) for mark in '"“”?')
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
            count > max(1, allowed[word]) for word, count in Counter(lemmas(part)).items() if word in contents[index]
        )
        stranded = (found := _STRANDED.match(part)) and found.group().lower() not in original.lower()
        if stranded or repeats or len(own) < 2 or part.endswith(" .") or not is_whole(part):
            return False
    return True


def in_quotation_style(rewrite: str, original: str) -> str:
    """The model straightens quotation marks and apostrophes; this gives them back their shapes."""
    marks = re.findall('["“”]', original)
    if len(marks) == len(re.findall('["“”]', rewrite)):
        rewrite = re.sub('["“”]', lambda _: marks.pop(0), rewrite)
    return rewrite.replace("'", "’") if "’" in original and "'" not in original else rewrite


def similarities(pairs: Sequence[tuple[str, str]]) -> list[float]:
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, meaning.embed(texts), strict=True))
    return [float(vectors[original] @ vectors[rewrite]) for original, rewrite in pairs]


def entailed(triples: Sequence[tuple[str, str, str]]) -> list[bool]:
    """For an original, the part being rewritten and its rewrite: whether that follows, and keeps its point."""
    passed = [
        bool(p >= LEAST_ENTAILMENT) for p in meaning.entailment([(original, new) for original, _, new in triples])
    ]
    doubtful = {
        index: (new, old)
        for index, (_, old, new) in enumerate(triples)
        if passed[index] and len(content_words(old) - content_words(new)) > MOST_LOST
    }
    for index, probability in zip(doubtful, meaning.entailment(list(doubtful.values())), strict=True):
        passed[index] = bool(probability >= LEAST_CONVERSE)
    return passed
