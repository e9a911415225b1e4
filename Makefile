# Each target does its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test pytest quick lint docs benchmarks

demo: .venv/.installed
	$(BIN)/earthmake demo

test: .venv/.dev
	$(MAKE) --jobs 2 lint pytest

# More workers than 2 cores, since many tests wait for SLURM, a download or another's environment.
pytest: .venv/.dev
	$(BIN)/pytest -n 4 --maxschedchunk 1

quick: .venv/.dev
	$(BIN)/pytest -n 2 tests/unit

benchmarks: .venv/.dev
	$(BIN)/python -m benchmarks

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	(printf '# Operations\n\n`make docs` writes this page from the declarations, as `earthmake ops` prints them.\n\n'; \
	  $(BIN)/earthmake ops) > docs/reference/operations.md
	$(BIN)/earthmake schema > docs/reference/plan.schema.json

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv==0.13.15
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable '.[dev]'
	touch $@ .venv/.installed
