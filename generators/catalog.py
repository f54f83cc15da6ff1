"""The base models, and how they are fetched. Importable without torch."""

from pathlib import Path

from generators.errors import ModelError

T5 = "google-t5/t5-small"
BART_LARGE = "facebook/bart-large-cnn"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT = "cross-encoder/nli-deberta-v3-base"
MODELS = (T5, BART_LARGE, EMBEDDER, ENTAILMENT)
_FILES = [
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "tokenizer*.json",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]


def fetch(name: str) -> str:
    """The folder of a model: `name` itself if it is one, else the Hub's cache, filled if need be."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils import enable_progress_bars

    if Path(name).is_dir():
        return name
    cached = [try_to_load_from_cache(name, file) for file in ("model.safetensors", "config.json", "tokenizer.json")]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[0])).parent)
    enable_progress_bars()  # transformers turns them off together with its own
    try:
        return str(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the Hub's client raises its HTTP library's errors as well as its own
        raise ModelError(
            f"Could not download {name}. Check the connection to huggingface.co and the free disk space, "
            "then run `steerlight download` or try again."
        ) from error
