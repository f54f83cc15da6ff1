"""PPLM toward the words that are typical of a level."""

from functools import cache

from generators.decoding.attributes import Bag
from generators.decoding.network import Network
from generators.readability.prompt import encode
from generators.storage import asset, load_json

REACH = 0.3


@cache
def level_words(level: int) -> tuple[str, ...]:
    return tuple(load_json(asset("writer") / "bags.json")["levels"][level])


@cache
def level_bag(network: Network, level: int) -> Bag:
    return Bag([encode(network.tokenizer, " " + word) for word in level_words(level)], reach=REACH)
