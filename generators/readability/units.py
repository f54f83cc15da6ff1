"""Finds discourse units, their keyphrases and the connectives between them, in training text and in users' text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from generators.errors import check_limit
from generators.readability.relations import RELATIONS, wording
from generators.text import FUNCTION_WORDS, NEGATION, english_paragraphs, lemma, lowered, sentences, words

PERSONS = frozenset("i we you he she my our your his her him me us".split())
_SIGNALS = {connective: name for name, relation in RELATIONS.items() for connective in relation.connectives}
# Other spellings, and the connective of ours that each stands for.
_SPELLINGS = {
    ", because": " because", " but": ", but", ". But": ", but", ". However,": ", but", " whereas": ", whereas",
    ", while": ", whereas", " although": ", although", " even though": ", even though", " and then": ", and then",
    ", then": ", and then", ". So": ", so", ". So,": ", so",
    ", and so": ", so", ". Thus,": ". Therefore,", ". Then,": ". Then",
    ". Consequently,": ". As a result,", ". Furthermore,": ". Moreover,", ". Additionally,": ". In addition,",
    " in an effort to": " in order to", " in an attempt to": " in order to", " in a bid to": " in order to",
    " so as to": " in order to", ", so that": " so that", ". Afterwards,": ". After that,", ", when": " when",
}  # fmt: skip
_SUBJECT = r"(?= (?:the|a|an|it|they|he|she|we|you|I|there|this|these|many|some|most|his|her|their|its|people)\b)"
# Words that are connectives only in some company.
_COMPANY = {
    " to": r"(?= (?:avoid|prevent|protect|ensure|reduce|save|raise|improve|help|keep|find|allow|encourage|create)\b)",
    " by": r"(?= [a-z]{2,}ing\b)",
    " but": _SUBJECT,
    ", but": f"(?:{_SUBJECT}|(?= (?:[A-Z]|[a-z]+s )))",
    ", and": _SUBJECT,
    ", since": _SUBJECT,
    " while": _SUBJECT,
    ", so": _SUBJECT,
    ". So": _SUBJECT,
}
_CONNECTIVE = re.compile(
    "|".join(
        re.escape(form) + _COMPANY.get(form, "(?= )")
        for form in sorted([*_SIGNALS, *_SPELLINGS], key=len, reverse=True)
    )
)
# Words after which "to", "if" or "when" completes a phrase and starts no unit.
_INCOMPLETE = frozenset(
    """able ask attempt begin continue decide difficult easy effort enough expect fail find go hard have help hope how
    important know learn like likely manage need plan say see seem start sure tell time try want way wonder""".split()
)
_FRONTED = re.compile(r"(Because|If|When|Although|Even though) ([^,]+), (?!and|but|or|which|who)([^,]+)")


@dataclass(frozen=True)
class Unit:
    text: str  # without its connective and its closing punctuation
    connective: str = ""  # one of ours; empty if the text gave none

    @property
    def relation(self) -> str | None:
        return _SIGNALS.get(self.connective)

    @property
    def worded(self) -> str:
        return f"{wording(self.connective)} {self.text}".strip()


def split_units(paragraph: str) -> list[list[Unit]]:
    """The units of each sentence."""
    return [list(_units(sentence.rstrip(".!? "))) for sentence in sentences(paragraph)]


def _units(sentence: str) -> Iterator[Unit]:
    if fronted := _FRONTED.fullmatch(sentence):
        sentence = f"{fronted[3]} {fronted[1].lower()} {lowered(fronted[2])}"
    text, start, connective = ". " + sentence, 2, ""
    for match in _CONNECTIVE.finditer(text):
        if match.start():
            before, after = words(text[start : match.start()]), words(text[match.end() :])
            dangling = before and (
                before[-1] in FUNCTION_WORDS - {"it", "them", "up", "out"} or lemma(before[-1]) in _INCOMPLETE
            )
            if len(before) < 3 or len(after) < 2 or dangling or match.group().startswith("."):
                continue
            yield Unit(lowered(text[start : match.start()].strip(", ")), connective)
        start, connective = match.end() + 1, _SPELLINGS.get(match.group(), match.group())
    yield Unit(lowered(text[start:]), connective)


def keyphrases(text: str) -> list[str]:
    """The runs of content words, in order. Negations and persons count as content, so that none is made up."""
    runs: list[list[str]] = [[]]
    for token in text.replace("’", "'").split():
        word = token.strip(',;:()"“”‘!?')
        is_content = (
            word.lower() not in FUNCTION_WORDS or word.lower() in PERSONS or NEGATION.search(word) or word == "US"
        )
        if is_content and words(word):
            runs[-1].append(word)
        if not is_content or not token.endswith(word):
            runs.append([])
    return [" ".join(run) for run in runs if run]


def outline(text: object, *, most: int) -> tuple[list[list[str]], list[str]]:
    """A short text as keyphrases and relations. Units that no connective relates become a list."""
    paragraphs = english_paragraphs("The text", text, most_words=40 * most)
    units = [
        unit for paragraph in paragraphs for sentence in split_units(paragraph) for unit in sentence if words(unit.text)
    ]
    check_limit("parts in this text", len(units), most)
    return [keyphrases(unit.text) or [unit.text] for unit in units], [unit.relation or "list" for unit in units[1:]]
