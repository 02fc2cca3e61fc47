# Everything installs into .venv; `python3` and `make` are all that the machine needs.
PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
UV := .tools/$(BIN)/uv
RUN := .venv/$(BIN)
INSTALL := $(UV) pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable

.PHONY: book test lint lowest lab constraints clean

book: .venv/installed ## Build the book. Pass options as ARGS="--data pharmaprojects".
	$(RUN)/phasebook build $(ARGS)

test: lint
	$(RUN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(RUN)/ruff check .
	$(RUN)/ruff format --check .
	$(RUN)/mypy
	$(RUN)/deno lint --quiet --permit-no-files --rules-include=no-undef,eqeqeq,no-eval --rules-exclude=no-window,no-window-prefix src book

# In an environment of its own, with what reaches each library: the commands, the readers, both BARTs and a whole book.
SMOKE := tests/cli tests/data/reading tests/data/ctgov tests/data/test_export.py tests/bart/test_pymc_engine.py \
	tests/test_workers.py tests/publish/test_install.py
lowest: | $(UV) ## Smoke-test the oldest libraries that pyproject.toml allows.
	$(UV) venv --quiet --clear .venv-lowest
	$(UV) pip install --quiet --compile-bytecode --python .venv-lowest --resolution lowest-direct --editable ".[cluster]"
	$(UV) pip install --quiet --python .venv-lowest --constraint constraints.txt hypothesis playwright psutil pytest pytest-xdist uv
	.venv-lowest/$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile $(SMOKE)

lab: .venv/installed-lab
	$(RUN)/jupyter lab

constraints: $(UV) ## Pin the newest versions that pyproject.toml allows.
	$(UV) pip compile --quiet --upgrade --universal --all-extras --no-header --no-annotate pyproject.toml -o constraints.txt

clean:
	rm -rf _build .venv .venv-lowest .tools

$(UV):
	$(PYTHON) -m venv .tools
	.tools/$(BIN)/python -m pip install --quiet uv

.venv/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet .venv

.venv/installed: pyproject.toml constraints.txt .venv/pyvenv.cfg | $(UV)
	$(INSTALL) .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) ".[dev,cluster]"
	touch $@

.venv/installed-lab: .venv/installed
	$(INSTALL) ".[lab]"
	touch $@
