"""The `steerlight` command. Nothing heavy is imported until a subcommand needs it."""

import argparse
import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from controllers import maintenance
from generators import documents, tasks
from generators.errors import InputError, SteerlightError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8-sig" if stream is sys.stdin else "utf-8",
                errors="surrogateescape" if stream is sys.stdin else "replace",
            )
    options = vars(_parser().parse_args(arguments))
    if assets := options.pop("assets"):
        os.environ["STEERLIGHT_ASSETS"] = assets
    host, port = options.pop("host"), options.pop("port")
    try:
        if assets and not Path(assets).is_dir():
            raise InputError(f"There is no folder {assets}.")
        if "run" in options:
            options.pop("run")(**options)
        else:
            import app

            app.serve(host=host, port=port)
    except SteerlightError as error:
        print(f"steerlight: {error}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "steerlight", description="Steer a language model and watch the steering. Alone, it serves the app."
    )
    parser.add_argument("--host", help="the address to listen on (default: localhost)")
    parser.add_argument("--port", type=int, help="default: 7860, or the next free one")
    parser.add_argument(
        "--assets", metavar="FOLDER", help="use what `steerlight train` wrote there in place of the shipped files"
    )
    commands = parser.add_subparsers(title="commands")

    def command(name: str, run: Any, about: str, *, file: str = "", prints: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about)
        sub.set_defaults(run=run)
        if file:
            sub.add_argument("file", metavar="FILE", help=f"{file}; - is standard input")
        if prints:
            sub.add_argument("--json", dest="as_json", action="store_true", help="print the whole result")
        return sub

    sub = command(
        "biography", _biography, "write biographies from a table", file="a table in any of the forms in docs/usage.md"
    )
    sub.add_argument("--cells", action="store_true", help="print the cells as they were read, and load no model")
    sub.add_argument("--method", help="checked (default), paper, plain or penalty")
    sub.add_argument("--leave-out", metavar="KEYS", help="keys not to describe, with commas between them")
    sub.add_argument("--include", metavar="KEYS", help="private keys, such as email, to describe all the same")
    summarize = command(
        "summarize", _summarize, "summarize an article toward a topic", file="a .txt, .md, .docx or .pdf file"
    )
    summarize.add_argument("--topic", help="a name from `steerlight topics` (default: the article's strongest)")
    summarize.add_argument("--words", help="your own words or phrases, with commas between them")
    summarize.add_argument("--strength", type=float, help="0 is unsteered, 1 the default, 2 the most")
    summarize.add_argument("--length", help="short, medium (default) or long")
    summarize.add_argument("--no-focus", dest="focus", action="store_false", help="do not steer what the model reads")
    write = command("write", _write, "write text from keyphrases")
    write.add_argument("keyphrases", nargs="+", metavar="UNIT", help="one unit's keyphrases, with commas between them")
    write.add_argument("--relations", help="a name for each gap, with commas between them")
    write.add_argument("--tree", type=json.loads, help="a tree of relations, as JSON")
    rewrite = command("rewrite", _rewrite, "rewrite a text at a reading level", file="a .txt, .md, .docx or .pdf file")
    rewrite.add_argument("--keep", metavar="TERMS", help="terms to keep, with commas between them")
    for sub in (write, rewrite):
        sub.add_argument("--level", type=int, help="0 (hardest) to 4; default 3")
    for sub in (summarize, write, rewrite):
        sub.add_argument(
            "--pplm", type=lambda text: {"on": True, "off": False}.get(text, text), help="on (default), off or paper"
        )
    command("topics", _topics, "list the topics")
    command("batch", _batch, "answer one JSON request a line", file="JSON Lines", prints=False)
    maintenance.add_commands(commands)
    return parser


def _read(file: str, reader: Any = documents.document_text) -> str:
    return sys.stdin.read() if file == "-" else str(reader(Path(file)))


def _print(task: str, as_json: bool, **options: Any) -> None:
    for number, record in enumerate(tasks.results(task, **options)):
        print(
            json.dumps(tasks.as_json([record]), ensure_ascii=False) if as_json else "\n" * bool(number) + record.text,
            flush=True,
        )
        if record.notice and not as_json:
            print(f"steerlight: {record.notice}", file=sys.stderr)


def _biography(file: str, cells: bool, as_json: bool, **options: Any) -> None:
    from generators.biography.grid import file_text

    options["table"] = _read(file, file_text)
    if not cells:
        _print("biography", as_json, **options)
        return
    for number, person in enumerate(tasks.parse("biography", options).people):
        lines = "\n".join(f"{cell.key}: {'; '.join(cell.value.splitlines())}".rstrip() for cell in person)
        print(
            json.dumps([[cell.key, cell.value] for cell in person], ensure_ascii=False)
            if as_json
            else "\n" * bool(number) + lines
        )


def _summarize(file: str, **options: Any) -> None:
    _print("summarize", article=_read(file), **options)


def _write(relations: str | None, **options: Any) -> None:
    _print("write", relations=relations and relations.split(","), **options)


def _rewrite(file: str, **options: Any) -> None:
    _print("rewrite", text=_read(file), **options)


def _topics(as_json: bool) -> None:
    from generators.summary.topics import listing

    topics = listing()
    print(
        json.dumps(topics, ensure_ascii=False)
        if as_json
        else "\n".join(f"{one['name']}: {', '.join(one['words'][:10])}" for one in topics)
    )


def _batch(file: str) -> None:
    for line in _lines(file):
        try:
            try:
                request = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(f"This line is not JSON: {error}.") from error
            if not isinstance(request, dict):
                raise InputError("A request must be a JSON object.")
            label = {"id": request.pop("id")} if "id" in request else {}
            result = label | tasks.as_json(list(tasks.results(request.pop("task", None), **request)))
        except SteerlightError as error:
            result = {"error": str(error)}
        except Exception as error:  # a fault of ours on one request must not cost the rest of a long batch
            result = {"error": f"Steerlight failed on this request: {error!r}"}
        print(json.dumps(result, ensure_ascii=False), flush=True)


def _lines(file: str) -> Iterator[str]:
    return (
        line for line in (sys.stdin if file == "-" else documents.plain_text(Path(file)).split("\n")) if line.strip()
    )
