"""Fits an LDA model with PPMI bags, on the news corpora or on a folder of the user's documents."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from tqdm import tqdm

from generators import documents
from generators.errors import InputError
from generators.storage import read_corpus
from generators.summary.topics import Topic, TopicModel
from generators.text import FUNCTION_WORDS, lemma, lemmas, words, zipf

BAG_SIZE = 30
FEWEST_DOCUMENTS = 10
_SPORT = frozenset("league striker midfielder goal premier manager club season match coach tournament champion".split())
_EMPTY = frozenset(
    """pictured picture scroll video mailonline click caption image photo reveal add claim
    believe describe continue remain include appear accord spokesman yesterday today dont thing really
    something anything nothing everything someone everyone lot bit three four five six seven eight nine
    ten per cent ago able actually""".split()
)


def train(data: Path, out: Path, *, seed: int = 0, counts: Sequence[int] | None = None) -> None:
    """Fits a model for each number of topics in `counts`, and keeps the most coherent."""
    shipped = (data / "summarization").is_dir()
    cased, lower = _news(data, random.Random(seed)) if shipped else (_own_documents(data), [])
    kept = _common_words(cased)
    texts = [[word for word in lemmas(text) if word in kept] for text in tqdm([*cased, *lower], "Reading")]
    random.Random(seed).shuffle(texts)
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=max(2, len(texts) // 600), no_above=0.16 if shipped else 0.7)
    if len(dictionary) < 20:
        raise InputError("These documents share too few words to have topics. Give more, or longer ones.")
    # A word counts at most three times in a document, so that no single story makes a topic.
    corpus = [[(word, min(count, 3)) for word, count in dictionary.doc2bow(text)] for text in texts]
    fitted = []
    for count in counts or ((32,) if shipped else sorted({max(2, min(n, len(texts) // 5)) for n in (5, 10, 20)})):
        lda = LdaModel(
            corpus,
            count,
            dictionary,
            passes=max(15, 2000 // len(texts)),
            alpha=[0.05] * count,
            eta=0.05,
            random_state=seed,
            eval_every=None,
        )
        score = CoherenceModel(lda, corpus=corpus, coherence="u_mass", topn=10).get_coherence()
        print(f"{count} topics: coherence (UMass) {score:.3f}")
        fitted.append((score, lda))
    lda = max(fitted, key=lambda pair: pair[0])[1]
    vocabulary = [dictionary[column] for column in range(len(dictionary))]
    in_topic, overall = lda.get_topics(), lda.state.get_lambda().sum(0) / lda.state.get_lambda().sum()
    # Raw PPMI favours rare words, so it is weighted by the word's probability in the topic.
    best = np.argsort(-in_topic * np.log(in_topic / overall).clip(min=0), axis=1)[:, :BAG_SIZE]
    bags = [tuple(vocabulary[column] for column in row) for row in best]
    TopicModel((Topic(", ".join(bag[:3]), bag) for bag in bags), vocabulary, lda.expElogbeta, lda.alpha).save(out)


def _news(data: Path, rng: random.Random) -> tuple[list[str], list[str]]:
    """Cased and lower-cased texts, with sport thinned out and with science and general prose added."""
    cased = [
        r["article"]
        for name in ("cnndm_train", "bbc_news", "wikinews")
        for r in read_corpus(data, f"summarization/{name}")
    ]
    cased += [r["levels"]["advanced"] for r in read_corpus(data, "readability/onestop_documents", "train")]
    cased += [r["complex"] for r in read_corpus(data, "readability/swipe") if len(r["complex"]) > 500]
    lower = [r["article"] for r in read_corpus(data, "summarization/cnndm_lda_lowercased")]
    lower = [text for text in lower if len(_SPORT & set(text.split())) < 3 or rng.random() < 0.15]
    return cased, lower


def _own_documents(folder: Path) -> list[str]:
    paths = sorted(
        path for path in folder.rglob("*") if path.suffix.lower() in documents.SUFFIXES and path.name[0] not in ".~"
    )
    if len(paths) < FEWEST_DOCUMENTS:
        raise InputError(
            f"Found {len(paths)} documents ({', '.join(documents.SUFFIXES)}) in {folder}; topics need "
            f"{FEWEST_DOCUMENTS}."
        )
    return [documents.document_text(path) for path in paths]


def _common_words(cased: Sequence[str]) -> set[str]:
    """The lemmas that are mostly written in lower case: this leaves out names."""
    every: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for word, count in Counter(word for text in cased for word in words(text) if word.isalpha()).items():
        every[lemma(word)] += count
        lower[lemma(word)] += count * word.islower()
    found = {
        word
        for word, count in every.items()
        if lower[word] > 0.4 * count and len(word) > 2 and word.isalpha() and zipf(word) < 5.9
    }
    return found - FUNCTION_WORDS - _EMPTY
