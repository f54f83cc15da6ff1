"""Where shipped files are, how stored files are versioned, and how corpora are read."""

import gzip
import json
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

from generators.errors import InputError, ModelError

FORMAT = 1
SHIPPED = Path(str(files("assets")))


def asset(name: str) -> Path:
    """A file or folder from `STEERLIGHT_ASSETS` if that holds one of this name, else the shipped one."""
    folder = os.environ.get("STEERLIGHT_ASSETS")
    return Path(folder, name) if folder and Path(folder, name).exists() else SHIPPED / name


def save_json(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": FORMAT, **content}, ensure_ascii=False) + "\n", encoding="utf-8")


def load_json(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not read {path.name} of {path.parent.name}. Reinstall or retrain it.") from error
    if content.get("format") != FORMAT:
        raise ModelError(f"{path.name} has format {content.get('format')}; this release reads {FORMAT}.")
    return content


def read_corpus(data: Path, name: str, *splits: str) -> list[dict[str, Any]]:
    """The records of `data/name.jsonl.gz`: those of `splits`, or all if none is given."""
    path = data / f"{name}.jsonl.gz"
    if not path.is_file():
        raise InputError(f"{path} is missing. docs/training.md describes the data folder.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [record for record in map(json.loads, lines) if not splits or record["split"] in splits]
