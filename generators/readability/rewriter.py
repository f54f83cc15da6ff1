"""Rewrites a text at a level: each hard sentence, then what is still too hard, as long as the meaning holds."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from generators import models
from generators.decoding.network import Network
from generators.decoding.trace import Step
from generators.readability import candidates, critic, levels
from generators.readability.bags import common_forms
from generators.readability.easier import lexicon
from generators.readability.edits import Attempt, attempts
from generators.readability.records import LEVEL_PPLM, Change, RewriteRequest, Rewriting
from generators.text import SENTENCE_END, sentences, words

SENTENCES = 10  # in a batch
PASSES = 5  # the most over one sentence
PIECE_TRIES = 2  # and over a sentence of its rewrite
LONGEST = 600  # characters in a sentence that the model is given
_MARKER = re.compile(r"(?:[-*•>]|\d{1,2}[.)]) ")


@dataclass(frozen=True)
class Piece:
    """One or more sentences of the text as it stands, with the steps that wrote them."""

    text: str
    steps: tuple[Step, ...]
    failures: int = 0  # passes that found nothing better for it
    refused: tuple[candidates.Judged, ...] = ()  # their candidates, of which the critic was not sure enough

    def has_attempts(self, level: int) -> bool:
        return bool(attempts(self.text, level, self.failures))

    def attempts(self, level: int) -> list[Attempt]:
        banned = frozenset(verdict.pair(load().tokenizer, one.text) for one, verdict in self.refused)
        return [replace(one, banned=banned) for one in attempts(self.text, level, self.failures)]


@dataclass
class Job:
    marker: str  # of a list item
    original: str
    paragraph: int
    pieces: list[Piece]
    passes: int = 0

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


def load() -> Network:
    critic.load(), common_forms(), lexicon()
    return models.trained_network("rewriter", steered_layers=LEVEL_PPLM.layers)


def generate(request: RewriteRequest) -> Iterator[Rewriting]:
    """The text so far as sentences are finished, and last with `done` set."""
    if request.level:
        load()
    began = time.perf_counter()
    jobs = list(_jobs(request))
    before = levels.grade("\n".join(request.paragraphs))
    record, waiting = _record(request, jobs, 0, before, began), list(range(len(jobs)))
    while waiting := [index for index in waiting if _hard_pieces(jobs[index], request.level)]:
        if waiting[0] > len(record.sentences):
            record = _record(request, jobs, waiting[0], before, began)
        for _ in _improve(request, [jobs[index] for index in waiting[:SENTENCES]]):
            yield record  # often nothing new, but the caller can stop here
    yield _record(request, jobs, len(jobs), before, began)


def _jobs(request: RewriteRequest) -> Iterator[Job]:
    for number, paragraph in enumerate(request.paragraphs):
        marker = found.group() if request.level and (found := _MARKER.match(paragraph)) else ""
        for index, sentence in enumerate(sentences(paragraph.removeprefix(marker)) if request.level else [paragraph]):
            yield Job("" if index else marker, sentence, number, [Piece(sentence, (Step(" " + sentence),))])


def _is_hard(text: str, level: int) -> bool:
    """Headings and other lines that are no sentences never are."""
    is_prose = level and SENTENCE_END.search(text) and len(words(text)) >= 6
    return bool(is_prose and levels.excess(text, level) > 0)


def _hard_pieces(job: Job, level: int) -> list[Piece]:
    """What the next pass rewrites. A rewrite of a rewrite drifts, so only the easiest level asks for one."""
    is_enough = level < 4 or levels.grade(job.text) <= levels.BANDS[level].high
    if job.passes >= PASSES or job.text != job.original and is_enough:
        return []
    fitting = (piece for piece in job.pieces if len(piece.text.encode()) <= LONGEST)
    fresh = (piece for piece in fitting if piece.text == job.original or piece.failures < PIECE_TRIES)
    return [piece for piece in fresh if _is_hard(piece.text, level) and piece.has_attempts(level)]


def _improve(request: RewriteRequest, jobs: Sequence[Job]) -> Iterator[None]:
    """Replaces each piece that is too hard by its best candidate, if one passes the checks."""
    hard = [(job, piece) for job in jobs for piece in _hard_pieces(job, request.level)]
    tries = [(piece.text, piece.attempts(request.level)) for _, piece in hard]
    found = yield from candidates.write(load(), request, tries)
    judged = candidates.judged(request, [piece.text for _, piece in hard], found)
    for (job, piece), own in zip(hard, judged, strict=True):
        tried = replace(piece, failures=piece.failures + 1, refused=(*piece.refused, *own))
        is_last = piece.text == job.original and not tried.has_attempts(request.level)
        best = candidates.choose(piece.text, tried.refused, request.level, is_last=is_last)
        at = job.pieces.index(piece)
        job.pieces[at : at + 1] = _pieces(best.text, best.steps) if best else [tried]
    for job in jobs:
        job.passes += 1


def _pieces(text: str, steps: Sequence[Step]) -> list[Piece]:
    """A piece for each sentence, with the steps that wrote it."""
    parts = sentences(text)
    ends = list(accumulate(len("".join(part.split())) for part in parts))
    reached = list(accumulate(len("".join(step.token.split())) for step in steps))
    return [
        Piece(part, tuple(step for step, at in zip(steps, reached, strict=True) if start < at <= end))
        for part, start, end in zip(parts, [0, *ends], ends, strict=False)
    ]


def _record(request: RewriteRequest, jobs: Sequence[Job], finished: int, before: float, began: float) -> Rewriting:
    changes, paragraphs = [], dict[int, list[str]]()
    for job in jobs[:finished]:
        too_hard = _is_hard(job.text, request.level) and levels.grade(job.text) > levels.BANDS[request.level].high
        state = "rewritten" if job.text != job.original else "kept" if too_hard else "easy"
        changes.append(Change(job.marker + job.original, job.marker + job.text, state, job.paragraph))
        paragraphs.setdefault(job.paragraph, []).append(job.marker + job.text)
    text = "\n\n".join(map(" ".join, paragraphs.values()))
    kept = sum(change.state == "kept" for change in changes)
    return Rewriting(
        text=text,
        sentences=tuple(changes),
        total=len(jobs),
        level=request.level,
        grade=round(levels.grade(text), 2),
        original_grade=round(before, 2),
        hard_words=tuple(dict.fromkeys(levels.hard_words(text, request.level))),
        steps=tuple(step for job in jobs[:finished] for piece in job.pieces for step in piece.steps),
        notice=f"{kept} of {len(jobs)} sentences stand unchanged: no simpler version kept the meaning." if kept else "",
        seconds=time.perf_counter() - began,
        done=finished == len(jobs),
    )
