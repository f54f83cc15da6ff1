"""The Biography tab."""

import json
import uuid
from dataclasses import replace
from typing import Any

import gradio as gr

from controllers import serving
from controllers.controls import QUICK, Runner, Updates, examples, introduce, offer_examples, upload, view
from controllers.views import biography as views
from controllers.views.markup import placeholder, status
from generators.biography.grid import file_text
from generators.biography.records import METHODS, Biography, BiographyRequest
from generators.errors import InputError


def build() -> None:
    introduce(
        "Paste a table about a person, or a sheet of people, and get prose that states each fact once. Each cell "
        "greys out as a sentence states it.",
        "biography",
    )
    first = examples("biography")[0]["table"]
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            table = gr.Textbox(
                first,
                label="Table",
                info="key: value lines, spreadsheet cells, CSV, Markdown, JSON or an infobox",
                lines=11,
                max_lines=11,
                autoscroll=False,
            )
            runner = Runner("biography", "Write biography")
            offer_examples("biography", lambda example: example["table"], table)
            upload(table, (".csv", ".tsv", ".xlsx", ".json", ".md", ".txt"), file_text)
            with gr.Accordion("Edit the cells, or leave some out", open=False):
                frame, keys = _editors(first)
                wanted = gr.CheckboxGroup(
                    keys["choices"],
                    value=keys["value"],
                    label="Describe these",
                    info="Contact details, IDs and pay start unticked.",
                )
                cells = gr.Dataframe(
                    frame,
                    type="pandas",
                    datatype="str",
                    interactive=True,
                    wrap=True,
                    label="Empty a cell to leave it out",
                )
            with gr.Accordion("Method", open=False):
                method = gr.Radio([(label, name) for name, label in METHODS.items()], value="checked", show_label=False)
                compare = gr.Button("Compare all four on this table")
        with gr.Column(scale=7, min_width=300):
            runner.place_status()
            compared = view()
            result = view(placeholder("Press “Write biography” to watch the table shrink."))
    # The user's changes, with the text they were made to, so that they never apply to another. The browser holds them.
    edits = gr.JSON({"text": None}, visible=False)

    def refresh(text: str) -> tuple[Any, Any]:
        frame, keys = _editors(text)
        return frame, gr.update(**keys)

    def edited(text: str, before: dict[str, Any], **change: Any) -> dict[str, Any]:
        return (before if before.get("text") == text else {"text": text}) | change

    table.change(refresh, table, [cells, wanted], trigger_mode="always_last", **QUICK)
    cells.input(
        lambda text, before, frame: edited(text, before, table=_as_table(frame)), [table, edits, cells], edits, **QUICK
    )
    wanted.input(
        lambda text, before, ticked: edited(text, before, ticked=ticked), [table, edits, wanted], edits, **QUICK
    )

    def options(values: dict[Any, Any]) -> dict[str, Any]:
        own = values[edits] if values[edits].get("text") == values[table] else {}
        unticked = (
            [key for key in _editors(values[table])[1]["choices"] if key not in own["ticked"]]
            if "ticked" in own
            else None
        )
        return {
            "table": own.get("table", values[table]),
            "method": values[method],
            "include": own.get("ticked"),
            "leave_out": unticked,
        }

    def show(request: BiographyRequest) -> Updates:
        run, total = uuid.uuid4().hex, len(request.people)
        done: list[Biography] = []
        for records in serving.frames("biography", request):
            done += [record for record in records if record.done]
            if total == 1:
                yield {result: views.shrinking(records[-1], run=run), compared: ""} | runner.report(records[-1])
            elif len(done) < total:
                yield {
                    result: views.sheet(done[-20:], done=False),
                    compared: "",
                    runner.status: status(f"{len(done)} of {total} people…", progress=len(done) / total),
                }
        if total > 1:
            whole = replace(done[0], seconds=sum(one.seconds for one in done))
            yield {
                result: views.sheet(done, done=True) + views.shrinking(done[0], run=run, offer=False)
            } | runner.report(whole)

    def show_comparison(request: BiographyRequest) -> Updates:
        done: list[Biography] = []
        for name in METHODS:
            for records in serving.frames("biography", replace(request, people=request.people[:1], method=name)):
                done += [record for record in records if record.done]
                yield {
                    compared: views.comparison(done),
                    runner.status: status(f"{METHODS[name]}…", progress=len(done) / len(METHODS)),
                }
        yield {
            runner.status: status(
                "Done. Repeated cells are red and omitted ones blue.",
                notice="This compares the sheet's first person." * (len(request.people) > 1),
            )
        }

    runner.on(runner.go, [table, method, edits], options, show, [result, compared])
    runner.on(compare, [table, method, edits], options, show_comparison, [compared])


def _editors(text: str) -> tuple[Any, dict[str, Any]]:
    """The parsed table, and its keys with those that are described by default."""
    import pandas

    try:
        request = BiographyRequest.parse(table=text)
    except InputError:  # half-typed; running it will say why
        return pandas.DataFrame(columns=["Key", "Value"]), {"choices": [], "value": []}
    every = [cell for person in request.people for cell in person]
    private = {cell.key for cell in every if request.why_ignored(cell) == "private"}
    names = list(dict.fromkeys(cell.key for cell in every))
    keys = {"choices": names, "value": [name for name in names if name not in private]}
    if len(request.people) == 1:
        return pandas.DataFrame([(cell.key, cell.value) for cell in every], columns=["Key", "Value"]), keys
    rows = [["\n".join(cell.value for cell in person if cell.key == key) for key in names] for person in request.people]
    return pandas.DataFrame(rows, columns=names), keys


def _as_table(frame: Any) -> str:
    rows = frame.fillna("").astype(str)
    return json.dumps(
        rows.values.tolist() if list(rows.columns) == ["Key", "Value"] else rows.to_dict("records"), ensure_ascii=False
    )
