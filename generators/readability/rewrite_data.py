"""Sentence pairs that teach simplification, from open corpora or from Newsela."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from generators.errors import InputError
from generators.readability.easier import unaccounted
from generators.readability.edits import Edit
from generators.readability.levels import grade
from generators.storage import asset, read_corpus
from generators.text import NEGATION, SENTENCE_END, content_words, paragraphs, sentences, unsupported, words
from generators.wholeness import is_whole

Pair = tuple[str, str]
ASSET_HELD_OUT = 100  # the first sentences of ASSET dev are kept for tuning


def written_pairs() -> list[Pair]:
    """Our own examples, model-written: each is as easy as it can be made with nothing lost."""
    files = sorted(asset("corpus").glob("rewrites-*.txt"))
    lines = (line.partition(" => ") for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [(original, rewrite) for original, _, rewrite in lines if rewrite and rewrite != original]


def open_pairs(data: Path) -> list[Pair]:
    """The two easiest faithful rewrites of each sentence."""
    records = read_corpus(data, "readability/asset", "dev")[ASSET_HELD_OUT:]
    pairs = [(record["complex"], simple) for record in records for simple in record["simple"]]
    for record in read_corpus(data, "readability/onestop_sentences", "train"):
        versions = [
            record["levels"][name] for name in ("advanced", "intermediate", "elementary") if name in record["levels"]
        ]
        pairs.append((versions[0], versions[-1]))
    for record in read_corpus(data, "readability/onestop_paragraphs", "train"):
        if {"advanced", "elementary"} <= record["levels"].keys():
            pairs += aligned(record["levels"]["advanced"], record["levels"]["elementary"])
    for record in read_corpus(data, "readability/swipe"):
        pairs += aligned(record["complex"], record["simple"][0])
    rewrites = defaultdict(list)
    for original, rewrite in dict.fromkeys(pairs):
        if teaches(original, rewrite):
            rewrites[original].append(rewrite)
    return [(original, rewrite) for original, own in rewrites.items() for rewrite in sorted(own, key=grade)[:2]]


def newsela_articles(folder: Path) -> list[list[str]]:
    """The versions of each English article, hardest first."""
    index = folder / "articles_metadata.csv"
    if not index.is_file():
        raise InputError(f"{index} is missing: give the folder that holds it and articles/.")
    versions: dict[str, dict[int, str]] = defaultdict(dict)
    with index.open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines):
            if row["language"] == "en":
                text = (folder / "articles" / row["filename"]).read_text(encoding="utf-8")
                versions[row["slug"]][int(row["version"])] = text
    return [[text for _, text in sorted(article.items())] for article in versions.values()]


def newsela_pairs(folder: Path) -> list[Pair]:
    found = (pair for hardest, *rest in newsela_articles(folder) for text in rest for pair in aligned(hardest, text))
    return [pair for pair in found if teaches(*pair)]


def aligned(hard: str, easy: str) -> Iterator[Pair]:
    """Each hard sentence with the run of up to three easy ones that shares most of its content."""
    targets = [sentence for paragraph in paragraphs(easy) for sentence in sentences(paragraph)]
    runs = [" ".join(targets[start : start + size]) for size in (1, 2, 3) for start in range(len(targets) - size + 1)]
    contents = [content_words(run) for run in runs]
    for sentence in (sentence for paragraph in paragraphs(hard) for sentence in sentences(paragraph)):
        own = content_words(sentence)
        overlaps = [len(own & other) / (len(own | other) or 1) for other in contents]
        if overlaps and max(overlaps) >= 0.5:
            yield sentence, runs[overlaps.index(max(overlaps))]


def teaches(original: str, rewrite: str) -> bool:
    """Whether a pair is a whole, faithful rewrite and no near-copy."""
    if not (6 <= len(words(original)) <= 60 and rewrite[:1].isupper() and SENTENCE_END.search(rewrite)):
        return False
    edit = Edit.between(original, rewrite)
    near_copy = edit.sentences == 1 and edit.kept > 0.94 and edit.length > 0.9
    same_polarity = bool(NEGATION.search(original)) == bool(NEGATION.search(rewrite))
    same_names = not unsupported(rewrite, original) and not unsupported(original, rewrite)
    lost, added = map(len, unaccounted(original, rewrite))
    faithful = same_polarity and same_names and lost <= min(added + 1, 3) and added <= min(lost + 1, 3)
    return faithful and not near_copy and grade(rewrite) < grade(original) and all(map(is_whole, sentences(rewrite)))
