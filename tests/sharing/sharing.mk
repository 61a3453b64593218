# The tests and measurements that need the real programs, which micromamba fetches from conda-forge into $(TOOLS).
#   make test-sharing [ENGINES=duckdb]    rclone's S3 server on loopback, DuckDB, Spark with two executors, actionlint
#   make lint-sharing                     mypy and ruff on the scripts here
#   make bench-sharing [PARTS='remote last lake']

ENGINES ?= duckdb spark
PARTS ?= remote last lake
TOOL_PACKAGES := rclone=1.73 duckdb-cli=1.5 actionlint=1.7 shellcheck python pyyaml types-pyyaml mypy ruff
SPARK_PACKAGES := pyspark=4.1 openjdk=17
TOOL_ENVIRONMENT = PATH='$(abspath $(BUILD)):$(abspath $(TOOLS))/base/bin':"$$PATH" SPARK_PREFIX='$(abspath $(TOOLS))/spark' \
	ENGINES='$(ENGINES)' PYTHONDONTWRITEBYTECODE=1
TOOLS_NEEDED := $(TOOLS)/base/ready $(if $(filter spark,$(ENGINES)),$(TOOLS)/spark/ready)

$(TOOLS)/base/ready:
	$(call conda_install,$(TOOL_PACKAGES))

$(TOOLS)/spark/ready: | $(TOOLS)/base/ready
	$(call conda_install,$(SPARK_PACKAGES))

.PHONY: test-sharing lint-sharing bench-sharing
test-sharing: $(BUILD)/profdb $(TOOLS_NEEDED)
	$(TOOL_ENVIRONMENT) python3 -m unittest discover -v -s tests/sharing

lint-sharing: $(TOOLS)/base/ready
	$(TOOL_ENVIRONMENT) mypy --strict --cache-dir $(BUILD)/mypy tests/sharing
	$(TOOL_ENVIRONMENT) ruff check --no-cache --line-length 120 --select E,F,B,I,UP tests/sharing
	$(TOOL_ENVIRONMENT) ruff format --no-cache --line-length 120 --check tests/sharing

bench-sharing: $(BUILD)/profdb $(BUILD)/tests/bench/generate $(TOOLS_NEEDED)
	$(TOOL_ENVIRONMENT) python3 tests/sharing/bench.py $(BUILD) $(PARTS)
