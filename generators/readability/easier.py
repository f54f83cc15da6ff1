"""Which words may stand for which: the lexicon of easier words, and what a rewrite loses or adds beyond it."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from os.path import commonprefix

from generators.readability.levels import syllables
from generators.storage import asset
from generators.text import FUNCTION_WORDS, content_words, lemma, lemmas, words, zipf

# Words that joining or splitting clauses adds or takes away, and that say little by themselves.
LIGHT = frozenset(
    """be have do get make go come happen mean include call name know locate situate lie find people thing one way
    time place part kind use say true let lot order thereby whereupon finally eventually currently
    actually simply particularly respectively well""".split()
)


@cache
def lexicon() -> dict[str, list[list[str]]]:
    """For a base form, the words of each of its easier equals."""
    found = defaultdict[str, list[list[str]]](list)
    for line in asset("easier.txt").read_text(encoding="utf-8").splitlines():
        word, _, equals = line.partition(":")
        found[lemma(word)] += map(lemmas, equals.split(","))
    return dict(found)


def _akin(one: str, other: str) -> bool:
    """Whether two words have one stem, as "decide" and "decision" do."""
    shared = len(commonprefix([one, other]))
    rest = max(one, other, key=len)[shared:]
    is_compound = len(rest) > 3 and zipf(rest) > 4 and rest not in ("able", "ship", "ally")
    return one == other or shared >= max(4, min(len(one), len(other)) - 2) and not is_compound


def unaccounted(original: str, rewrite: str) -> tuple[set[str], set[str]]:
    """The content words that a rewrite loses and those that it adds, apart from swaps that the lexicon allows."""
    before, after = content_words(original), content_words(rewrite)
    lost, added, written = before - after, after - before, {*lemmas(rewrite), "a", "be", "of", "to"}
    for word in before - after:
        equals = [set(equal) for equal in lexicon().get(word, ()) if written.issuperset(equal)]
        equals += [{other} for other in after - before if _akin(word, other)]
        if equals:
            lost.discard(word)
            added.difference_update(*equals)
    return lost - LIGHT, added - LIGHT


def licence(sentence: str) -> Callable[[str], bool]:
    """Whether a word, or the start of one, may stand in a rewrite of `sentence` with no change of meaning."""
    own = content_words(sentence)
    equals = {other for word in own for other in stand_ins(word)}

    @cache
    def allows(word: str) -> bool:
        base = lemma(word)
        if base in FUNCTION_WORDS or base in LIGHT or base in equals:
            return True
        return any(_akin(base, other) for other in own) or len(word) < 5 and not zipf(word) > 3.5

    return allows


def replaceable(sentence: str) -> list[str]:
    """The long or rare words of a sentence that have an easier equal."""
    found = (word for word in words(sentence) if word.islower() and lemma(word) in lexicon())
    return [word for word in found if zipf(word) < 4.3 or syllables(word) > 2 or syllables(word) > 1 and zipf(word) < 5]


def stand_ins(word: str) -> set[str]:
    """The content words of a word's easier equals."""
    return set[str]().union(*lexicon().get(lemma(word), ())) - FUNCTION_WORDS
