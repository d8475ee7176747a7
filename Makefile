PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint requirements.lock
KERNELS := $(wildcard solver/engines/kernels/*.pyx solver/engines/kernels/*.pxi solver/engines/kernels/*.h)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: install run test lint package-check sanitize soak bench lock clean

install: .venv/built

run: install
	@deploy/install-tools.sh redis || true
	exec $(BIN)/caddie serve --data .caddie $(ARGS)

# Most service tests wait on leases and restarts, so several share a core.
test: .venv/developer
	@deploy/install-tools.sh redis
	@deploy/install-tools.sh chromium prometheus compose ip curl || true
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

lint: .venv/developer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter-out %.h,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

package-check: .venv/developer
	.ci/check-package

sanitize: .venv/developer
	.ci/check-sanitized

soak: .venv/developer
	$(BIN)/pytest -m soak --numprocesses auto --timeout 0 $(ARGS)

# PEER is the path of black-hole-solitaire's multi-bhs-solver. Without it, that comparison is left out.
bench: .venv/developer
	@deploy/install-tools.sh redis
	$(BIN)/python -m benchmarks.speed $(if $(PEER),--peer $(PEER))
	$(BIN)/python -m benchmarks.service
	$(BIN)/python -m benchmarks.hints
	$(BIN)/python -m benchmarks.play

lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock

clean:
	rm -rf .venv build dist *.egg-info solver/engines/kernels/*.so

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml setup.py requirements.lock $(KERNELS) | $(BIN)/pip
	$(PIP) setuptools cython
	$(PIP) --no-build-isolation --editable .
	$(BIN)/python -m compileall -q api cli solver worker
	@touch $@

.venv/developer: requirements.lock | .venv/built
	$(PIP) --requirement requirements.lock
	@touch $@
