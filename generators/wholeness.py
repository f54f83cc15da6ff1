"""Whether a string is a whole sentence, by the ways in which our models' sentences fail to be."""

import re
from itertools import pairwise

from generators.text import FUNCTION_WORDS, SENTENCE_END, lemma, plain, words, zipf

DANGLING = frozenset("a an the and or but of to with for from by as at is are was were their its than".split())
_FINITE = frozenset(
    "am is are was were has have had do does did can could may might must shall should will would cannot".split()
)
_PLURAL = frozenset("i we you they people children men women police these those many some most both all few".split())
_SUBJECTS = _PLURAL | frozenset("he she it this that there".split())
_ADVERBS = frozenset("also often still now then never always just even only first soon later sometimes".split())
_UNCHANGED = frozenset("put cut hit set let read hurt cost spread shut".split())
_FRAGMENT = re.compile(
    r"(Which|Who|Whose|Where|Whereas|Including|Such as|Especially|Particularly|As well as|Rather than)\b(?!.*\?)|"
    r"(Because|Although|While|If|When|Though|Even though|Unless|Despite|With|To|By)\b[^,]*$"
)


def is_whole(sentence: str) -> bool:
    found = words(sentence)
    ends = len(found) >= 3 and SENTENCE_END.search(sentence) and found[-1] not in DANGLING - _FINITE
    main_clause = re.sub(r", (which|who|whose|where)\b(?:[^,]|,\d)*", "", sentence)
    return bool(ends and not found[0].islower() and not _FRAGMENT.match(sentence) and has_verb(main_clause))


def has_verb(clause: str) -> bool:
    """Whether some word can be a finite verb where it stands."""
    found = [
        word for word in words(clause) if word not in _ADVERBS and not (word.endswith("ly") and zipf(word[:-2]) > 3)
    ]
    for before, word in pairwise(found):
        if (
            word.lower() in _FINITE
            or re.search(r"(n['’]t|['’](re|ve|ll|d|m))$", word)
            or re.fullmatch(r"(?i)(it|he|she|that|there)['’]s|\w+['’](re|ve|ll|d|m)", before)
        ):
            return True
        base, before = lemma(word), plain(before)
        if base.endswith("s") and re.search(r"\w\w(?<!ss)[^s]s$", word):
            base = word[:-1]  # "remains", "analyses"
        is_verb = max(zipf(stem + "ing") for stem in (base, base.removesuffix("e"), base + base[-1])) > 2.3
        after_subject = before in _SUBJECTS or before not in FUNCTION_WORDS
        if is_verb and after_subject and word.islower() and word not in FUNCTION_WORDS and not word.endswith("ing"):
            is_plural = before in _PLURAL or before.endswith("s")
            if word != base or word in _UNCHANGED or is_plural:
                return True
    return False
