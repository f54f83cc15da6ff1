"""The peers' time for the same input and number of output tokens, unsteered."""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import torch

from generators import catalog, models
from generators.biography.facts import plan
from generators.biography.prompt import Prompt
from generators.readability.edits import attempts, prompt
from generators.readability.rewriter import SENTENCES

Peers = dict[str, Callable[[], object]]


def seconds(run: Callable[[], object]) -> float:
    began = time.perf_counter()
    run()
    return time.perf_counter() - began


def peers(feature: str, request: Any, result: Any) -> Peers:
    builders = {"summarize": _summary, "biography": _biography, "rewrite": _rewrite}
    return builders[feature](request, result) if feature in builders else {}


def generate(model: Any, sources: Sequence[Sequence[int]], tokens: int, **options: Any) -> None:
    rows = [torch.tensor(source) for source in sources]
    inputs, mask = (
        torch.nn.utils.rnn.pad_sequence(own, batch_first=True).to(model.device)
        for own in (rows, [torch.ones_like(row) for row in rows])
    )
    model.generate(inputs, attention_mask=mask, min_new_tokens=tokens, max_new_tokens=tokens, **options)


@cache
def _unquantized(name: str) -> tuple[Any, Any]:
    model, tokenizer = models.pretrained(name) if name == catalog.BART_LARGE else models.merged(name)
    model = models.placed(model, quantize=False)
    generate(model, [[5, 6, 7]], 3)  # reads the weights in
    return model, tokenizer


@cache
def _translator() -> Any:
    import ctranslate2

    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(catalog.fetch(catalog.BART_LARGE)).convert(
            folder, quantization="int8", force=True
        )
        translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=torch.get_num_threads())
    translator.translate_batch([["<s>", "The", "</s>"]], beam_size=1, max_decoding_length=3)
    return translator


def _summary(request: Any, result: Any) -> Peers:
    model, tokenizer = _unquantized(catalog.BART_LARGE)
    source, tokens = tokenizer.encode(request.article.text, truncation=True, max_length=1024), len(result.steps) + 2
    found: Peers = {"transformers, default": partial(generate, model, [source], tokens)}
    if find_spec("ctranslate2"):
        options = {"beam_size": 1, "min_decoding_length": tokens, "max_decoding_length": tokens}
        found["CTranslate2 int8, greedy"] = partial(
            _translator().translate_batch, [tokenizer.convert_ids_to_tokens(source)], **options
        )
    return found


def _biography(request: Any, result: Any) -> Peers:
    model, tokenizer = _unquantized("biography")
    person, paragraphs = plan({index: (cell.key, cell.value) for index, cell in enumerate(request.people[0])})
    tokens = max(
        sum(len(one.tokens) for one in result.sentences if one.paragraph == number) for number in range(len(paragraphs))
    )
    sources = [Prompt(tokenizer, person, facts).source for facts in paragraphs]
    return {"transformers, 4 beams": partial(generate, model, sources, tokens, num_beams=4)}


def _rewrite(request: Any, result: Any) -> Peers:
    """The peer gets the same batches, and only the sentences that we changed."""
    model, tokenizer = _unquantized("rewriter")
    changes = [change for change in result.sentences if change.state != "easy"]

    def run() -> None:
        for batch in (changes[start : start + SENTENCES] for start in range(0, len(changes), SENTENCES)):
            sources = [
                tokenizer.encode(prompt(one.original, attempts(one.original, request.level)[0].edit)) for one in batch
            ]
            generate(model, sources, max(len(tokenizer.encode(one.text)) for one in batch), num_beams=4)

    return {"transformers, 4 beams": run}
