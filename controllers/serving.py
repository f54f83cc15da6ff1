"""How the page and the HTTP API run a task: one job at a time, refusals before the queue, and ZeroGPU's rules."""

import html
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from generators import tasks
from generators.errors import SteerlightError, check_limit

ZERO_GPU = os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")
ZERO_GPU_PEOPLE, ZERO_GPU_WORDS, ZERO_GPU_SECONDS = 100, 1000, 40
LONGEST_QUEUE = 20
LARGEST_BODY = 30_000_000  # bytes; above the largest file and the longest table, whose refusals say more
ONE_AT_A_TIME: dict[str, Any] = {"concurrency_id": "models", "concurrency_limit": 1}
FRAME = 0.15  # seconds between updates of the page
loaded: set[str] = set()


@contextmanager
def refusing() -> Iterator[None]:
    """Shows our errors to the visitor. Gradio draws the message as HTML."""
    try:
        yield
    except SteerlightError as error:
        raise gr.Error(html.escape(str(error), quote=False), title="Cannot do that", print_exception=False) from None


def parse(task: str, options: dict[str, Any]) -> Any:
    with refusing():
        request = tasks.parse(task, options)
        if ZERO_GPU:
            check_limit("people for a shared GPU", len(getattr(request, "people", ())), ZERO_GPU_PEOPLE)
            check_limit(
                "words for a shared GPU", len(" ".join(getattr(request, "paragraphs", ())).split()), ZERO_GPU_WORDS
            )
    return request


def _on_gpu(function: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
    if not ZERO_GPU:
        return function
    import spaces

    decorated: Callable[..., Iterator[Any]] = spaces.GPU(duration=ZERO_GPU_SECONDS)(function)
    return decorated


@_on_gpu
def frames(task: str, request: Any) -> Iterator[list[Any]]:
    """A task's records, thinned so as not to flood the page: a frame has the new results, then the newest record."""
    with refusing():
        frame: list[Any] = []
        sent = 0.0
        for record in tasks.engine(task).generate(request):
            frame = [*(earlier for earlier in frame if earlier.done), record]
            if time.monotonic() - sent > FRAME:
                yield frame
                frame, sent = [], time.monotonic()
        if frame:
            yield frame


def load(task: str) -> None:
    with refusing():
        tasks.engine(task).load()
    loaded.add(task)
