PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo quick test lint

demo: .venv/installed
	$(BIN)/holdemml demo -o demo

quick: .venv/installed-test
	$(BIN)/python -m pytest -n auto -m "not slow"

test: .venv/installed-test
	$(BIN)/python -m pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e '.[$*]'
	touch $@
