"""A judge of relations that shares nothing with the steering classifier: logistic regression on words."""

from collections.abc import Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from generators.text import words


class Judge:
    def __init__(self, examples: Sequence[tuple[str, str, str]]) -> None:
        """`examples` holds two spans and their relation."""
        self.model = make_pipeline(DictVectorizer(), LogisticRegression(C=3, class_weight="balanced", max_iter=300))
        self.model.fit([_features(left, right) for left, right, _ in examples], [name for _, _, name in examples])

    def __call__(self, spans: Sequence[tuple[str, str]]) -> list[str]:
        return [str(name) for name in self.model.predict([_features(left, right) for left, right in spans])]


def _features(left: str, right: str) -> dict[str, float]:
    found = words(right.lower())
    names = [f"opens {' '.join(found[:size])}" for size in (1, 2, 3)] + [f"early {word}" for word in found[:4]]
    names += [f"joint {left[-1] if not left[-1].isalnum() else ''}", f"before {words(left.lower())[-1:]}"]
    return dict.fromkeys((f"has {word}" for word in found), 0.3) | dict.fromkeys(names, 1.0)
