"""The Summary tab."""

from typing import Any

import gradio as gr

from controllers import serving
from controllers.controls import QUICK, PPLMControls, Runner, Updates, examples, introduce, offer_examples, upload, view
from controllers.views import summary as views
from controllers.views.markup import placeholder
from controllers.views.trace import trace
from generators import documents
from generators.errors import InputError
from generators.summary.article import Article
from generators.summary.records import LENGTHS, PPLM, SummaryRequest
from generators.summary.topics import topic_model

PRESENT = 0.02  # a topic with this much of a new article stays picked


def build() -> None:
    introduce(
        "Paste an article and pick a topic to get a summary that leans toward it. See what the model read, and "
        "how hard each word was pushed.",
        "summary",
    )
    first = examples("summary")[0]
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            article = gr.Textbox(first["article"], label="Article", lines=6, max_lines=6, autoscroll=False)
            with gr.Group():
                topic = gr.Dropdown(
                    label="Topic, by its share of the article",
                    allow_custom_value=False,
                    **_ranking(first["article"], first["topic"]),
                )
                words = gr.Textbox(
                    label="Or your own words", placeholder="for example: wages, night shifts", max_lines=1
                )
                strength = gr.Slider(0, 2, 1, step=0.1, label="Strength")
            runner = Runner("summarize", "Summarize")
            offer_examples(
                "summary",
                lambda example: (example["article"], gr.update(**_ranking(example["article"], example["topic"])), ""),
                [article, topic, words],
            )
            upload(article, documents.SUFFIXES, documents.document_text)
            length = gr.Radio(list(LENGTHS), value="medium", label="Length", elem_classes="level")
            with gr.Accordion("Expert settings", open=False):
                focus = gr.Checkbox(True, label="Focus attention on the topic's sentences")
                pplm = PPLMControls(PPLM, "Steer toward the topic's words with PPLM")
        with gr.Column(scale=7, min_width=300):
            runner.place_status()
            texts = view(placeholder("Press “Summarize” to see the unsteered and the steered summary side by side."))
            steps = view()
            with gr.Row(visible=False, elem_classes="charts") as charts:
                topics = _chart(
                    "Topic distribution",
                    "Longer bars are topics that fill more of the text. The legend gives each text's entropy in nats.",
                )
                entropy = _chart(
                    "Entropy as the summaries grow",
                    "The lower a line, the fewer topics the summary has touched so far.",
                )
            read = view()
    article.change(
        lambda text, picked: gr.update(**_ranking(text, picked)),
        [article, topic],
        topic,
        trigger_mode="always_last",
        **QUICK,
    )
    topic.input(lambda: "", None, words, **QUICK)

    def options(values: dict[Any, Any]) -> dict[str, Any]:
        toward = {"words": values[words]} if (values[words] or "").strip() else {"topic": values[topic]}
        return toward | {
            "article": values[article],
            "strength": values[strength],
            "length": values[length],
            "focus": values[focus],
            "pplm": pplm.value(values),
        }

    def show(request: SummaryRequest) -> Updates:
        yield {steps: "", read: "", charts: gr.update(visible=False)}
        for *_, summary in serving.frames("summarize", request):
            yield {texts: views.summaries(summary), steps: trace(summary.steps)} | runner.report(summary)
        yield {
            charts: gr.update(visible=True),
            topics: views.topic_chart(summary),
            entropy: views.entropy_chart(summary),
            read: views.article(summary),
        }

    runner.on(
        runner.go,
        [article, topic, words, strength, length, focus, *pplm.inputs],
        options,
        show,
        [texts, steps, charts, topics, entropy, read],
    )


def _chart(title: str, hint: str) -> gr.Plot:
    with gr.Column(min_width=280, elem_classes="card"):
        view(f"<h3>{title}</h3>")
        plot = gr.Plot(show_label=False, container=False)
        view(f'<p class="hint">{hint}</p>')
    return plot


def _ranking(text: str, picked: str | None) -> dict[str, Any]:
    try:
        ranked = topic_model().ranked(Article.parse(text).text)
    except InputError:  # half-typed; running it will say why
        return {}
    stays = any(topic.name == picked and share >= PRESENT for topic, share in ranked)
    return {
        "choices": [(f"{topic.name} · {share:.0%}", topic.name) for topic, share in ranked],
        "value": picked if stays else ranked[0][0].name,
    }
