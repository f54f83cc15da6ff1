"""The Readability tab, with its two ways in: write from keyphrases, or rewrite a text."""

from dataclasses import replace
from typing import Any

import gradio as gr

from controllers import serving
from controllers.builder import LIST, Builder
from controllers.controls import PPLMControls, Runner, Updates, examples, introduce, offer_examples, upload, view
from controllers.views import readability as views
from controllers.views.markup import placeholder, status
from controllers.views.trace import trace
from generators import documents
from generators.readability.levels import BANDS
from generators.readability.records import (
    DEFAULT_LEVEL,
    LEVEL_PPLM,
    RELATION_PPLM,
    RewriteRequest,
    Rewriting,
    WriteRequest,
)


def build() -> None:
    introduce(
        "Write from keyphrases with the relations you choose, or rewrite a text to be easier. Levels 0 to 4 are "
        "calibrated to Newsela's scale, but the models learned from open corpora.",
        "readability",
    )
    with gr.Tabs(elem_classes="modes"):
        with gr.Tab("Write"):
            _write()
        with gr.Tab("Rewrite"):
            _rewrite()


def _level() -> gr.Radio:
    return gr.Radio(
        list(range(len(BANDS))), value=DEFAULT_LEVEL, label="Level (0 hardest, 4 easiest)", elem_classes="level"
    )


def _write() -> None:
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            runner = Runner("write", "Write text")
            level = _level()
            builder = Builder(examples("write")[0])
            builder.finish()
            offer_examples(
                "write",
                lambda example: builder.filled(example["keyphrases"], example["relations"], example.get("shape", LIST)),
                builder.inputs,
            )
            with gr.Accordion("Expert settings", open=False):
                pplm = PPLMControls(RELATION_PPLM, "Steer toward the relations and the level with PPLM")
        with gr.Column(scale=7, min_width=300):
            runner.place_status()
            result = view(placeholder("Press “Write text” to turn the keyphrases into sentences."))

    def show(request: WriteRequest) -> Updates:
        for *_, writing in serving.frames("write", request):
            yield {result: views.written(writing) + trace(writing.steps)} | runner.report(writing)

    def options(values: dict[Any, Any]) -> dict[str, Any]:
        return builder.options(values) | {"level": values[level], "pplm": pplm.value(values)}

    runner.on(runner.go, [level, *builder.inputs, *pplm.inputs], options, show, [result])


def _rewrite() -> None:
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            text = gr.Textbox(examples("rewrite")[0]["text"], label="Text", lines=8, max_lines=8, autoscroll=False)
            level = _level()
            runner = Runner("rewrite", "Rewrite text")
            offer_examples("rewrite", lambda example: example["text"], text)
            upload(text, documents.SUFFIXES, documents.document_text)
            keep = gr.Textbox(label="Terms to keep", placeholder="with commas between them", max_lines=1)
            every = gr.Button("Show all five levels")
            with gr.Accordion("Expert settings", open=False):
                pplm = PPLMControls(LEVEL_PPLM, "Steer toward the level's words with PPLM")
        with gr.Column(scale=7, min_width=300):
            runner.place_status()
            result = view(placeholder("Press “Rewrite text” to see it at the level you chose."))

    def show(request: RewriteRequest) -> Updates:
        for *_, rewriting in serving.frames("rewrite", request):
            page = views.rewritten(rewriting) + (trace(rewriting.steps) if rewriting.done else "")
            yield {result: page} | runner.report(rewriting, progress=len(rewriting.sentences) / rewriting.total)

    def show_levels(request: RewriteRequest) -> Updates:
        done: list[Rewriting] = []
        for number in range(len(BANDS)):
            for *_, rewriting in serving.frames("rewrite", replace(request, level=number)):
                yield {
                    result: views.all_levels([*done, rewriting]),
                    runner.status: status(f"Level {number}…", progress=number / len(BANDS)),
                }
            done.append(rewriting)
        yield runner.report(replace(rewriting, seconds=sum(one.seconds for one in done), notice=""))

    def options(values: dict[Any, Any]) -> dict[str, Any]:
        return {"text": values[text], "level": values[level], "keep": values[keep], "pplm": pplm.value(values)}

    for button, handler in ((runner.go, show), (every, show_levels)):
        runner.on(button, [text, level, keep, *pplm.inputs], options, handler, [result])
