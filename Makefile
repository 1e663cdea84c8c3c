# `make` runs the default study, and `make test` the tests. Each creates .venv if needed.

PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
LOWEST := .venv-lowest
PYTEST := pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

.PHONY: study install test test-slow test-lowest lint

study: install
	$(BIN)/snakemake --cores $(CORES)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/$(PYTEST)

test-slow: .venv/installed-dev
	$(BIN)/$(PYTEST) -m slow

test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/$(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	  "fewfit needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt --editable .
	$(BIN)/python -m compileall -q workflow/fewfit
	touch $@

.venv/installed-dev: .venv/installed envs/requirements-dev.txt envs/requirements-peers.txt
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt \
	  --requirement envs/requirements-dev.txt --requirement envs/requirements-peers.txt
	touch $@

$(LOWEST)/installed: pyproject.toml envs/requirements-dev.txt tests/lowest_versions.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python tests/lowest_versions.py > $(LOWEST)/requirements.txt
	$(LOWEST)/bin/python -m pip install --quiet --requirement $(LOWEST)/requirements.txt \
	  --requirement envs/requirements-dev.txt --editable .
	touch $@
