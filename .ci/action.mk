# Checks of the Action itself. test-act and test-image need root and iproute2; test-image also buildah and mmdebstrap.
CONDA ?= micromamba
TOOLS := $(CURDIR)/.tools
WITH_TOOLS := env PATH="$(TOOLS)/conda/bin:$(TOOLS)/lint/bin:$$PATH"
# On every start act opens a socket toward a public address, so it gets a network that has only loopback.
OFFLINE := unshare --net sh -c 'ip link set lo up && exec "$$@"' -

ACTIONS := $(wildcard action.yml */action.yml)
WORKFLOWS := $(shell find .github/workflows examples/workflows -name '*.yml' -o -name '*.yaml')

.PHONY: tools lint-actions test-act test-image test-package lock-lint

tools: .tools/base.tar .tools/conda/done .tools/lint/done

lint-actions: .tools/conda/done .tools/lint/done .venv/dev
	$(WITH_TOOLS) actionlint $(WORKFLOWS)
	$(WITH_TOOLS) zizmor --offline --quiet --strict-collection --config .github/zizmor.yml \
		$(ACTIONS) $(WORKFLOWS) .github/dependabot.yml
	$(BIN)/check-jsonschema --builtin-schema vendor.github-actions $(ACTIONS)
	$(BIN)/check-jsonschema --builtin-schema vendor.github-workflows $(WORKFLOWS)
	$(BIN)/check-jsonschema --builtin-schema vendor.dependabot .github/dependabot.yml
	$(WITH_TOOLS) shellcheck .ci/run $(wildcard */*.sh)
	$(BIN)/python .ci/run_steps.py $(ACTIONS) | $(WITH_TOOLS) shellcheck --shell bash -

test-act: .tools/conda/done .tools/wheels/done .venv/dev
	$(WITH_TOOLS) $(OFFLINE) $(BIN)/pytest -q -n auto -m act

test-image: .tools/conda/done .tools/wheels/done .tools/base.tar .venv/dev
	$(WITH_TOOLS) $(OFFLINE) $(BIN)/pytest -q -m image
	@cat .tools/image.json && echo

test-package: .tools/wheels/done .venv/dev
	$(BIN)/pytest -q -n auto -m package

lock: lock-lint
lock-lint:
	echo zizmor | $(LOCK) - -o requirements/lint.txt

.tools/conda/done:
	rm -rf $(@D)
	$(CONDA) create --quiet --yes --prefix $(TOOLS)/conda --override-channels --channel conda-forge \
		act=0.2.87 actionlint=1.7.12 shellcheck=0.11.0
	touch $@

.tools/lint/done: requirements/lint.txt
	$(PYTHON) -I launch/install.py --clear $(@D) lint
	touch $@

# No registry can be reached from where these tests install sensorloop.
.tools/wheels/done: requirements/build.txt requirements/uv.txt .venv/dev
	rm -rf $(@D)
	$(BIN)/pip download --quiet --require-hashes --only-binary :all: --dest $(@D) \
		$(patsubst %,-r requirements/%.txt,runtime bedrock vertex build uv)
	touch $@

# Stands in for the Dockerfile's base, so that the test pulls no image.
.tools/base.tar:
	mkdir -p $(@D)
	mmdebstrap --quiet --variant=essential --dpkgopt=force-unsafe-io \
		--include=python3,python3-venv,ca-certificates,git bookworm $(@D)/partial.tar
	mv $(@D)/partial.tar $@
