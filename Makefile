PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint models

run: models
	$(BIN)/steerlight

test: models .venv/test-tools
	$(BIN)/pytest -q

lint: .venv/test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

models: .venv/installed
	$(BIN)/steerlight download

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/test-tools: .venv/installed
	$(BIN)/pip install -e ".[test]"
	touch $@
