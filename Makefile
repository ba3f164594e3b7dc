# `make` builds the environment, then a release from the starter data.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: release install test test-all lint bench generated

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
test-all: $(INSTALLED)-all
	$(BIN)/pytest

# Left to itself, pip takes minutes to find the boto3 that goes with DVC's botocore.
$(INSTALLED)-all: $(INSTALLED)
	$(BIN)/python -m pip install --editable ".[s3]"
	$(BIN)/python -m pip install --editable ".[all-tests]" \
		"boto3==$$($(BIN)/python -c 'import botocore; print(botocore.__version__)')"
	touch $@

# docs/speed.md says what BENCH may hold.
BENCH ?= $(if $(wildcard ../shared/baseline/paste.py),\
	--paste ../shared/baseline/paste.py --backgrounds ../shared/data/backgrounds)
bench: $(INSTALLED)
	$(BIN)/python -m pip install --quiet supervision
	$(BIN)/python benchmarks/speed $(BENCH)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# params.yaml, docs/params.md and the code deps in dvc.yaml.
generated: $(INSTALLED)
	$(BIN)/python scripts/generate.py
