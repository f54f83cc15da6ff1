"""Writes biographies. The paragraphs of one person, or of several, are the rows of a batch."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from generators import models
from generators.biography.facts import Fact, Person, plan
from generators.biography.head import CellHead
from generators.biography.prompt import Prompt
from generators.biography.records import Biography, BiographyRequest, CellResult, Sentence, joined
from generators.biography.shrinking import Paragraph
from generators.biography.table import Cell
from generators.decoding import loop
from generators.decoding.network import Network

ROWS = 32  # paragraphs in a batch, unless one person has more
PAPER_BEAMS = 4
Plan = tuple[Sequence[Cell], Person, list[list[Fact]]]


@cache
def load() -> tuple[Network, CellHead]:
    model, tokenizer = models.merged("biography")  # nothing else uses its base, and merged weights are quicker
    network = Network(models.placed(model), tokenizer)
    head = CellHead(network.model.config.d_model)
    head.load_state_dict(models.head_weights("biography"))
    return network, models.placed(head, quantize=False)


def generate(request: BiographyRequest) -> Iterator[Biography]:
    """For each person in turn, the biography so far as it grows, and last with `done` set."""
    load()
    group: list[Plan] = []
    for number, cells in enumerate(request.people, 1):
        group.append((cells, *plan({i: (c.key, c.value) for i, c in enumerate(cells) if not request.why_ignored(c)})))
        if sum(len(paragraphs) for _, _, paragraphs in group) >= ROWS or number == len(request.people):
            yield from _write(request, group)
            group = []


def _write(request: BiographyRequest, group: Sequence[Plan]) -> Iterator[Biography]:
    network, head = load()
    began = time.perf_counter()
    prompts = [[Prompt(network.tokenizer, person, facts) for facts in paragraphs] for _, person, paragraphs in group]
    flat = [prompt for own in prompts for prompt in own]
    memory = network.encode([prompt.source for prompt in flat] or [[network.end]])
    sources = iter(range(len(flat)))
    people = [
        [
            Paragraph(network, head, memory, next(sources), prompt, number=n, method=request.method)
            for n, prompt in enumerate(own)
        ]
        for own in prompts
    ]
    for (cells, person, _), paragraphs in zip(group, people, strict=True):
        while not all(paragraph.done for paragraph in paragraphs):
            active = [paragraph for own in people for paragraph in own if not paragraph.done]
            loop.finish(
                network, memory, [p.row for p in active], beams=1 if request.method == "checked" else PAPER_BEAMS
            )
            for paragraph in active:
                paragraph.review()
            yield _so_far(request, cells, person, paragraphs, time.perf_counter() - began, done=False)
        yield _so_far(request, cells, person, paragraphs, time.perf_counter() - began, done=True)
        began = time.perf_counter()


def _so_far(
    request: BiographyRequest,
    cells: Sequence[Cell],
    person: Person,
    paragraphs: Sequence[Paragraph],
    seconds: float,
    *,
    done: bool,
) -> Biography:
    sentences: list[Sentence] = []
    for paragraph in paragraphs:
        sentences += paragraph.sentences
        if not paragraph.done:
            break
    said = Counter(cell for sentence in sentences for cell in sentence.cells)
    # A "Born" cell can hold several facts, and is stated with the last of them. A name or a pronoun is with its first.
    parts = Counter(cell for paragraph in paragraphs for fact in paragraph.prompt.facts for cell in set(fact.cells))
    waiting = {cell for p in paragraphs for slot in p.left if slot for cell in p.prompt.facts[slot - 1].cells}
    waiting |= {
        cell
        for p in paragraphs
        if p.sentences and p.sentences[-1] not in sentences
        for fact in p.prompt.facts
        for cell in fact.cells
    }
    once = {*person.name_cells, *person.gender_cells} - parts.keys()
    for index, sentence in enumerate(sentences):
        earlier = {cell for before in sentences[:index] for cell in before.cells}
        sentences[index] = replace(sentence, cells=tuple(cell for cell in sentence.cells if cell not in once & earlier))
    results = []
    for index, cell in enumerate(cells):
        reason = request.why_ignored(cell)
        state = "ignored" if reason else "stated" if said[index] and index not in waiting else "unstated"
        repeats = 0 if index in once else max(0, said[index] - parts[index] - (index in person.name_cells))
        results.append(CellResult(cell.key, cell.value, state, reason, bool(said[index]) + repeats))
    notices = ["The table gives no name, so the text has none."] * (not person.name_cells)
    if not paragraphs:
        notices = ["The table holds no fact to state besides a name."]
    elif private := [cell.key for cell in results if cell.reason == "private"]:
        notices.append(f"Left out as private: {', '.join(private)}.")
    return Biography(
        person.name,
        joined(sentences),
        tuple(results),
        tuple(sentences),
        request.method,
        " ".join(notices),
        seconds,
        done,
    )
