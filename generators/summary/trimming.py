"""Shorter forms of a sentence that claim no more than it does: without its asides, or without what trails it."""

import re

from generators.text import NEGATION, words
from generators.wholeness import is_whole

FEWEST_WORDS = 8
_VERB = r"(?= (?:is|was|were|are|has|had|have|will|said|\w+ed)\b)"
# Each keeps its first group.
_INNER = [
    re.compile(pattern)
    for pattern in (
        rf"^([^,]+?)(?:, \d\d)?, (?:who|which|whose|where) [^,]+,{_VERB}",
        rf"^([^,]+), \d\d,{_VERB}",
        r"(\w) \([^()]+\)(?=[ .])",
        rf"(\w) (?:--?|[–—]) (?:(?! - )[^–—])+? (?:--?|[–—]){_VERB}",
    )
]
_TRAILING = re.compile(
    r", (?:who|which|whose|where|with|including|(?!accord|depend|assum|provid|pend|exclud|barr|during)[a-z]{3,}ing) "
    r"(?!and |or )| (?:--|[–—]) (?=an? |the )|(?P<when>,? (?:after|following|despite|amid) )"
)
_BREAK = re.compile(r"[,;:] | (?:--?|[–—]) ")
# What follows may say who claims the rest, or under what condition it holds.
_FRAME = re.compile(r"\b(said|says?|according|claim\w*|report\w*|told|heard|alleg\w+|warn\w*|if|unless|but)\b")
# After one of these, "after ..." or "following ..." is part of the claim.
_OPEN = re.compile(
    r"\b(only|if|will|would|can|could|may|might|must|should|first|until|since|c[oa]m(e|es|ing)|nam(ed|es)|happen\w*|"
    r"occur\w*|began)\b|\b(\w+ly|just|soon|long|right|the|an?|and|of|for|before|look\w*|sought|go|went|"
    r"(second|minute|moment|hour|day|night|morning|week|month|year|decade|time)s?)$"
)
_FRONTED = re.compile(r"(If|When|While|Although|Because|After|As|Since|Despite)\b")


def forms(sentence: str) -> list[str]:
    """The sentence itself comes first. One that quotes somebody has no other form."""
    found = [sentence]
    if re.search(r"""["“”]|(?<!\w)['‘]\w""", sentence) or not re.search(r"\S\.$", sentence):
        return found
    for pattern in _INNER:
        found += [pattern.sub(r"\1", form, count=1) for form in found]
    heads = {form[: cut.start()] for form in found for cut in _TRAILING.finditer(form) if _ends(form, cut)}
    found += [head.removesuffix(".") + "." for head in heads]
    shorter = {form for form in found if len(words(form)) >= FEWEST_WORDS and is_whole(form)} - {sentence}
    return [sentence, *sorted(shorter)]


def _ends(sentence: str, cut: re.Match[str]) -> bool:
    """Whether the sentence can stop at `cut`."""
    head, tail = sentence[: cut.start()], sentence[cut.end() :]
    depends = cut["when"] and (NEGATION.search(head) or _OPEN.search(head))
    is_listed = "," in head and re.search(r"\b(and|or)\b", tail) and cut.group().endswith("ing ")
    is_open = _FRONTED.match(head) or head.count("(") > head.count(")")
    return not (depends or is_listed or is_open or _BREAK.search(tail) or _FRAME.search(tail))
