PYTHON ?= python3
BIN := .venv/bin
# The tests start dozens of processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-postgresql check format messages soak train bench llama lock

run: .venv/installed
	$(BIN)/python manage.py serve --demo --fetch-encoder

test: .venv/installed
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

test-all: .venv/installed
	$(BIN)/pytest -n 2 --dist worksteal -m "not soak" $(ARGS)

test-postgresql: .venv/installed
	$(BIN)/python -m tests.on_postgresql $(ARGS)

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --lint --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/djlint templates --reformat --quiet || $(BIN)/djlint templates --check --quiet

# Needs GNU gettext.
messages: .venv/installed
	$(BIN)/python manage.py makemessages --all --no-location --no-wrap --no-obsolete \
		-i tests -i benchmarks -i docs -i '*/languages/*' -i 'examples.*' -i spaces.txt -i requirements.txt
	$(BIN)/pybabel compile -d reservo_site/locale -D django

soak: .venv/trainer
	RESERVO_SOAK=1 $(BIN)/pytest -m "soak or not soak" $(ARGS)
	RESERVO_SOAK=1 $(BIN)/python -m tests.on_postgresql tests

train: .venv/trainer
	$(BIN)/python manage.py train_reader $(ARGS)

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ARGS)

# Needs llama-server on the PATH.
llama: .venv/installed
	$(BIN)/pip install --quiet gguf ml_dtypes
	$(BIN)/python -m tests.llama

lock: .venv/installed
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -o requirements.txt

.venv/installed: requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/trainer: .venv/installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python --extra train -r pyproject.toml
	$(BIN)/python manage.py fetch_encoder
	touch $@
