PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint

demo: .venv/ready
	$(BIN)/knn-hw generate examples/iris.csv --max-dsp 16 -o rtl_out/iris
	$(BIN)/knn-hw predict rtl_out/iris examples/iris.csv --on amaranth > rtl_out/iris/answers.csv
	$(BIN)/knn-hw synth rtl_out/iris --device ecp5-25k

test: .venv/ready
	$(BIN)/pytest -n auto --dist worksteal

test-slow: .venv/ready
	$(BIN)/pytest -n auto -m slow

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
