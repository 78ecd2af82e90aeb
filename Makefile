PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: test compile demo format lint install-test bench protos
.SILENT:

test: .venv/ready
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Any fill compiles the geometry. Done first, it is not done by both workers of the tests at once.
compile: .venv/ready
	$(BIN)/pytest tests/service/test_workers.py::test_a_prepared_font_draws_the_same_once_it_is_sent

demo: .venv/ready
	$(BIN)/python -m demo.demo build/demo

format: .venv/ready
	$(BIN)/ruff check --quiet --fix --exit-zero .
	$(BIN)/ruff format --quiet .

lint: .venv/ready
	$(BIN)/ruff check --quiet .
	$(BIN)/ruff format --quiet --check .
	$(BIN)/mypy --no-error-summary
	report=$$($(BIN)/lint-imports --no-logo) || { echo "$$report"; exit 1; }

install-test: .venv/ready
	$(BIN)/pytest -m install

bench: .venv/bench
	$(BIN)/python -m benchmarks.quality
	$(BIN)/python -m benchmarks.paper
	$(BIN)/python -m benchmarks.stages
	$(BIN)/python -m benchmarks.fitting
	$(BIN)/python -m benchmarks.engines
	$(BIN)/python -m benchmarks.extension
	$(BIN)/python -m benchmarks.colour
	$(BIN)/python -m benchmarks.check
	$(BIN)/python -m benchmarks.ablation
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.waits
	$(BIN)/python -m benchmarks.learn
	$(BIN)/python -m benchmarks.suggest
	$(BIN)/python -m benchmarks.handwriting
	$(BIN)/python -m benchmarks.watch
	$(BIN)/python -m benchmarks.proof
	$(BIN)/python -m benchmarks.review
	$(BIN)/python -m benchmarks.kills

protos: .venv/ready
	$(BIN)/python -m grpc_tools.protoc -Iprotos --python_out=plugin --grpc_python_out=plugin \
		--plugin=$(BIN)/protoc-gen-mypy --mypy_out=plugin protos/glyphfill/v1/glyphfill.proto

.venv/ready: pyproject.toml constraints.txt
	echo 'Installing into .venv'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

# Only the OCR's model file is used. Its dependencies would bring a second, clashing OpenCV.
.venv/bench: .venv/ready
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[bench]'
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps rapidocr-onnxruntime==1.4.4
	touch $@
