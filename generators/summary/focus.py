"""Scores each sentence by how much a summary on the topic would draw on it. The weights are learned from NEWTS."""

from collections import Counter
from functools import cache

import numpy as np

from generators.meaning import embed
from generators.storage import asset, load_json
from generators.summary.article import Article
from generators.summary.topics import Topic, Vector, topic_model
from generators.text import FUNCTION_WORDS, lemmas, names_and_numbers, zipf

TOPICAL = ("likeness", "neighbours", "hits", "any hit", "lda", "likeness at the lead")
LEAST_LIKENESS = 0.3  # without a word of the topic, some sentence must be this like it


class Reading:
    """What can be measured of an article before the topic is known."""

    def __init__(self, article: Article) -> None:
        self.sentences = article.sentences
        self.vectors = embed(article.sentences)
        self.lemmas = [lemmas(sentence) for sentence in article.sentences]
        self.place = np.arange(len(self.sentences)).clip(max=40)
        content = [set(found) - FUNCTION_WORDS for found in self.lemmas]
        spread = Counter(word for found in content for word in found)
        lengths = np.array([len(found) for found in self.lemmas])
        self.general = {
            "centrality": self.vectors @ self.vectors.mean(0),
            "like the lead": self.vectors @ self.vectors[:3].mean(0),
            "shared words": [
                sum(np.log(spread[w]) * max(7 - zipf(w), 1) for w in sorted(found)) / (len(found) + 3)
                for found in content
            ],
            "first": self.place == 0,
            "early": 1 / (1 + self.place),
            "place": np.log1p(self.place),
            "length": np.log1p(lengths),
            "short": lengths < 9,
            "first person": [bool({"i", "we", "you", "my", "our"} & set(found)) for found in self.lemmas],
            "quotation": [sentence[0] in "\"'“‘" for sentence in self.sentences],
            "unfinished": [sentence.endswith(" .") or sentence[-1].isalnum() for sentence in self.sentences],
            "names": np.log1p([len(names_and_numbers(sentence)) for sentence in self.sentences]),
        }

    def hits(self, topic: Topic) -> Vector:
        """How many of the topic's words and phrases each sentence has."""
        phrases = {f" {' '.join(lemmas(phrase))} " for phrase in topic.words}
        return np.array(
            [sum(phrase in text for phrase in phrases) for text in (f" {' '.join(found)} " for found in self.lemmas)],
            dtype=float,
        )

    def features(self, topic: Topic) -> dict[str, Vector]:
        model, hits = topic_model(), self.hits(topic)
        likeness = self.vectors @ embed([", ".join(topic.words[:15])])[0]
        of_topic = model.distribution(" ".join(topic.words)) @ (model.words / model.words.sum(0))
        columns = [[model.index[word] for word in found if word in model.index] for found in self.lemmas]
        topical = {
            "likeness": likeness,
            "neighbours": np.convolve(np.pad(likeness, 1, mode="edge"), [0.5, 0, 0.5], "valid"),
            "hits": np.sqrt(hits) if hits.any() else likeness.clip(min=0) ** 2,  # the article has other words for it
            "any hit": hits > 0,
            "lda": [of_topic[found].sum() / (len(found) + 3) for found in columns],
            "likeness at the lead": standard(likeness) / np.sqrt(1 + self.place),
        }
        return {name: np.asarray(values, dtype=float) for name, values in (self.general | topical).items()}


def standard(values: Vector) -> Vector:
    scaled: Vector = (values - values.mean()) / (values.std() + 1e-6)
    return scaled


def is_about(features: dict[str, Vector], topic: Topic) -> bool:
    """Whether the article says anything on the topic. In a long bag, a stray word or two is chance."""
    likeness, hits = features["likeness"].max(), (features["any hit"] * features["hits"] ** 2).sum()
    enough = len(topic.words) <= 5 or likeness + 0.04 * hits >= LEAST_LIKENESS
    return bool(likeness >= LEAST_LIKENESS or hits > 0 and enough)


@cache
def weights() -> dict[str, float]:
    return dict(load_json(asset("focus.json"))["weights"])


def scores(features: dict[str, Vector], *, topical: float) -> Vector:
    """Standard scores. `topical` scales the features that depend on the topic; at 0 the score is plain importance."""
    parts = [
        weight * (topical if name in TOPICAL else 1) * standard(features[name]) for name, weight in weights().items()
    ]
    return standard(np.sum(parts, axis=0))
