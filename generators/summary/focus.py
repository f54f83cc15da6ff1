"""How likely each word of an article is to stand in a summary of it.

The weights are two logistic regressions learned from NEWTS, one that is told the topic and one that is not.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from generators import meaning
from generators.storage import asset, load_json
from generators.summary.article import Article
from generators.summary.topics import Topic, Vector, topic_model
from generators.text import FUNCTION_WORDS, lemma, lemmas, names_and_numbers, words, zipf

Features = dict[str, Vector]  # each with a value for every word
LEAST_LIKENESS = 0.3  # without a word of the topic, some sentence must be this like it
SHORTLIST = 24  # sentences whose likeness is measured
FEWEST_WORDS = 5  # in such a sentence
PADDING = 5  # words added to a sentence's length, so that a very short one is not the densest
SPEAKERS = frozenset("i we you my our".split())


class Reading:
    """An article as the words that each sentence has, and what can be measured before the topic is known."""

    def __init__(self, article: Article) -> None:
        self.sentences = article.sentences
        self.lemmas = [lemmas(sentence) for sentence in article.sentences]
        counts = Counter(word for found in self.lemmas for word in found)
        self.words = list(counts)
        self.index = {word: column for column, word in enumerate(self.words)}
        pairs = [(row, self.index[word]) for row, found in enumerate(self.lemmas) for word in dict.fromkeys(found)]
        self.rows, self.columns = np.array(pairs).T
        self.lengths = np.array([len(found) for found in self.lemmas])
        self.spread = np.bincount(self.columns)
        self.vectors = meaning.word_vectors(self.words)
        self.general = self._general(np.log(list(counts.values())))

    def _general(self, count: Vector) -> Features:
        place = np.arange(len(self.sentences)).clip(max=40)
        first = -self.highest(-place)
        common = np.array([zipf(word) for word in self.words])
        function = np.array([word in FUNCTION_WORDS for word in self.words])
        names = {lemma(word) for sentence in self.sentences for word in words(sentence)[1:] if word[0].isupper()}
        shared = standard(self.density(np.log(self.spread) * (7 - common).clip(min=1) * ~function))
        features = {
            "count": count,
            "sentences": np.log(self.spread),
            "common": common,
            "very common": (common - 6).clip(min=0),
            "common, count": common * count,
            "function word": function,
            "function word, count": function * count,
            "name": [word in names for word in self.words],
            "number": [word[0].isdigit() for word in self.words],
            "of speech": [word in SPEAKERS or word in ("say", "tell") for word in self.words],
            "first place": np.log1p(first),
            "in the first sentence": first == 0,
            "in the lead": first < 3,
            "early": self.mean(1 / (1 + place)),
            "early, summed": np.log(self.mean(1 / (1 + place)) * self.spread),
            "article length": np.full(len(self.words), np.log(min(len(self.sentences), 80))),
            "central, highest": self.highest(shared),
            "central": self.mean(shared),
            "central, summed": np.log(self.mean(np.exp(shared)) * self.spread),
            "first person": self.mean([bool(SPEAKERS.intersection(found)) for found in self.lemmas]),
            "unfinished": self.mean([text.endswith(" .") or text[-1].isalnum() for text in self.sentences]),
            "short": self.mean(self.lengths < 9),
            "among names": self.mean(standard(np.log1p([len(names_and_numbers(text)) for text in self.sentences]))),
        }
        return {name: np.asarray(values, dtype=float) for name, values in features.items()}

    def topical(self, topic: Topic) -> Features:
        model, wanted = topic_model(), sorted(set(lemmas(" ".join(topic.words))) - FUNCTION_WORDS) or topic.words
        aim = model.distribution(" ".join(topic.words))
        rivals = (model.distribution(" ".join(self.sentences)) * (1 - aim / aim.max())) ** 2  # the other topics here
        by_topic = np.array([aim, rivals / (rivals.sum() + 1e-9)]) @ (model.words / model.words.sum(0))
        lda, rival = np.array([by_topic[:, model.index[w]] if w in model.index else (0, 0) for w in self.words]).T
        own = np.isin(self.words, wanted) * 1.0
        likeness = self.vectors @ meaning.word_vectors(wanted).mean(0)
        likeness = standard(likeness).clip(max=6) / 4  # a short bag's words are more like it than a long one's
        around = np.pad(standard(self.density(lda + own + likeness.clip(min=0) ** 2)).clip(max=5), 1)
        by_sentence = {
            "hits": np.sqrt(self.hits(topic)),
            "rare hits": np.sqrt(self.total(own / np.sqrt(self.spread))),
            "lda": self.density(lda),
            "likeness": self.density(likeness.clip(min=0) ** 2),
        }
        features = {"in the bag": own, "lda": lda, "likeness": likeness}
        features |= {"rival": rival, "sentences' rival": self.mean(standard(self.density(rival)))}
        features |= {"sentence before": self.mean(around[:-2]), "sentence after": self.mean(around[2:])}
        for name, values in by_sentence.items():
            scaled = standard(values).clip(max=6)
            features |= {f"sentences' {name}": self.mean(scaled), f"sentences' {name}, highest": self.highest(scaled)}
        return features

    def hits(self, topic: Topic) -> Vector:
        """How many of the topic's words and phrases each sentence has."""
        phrases = {f" {' '.join(lemmas(phrase))} " for phrase in topic.words}
        texts = (f" {' '.join(found)} " for found in self.lemmas)
        return np.array([sum(phrase in text for phrase in phrases) for text in texts], dtype=float)

    def total(self, by_word: Vector) -> Vector:
        """For each sentence, the sum over its words."""
        return np.bincount(self.rows, by_word[self.columns], len(self.sentences)).astype(float)

    def density(self, by_word: Vector) -> Vector:
        dense: Vector = self.total(by_word) / (self.lengths + PADDING)
        return dense

    def columns_of(self, text: str) -> list[int]:
        return sorted({self.index[word] for word in lemmas(text) if word in self.index})

    def density_of(self, text: str, by_word: Vector) -> float:
        return float(by_word[self.columns_of(text)].sum() / (len(words(text)) + PADDING))

    def mean(self, by_sentence: Sequence[float] | np.ndarray) -> Vector:
        """For each word, the mean over its sentences."""
        means: Vector = np.bincount(self.columns, np.asarray(by_sentence, dtype=float)[self.rows]) / self.spread
        return means

    def highest(self, by_sentence: np.ndarray) -> Vector:
        found = np.full(len(self.words), -np.inf)
        np.maximum.at(found, self.columns, by_sentence[self.rows])
        return found


