"""Uploads the checkout as a Hugging Face Space: the app and its weights, and nothing else."""

from pathlib import Path

from huggingface_hub import HfApi, SpaceHardware

from generators.errors import InputError, SteerlightError

ROOT = Path(__file__).parent.parent
PUBLISHED = [
    "app.py",
    "README.md",
    "LICENSE",
    "requirements.txt",
    "controllers/*.py",
    "generators/*.py",
    "docs/*.md",
    "docs/*.png",
] + [f"assets/*.{suffix}" for suffix in ("py", "json", "safetensors", "md", "txt", "css", "js")]


def publish(space: str, *, hardware: str, private: bool, root: Path = ROOT) -> str:
    if not (root / "requirements.txt").is_file():
        raise InputError("Publish from a checkout: an installed copy lacks the README that configures the Space.")
    api = HfApi()
    try:
        url = api.create_repo(
            space,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=SpaceHardware(hardware),
            private=private,
            exist_ok=True,
        )
        api.upload_folder(
            repo_id=url.repo_id,
            repo_type="space",
            folder_path=root,
            allow_patterns=PUBLISHED,
            ignore_patterns=["*/checkpoints/*", "*/.*"],
            delete_patterns=["controllers/*", "generators/*", "assets/*"],
            commit_message="Publish Steerlight",
        )
    except Exception as error:  # the Hub's client raises its HTTP library's errors as well as its own
        raise SteerlightError(
            f"Could not publish {space}: {error}\nLog in with `hf auth login`, with a token that may write."
        ) from error
    return str(url)
