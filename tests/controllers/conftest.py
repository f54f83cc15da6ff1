import pytest

from controllers.bench import interfaces


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """The app's address, its process, and the folder of its uploads."""
    uploads = tmp_path_factory.mktemp("uploads")
    with interfaces.server(GRADIO_TEMP_DIR=str(uploads)) as (address, process):
        yield address, process, uploads


@pytest.fixture(scope="session")
def long_text(examples):
    return "\n\n".join([example["text"] for example in examples["rewrite"]] * 12)
