# Each target sets up .venv first. The work itself is done by the `oncorepro` command.
PYTHON ?= python3
DATA ?= simulated
BIN := .venv/bin
READY := .venv/.ready
BUILD := $(BIN)/oncorepro build --data "$(DATA)" $(addprefix --chapter ,$(CHAPTER)) $(if $(EFFORT),-p effort $(EFFORT))

.PHONY: book site record lab sync test test-slow lint bench lock wheels

book: $(READY)
	$(BUILD)

site: $(READY)
	$(BIN)/oncorepro build --recorded

record: $(READY)
	$(BUILD) --record

lab: .venv/.lab
	$(BIN)/jupyter-lab notebooks

# Carries a change of prose into the recorded notebooks, and keeps their outputs.
sync: $(READY)
	$(BIN)/jupytext --quiet --to ipynb --update notebooks/*/*.py

test: $(READY)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto

test-slow: $(READY)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python -m benchmarks $(ROWS)

lock: $(READY)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock

# Checks that the lock needs no compiler. autograd-gamma, which a test needs, is plain Python source.
wheels: $(READY)
	$(BIN)/pip install --quiet uv
	for system in x86_64-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc; do \
		for python in 3.11 3.12 3.13 3.14; do \
			MACOSX_DEPLOYMENT_TARGET=13.0 $(BIN)/uv pip compile requirements.lock --quiet --no-deps \
				--only-binary :all: --no-binary autograd-gamma \
				--python-platform $$system --python-version $$python >/dev/null || exit 1; \
		done; \
	done

$(READY): pyproject.toml requirements.lock
	$(PYTHON) install.py
	touch $@

.venv/.lab: $(READY)
	$(BIN)/python install.py lab
	touch $@
