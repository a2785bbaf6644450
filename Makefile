PYTHON ?= python3
CODE_SERVER ?= $(CURDIR)/.tools/code-server
BIN := $(CURDIR)/.venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NPM := npm --prefix client-vscode
MODULES := client-vscode/node_modules/.package-lock.json
HOSTS := .tools/hosts/ready
export CODE_SERVER

.PHONY: demo test lint wheel vsix e2e hosts payloads screenshots bench docs pins

# Check and restore the example workspace.
demo: .venv/ready
	cd docs/example && "$(BIN)/checkpoint" check && "$(BIN)/checkpoint" restore

test: lint vsix
	$(NPM) test
	"$(BIN)/python" -m pytest -q -n auto

lint: .venv/ready $(MODULES)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" --strict
	"$(BIN)/lint-imports"
	$(NPM) run lint

wheel: .venv/ready
	"$(BIN)/uv" build --quiet --wheel --clear --no-create-gitignore

vsix: wheel $(MODULES)
	$(NPM) run package

# The packaged extension in a real VS Code workbench. Needs `chromium` and `micromamba` on PATH.
e2e: vsix $(CODE_SERVER)
	$(NPM) run e2e

# Five real agent hosts against a scripted model. Needs Linux, with `unshare` and `ip`.
hosts: .venv/ready $(HOSTS)
	"$(BIN)/python" -m pytest -q tests/hosts

# Record anew what those hosts send to hooks, which the quick tests replay.
payloads: .venv/ready $(HOSTS)
	"$(BIN)/python" -m pytest -q tests/hosts/record.py

screenshots: vsix $(CODE_SERVER)
	$(NPM) run e2e -- --screenshots

bench: wheel
	"$(BIN)/python" -m tests.benchmarks.run

# Regenerate docs/rules.md, the reference in docs/commands.md, the rules' names in the config's schema, and the plugin.
docs: .venv/ready
	"$(BIN)/python" -m tests.generated_docs

pins: .venv/ready
	"$(BIN)/uv" pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o server/requirements.txt
	"$(BIN)/uv" pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev -c server/requirements.txt -o tests/requirements.txt

.venv/ready: pyproject.toml tests/requirements.txt
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install -q -c tests/requirements.txt uv
	"$(BIN)/uv" pip install -q --python .venv -r tests/requirements.txt -e .
	touch $@

$(MODULES): client-vscode/package-lock.json
	$(NPM) ci --no-audit --no-fund

$(HOSTS): tests/hosts/package.json
	mkdir -p $(@D)
	cp $< $(@D)
	npm install --prefix $(@D) --no-audit --no-fund --no-package-lock
	touch $@

$(CODE_SERVER):
	micromamba create -q -y -p "$@" -c conda-forge code-server=4.114.0
