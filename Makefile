# Every target sets up what it needs in .venv and build/, from Python 3.11 and a C compiler.
PYTHON ?= python3
CAMPAIGN ?= quick
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
# The tests start the command hundreds of times. Compiling it afresh would double each start.
unexport PYTHONDONTWRITEBYTECODE
# pip, the demo and the tests each build the library. They share its objects.
export CMAKE_C_COMPILER_LAUNCHER ?= $(CURDIR)/.ci/reuse-objects

LIBRARY := CMakeLists.txt $(shell find lib cmake provider -type f) \
	$(shell find src/limbsmith/crypto -name '*.[ch]')
HAND_WRITTEN_C := $(shell find $(filter-out lib/generated,$(wildcard lib/* provider)) \
	src bench examples tests -name '*.[ch]')
PYTEST := $(BIN)/python -m pytest -q -n auto --maxprocesses 8 --dist loadgroup
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: test assure fields fuzz demo amalgamation bench charts model lint format generated \
	check-generated lock clean

test: .venv/installed
	$(PYTEST) --campaign $(CAMPAIGN)

assure: .venv/installed
	$(PYTEST) --campaign full tests/lib tests/prove tests/targets tests/toolchain \
		tests/simulator tests/hardware

fields: .venv/installed
	$(PYTEST) --campaign full tests/arith tests/cli tests/emit tests/schedule

fuzz: .venv/installed
	PYTHONPATH=tests $(BIN)/python -m fuzz $(FUZZ)

demo: .venv/installed
	$(BIN)/python -m bench.demo

# All the primitives, or those in PRIMITIVES="x25519 poly1305". It needs no .venv.
amalgamation:
	@$(PYTHON) -B -m amalgamate -o build/amalgamation $(PRIMITIVES:%="%")

bench: .venv/installed
	$(BIN)/python -m bench
	$(BIN)/python -m bench ring_products ring_inverse binary instructions fiat_crypto orders \
		growth generation footprint

# Puts the latest benchmarks' figures and charts in docs/.
charts: .venv/installed
	$(BIN)/python -m bench.publish

model: .venv/installed
	$(BIN)/python -m bench.model
	$(BIN)/python -m bench.foreign
	$(BIN)/python -m bench.curve41417_model
	$(BIN)/python -m bench.poly1305_model
	$(BIN)/limbsmith ise table
	$(BIN)/python -m bench.hardware

lint: .venv/installed .venv/linters
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(HAND_WRITTEN_C)
	.ci/tidy

format: .venv/linters
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(HAND_WRITTEN_C)

generated: .venv/installed
	$(BIN)/python -m limbsmith.workflows.regenerate lib

check-generated: .venv/installed
	$(BIN)/python -m limbsmith.workflows.regenerate lib --check

lock: .venv/dependencies
	$(PIP) uv
	$(BIN)/uv pip compile --quiet --universal --no-header --python-version 3.11 --all-extras \
		--group test pyproject.toml -o requirements/test.lock
	$(BIN)/uv pip compile --quiet --universal --no-header --python-version 3.11 \
		--group lint -c requirements/test.lock -o requirements/lint.lock

clean:
	rm -rf .venv build

.venv/dependencies: requirements/test.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "limbsmith needs Python 3.11 or later: set PYTHON")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) -r $<
	touch $@

.venv/linters: requirements/lint.lock .venv/dependencies
	$(PIP) -r $<
	touch $@

.venv/installed: .venv/dependencies pyproject.toml $(LIBRARY)
	$(PIP) --no-deps --no-build-isolation --editable .
	touch $@
