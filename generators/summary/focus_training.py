"""Learns the focus weights: a ridge regression from a sentence's features to its overlap with the topic's summary."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from generators.storage import read_corpus, save_json
from generators.summary.article import Article
from generators.summary.focus import Reading, standard
from generators.summary.topics import Topic
from generators.text import FUNCTION_WORDS, lemmas


def train(data: Path, out: Path, *, articles: int | None = None) -> None:
    rows, targets = [], []
    for record in tqdm(read_corpus(data, "summarization/newts_train_partial")[:articles], "Articles"):
        reading = Reading(Article.parse(record["article"]))
        for topic in record["topics"]:
            features = reading.features(Topic("", tuple(topic["words"])))
            rows.append(np.stack([standard(values) for values in features.values()], 1))
            wanted = set(lemmas(topic["summary"])) - FUNCTION_WORDS
            overlaps = [len(wanted & set(found)) / (len(set(found) - FUNCTION_WORDS) + 8) for found in reading.lemmas]
            targets.append(standard(np.array(overlaps)))
    x, y = np.concatenate(rows), np.concatenate(targets)
    fitted = np.linalg.solve(x.T @ x + 100 * np.eye(x.shape[1]), x.T @ y)
    save_json(out, {"weights": dict(zip(features, fitted.round(4).tolist(), strict=True))})
