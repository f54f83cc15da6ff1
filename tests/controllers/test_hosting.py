import os
import subprocess
import sys
import textwrap
from importlib.metadata import version

import huggingface_hub
import pytest

from controllers import publishing
from generators import catalog
from generators.storage import SHIPPED


def test_readme_configures_a_space():
    card = huggingface_hub.SpaceCard.load(publishing.ROOT / "README.md").data
    assert (card.sdk, card.sdk_version, card.app_file) == ("gradio", version("gradio"), "app.py")
    assert set(card.models) == set(catalog.MODELS) == {line.split()[0] for line in card["preload_from_hub"]}
    assert len(card["short_description"]) <= 60


def test_publishing_uploads_the_weights_and_no_clutter(monkeypatch):
    uploaded = set()

    class Hub(huggingface_hub.HfApi):
        """The real client's choice of files, with the calls to the Hub replaced."""

        def create_repo(self, name, **options):
            assert options["space_sdk"] == "gradio"
            return huggingface_hub.RepoUrl(f"https://huggingface.co/spaces/{name}")

        def list_repo_files(self, *_, **__):
            return []

        def _validate_yaml(self, *_, **__):
            pass

        def create_commit(self, *, operations, **_):
            uploaded.update(operation.path_in_repo for operation in operations)

    monkeypatch.setattr(publishing, "HfApi", Hub)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
    publishing.publish("someone/steerlight", hardware="cpu-basic", private=False)
    shipped = {path.relative_to(publishing.ROOT).as_posix() for path in SHIPPED.rglob("*.*") if path.suffix != ".pyc"}
    assert {"app.py", "README.md", "requirements.txt", "generators/decoding/pplm.py"} | shipped <= uploaded
    assert not [path for path in uploaded if path.startswith((".", "tests", "runs", "build")) or path.endswith(".pyc")]


def test_assets_fit_their_budget():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 60e6


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_zerogpu_rules():
    """With a stand-in for `spaces`: models load at start-up without a backward pass, and handlers run forked."""
    script = """
        import multiprocessing, sys, types, torch

        def GPU(duration):
            def decorate(handler):
                def forked(*arguments):
                    context = multiprocessing.get_context("fork")
                    ours, theirs = context.Pipe()
                    context.Process(target=lambda: theirs.send(list(handler(*arguments)))).start()
                    theirs.close()
                    yield from ours.recv()
                return forked
            return decorate

        sys.modules["spaces"] = types.SimpleNamespace(GPU=GPU)
        grad, torch.autograd.grad, torch.autograd.backward = torch.autograd.grad, None, None
        import gradio, app
        from controllers import serving
        gradio.Blocks.launch = lambda *_, **__: None
        app.serve()
        assert len(serving.loaded) == 4
        torch.autograd.grad = grad
        request = serving.parse("write", {"keyphrases": [["bus", "late"], ["snow"]], "relations": ["cause"]})
        assert any(step.kl for step in list(serving.frames("write", request))[-1][-1].steps)
        try:
            serving.parse("biography", {"table": "Name,Role\\n" + "A,B\\n" * 101})
        except gradio.Error as error:
            print(error.message)
    """
    # One thread, because OpenMP's pool does not survive a fork. On ZeroGPU the child computes on the GPU.
    environment = os.environ | {"SPACES_ZERO_GPU": "true", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)], env=environment, capture_output=True, text=True, timeout=300
    )
    assert "limit is 100" in done.stdout, done.stderr
