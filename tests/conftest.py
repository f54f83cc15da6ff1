import json

import pytest
from hypothesis import settings

from generators.storage import SHIPPED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return json.loads((SHIPPED / "examples.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def article(examples):
    return examples["summary"][0]["article"]
