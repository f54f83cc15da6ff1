"""A request for a summary, and what comes back. Importable without torch."""

from dataclasses import dataclass
from typing import Any

from generators.decoding.trace import PPLMSettings, Step
from generators.errors import InputError, check_choice, check_flag, check_number, phrase_list
from generators.settings import pplm_settings
from generators.summary.article import Article
from generators.summary.topics import Topic, topic_model

MOST_TOPIC_WORDS = 50
# In tokens: the summary does not end before the first, and ends with the sentence that passes the second.
LENGTHS = {"short": (20, 30), "medium": (56, 80), "long": (110, 150)}
PPLM = PPLMSettings(
    step=1.1, iterations=2, gamma=1.0, gm_scale=0.9, kl_scale=0.1, window=3, layers=1, every_token=False
)


@dataclass(frozen=True)
class SummaryRequest:
    article: Article
    topic: Topic
    strength: float
    length: str
    focus: bool
    pplm: PPLMSettings | None

    @property
    def is_steered(self) -> bool:
        return bool(self.strength and (self.focus or self.pplm))

    @classmethod
    def parse(
        cls,
        *,
        article: Any = None,
        topic: Any = None,
        words: Any = None,
        strength: Any = 1.0,
        length: Any = "medium",
        focus: Any = True,
        pplm: Any = True,
    ) -> "SummaryRequest":
        """With neither `topic` nor `words`, the topic is the article's strongest."""
        check_number("strength", strength, 0, 2)
        check_choice("length", length, LENGTHS)
        check_flag("focus", focus)
        settings = pplm_settings(pplm, PPLM)
        own = phrase_list("Topic words", words or (), most=MOST_TOPIC_WORDS)
        if own and topic:
            raise InputError("Give a topic or your own words, not both.")
        parsed = Article.parse(article)
        if own:
            chosen = Topic(", ".join(own[:3]) + ", …" * (len(own) > 3), own)
        else:
            chosen = topic_model().named(topic) if topic else topic_model().ranked(parsed.text)[0][0]
        return cls(parsed, chosen, float(strength), length, focus, settings)


@dataclass(frozen=True)
class Passage:
    text: str
    opens_paragraph: bool
    read: bool  # by the steered summary; a long article is not read whole
    focus: float  # the bias that was added to cross-attention


@dataclass(frozen=True, kw_only=True)
class Summary:
    text: str
    plain: str  # the unsteered summary
    topic: Topic
    passages: tuple[Passage, ...]
    steps: tuple[Step, ...]
    notice: str
    seconds: float
    done: bool
    # Measured when the run is done. Distributions and entropies are by "article", "plain" and "steered".
    entropy: float = 0.0
    entropies: dict[str, float] | None = None
    topic_names: tuple[str, ...] = ()
    distributions: dict[str, tuple[float, ...]] | None = None
    entropy_by_token: dict[str, tuple[float, ...]] | None = None
