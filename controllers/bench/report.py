"""Runs the benchmark and lays it out."""

import platform
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any

import torch
from gradio_client import Client
from transformers import BartConfig, BartForConditionalGeneration

from controllers.bench import interfaces
from controllers.bench.inputs import FEATURES, SIZES
from controllers.bench.peers import generate, peers, seconds
from generators import models, tasks
from generators.decoding import loop
from generators.decoding.attributes import Bag
from generators.decoding.batch import Row
from generators.decoding.network import Network
from generators.decoding.pplm import Steering
from generators.decoding.trace import PAPER
from generators.errors import check_choice
from generators.reporting import table
from generators.summary import drafts
from generators.summary.records import PPLM

STRAIN = 200
PAPER_PRESETS: dict[str, dict[str, Any]] = {
    "biography": {"method": "paper"},
    "summarize": {"pplm": "paper"},
    "write": {"pplm": "paper"},
    "rewrite": {"pplm": "paper"},
}


def tables(only: list[str] | None) -> Iterator[str]:
    for name in only or ():
        check_choice("A feature", name, FEATURES)
    features = only or list(FEATURES)
    yield _machine()
    rows: dict[str, dict[str, object]] = {}
    for feature in features:
        rows |= _against_peers(feature)
    yield table("Python, models loaded, in seconds. In brackets: how many times as fast we are", rows)
    yield from _interfaces(features)


def _machine() -> str:
    return (
        f"{platform.machine()} with {torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads, "
        f"device {models.device()}, torch {torch.__version__}"
    )


def _against_peers(feature: str) -> dict[str, dict[str, object]]:
    task, requests = FEATURES[feature]

    def timed(options: dict[str, Any]) -> tuple[float, float, Any]:
        drafts.forget()
        return interfaces.in_python(task, options)

    timed(requests[0])
    rows: dict[str, dict[str, object]] = {}
    for size, options in zip(SIZES, requests, strict=True):
        first, total, result = min((timed(options) for _ in range(1 if size == "large" else 2)), key=lambda run: run[1])
        request = tasks.parse(task, options)
        others = peers(feature, request, result)
        if feature == "sheet" and size != "large":
            alone = [replace(request, people=(person,)) for person in request.people]
            others["one at a time"] = partial(
                lambda each: [list(tasks.engine(task).generate(one)) for one in each], alone
            )
        if size == "usual" and feature in PAPER_PRESETS:
            others["our paper preset"] = partial(timed, options | PAPER_PRESETS[feature])
        times = {
            name: min(seconds(run) for _ in range(2 if "CTranslate2" in name or feature == "biography" else 1))
            for name, run in others.items()
        }
        against = "; ".join(f"{name} {own:.2f} ({own / total:.1f}×)" for name, own in times.items())
        rows[f"{feature}, {size}"] = {"First text": first, "Total": total, "Peers": against}
    return rows


def _interfaces(features: list[str]) -> Iterator[str]:
    rows: dict[str, dict[str, object]] = {}
    began = time.perf_counter()
    with interfaces.server() as (address, process):
        up = time.perf_counter() - began
        client = Client(address, verbose=False)
        with interfaces.browser() as browser:
            page = browser.new_page()
            for feature in features:
                task, requests = FEATURES[feature]
                interfaces.over_http(client, task, requests[-2])  # loads the model
                for size, options in zip(SIZES, requests, strict=True):
                    total, memory = interfaces.on_command_line(task, options)
                    rows[f"{feature}, {size}"] = {
                        "HTTP API": interfaces.over_http(client, task, options),
                        "Command line": total,
                        "Its peak GB": memory,
                    }
                page.goto(address)
                first, total = interfaces.on_page(page, task, requests[1])
                rows[f"{feature}, usual"] |= {"Page, first text": first, "Page, total": total}
        memory = process.memory_info().rss / 1e9
        for feature in islice(cycle(features), STRAIN):
            interfaces.over_http(client, FEATURES[feature][0], FEATURES[feature][1][0])
        later = process.memory_info().rss / 1e9
    yield table("Other interfaces, in seconds. The command line includes start-up and loading", rows, digits=1)
    yield (
        f"The page was up after {up:.1f} s. After the above the server held {memory:.2f} GB, and {later:.2f} GB "
        f"after {STRAIN} more requests."
    )


def random_weights() -> Iterator[str]:
    """Random weights copy nothing, so there is no drafting, and PPLM runs at every token: this is the slowest case."""
    torch.manual_seed(0)
    model, source, tokens = (
        BartForConditionalGeneration(BartConfig()).eval(),
        torch.randint(4, 50_000, (800,)).tolist(),
        70,
    )
    peer = partial(generate, models.placed(model, quantize=False), [source], tokens, num_beams=4)
    base = min(seconds(peer) for _ in range(2))
    network = Network(models.placed(model))

    def ours(settings: Any) -> None:
        steering = [Steering(Bag([[token] for token in source[:30]]), settings)] if settings else []
        row = Row(tokens=[network.start], stops=frozenset(), limit=tokens + 1, steering=steering, traced=True)
        loop.finish(network, network.encode([source]), [row])

    presets = {"unsteered": None, "PPLM in the top layer": replace(PPLM, every_token=True), "paper preset": PAPER}
    times = {"transformers, 4 beams": base} | {
        name: min(seconds(partial(ours, own)) for _ in range(2)) for name, own in presets.items()
    }
    yield _machine()
    yield table(
        "BART-large with random weights, 800 tokens in and 70 out",
        {name: {"Seconds": own, "Times as fast": base / own} for name, own in times.items()},
    )
