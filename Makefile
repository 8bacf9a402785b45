PYTHON ?= python3
BIN := .venv/bin
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate

# Nothing is compiled when it is installed, so without a cache every test process would compile every library.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint lock benchmark benchmark-launch cassettes

demo: .venv/runtime
	$(BIN)/sensorloop demo

test: .venv/dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

benchmark: .venv/dev
	$(BIN)/python -m benchmarks.run

benchmark-launch: .venv/dev
	$(BIN)/python -m benchmarks.launch $(BESIDE)

cassettes: .venv/dev
	$(BIN)/pytest -q tests/test_cassettes.py --record

# Needs uv.
lock:
	$(LOCK) pyproject.toml -o requirements/runtime.txt
	cp requirements/runtime.txt requirements/without-model.txt
	echo anthropic | $(LOCK) pyproject.toml --excludes /dev/stdin -o requirements/without-model.txt
	$(LOCK) --group uv -o requirements/uv.txt
	$(LOCK) --group build -c requirements/runtime.txt -o requirements/build.txt
	$(LOCK) --group bedrock -c requirements/runtime.txt -o requirements/bedrock.txt
	$(LOCK) --group vertex -c requirements/runtime.txt -c requirements/bedrock.txt -o requirements/vertex.txt
	$(LOCK) --group dev $(patsubst %,-c requirements/%.txt,runtime build bedrock vertex) -o requirements/dev.txt

.venv/runtime: pyproject.toml requirements/runtime.txt
	$(PYTHON) -I launch/install.py .venv runtime
	touch $@

.venv/dev: .venv/runtime requirements/dev.txt
	$(PYTHON) -I launch/install.py .venv dev
	touch $@

include $(wildcard .ci/*.mk)
