"""The subcommands that look after the product: download, train, evaluate, bench and publish."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

from generators import catalog
from generators.errors import InputError

PARTS = ("biography", "topics", "focus", "critic", "readability", "writer", "rewriter")


def add_commands(commands: Any) -> None:
    def command(name: str, run: Any, about: str) -> Any:
        sub = commands.add_parser(name, help=about, description=about)
        sub.set_defaults(run=run)
        return sub

    command("download", _download, "fetch the base models now, so that the app works offline")
    sub = command("train", _train, "rebuild a shipped file from data; run it again to resume")
    sub.add_argument("part", choices=PARTS, help="readability is the writer and the rewriter")
    sub.add_argument(
        "data", nargs="?", type=Path, metavar="FOLDER", help="the data folder; for topics, also any folder of documents"
    )
    sub.add_argument("--newsela", type=Path, metavar="FOLDER", help="train readability on the Newsela corpus")
    sub.add_argument(
        "--out",
        type=Path,
        default=Path("runs"),
        help="where to write (default: runs); use it with `steerlight --assets`",
    )
    sub.add_argument("--seed", type=int, default=0)
    sub.add_argument("--examples", type=int, help="train on this many only")
    sub.add_argument("--from", dest="start", type=Path, metavar="FOLDER", help="go on from the adapters in this folder")
    sub.add_argument("--base", help="another base model of the same family, by name or folder")
    sub.add_argument("--topics", type=int, help="the number of topics (default: by coherence)")
    sub = command("evaluate", _evaluate, "print a tab's figures")
    sub.add_argument("part", choices=("biography", "summary", "readability"))
    sub.add_argument("data", type=Path, metavar="FOLDER", help="the data folder")
    sub.add_argument("--split", choices=("dev", "test"), default="test", help="tune on dev; touch test only to report")
    sub.add_argument("--limit", type=int, help="the most records from each set")
    sub.add_argument("--outputs", type=Path, metavar="FILE", help="also write the texts there, as JSON Lines")
    sub = command("bench", _bench, "time every feature through every interface, against the peers")
    sub.add_argument("--only", nargs="+", metavar="FEATURE", help="biography, sheet, summarize, write or rewrite")
    sub.add_argument(
        "--random-weights",
        action="store_true",
        help="time the summarizer's decoding at its real size, without a download",
    )
    sub = command("publish", _publish, "upload the app as a Hugging Face Space")
    sub.add_argument("space", metavar="OWNER/NAME")
    sub.add_argument(
        "--hardware", default="zero-a10g", help="for a new Space: zero-a10g (ZeroGPU, the default) or cpu-basic"
    )
    sub.add_argument("--private", action="store_true")


def _download() -> None:
    for name in catalog.MODELS:
        print(name, flush=True)
        catalog.fetch(name)


def _train(
    part: str,
    data: Path | None,
    newsela: Path | None,
    out: Path,
    seed: int,
    examples: int | None,
    start: Path | None,
    base: str | None,
    topics: int | None,
) -> None:
    folder = newsela or data
    if not folder or not folder.is_dir():
        raise InputError("Give a data folder that exists. docs/training.md describes it.")
    if newsela and part not in PARTS[4:]:
        raise InputError("--newsela goes with readability, writer or rewriter.")
    if part == "topics":
        import_module("generators.summary.topic_training").train(
            folder, out / part, seed=seed, counts=topics and [topics]
        )
    elif part == "focus":
        import_module("generators.summary.focus_training").train(folder, out / "focus.json", articles=examples)
    else:
        from generators.training import Schedule

        modules = {
            "biography": "biography.training",
            "critic": "readability.critic_training",
            "writer": "readability.write_training",
            "rewriter": "readability.rewrite_training",
        }
        options = {name: value for name, value in (("newsela", bool(newsela)), ("base", base)) if value}
        for name in ("writer", "rewriter") if part == "readability" else (part,):
            schedule = Schedule(out=out / name, seed=seed, examples=examples, start=start and start / name)
            import_module(f"generators.{modules[name]}").train(folder, schedule, **options)
    print(f"Done. Use it with: steerlight --assets {out}")


def _evaluate(part: str, data: Path, split: str, limit: int | None, outputs: Path | None) -> None:
    evaluation = _optional(f"generators.{part}.evaluation", "evaluate")
    texts: list[dict[str, Any]] = []
    for table in evaluation.evaluate(data, split=split, limit=limit, texts=texts):
        print(table, end="\n\n", flush=True)
        if outputs:
            outputs.write_text("".join(json.dumps(text, ensure_ascii=False) + "\n" for text in texts), encoding="utf-8")


def _bench(only: list[str] | None, random_weights: bool) -> None:
    report = _optional("controllers.bench.report", "bench")
    for table in report.random_weights() if random_weights else report.tables(only):
        print(table, end="\n\n", flush=True)


def _publish(space: str, hardware: str, private: bool) -> None:
    from controllers.publishing import publish

    print(publish(space, hardware=hardware, private=private))


def _optional(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(f'This needs {error.name}. In the checkout, run: pip install ".[{extra}]"') from error
