PYTHON ?= python3
BIN := .venv/bin

.PHONY: test demo lint install-test bench protos

test: .venv/ready
	$(BIN)/pytest --numprocesses 2 --dist loadfile

demo: .venv/ready
	$(BIN)/python -m demo.demo build/demo

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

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
	$(BIN)/python -m benchmarks.learn
	$(BIN)/python -m benchmarks.suggest
	$(BIN)/python -m benchmarks.watch
	$(BIN)/python -m benchmarks.proof
	$(BIN)/python -m benchmarks.kills

protos: .venv/ready
	$(BIN)/python -m grpc_tools.protoc -Iprotos --python_out=plugin --grpc_python_out=plugin \
		--plugin=$(BIN)/protoc-gen-mypy --mypy_out=plugin protos/glyphfill/v1/glyphfill.proto

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Only the OCR's model file is used. Its dependencies would bring a second, clashing OpenCV.
.venv/bench: .venv/ready
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/pip install --quiet --no-deps rapidocr-onnxruntime==1.4.4
	touch $@
