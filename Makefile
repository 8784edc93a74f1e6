# Every target sets up what it needs in .venv. It takes Python 3.15 or later and a C++20 compiler.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet
export PATH := $(BIN):$(PATH)
CPP_FILES := $(shell find cpp third_party -name '*.cpp' -o -name '*.hpp')

SANITIZE ?= address,undefined
SEEDS ?= 300
# The sanitizers compile no kernels that this processor cannot run.
WIDEST ?= $(if $(shell grep -sm1 -o avx512vl /proc/cpuinfo),2,1)
SECONDS ?= 600

.PHONY: wheel test-wheel demo test sanitize fuzz lint format benchmark build clean

demo: build .venv/group-demo
	$(BIN)/python examples/demo.py build/rules.html

PYTEST := -m pytest -n auto --maxprocesses 4 --dist worksteal
test: build .venv/group-test
	$(BIN)/python $(PYTEST)

# For this Python, and for systems whose C library is no older than this one's.
wheel: .venv/group-build .venv/group-release
	rm -rf build/plain dist
	$(BIN)/python -m pip --disable-pip-version-check wheel --quiet --no-deps --no-build-isolation . \
	  -w build/plain -Cbuild-dir=build/wheel
	auditwheel repair --strip -w dist build/plain/*.whl

# The README's job, with only wheels and with no compiler to be found.
test-wheel: wheel
	$(PYTHON) -m venv --clear build/fresh
	env PATH=/nowhere build/fresh/bin/pip install --quiet --only-binary :all: "$$(echo dist/*.whl)[html,excel]"
	env PATH=/nowhere build/fresh/bin/python examples/demo.py build/fresh/rules.html
	env PATH=/nowhere build/fresh/bin/zdd rules examples/orders.csv --basket order --item product --top 20 \
	  -o build/fresh/rules.xlsx

# The differential test under a sanitizer, with tiny caches and tables. Also SANITIZE=thread.
sanitize: .venv/group-build
	cmake -S . -B build/$(SANITIZE) -G Ninja -DZDD_BUILD_TESTS=ON -DZDD_STRESS=ON \
	  -DZDD_SANITIZE=$(SANITIZE) -DZDD_WIDEST_LEVEL=$(WIDEST) -DCMAKE_BUILD_TYPE=None
	cmake --build build/$(SANITIZE)
	build/$(SANITIZE)/cpp/tests/differential 0 $(SEEDS)

# Needs CXX to be Clang 16 or later, with libFuzzer.
FUZZ := build/address,undefined,fuzzer-no-link
fuzz:
	$(MAKE) sanitize SANITIZE=$(notdir $(FUZZ)) SEEDS=0
	mkdir -p $(FUZZ)/fimi $(FUZZ)/saved
	cp examples/bakery.dat $(FUZZ)/fimi
	for file in tests/fixtures/*.zdd; do tail -c +9 $$file | head -c -4 > $(FUZZ)/saved/$${file##*/}; done
	$(FUZZ)/cpp/tests/fuzz_fimi $(FUZZ)/fimi -max_total_time=$(SECONDS)
	$(FUZZ)/cpp/tests/fuzz_saved $(FUZZ)/saved -max_total_time=$(SECONDS)

lint: build .venv/group-lint .venv/group-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	! grep -rnE 'import zdd|from zdd import [^_]' --include='*.py' $(addprefix python/zdd/_,basics io nouns verbs)

format: .venv/group-lint
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	@$(BIN)/clang-format -i $(CPP_FILES)

# make benchmark DATA=folder [SUITE=mining] [ARGS="--threads 1 2 4"]
SUITE ?= mining
DATA ?= $(ZDD_DATA_DIR)
benchmark: build .venv/group-test .venv/group-benchmark .venv/nysol
	$(PIP) --no-deps pysubgroup==0.9.0 statsmodels # its own pin would take NumPy back to 1
	$(BIN)/python -m benchmarks.$(SUITE) --data "$(DATA)" $(ARGS)

# For its copy of LCM: see benchmarks/peers.py.
.venv/nysol: | $(BIN)/python
	$(PIP) --no-deps --no-compile --python-version 3.12 --target $@ nysol==0.3.16

build: .venv/installed

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(PIP) --upgrade pip

.PRECIOUS: .venv/group-%
.venv/group-%: pyproject.toml | $(BIN)/python
	$(PIP) --group $*
	@touch $@

.venv/installed: .venv/group-build $(CPP_FILES) $(shell find cpp -name CMakeLists.txt) CMakeLists.txt
	@echo "Compiling the engine. The first time takes a few minutes."
	$(PIP) --no-build-isolation --editable . -Cbuild-dir=build/dev \
	  -Ccmake.define.ZDD_BUILD_EXAMPLES=ON -Ccmake.define.ZDD_BUILD_TESTS=ON \
	  -Ccmake.define.ZDD_WARNINGS_AS_ERRORS=$(if $(CI),ON,OFF)
	@touch $@
