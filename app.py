"""Assembles the tabs and serves them. This is the entry point on Hugging Face Spaces."""

import os

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from controllers import api, biography, readability, serving, summary
from generators import documents, tasks
from generators.storage import SHIPPED

HEADER = '<header class="masthead"><h1>Steerlight</h1><p>Steer a language model, and watch the steering.</p></header>'
TABS = {"Biography": biography, "Summary": summary, "Readability": readability}


def build() -> gr.Blocks:
    with gr.Blocks(title="Steerlight", fill_width=True, delete_cache=(300, 300)) as page:
        gr.HTML(HEADER, padding=False)
        for name, tab in TABS.items():
            with gr.Tab(name):
                tab.build()
        with gr.Accordion("How it works", open=False, elem_id="methods"):
            gr.Markdown((SHIPPED / "methods.md").read_text(encoding="utf-8"))
        api.build()
    page.queue(max_size=serving.LONGEST_QUEUE, api_open=False)
    return page  # type: ignore[no-any-return]


def serve(*, host: str | None = None, port: int | None = None, block: bool = True) -> gr.Blocks:
    if serving.ZERO_GPU:  # there, models must reach the GPU before the server starts
        for task in tasks.TASKS:
            serving.load(task)
    page = build()
    fonts = ["Inter", "system-ui", "-apple-system", "Segoe UI", "Noto Sans", "sans-serif"]
    page.launch(
        server_name=host,
        server_port=port,
        theme=gr.themes.Default(
            primary_hue="indigo",
            neutral_hue="slate",
            font=[gr.themes.Font(name) for name in fonts],
            font_mono=[gr.themes.Font("monospace")],
        ),
        css_paths=SHIPPED / "page.css",
        head=f"<script>{(SHIPPED / 'page.js').read_text(encoding='utf-8')}</script>",
        max_file_size=documents.LARGEST_FILE,
        app_kwargs={"middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=serving.LARGEST_BODY)]},
        footer_links=["api", "settings"],
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        prevent_thread_lock=not block,
    )
    return page


if __name__ == "__main__":
    serve()
