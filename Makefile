# Each target does its own set-up, in .venv. Only lint also needs Node, and installs into node_modules.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo serve test lint lint-js bench chaos docs

demo: .venv/installed
	$(BIN)/realmwar demo

serve: .venv/installed
	$(BIN)/realmwar serve --demo

test: .venv/installed-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: export REALMWAR_HOME := $(CURDIR)/.cache/home
lint: .venv/installed-test .venv/installed-lint lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/realmwar makemigrations --check --dry-run

lint-js: node_modules/installed
	npm run --silent lint

bench: .venv/installed-test
	$(BIN)/python -m benchmarks $(ARGS)

chaos: .venv/installed-test
	$(BIN)/python -m tests.chaos $(ARGS)

docs: export REALMWAR_HOME := $(CURDIR)/.cache/home
docs: .venv/installed
	$(BIN)/realmwar shell -v0 -c "from tools.ruleset_reference import write_page; write_page()"

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "realmwar needs Python 3.11 to 3.14: make PYTHON=...")'
	@$(PYTHON) -c 'import platform, sys; sys.exit((sys.platform, platform.machine()) == ("darwin", "x86_64") and "realmwar needs an arm64 Python on macOS: Numba has no wheels for x86_64")'
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/installed-%: .venv/installed
	$(PIP) --editable '.[$*]'
	@touch $@

node_modules/installed: package.json
	@command -v npm >/dev/null || { echo "make lint needs npm and Node 18.18 or later" >&2; exit 1; }
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	@touch $@
