PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Installs skip byte-compiling to save a minute, so Python must be free to cache what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint sample

demo: $(VENV)/.installed  ## Write a report on the example predictions, with no download
	$(BIN)/glue-diag report examples/model_a.tsv examples/model_b.tsv

test: $(VENV)/.test  ## The tests that need no model, browser or LaTeX
	$(BIN)/pytest $(PYTEST_ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

sample: $(VENV)/.dev  ## Regenerate reports/sample/ and the README's pictures; needs Chromium
	$(BIN)/python docs/make_sample.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable ".[$*]"
	@touch $@
