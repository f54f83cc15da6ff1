"""The four tasks by name: the one way from raw options to a stream of records, for every interface."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from importlib import import_module
from typing import Any

from generators.errors import check_choice
from generators.storage import FORMAT

# Each task's package, request class and generating module. Imported on use, so that no refusal waits for torch.
TASKS = {
    "biography": ("biography", "BiographyRequest", "generator"),
    "summarize": ("summary", "SummaryRequest", "generator"),
    "write": ("readability", "WriteRequest", "writer"),
    "rewrite": ("readability", "RewriteRequest", "rewriter"),
}


def parse(task: Any, options: Mapping[str, Any]) -> Any:
    """A validated request. An option that is None takes its default."""
    check_choice("task", task, TASKS)
    package, request, _ = TASKS[task]
    build = getattr(import_module(f"generators.{package}.records"), request).parse
    for name in options:
        check_choice(f"An option of {task}", name, inspect.signature(build).parameters)
    return build(**{name: value for name, value in options.items() if value is not None})


def engine(task: str) -> Any:
    """The module with the task's `load` and `generate`."""
    package, _, module = TASKS[task]
    return import_module(f"generators.{package}.{module}")


def stream(task: str, /, **options: Any) -> Iterator[Any]:
    """Records of the work so far. One with `done` set is a result; a sheet of people has one for each."""
    request = parse(task, options)
    records: Iterator[Any] = engine(task).generate(request)
    return records


def results(task: str, /, **options: Any) -> Iterator[Any]:
    return (record for record in stream(task, **options) if record.done)


def as_json(records: list[Any]) -> dict[str, Any]:
    """One request's results as plain data. Several people stand under `people`."""
    found = [
        {name: value for name, value in asdict(record).items() if name != "done" and (value or name != "notice")}
        for record in records
    ]
    if len(found) > 1:
        whole = {
            "text": "\n\n".join(one["text"] for one in found),
            "seconds": sum(one["seconds"] for one in found),
            "people": found,
        }
        return {"format": FORMAT, **whole}
    return {"format": FORMAT, **found[0]}
