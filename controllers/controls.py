"""What the tabs share: the Run and Stop buttons and their events, uploads, examples and PPLM's settings."""

import html
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gradio as gr

from controllers import serving
from controllers.views.markup import status
from generators.decoding.trace import PAPER, PPLMSettings
from generators.settings import PPLM_LIMITS
from generators.storage import SHIPPED

PRIVATE: dict[str, Any] = {"api_visibility": "private"}
QUICK: dict[str, Any] = {"queue": False, "show_progress": "hidden", **PRIVATE}
# Gradio shows an error only if the event went through its queue. These have a lane of their own, and never wait.
CHECKED: dict[str, Any] = {"concurrency_limit": None, "show_progress": "hidden", **PRIVATE}
Updates = Iterator[dict[Any, Any]]


def introduce(text: str, method: str) -> None:
    """Two sentences on the tab, and its section of the methods page behind a link."""
    gr.HTML(f'<p class="intro">{text} <a href="#{method}" data-method="{method}">How it works</a></p>', padding=False)


def view(content: str = "") -> gr.HTML:
    return gr.HTML(content, padding=False, apply_default_css=False, elem_classes="view")


class Runner:
    """A tab's buttons and its status line."""

    def __init__(self, task: str, label: str) -> None:
        self.task = task
        with gr.Row(elem_classes="buttons"):
            self.go = gr.Button(label, variant="primary", scale=3, min_width=120)
            self.stop = gr.Button("Stop", scale=1, min_width=70)

    def place_status(self) -> None:
        self.status = view(status("Ready."))

    def on(
        self,
        button: gr.Button,
        inputs: Sequence[Any],
        options: Callable[[dict[Any, Any]], dict[str, Any]],
        show: Callable[[Any], Updates],
        outputs: Sequence[Any],
    ) -> None:
        """`options` turns the inputs' values into a request's options; `show` runs it and yields the outputs."""

        def check(values: dict[Any, Any]) -> Iterator[str]:
            try:
                serving.parse(self.task, options(values))
            except gr.Error as error:
                yield status("Not run.", notice=html.unescape(error.message))
                raise
            yield status("Waiting for its turn…")

        def run(values: dict[Any, Any]) -> Updates:
            request = serving.parse(self.task, options(values))
            if self.task not in serving.loaded:
                yield {self.status: status("Loading the model. The first run may also have to download it…")}
                serving.load(self.task)
            yield {self.status: status("Writing…")}
            yield from show(request)

        running = button.click(check, set(inputs), self.status, **CHECKED).success(
            run,
            set(inputs),
            [self.status, *outputs],
            show_progress="minimal",
            show_progress_on=self.status,
            **PRIVATE,
            **serving.ONE_AT_A_TIME,
        )
        running.failure(lambda: status("That did not work."), None, self.status, **QUICK)
        self.stop.click(lambda: status("Stopped."), None, self.status, cancels=[running], **QUICK)

    def report(self, record: Any, *, progress: float | None = None) -> dict[Any, str]:
        text = f"Done in {record.seconds:.1f} s." if record.done else "Writing…"
        return {self.status: status(text, notice=record.notice, progress=None if record.done else progress)}


def upload(box: gr.Textbox, suffixes: Sequence[str], read: Callable[[Path], str]) -> None:
    def fill(name: str) -> str:
        try:
            with serving.refusing():
                return read(Path(name))
        finally:
            Path(name).unlink(missing_ok=True)

    button = gr.UploadButton(f"Upload ({', '.join(suffixes)})", size="sm")
    button.upload(fill, button, box, **CHECKED)


def examples(tab: str) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = json.loads((SHIPPED / "examples.json").read_text(encoding="utf-8"))[tab]
    return found


def offer_examples(tab: str, values: Callable[[dict[str, Any]], Any], outputs: Any) -> None:
    with gr.Row(elem_classes="examples"):
        gr.HTML("<span>Examples</span>", padding=False, min_width=0)
        for example in examples(tab):
            gr.Button(example["title"], size="sm", min_width=0).click(
                lambda example=example: values(example), None, outputs, **QUICK
            )


class PPLMControls:
    def __init__(self, default: PPLMSettings, label: str) -> None:
        self.on = gr.Checkbox(True, label=label)
        preset = gr.Radio(
            [("Fast", "fast"), ("Paper: all layers, every token", "paper")], value="fast", label="PPLM preset"
        )
        self.fields: dict[str, Any] = {
            name: gr.Slider(
                low,
                high,
                getattr(default, name),
                step=1 if isinstance(low, int) else 0.01,
                label=name,
                info="Top layers to perturb; 0 is all" if name == "layers" else None,
            )
            for name, (low, high) in PPLM_LIMITS.items()
        }
        self.fields["every_token"] = gr.Checkbox(
            default.every_token, label="Perturb every token, not only where it can change the choice"
        )

        def fill(name: str) -> dict[Any, Any]:
            return {self.fields[key]: value for key, value in asdict(PAPER if name == "paper" else default).items()}

        preset.input(fill, preset, list(self.fields.values()), **QUICK)
        self.inputs = [self.on, *self.fields.values()]

    def value(self, values: dict[Any, Any]) -> Any:
        return {name: values[field] for name, field in self.fields.items()} if values[self.on] else False
