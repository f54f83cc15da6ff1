"""A fitted LDA model: its named topics, their bags, and deterministic inference. Importable without torch."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from generators.errors import InputError, shown
from generators.storage import asset, load_json, save_json
from generators.text import lemmas

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Topic:
    name: str
    words: tuple[str, ...]  # its bag, best first


class TopicModel:
    def __init__(self, topics: Iterable[Topic], vocabulary: Iterable[str], words: Vector, prior: Vector) -> None:
        """`words`, `(topics, vocabulary)`, is exp E[log p(word | topic)]; `prior` is the Dirichlet's alpha."""
        self.topics, self.words, self.prior = tuple(topics), words, prior
        self.index = {word: column for column, word in enumerate(vocabulary)}

    def named(self, name: object) -> Topic:
        for topic in self.topics:
            if isinstance(name, str) and topic.name.casefold() == name.strip().casefold():
                return topic
        raise InputError(f"There is no topic {shown(name)}. `steerlight topics` lists them; or give your own words.")

    def columns(self, text: str) -> list[int]:
        return [self.index[word] for word in lemmas(text) if word in self.index]

    def distribution(self, text: str) -> Vector:
        """LDA's variational inference, from an even start where gensim's is random."""
        from scipy.special import digamma

        counts = Counter(self.columns(text))
        words, times = self.words[:, list(counts)], np.array(list(counts.values()))
        gamma = self.prior + times.sum() / len(self.prior)
        for _ in range(100):
            weights = np.exp(digamma(gamma))
            gamma, before = self.prior + weights * (words @ (times / (weights @ words + 1e-100))), gamma
            if np.abs(gamma - before).mean() < 1e-3:
                break
        share: Vector = gamma / gamma.sum()
        return share

    def ranked(self, text: str) -> list[tuple[Topic, float]]:
        return sorted(zip(self.topics, self.distribution(text).tolist(), strict=True), key=lambda pair: -pair[1])

    def save(self, folder: Path) -> None:
        topics = [{"name": topic.name, "words": topic.words} for topic in self.topics]
        save_json(folder / "topics.json", {"topics": topics, "vocabulary": list(self.index)})
        save_file(
            {"words": np.ascontiguousarray(self.words, dtype=np.float32), "prior": self.prior.astype(np.float32)},
            folder / "lda.safetensors",
        )

    @classmethod
    def open(cls, folder: Path) -> "TopicModel":
        content, arrays = load_json(folder / "topics.json"), load_file(folder / "lda.safetensors")
        topics = (Topic(topic["name"], tuple(topic["words"])) for topic in content["topics"])
        return cls(topics, content["vocabulary"], arrays["words"].astype(float), arrays["prior"].astype(float))


@cache
def topic_model() -> TopicModel:
    return TopicModel.open(asset("topics"))


def entropy(distribution: Vector) -> float:
    """In nats."""
    return float(-(distribution * np.log(distribution)).sum())


def listing() -> list[dict[str, Any]]:
    """The topics' names and words."""
    return [{"name": topic.name, "words": list(topic.words)} for topic in topic_model().topics]
