# `make` builds the environment, then a release from the starter data.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: release install test test-all lint generated

release: $(INSTALLED)
	$(BIN)/python scripts/starter.py
	$(BIN)/dvc repro
	@echo "The release is in data/release, and its report in reports/index.html."

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@

test: $(INSTALLED)
	$(BIN)/pytest -m "not slow"

# Also the tests that need a server, a browser, an install or a download.
test-all: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# params.yaml, docs/params.md and the code deps in dvc.yaml.
generated: $(INSTALLED)
	$(BIN)/python scripts/generate.py
