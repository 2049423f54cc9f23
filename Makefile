PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WORKERS ?= auto

# Installs skip byte-compiling to save a minute, so Python must be free to cache what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint sample

demo: $(VENV)/.installed  ## Write a report on the example predictions, with no download
	$(BIN)/glue-diag report examples/model_a.tsv examples/model_b.tsv

# Each worker has a core, so BLAS gets one thread. Work stealing keeps a file's tests together,
# which saves building its fixtures twice.
test: $(VENV)/.test  ## The tests that need no model, browser or LaTeX
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest \
		--numprocesses $(WORKERS) --maxprocesses 4 --dist worksteal $(PYTEST_ARGS)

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

# uv saves another minute. It does not read pip's settings, so pip takes over if it fails.
$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[$*]" \
		|| $(BIN)/pip install --quiet --no-compile --editable ".[$*]"
	@touch $@
