PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --no-compile --disable-pip-version-check --constraint requirements.lock
KERNELS := $(wildcard solver/engines/kernels/*.pyx solver/engines/kernels/*.pxi solver/engines/kernels/*.h)
export PATH := $(CURDIR)/$(BIN):$(PATH)

# The release that tests and benchmarks set beside this one.
RELEASED := a66b681

.PHONY: install run test test-quick lint package-check sanitize soak bench lock clean

install: .venv/built

run: install
	@deploy/install-tools.sh redis || true
	exec $(BIN)/caddie serve --data .caddie $(ARGS)

# Most service tests wait on leases and restarts, so several share a core.
test: .venv/developer .venv/released
	@deploy/install-tools.sh redis
	@deploy/install-tools.sh chromium prometheus compose ip curl || true
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

test-quick: .venv/developer
	$(BIN)/pytest -m 'not processes and not soak' --numprocesses auto $(ARGS)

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
bench: .venv/developer .venv/released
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

# ensurepip takes seconds, so it is only for a Python that has no pip to lend.
$(BIN)/pip:
	$(PYTHON) -m venv --without-pip .venv
	$(PYTHON) -m pip --python $(BIN)/python install --quiet --no-compile pip || $(PYTHON) -m venv .venv

# The libraries download while the kernels compile.
.venv/built: pyproject.toml setup.py requirements.lock $(KERNELS) | $(BIN)/pip
	@$(MAKE) --no-print-directory --jobs 2 .venv/libraries .venv/kernels
	@touch $@

.venv/libraries: pyproject.toml requirements.lock
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("$<", "rb"))["project"]["dependencies"], sep="\n")' >$@.txt
	$(PIP) --requirement $@.txt
	@touch $@

.venv/kernels: pyproject.toml setup.py requirements.lock $(KERNELS)
	$(PIP) setuptools cython
	$(PIP) --no-build-isolation --no-deps --editable .
	@touch $@

# Without git's history, as in an sdist, what needs this is skipped.
.venv/released: | .venv/built
	@if git cat-file -e $(RELEASED) 2>/dev/null; then \
		git archive --prefix source/ --output $@.tar $(RELEASED) && \
		$(PIP) --no-build-isolation --no-deps --target $@ $@.tar && rm $@.tar; \
	fi

.venv/developer: requirements.lock | .venv/built
	$(PIP) --requirement requirements.lock
	@touch $@
