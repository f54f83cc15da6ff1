"""English text as the generators and their checks see it: paragraphs, sentences, words, names and numbers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import sentencex

from generators.errors import InputError, check_limit, check_text

WORD = re.compile(r"\d+(?:[.,:]\d+)*[^\W_]*|[^\W_]+(?:['’][^\W_]+)*")
NEGATION = re.compile(r"\b(?:not|no|never|none|nor|neither|nobody|nothing|nowhere|cannot|without)\b|n['’]t\b", re.I)
SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*$""")
FUNCTION_WORDS = frozenset(
    """a about above across after again against all almost along already also although always am among an and another
    any are around as at be because been before being below between both but by can could despite did do does doing
    down during each either else even ever every few for from had has have having he her here hers herself him himself
    his how however i if in instead into is it its itself just many may me might more most much must my myself now of
    off on once only onto or other our ours out over own quite rather shall she should since so some still such than
    that the their theirs them themselves then there therefore these they this those though through thus to too toward
    towards under unless until up upon us very was we were what when where whereas whether which while who whom whose
    why will with within would yet you your yours not no nor never without""".split()
)
_IRREGULAR = {
    "won": "win",
    "left": "leave",
    "felt": "feel",
    "rose": "rise",
    "fell": "fall",
    "gone": "go",
    "media": "media",
}
_SPELLED = "two three four five six seven eight nine ten eleven twelve".split()
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SPELLED, 2)} | {
    word: word
    for word in """thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand million billion trillion""".split()
}
_INNER_STOP = re.compile(r"""(?:(?<=[a-z]{4}[.!?])|(?<= [a-z]{3}[.!?])|(?<=[a-z]{2}[.!?]["”’']))\s+(?=["“‘']?[A-Z])""")
_BULLET = re.compile(r"([-*•#]+|\d{1,2}[.)])\s")


def words(text: str) -> list[str]:
    return WORD.findall(text)


def plain(word: str) -> str:
    """A word without case or a possessive ending."""
    return word.lower().replace("’", "'").removesuffix("'s")


@lru_cache(maxsize=50_000)
def lemma(word: str) -> str:
    import simplemma

    word = plain(word)
    found = _IRREGULAR.get(word) or simplemma.lemmatize(word, lang="en").lower()
    if found != word and word.endswith(("ing", "ed")) and zipf(found) < zipf(word) - 1.2:  # "playe", "cancell"
        return max((found, found[:-1], found + "e"), key=zipf)
    return found


def lemmas(text: str) -> list[str]:
    return [lemma(word) for word in words(text)]


def content_words(text: str) -> set[str]:
    return set(lemmas(text)) - FUNCTION_WORDS


@lru_cache(maxsize=50_000)
def zipf(word: str) -> float:
    """How common a word is: 7 for "the", 3 for one use in a million words, 0 if unknown."""
    import wordfreq

    return float(wordfreq.zipf_frequency(word, "en"))


def paragraphs(text: str) -> list[str]:
    """Paragraphs on one line each, whether the text was hard-wrapped or flowing."""
    lines = [" ".join(line.split()) for line in unicodedata.normalize("NFC", text).lstrip("\ufeff").splitlines()]
    pairs = list(zip(lines, [*lines[1:], ""], strict=True))
    cut = [len(line) for line, after in pairs if line and after[:1].islower() and not SENTENCE_END.search(line)]
    width = max(cut, default=0)
    found: list[list[str]] = [[]]
    for line, after in pairs:
        found[-1].append(line)
        # A wrapped line is one on which the next word would not have fitted.
        full = cut and width * 0.9 < len(line) + 1 + len(after.split(" ")[0]) and len(line) <= width * 1.25
        runs_on = after[:1].islower() and not SENTENCE_END.search(line)
        if not line or not after or _BULLET.match(after) or not (full or runs_on):
            found.append([])
    joined = (re.sub(r"(?<=[^\W\d])-\n(?=[^\W\d])", "-", "\n".join(group)).replace("\n", " ") for group in found)
    return [paragraph for paragraph in joined if paragraph]


