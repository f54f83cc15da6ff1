"""Whether a rewritten sentence may stand for its original: first by rules, then by an entailment model."""

import re
from collections.abc import Sequence

from generators import meaning
from generators.text import FUNCTION_WORDS, NEGATION, SENTENCE_END, has_phrase, lemmas, sentences, unsupported, words

LEAST_ENTAILMENT = 0.8
LEAST_SIMILARITY = 0.8
_DANGLING = frozenset(
    "a an the and or but of to with for from by as at in is are was were their its his than that which".split()
)
_FRAGMENT = re.compile(
    r"(Which|Who|Whose|Where|Whereas|Including|Such as|Especially|Particularly|As well as|Rather than|Or)\b(?!.*\?)|(Because|Although|While|If|When|Though|Since|After|Before|Despite|With|As|To|By|For|In|From)\b[^,]*$"
)


def breaks_a_rule(original: str, rewrite: str, keep: Sequence[str]) -> bool:
    lost_term = any(has_phrase(original, term) and not has_phrase(rewrite, term) for term in keep)
    names_changed = unsupported(rewrite, original) or unsupported(original, rewrite)
    negations_changed = len(NEGATION.findall(original)) != len(NEGATION.findall(rewrite))
    marks_changed = any(rewrite.count(mark) != original.count(mark) for mark in '"“”?') or rewrite.count(
        "("
    ) != rewrite.count(")")
    return bool(lost_term or names_changed or negations_changed or marks_changed or not _is_whole(rewrite, original))


def _is_whole(rewrite: str, original: str) -> bool:
    seen: list[set[str]] = []
    for sentence in sentences(rewrite):
        found = words(sentence)
        content = set(lemmas(sentence)) - FUNCTION_WORDS
        if len(found) < 3 or not SENTENCE_END.search(sentence) or any(content <= earlier for earlier in seen):
            return False
        if (
            found[-1] in _DANGLING
            and found[-1] != words(original)[-1]
            or found[0].islower()
            and not original.startswith(found[0])
        ):
            return False
        if _FRAGMENT.match(sentence) and not (_FRAGMENT.match(original) and len(sentences(rewrite)) == 1):
            return False
        seen.append(content)
    return True


def similarities(pairs: Sequence[tuple[str, str]]) -> list[float]:
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, meaning.embed(texts), strict=True))
    return [float(vectors[original] @ vectors[rewrite]) for original, rewrite in pairs]


def entailed(pairs: Sequence[tuple[str, str]]) -> list[bool]:
    return [bool(probability >= LEAST_ENTAILMENT) for probability in meaning.entailment(pairs)]
