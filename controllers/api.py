"""The HTTP API: one named endpoint for each task, with the options and the JSON of `steerlight batch`."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from controllers import serving
from generators import tasks
from generators.summary.topics import listing

DESCRIPTIONS = {
    "biography": (
        'Biographies from a table. Request: {"table": "name: Ada\\noccupation: poet"} or {"cells": [[key, value]]}.'
    ),
    "summarize": (
        'A summary steered toward a topic. Request: {"article": "…", "topic": name or "words": […], "strength": 1}.'
    ),
    "write": (
        'Text from keyphrases. Request: {"keyphrases": [[…], […]], "relations": ["cause"] or "tree": {…}, "level": 3}.'
    ),
    "rewrite": 'A text at a reading level. Request: {"text": "…", "level": 3, "keep": [terms]}.',
}


def build() -> None:
    for task in DESCRIPTIONS:
        _endpoint(task)
    gr.api(listing, api_name="topics", queue=False)


def _endpoint(task: str) -> None:
    def parse(request: object) -> Any:
        if not isinstance(request, dict):
            raise gr.Error("The request must be a JSON object.", print_exception=False)
        return serving.parse(task, request)

    def validate(request: object) -> Any:
        try:
            parse(request)
        except gr.Error as error:
            return gr.validate(False, error.message)
        return gr.validate(True, "")

    def run(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        results = []
        for frame in serving.frames(task, parsed := parse(request)):
            results += [record for record in frame if record.done]
            if len(results) < len(getattr(parsed, "people", [None])):
                yield {"partial": frame[-1].text}
        yield tasks.as_json(results)

    request, result = gr.JSON(label="request", visible=False), gr.JSON(label="result", visible=False)
    gr.Button(visible=False).click(
        run,
        request,
        result,
        api_name=task,
        api_description=DESCRIPTIONS[task],
        validator=validate,
        **serving.ONE_AT_A_TIME,
    )
