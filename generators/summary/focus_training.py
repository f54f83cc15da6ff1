"""Learns the focus weights: from a word's features, whether the summary that a person wrote for the topic has it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit
from tqdm import tqdm

from generators.storage import read_corpus, save_json
from generators.summary.article import Article
from generators.summary.focus import Features, Reading
from generators.summary.topics import Topic
from generators.text import lemmas


def train(data: Path, out: Path, *, articles: int | None = None) -> None:
    general, topical, used = [], [], []
    for record in tqdm(read_corpus(data, "summarization/newts_train_partial")[:articles], "Articles"):
        reading = Reading(Article.parse(record["article"]))
        for topic in record["topics"]:
            general.append(reading.general)
            topical.append(reading.general | reading.topical(Topic("", tuple(topic["words"]))))
            used += np.isin(reading.words, lemmas(topic["summary"])).tolist()
    save_json(out, {"weights": {"general": _regression(general, used), "topical": _regression(topical, used)}})


def _regression(examples: Sequence[Features], labels: Sequence[bool]) -> dict[str, float]:
    """Logistic, with a unit ridge, by Newton's method."""
    x = np.concatenate([np.stack(list(features.values()), 1) for features in examples])
    x = np.c_[x, np.ones(len(x))]
    fitted = np.zeros(x.shape[1])
    for _ in range(10):
        p = expit(x @ fitted)
        fitted -= np.linalg.solve((x.T * p * (1 - p)) @ x + np.eye(len(fitted)), x.T @ (p - labels) + fitted)
    return dict(zip([*examples[0], "intercept"], fitted.round(4).tolist(), strict=True))
