PYTHON ?= python3
CODE_SERVER ?= $(CURDIR)/.tools/code-server
BIN := $(CURDIR)/.venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NPM := npm --prefix client-vscode
MODULES := client-vscode/node_modules/.package-lock.json
STANDALONE := .tools/python
HOSTS := .tools/hosts/ready .tools/opencode-2/ready
WINDOWS := $(CURDIR)/.tools/windows
WINE := WINEPREFIX="$(WINDOWS)/wine" WINEPATH="Z:$(WINDOWS)/git/mingw64/bin" WINEDEBUG=-all wine
export CODE_SERVER

.PHONY: demo tools test lint wheel vsix vsix-platforms dist e2e hosts windows payloads screenshots bench accuracy docs pins

# Check and restore the example workspace.
demo: .venv/ready
	cd docs/example && "$(BIN)/checkpoint" check && "$(BIN)/checkpoint" restore

test: lint vsix
	$(NPM) test
	"$(BIN)/python" -m pytest -q -n auto --dist worksteal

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

# One .vsix for each platform, which carries uv and so needs no Python. TARGETS picks some from platforms.json.
vsix-platforms: vsix
	$(NPM) run package:platforms -- $(TARGETS)

# All that is published, in dist/.
dist: vsix-platforms
	"$(BIN)/uv" build --quiet --sdist --no-create-gitignore
	cp client-vscode/*.vsix dist

# What `e2e` and `hosts` download, without running them.
tools: $(CODE_SERVER) $(STANDALONE) $(HOSTS)

# The packaged extension in a real VS Code workbench. Needs `chromium` and `micromamba` on PATH, and what `hosts` needs.
e2e screenshots: TARGETS = here
e2e: vsix-platforms $(CODE_SERVER) $(STANDALONE) .tools/hosts/ready
	$(NPM) run e2e

# Six real agent hosts against a scripted model. Needs Linux, with `unshare` and `ip`.
# They wait for much of the time, so four run at once.
hosts: .venv/ready $(HOSTS)
	"$(BIN)/python" -m pytest -q -n 4 --dist worksteal tests/hosts

# Tests with a Windows Python and git under Wine. Needs Debian, with the packages that docs/contributing.md names.
# Its output must go to a terminal or a pipe: that Python does not start with a file there.
TESTS ?= tests/test_systems.py tests/cli tests/lsp/test_server.py tests/lsp/test_bare_clients.py tests/agents/test_hooks.py
windows: wheel $(WINDOWS)/ready $(WINDOWS)/git
	$(WINE) "$(WINDOWS)/venv/Scripts/python.exe" -m pip install -q --no-index --no-deps --force-reinstall dist/*.whl
	$(WINE) "$(WINDOWS)/venv/Scripts/python.exe" -m pytest -q -n 2 -p no:cacheprovider $(TESTS)

# Record anew what those hosts send to hooks, which the quick tests replay.
payloads: .venv/ready $(HOSTS)
	"$(BIN)/python" -m pytest -q tests/hosts/record.py

screenshots: vsix-platforms $(CODE_SERVER) $(STANDALONE) .tools/hosts/ready
	$(NPM) run e2e -- --screenshots --pictures

# PARTS picks some of: worst large long transcripts lines growth. REPOSITORIES, as for `accuracy`, adds real repositories.
bench: wheel
	"$(BIN)/python" -m tests.benchmarks.run $(PARTS)

# The tables of docs/accuracy.md. REPOSITORIES is a folder of clones, and those that it lacks are listed.
accuracy: .venv/ready
	$(if $(REPOSITORIES),,$(error Name the folder of clones: make accuracy REPOSITORIES=DIR))
	"$(BIN)/python" -m tests.accuracy.run "$(REPOSITORIES)"

# Regenerate docs/rules.md, the reference in docs/commands.md, the rules' names in the config's schema, the plugin,
# and from the schemas the server commands' argument records and the extension's types.
docs: .venv/ready
	"$(BIN)/python" -m tests.generated_docs

# Regenerate the pins, and prove that each has a wheel for every platform.
pins: .venv/ready
	"$(BIN)/uv" pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o server/requirements.txt
	"$(BIN)/uv" pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev -c server/requirements.txt -o tests/requirements.txt
	"$(BIN)/python" -m tests.wheels

.venv/ready: pyproject.toml tests/requirements.txt
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install -q -c tests/requirements.txt uv
	"$(BIN)/uv" pip install -q --python .venv -r tests/requirements.txt -e .
	touch $@

$(MODULES): client-vscode/package-lock.json
	$(NPM) ci --no-audit --no-fund

.tools/hosts/ready: tests/hosts/package.json
.tools/opencode-2/ready: tests/hosts/opencode-2/package.json
$(HOSTS):
	mkdir -p $(@D)
	cp $^ $(@D)
	npm install --prefix $(@D) --no-audit --no-fund --no-package-lock
	touch $@

# What the editor test serves to uv in place of its download of Python.
$(STANDALONE):
	micromamba create -q -y -p "$(CURDIR)/$@" -c conda-forge python=3.13

# Later Pythons copy files with a call that Wine 8 lacks.
$(WINDOWS)/ready: tests/requirements.txt
	rm -rf "$(WINDOWS)/python" "$(WINDOWS)/venv"
	micromamba create -q -y -p "$(WINDOWS)/python" --platform win-64 -c conda-forge python=3.11
	$(WINE) winecfg -v win10
	x86_64-w64-mingw32-gcc -shared tests/windows/random.c -o "$(WINDOWS)/wine/drive_c/windows/system32/bcryptprimitives.dll"
	$(WINE) "$(WINDOWS)/python/python.exe" -m venv "Z:$(WINDOWS)/venv"
	"$(BIN)/uv" pip install -q --python-platform windows --python-version 3.11 --target "$(WINDOWS)/venv/Lib/site-packages" -r $<
	touch $@

$(WINDOWS)/git:
	tests/windows/build_git.sh "$@/mingw64/bin"

$(CODE_SERVER):
	micromamba create -q -y -p "$@" -c conda-forge code-server=4.114.0
