PYTHON ?= python3
# Found now, as .venv is about to hide it.
override PYTHON := $(shell command -v $(PYTHON))
BIN := .venv/bin
# uv takes a tenth of pip's time. It reads UV_DEFAULT_INDEX for a mirror, and not pip's settings.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock
GET_UV := install --quiet --no-compile --constraint requirements.lock uv
KERNELS := $(shell find solver -name '*.pyx' -o -name '*.pxi' -o -name '*.h')
TRAINER := $(wildcard benchmarks/train/*.pyx benchmarks/train/*.pxi)
export PATH := $(CURDIR)/$(BIN):$(PATH)
# The build's own tools run several times, and would be compiled afresh each time.
unexport PYTHONDONTWRITEBYTECODE

# The release that the benchmarks set beside this one.
LAST_RELEASE := .venv/releases/1.2.0
LAST_RELEASE_COMMIT := 66533ed

.PHONY: install run test browser test-quick drills lint package-check lowest-check platforms sanitize soak bench lock clean

install: .venv/built

run: install
	@deploy/install-tools.sh redis || true
	exec $(BIN)/caddie serve --data .caddie $(ARGS)

# Some tests wait for a server, so there are more processes than the two cores that we count on.
test: .venv/developer browser
	@deploy/install-tools.sh redis
	@deploy/install-tools.sh prometheus compose curl node openssl || true
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

browser: .venv/developer
	@deploy/install-tools.sh chromium-headless-shell || deploy/install-tools.sh chromium || true

test-quick: .venv/developer
	$(BIN)/pytest -m 'not processes and not soak and not platforms' --numprocesses auto --dist worksteal $(ARGS)

# Most drills wait on leases and restarts, so several share a core.
drills: .venv/developer browser
	@deploy/install-tools.sh redis
	@deploy/install-tools.sh ip prometheus || true
	$(BIN)/pytest -m 'drill and not platforms' --numprocesses 6 --dist worksteal $(ARGS)

lint: .venv/developer .venv/includes-checked
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter-out %.h,$(KERNELS)) $(TRAINER)
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

package-check: .venv/developer
	@deploy/install-tools.sh redis clang python-newest
	.ci/check-package

lowest-check: .venv/developer
	@deploy/install-tools.sh redis
	.ci/check-lowest

# Caddie behind nginx and Varnish, on other versions of Redis and on Valkey, before Kubernetes's API server,
# in Firefox, and under a generated TypeScript client.
platforms: .venv/developer browser
	@deploy/install-tools.sh redis openssl clang nginx varnish redis-6.2 redis-8.8 valkey kubernetes
	@deploy/install-tools.sh firefox geckodriver node npm || true
	$(BIN)/pytest -m platforms --numprocesses 4 --dist worksteal $(ARGS)

sanitize: .venv/developer
	.ci/check-sanitized

soak: .venv/developer
	$(BIN)/pytest -m soak --numprocesses auto --timeout 0 $(ARGS)

# PEER is the path of black-hole-solitaire's multi-bhs-solver. Without it, that comparison is left out.
bench: .venv/developer $(LAST_RELEASE)
	@deploy/install-tools.sh redis wrk
	$(BIN)/python -m benchmarks.speed $(if $(PEER),--peer $(PEER))
	$(if $(wildcard $(LAST_RELEASE)),$(BIN)/python -m benchmarks.releases $(LAST_RELEASE))
	$(BIN)/python -m benchmarks.family $(if $(PEER),--peer $(PEER))
	$(if $(wildcard $(LAST_RELEASE)),$(BIN)/python -m benchmarks.stockless $(LAST_RELEASE))
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.points
	$(BIN)/python -m benchmarks.specials
	$(BIN)/python -m benchmarks.players
	$(BIN)/python -m benchmarks.exploring --first 500001
	$(BIN)/python -m benchmarks.exploring --rules golf-b
	$(BIN)/python -m benchmarks.exploring --scoring microsoft
	$(BIN)/python -m benchmarks.exploring --scoring microsoft --share 0.5
	$(BIN)/python -m benchmarks.exploring --scoring microsoft --target 60000
	$(BIN)/python -m benchmarks.exploring --scoring '{"ranks": {"7": 1}}' --target 4
	$(BIN)/python -m benchmarks.service
	$(BIN)/python -m benchmarks.questions
	$(BIN)/python -m benchmarks.sharing
	$(BIN)/python -m benchmarks.throughput --against $(wildcard $(LAST_RELEASE))
	$(BIN)/python -m benchmarks.daily
	$(BIN)/python -m benchmarks.hints $(if $(wildcard $(LAST_RELEASE)),--against $(LAST_RELEASE))
	$(BIN)/python -m benchmarks.play
	$(BIN)/python -m benchmarks.following --first 300001 --deals 10000
	$(if $(wildcard $(LAST_RELEASE)),$(BIN)/python -m benchmarks.paired $(LAST_RELEASE))
	$(if $(wildcard $(LAST_RELEASE)),$(BIN)/python -m benchmarks.paired $(LAST_RELEASE) --levels --deals 200)
	for part in precise perfect family fair; do $(BIN)/python -m benchmarks.winnability $$part || exit; done

lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock

clean:
	rm -rf .venv build dist *.egg-info
	find solver -name '*.so' -delete

# ensurepip takes seconds, so it is only for a Python that has no pip to lend.
$(BIN)/uv:
	$(PYTHON) -m venv --without-pip .venv
	$(PYTHON) -m pip --python $(BIN)/python $(GET_UV) || \
		{ $(BIN)/python -m ensurepip && $(BIN)/python -m pip $(GET_UV); }

.venv/libraries: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --requirement pyproject.toml cython pip setuptools
	@touch $@

.venv/built: setup.py $(KERNELS) .venv/libraries
	$(BIN)/python -m compileall -q -x '/(tests?|lexers|f2py|pip|setuptools|Cython)/' .venv/lib api cli solver worker & \
		$(INSTALL) --no-build-isolation --no-deps --reinstall --editable . && wait
	@touch $@

.venv/developer: requirements.lock | .venv/built
	$(INSTALL) --compile-bytecode --requirement requirements.lock
	@touch $@

# This takes a while, so it is done again only when an include has changed.
.venv/includes-checked: .ci/check_includes.py $(filter solver/engines/%.pxi,$(KERNELS)) $(TRAINER) | .venv/developer
	$(BIN)/python $<
	$(BIN)/cython -3 -I solver/engines -o build $(filter %.pyx,$(TRAINER))
	@touch $@

# Without git's history, as in an sdist, what needs this is skipped.
$(LAST_RELEASE): | .venv/built
	@if git cat-file -e $(LAST_RELEASE_COMMIT) 2>/dev/null; then \
		mkdir -p $(@D) && git archive --prefix source/ --output $@.tar.gz $(LAST_RELEASE_COMMIT) && \
		$(INSTALL) --no-build-isolation --no-deps --compile-bytecode --target $@ $@.tar.gz && \
		rm $@.tar.gz; \
	fi
