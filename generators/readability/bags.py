"""PPLM toward the words that are typical of a level, or that are easier than a sentence's."""

from collections import defaultdict
from functools import cache

import wordfreq

from generators.decoding.attributes import Bag
from generators.decoding.network import Network
from generators.readability.easier import lexicon, replaceable
from generators.readability.prompt import encode
from generators.storage import asset, load_json
from generators.text import FUNCTION_WORDS, content_words, lemma

REACH = 0.3


@cache
def level_words(level: int) -> tuple[str, ...]:
    return tuple(load_json(asset("writer") / "bags.json")["levels"][level])


@cache
def level_bag(network: Network, level: int) -> Bag:
    return Bag([encode(network.tokenizer, " " + word) for word in level_words(level)], reach=REACH)


def easier_bag(network: Network, sentence: str) -> Bag | None:
    own = content_words(sentence) | FUNCTION_WORDS
    found = sorted({form for forms in easier_forms(sentence).values() for form in forms if lemma(form) not in own})
    return Bag([encode(network.tokenizer, " " + form) for form in found], reach=REACH) if found else None


def easier_forms(sentence: str) -> dict[str, list[str]]:
    """For each hard word of a sentence, the first words of its easier equals, in every common form."""
    return {
        word: [form for equal in lexicon()[lemma(word)] for form in common_forms().get(equal[0], ())]
        for word in replaceable(sentence)
    }


@cache
def common_forms() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in wordfreq.top_n_list("en", 10_000):
        found[lemma(word)].append(word)
    return dict(found)