def sentences(paragraph: str) -> list[str]:
    # sentencex keeps a quotation whole, however many sentences it has.
    segments = (part for segment in sentencex.segment("en", paragraph) for part in _INNER_STOP.split(segment))
    return [sentence.strip() for sentence in segments if sentence.strip()]


def names_and_numbers(text: str) -> set[str]:
    """The numbers and capitalised words of a text. A common word that opens a sentence is no name."""
    found = set()
    for match in WORD.finditer(text):
        word = match.group()
        if word[0].isdigit() or word.lower() in _NUMBER_WORDS:
            found.add(_comparable(word))
        elif word[0].isupper() and (
            word.isupper() and len(word) > 1 or plain(word).split("'")[0] not in FUNCTION_WORDS
        ):
            before = text[max(0, match.start() - 4) : match.start()]
            opens = not before.strip("\"'“‘( ") or re.search(r"""[.!?:]["'”’)]*\s|\n|["“‘]$""", before)
            if not opens or not _is_dictionary_word(word):
                found.add(_comparable(word))
    return found


def unsupported(text: str, source: str) -> set[str]:
    """The names and numbers of `text` that `source` lacks."""
    return names_and_numbers(text) - vocabulary(source)


def vocabulary(text: str) -> set[str]:
    """A text's words, in the form that `names_and_numbers` gives."""
    return {_comparable(word) for word in set(words(text))}


def _comparable(word: str) -> str:
    word = plain(word).replace(",", "")
    number = re.match(r"[\d.:]+", word)
    return number.group().lstrip("0") or "0" if number else _NUMBER_WORDS.get(word, word)


def _is_dictionary_word(word: str) -> bool:
    import simplemma

    lower = plain(word)
    return "'" in lower or simplemma.is_known(lower, lang="en") and simplemma.lemmatize(lower, lang="en").islower()


def listed(items: Sequence[str]) -> str:
    """ "a", "a and b", "a, b and c"; with semicolons if the items hold commas."""
    if len(items) < 3:
        return " and ".join(items)
    if any(", " in re.sub(r"\(.*?\)", "", item) for item in items):
        return "; ".join(items[:-1]) + "; and " + items[-1]
    return ", ".join(items[:-1]) + " and " + items[-1]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def lowered(text: str) -> str:
    """A sentence's words as they would stand in the middle of one."""
    first = " ".join(words(text)[:1])
    is_name = names_and_numbers(first) or first.split("'")[0] == "I"
    opens_name = first.lower() not in FUNCTION_WORDS and re.match(r"\S+ [A-Z]", text)
    return text if is_name or opens_name else text[:1].lower() + text[1:]


def english_paragraphs(name: str, text: object, *, most_words: int) -> list[str]:
    """The paragraphs of a user's text, or an error if it is too long or no English prose."""
    check_text(name, text, characters=most_words * 20)
    assert isinstance(text, str)
    check_limit(f"words in {name.lower()}", len(text.split()), most_words)
    found = words(text)
    lower = [word for word in found if not word[0].isupper() and not word[0].isdigit()][:1000] or found[:1000]
    known = sum(word.isascii() and _is_dictionary_word(word) for word in lower)
    is_prose = len(found) < 60 or sum(word.lower() in FUNCTION_WORDS for word in found) > 0.12 * len(found)
    if not is_prose or known <= 0.6 * len(lower):
        raise InputError(f"{name} does not read as English prose. The models know only English sentences.")
    return paragraphs(text)


def has_phrase(text: str, phrase: str) -> bool:
    """Whether `text` has the words of `phrase` together and in order, in any inflection."""
    found, wanted = (
        [{lemma(word), plain(word), plain(word).removesuffix("ing")} for word in words(one)] for one in (text, phrase)
    )
    return any(
        all(a & b for a, b in zip(found[start:], wanted, strict=False)) for start in range(len(found) - len(wanted) + 1)
    )
