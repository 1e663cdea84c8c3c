# `make` runs the default study, and `make test` the tests. Each creates .venv if needed.

PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
LOWEST := .venv-lowest
# A file's tests share their fixtures, so they stay in one process. tests/conftest.py orders the files.
PYTEST := pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# uv installs sooner, where it is present. `make UV=` takes pip all the same.
UV ?= $(shell command -v uv)
BYTECODE := --compile-bytecode
install_into = $(if $(UV),"$(UV)" pip install $(BYTECODE) --python $(1),$(1)/bin/python -m pip install) --quiet

.PHONY: study install test test-slow test-lowest lint lint-js sentence-model

study: install
	$(BIN)/snakemake --cores $(CORES)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/$(PYTEST) $(ARGS)

test-slow: .venv/installed-dev
	$(BIN)/$(PYTEST) -m slow $(ARGS)

test-lowest: $(LOWEST)/installed
	PYTHONDONTWRITEBYTECODE= $(LOWEST)/bin/$(PYTEST) --lowest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

# This one needs npm.
lint-js: .venv/installed
	npm install --silent --no-save --prefix .venv/js eslint@9 @eslint/js@9 globals@16
	NODE_PATH=.venv/js/node_modules .venv/js/node_modules/.bin/eslint workflow/fewfit/app
	cat workflow/fewfit/report/page/assets/*.js | NODE_PATH=.venv/js/node_modules \
	  .venv/js/node_modules/.bin/eslint --stdin --stdin-filename report.js

# The tests of the text extra run this model, and skip where it has not been downloaded.
sentence-model: .venv/installed
	$(BIN)/python -c 'from fewfit.text.sentence_model import find_model; \
	  find_model("Xenova/all-MiniLM-L6-v2")'

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	  "fewfit needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(call install_into,.venv) --requirement envs/requirements.txt --editable .
	$(BIN)/python -m compileall -q workflow/fewfit
	touch $@

.venv/installed-dev: .venv/installed envs/requirements-dev.txt envs/requirements-peers.txt
	$(call install_into,.venv) --constraint envs/requirements.txt \
	  --requirement envs/requirements-dev.txt --requirement envs/requirements-peers.txt
	touch $@

# It is seldom used twice, so only what the tests import is compiled.
$(LOWEST)/installed: BYTECODE :=
$(LOWEST)/installed: pyproject.toml envs/requirements-dev.txt tests/lowest_versions.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python tests/lowest_versions.py > $(LOWEST)/requirements.txt
	$(call install_into,$(LOWEST)) --requirement $(LOWEST)/requirements.txt \
	  --requirement envs/requirements-dev.txt --editable .
	touch $@