def standard(values: Vector) -> Vector:
    scaled: Vector = (values - values.mean()) / (values.std() + 1e-6)
    return scaled


@cache
def weights() -> dict[str, dict[str, float]]:
    return dict(load_json(asset("focus.json"))["weights"])


def chances(features: Features, regression: str) -> Vector:
    """Each word's probability of standing in the summary."""
    own = weights()[regression]
    odds = own["intercept"] + np.sum([own.get(name, 0) * values for name, values in features.items()], axis=0)
    found: Vector = 1 / (1 + np.exp(-odds))
    return found


def is_about(reading: Reading, topic: Topic, gain: Vector) -> bool:
    """Whether the article says anything on the topic. In a long bag, a stray word or two is chance.

    `gain` is how much likelier the topic makes each word.
    """
    hits = reading.hits(topic).sum()
    if hits and len(topic.words) <= 5 or 0.04 * hits >= LEAST_LIKENESS:
        return True
    # A byline or a lone word is a little like everything.
    ranked = [index for index in np.argsort(-reading.density(gain)) if reading.lengths[index] >= FEWEST_WORDS]
    shortlist = [reading.sentences[index] for index in ranked[:SHORTLIST]]
    bag, *vectors = meaning.embed([", ".join(topic.words[:15]), *shortlist])
    return bool(max((vector @ bag for vector in vectors), default=0) + 0.04 * hits >= LEAST_LIKENESS)
