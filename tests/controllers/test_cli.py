import json
import os
import subprocess
import sys

import pytest

from controllers.cli import main


def test_batch_answers_in_order_and_goes_on_after_bad_requests(tmp_path, capsys, article):
    requests = [
        {"task": "biography", "cells": [["name", "Al Bo"], ["occupation", "poet"], ["image", "a.png"]]},
        {"task": "dance"},
        {"task": "summarize", "article": article, "words": ["opera"]},
        [1],
        {"task": "write", "keyphrases": [["bus", "late"], ["snow"]], "relations": ["cause"], "level": 4},
        {"task": "rewrite", "text": "The cat sat.", "level": 0},
    ]
    (path := tmp_path / "requests.jsonl").write_text("\n".join(map(json.dumps, requests)) + "\n\n{broken")
    assert main(["batch", str(path)]) == 0
    biography, unknown, summary, array, written, rewritten, broken = map(
        json.loads, capsys.readouterr().out.splitlines()
    )
    assert all(list(result) == ["error"] for result in (unknown, array, broken))
    assert all(result["text"] and result["seconds"] > 0 for result in (biography, summary, written, rewritten))
    assert [cell["state"] for cell in biography["cells"]] == ["stated", "stated", "ignored"]
    assert biography["sentences"][0]["cells"] == [0, 1] and "notice" not in biography
    assert summary["entropy"] > 0 and {"token", "kl"} <= summary["steps"][0].keys() and "opera" in summary["notice"]
    assert len(written["units"]) == 2 and {"grade", "steps"} <= written.keys() & rewritten.keys()


def test_sheet_gives_a_json_line_for_each_person(tmp_path, capsys):
    (path := tmp_path / "staff.csv").write_text("Name,Role\nAda,nurse\nBo,cook")
    assert main(["biography", str(path), "--json"]) == 0
    assert [json.loads(line)["text"] for line in capsys.readouterr().out.splitlines()] == [
        "Ada is a nurse.",
        "Bo is a cook.",
    ]


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["--help"], "summarize"),
        (["biography", "-", "--cells"], "name: Ada"),
        (["topics", "--json"], '"words"'),
        (["rewrite", "-", "--level", "9"], "from 0 to 4"),
    ],
)
def test_quick_commands_do_not_load_torch(arguments, output):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "controllers", *arguments],
        input="name: Ada",
        capture_output=True,
        text=True,
    )
    assert output in done.stdout + done.stderr
    assert "controllers.cli" in done.stderr and " torch\n" not in done.stderr


def test_failed_download_names_the_model_and_the_remedy(tmp_path):
    empty = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-m", "controllers", "download"], env=empty, capture_output=True, text=True)
    assert done.returncode == 2 and "t5-small" in done.stderr and "Check the connection" in done.stderr
    assert "Traceback" not in done.stderr
