"""The builder for units and relations, which needs no knowledge of RST."""

from collections.abc import Sequence
from typing import Any

import gradio as gr

from controllers import serving
from controllers.controls import CHECKED, QUICK
from generators.readability.records import MOST_UNITS
from generators.readability.relations import RELATIONS
from generators.readability.units import outline

# The trees of depth 2. Each is the gap at its root, and the number of units.
TREES = {
    "Tree: parts 1 and 2, then part 3": (2, 3),
    "Tree: part 1, then parts 2 and 3": (1, 3),
    "Tree: parts 1 and 2, then 3 and 4": (2, 4),
}
LIST = "List: each part follows the one before"
WEIGHTS = [
    ("As the relation says", ""),
    ("First side matters more", "NS"),
    ("Second side matters more", "SN"),
    ("Both matter equally", "NN"),
]


class Builder:
    def __init__(self, example: dict[str, Any]) -> None:
        self.count = gr.State(len(example["keyphrases"]))
        self.boxes: list[gr.Textbox] = []
        self.relations: list[gr.Dropdown] = []
        self.weights: list[gr.Dropdown] = []
        choices = [(f"{name}: {relation.label}", name) for name, relation in RELATIONS.items()]
        with gr.Group(elem_classes="builder"):
            for index in range(MOST_UNITS):
                shown = index < len(example["keyphrases"])
                if index:
                    name = example["relations"][index - 1] if shown else "list"
                    self.relations.append(
                        gr.Dropdown(
                            choices,
                            value=name,
                            label=f"What part {index + 1} does",
                            info=RELATIONS[name].example,
                            visible=shown,
                        )
                    )
                    self.weights.append(
                        gr.Dropdown(
                            WEIGHTS,
                            value="",
                            label=f"Which side of gap {index} matters more (nuclearity)",
                            visible=False,
                        )
                    )
                phrases = ", ".join(example["keyphrases"][index]) if shown else ""
                self.boxes.append(
                    gr.Textbox(
                        phrases,
                        label=f"Part {index + 1} keyphrases",
                        placeholder="with commas between them",
                        max_lines=1,
                        visible=shown,
                    )
                )
        with gr.Row(elem_classes="buttons"):
            self.add, self.remove = (
                gr.Button("+ Add a part", size="sm", min_width=80),
                gr.Button("− Remove the last", size="sm", min_width=80),
            )

    def finish(self) -> None:
        """The less used controls, which stand lower in the column, and all the events."""
        self.shape = gr.Dropdown([LIST, *TREES], value=LIST, label="Shape")
        with gr.Accordion("Start from a text", open=False):
            text = gr.Textbox(label="A few sentences", lines=3)
            fill = gr.Button("Fill in the parts", size="sm")
        self.inputs = [self.count, self.shape, *self.boxes, *self.relations, *self.weights]
        self.add.click(lambda count: self._laid_out(min(count + 1, MOST_UNITS), LIST), self.count, self.inputs, **QUICK)
        self.remove.click(lambda count: self._laid_out(max(count - 1, 1), LIST), self.count, self.inputs, **QUICK)
        self.shape.input(
            lambda count, shape: self._laid_out(TREES[shape][1] if shape in TREES else count, shape),
            [self.count, self.shape],
            self.inputs,
            **QUICK,
        )
        fill.click(self._from_text, text, self.inputs, **CHECKED)
        for relation in self.relations:
            relation.input(lambda name: gr.update(info=RELATIONS[name].example), relation, relation, **QUICK)

    def filled(
        self, keyphrases: Sequence[Sequence[str]], relations: Sequence[str], shape: str = LIST
    ) -> dict[Any, Any]:
        updates = self._laid_out(len(keyphrases), shape)
        for box, phrases in zip(self.boxes, keyphrases, strict=False):
            updates[box]["value"] = ", ".join(phrases)
        for dropdown, weight, name in zip(self.relations, self.weights, relations, strict=False):
            updates[dropdown] |= {"value": name, "info": RELATIONS[name].example}
            updates[weight]["value"] = ""
        return updates

    def options(self, values: dict[Any, Any]) -> dict[str, Any]:
        count, shape = values[self.count], values[self.shape]
        keyphrases = [values[box] or "" for box in self.boxes[:count]]
        if shape not in TREES:
            return {
                "keyphrases": keyphrases,
                "relations": [values[relation] for relation in self.relations[: count - 1]],
            }

        def node(start: int, gap: int, end: int) -> Any:
            if end - start == 1:
                return start
            left, right = node(start, start + 1, gap), node(gap, gap + 1, end)
            return {
                "relation": values[self.relations[gap - 1]],
                "nuclearity": values[self.weights[gap - 1]] or None,
                "left": left,
                "right": right,
            }

        return {"keyphrases": keyphrases, "tree": node(0, *TREES[shape])}

    def _from_text(self, text: str) -> dict[Any, Any]:
        with serving.refusing():
            return self.filled(*outline(text, most=MOST_UNITS))

    def _laid_out(self, count: int, shape: str) -> dict[Any, Any]:
        updates: dict[Any, Any] = {box: gr.update(visible=index < count) for index, box in enumerate(self.boxes)}
        for gap, (relation, weight) in enumerate(zip(self.relations, self.weights, strict=True), 1):
            updates |= {
                relation: gr.update(visible=gap < count),
                weight: gr.update(visible=gap < count and shape in TREES),
            }
        return updates | {self.count: count, self.shape: shape}
