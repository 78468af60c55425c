PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

BUNDLING := build/bundle/venv

.PHONY: run test lint bundle bundle-test bundle-windows apk

run: $(VENV)/.app
	@sh tools/system-packages.sh app
	$(BIN)/companion

test: lint
	@sh tools/system-packages.sh test
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# QUICK=1 packs loosely, for a trial.
bundle: $(BUNDLING)/needs.txt
	@PYTHON=$(PYTHON) sh tools/system-packages.sh bundle
	$(BUNDLING)/bin/python -m tools.bundle $(if $(QUICK),--quick)

bundle-test: bundle
	$(PYTHON) -m tools.bundle.smoke

# Its wheels are fetched by the pip of that environment.
bundle-windows: $(BUNDLING)/needs.txt
	@sh tools/system-packages.sh wine
	PYTHON=$(BUNDLING)/bin/python sh tools/bundle/wine.sh $(STEPS)

# python-for-android breaks its pip in an environment left from an earlier build. Its pull request 3360 clears it too.
apk:
	@sh tools/system-packages.sh android
	rm -rf .buildozer/android/platform/build-*/build/venv
	buildozer -v android debug

# Made afresh, since a package that is no longer wanted would still be bundled.
$(BUNDLING)/needs.txt: pyproject.toml tools/bundle/needs.py
	@PYTHON=$(PYTHON) sh tools/system-packages.sh python
	$(PYTHON) -m venv --clear $(BUNDLING)
	$(PYTHON) tools/bundle/needs.py > $@.new
	$(BUNDLING)/bin/pip install --quiet --disable-pip-version-check --no-compile -r $@.new
	@mv $@.new $@

$(BIN)/pip:
	@PYTHON=$(PYTHON) sh tools/system-packages.sh python
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	@touch $@

$(VENV)/.test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[test]'
	@touch $@ $(VENV)/.app
