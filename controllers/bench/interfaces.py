"""Times one request through Python, the command line, the HTTP API and the page."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from generators import tasks

COMMAND = [sys.executable, "-m", "controllers"]
# For each task: the tabs to open, the box to fill and the option that fills it, the button, and where the text shows.
PAGES = {
    "biography": (["Biography"], "Table", "table", "Write biography", ".sentence"),
    "summarize": (["Summary"], "Article", "article", "Summarize", ".summary.steered:not(:empty)"),
    "write": (["Readability"], "", "", "Write text", ".written"),
    "rewrite": (["Readability", "Rewrite"], "Text", "text", "Rewrite text", ".rewritten p"),
}


def in_python(task: str, options: dict[str, Any]) -> tuple[float, float, Any]:
    """Seconds to the first text and to the end, and the last record."""
    began, first = time.perf_counter(), 0.0
    for record in tasks.stream(task, **options):
        first = first or bool(record.text) * (time.perf_counter() - began)
    return first, time.perf_counter() - began, record


def on_command_line(task: str, options: dict[str, Any]) -> tuple[float, float]:
    """Seconds, with start-up and loading, and the peak memory in GB."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen([*COMMAND, "batch", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(json.dumps({"task": task, **options}).encode())
        process.stdin.close()
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    return time.perf_counter() - began, peak / 1e9


def over_http(client: Any, task: str, options: dict[str, Any]) -> float:
    began = time.perf_counter()
    client.predict(options, api_name=f"/{task}")
    return time.perf_counter() - began


def on_page(page: Any, task: str, options: dict[str, Any]) -> tuple[float, float]:
    """Seconds from the click to the first text and to the end."""
    tabs, box, option, button, text = PAGES[task]
    for tab in tabs:
        page.get_by_role("tab", name=tab, exact=True).click()
    if box:
        page.get_by_role("textbox", name=box).first.fill(options[option])
    began = time.perf_counter()
    page.get_by_role("button", name=button).click()
    page.locator(text).first.wait_for()
    first = time.perf_counter() - began
    page.locator(".status:visible", has_text="Done in").wait_for()
    return first, time.perf_counter() - began


@contextmanager
def server(**environment: str) -> Iterator[tuple[str, Any]]:
    """The app in a process of its own, on a free local port: its address, and the process."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    process = psutil.Popen(
        [*COMMAND, "--port", str(port)],
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": "1"} | environment,
    )
    try:
        if not any(b"Running on" in line for line in process.stdout):
            raise RuntimeError("The app did not start.")
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


@contextmanager
def browser() -> Iterator[Any]:
    """The Chromium on PATH, or else the one that `playwright install chromium` fetched."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
