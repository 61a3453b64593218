# make bench [SCALE='1 10']                          imports and queries of large generated profiles
# make bench-growth [BENCHMARKS=100] [NIGHTS=100]    the same commands on a large warehouse and a small one
# Each ends with ten queries as a user would write them. Both take REPEATS=3. With REUSE=1, bench-growth keeps the warehouses of its last run.

SCALE ?= 1 10
BENCHMARKS ?= 100
NIGHTS ?= 100
REPEATS ?= 3
BENCH_TOOLS := $(BUILD)/tests/bench/generate $(BUILD)/tests/bench/measure

.PHONY: bench bench-growth
bench: $(BUILD)/profdb $(BENCH_TOOLS)
	@REPEATS=$(REPEATS) sh tests/bench/large.sh $(BUILD) $(SCALE)

# Asked for together, they take turns.
bench-growth: $(BUILD)/profdb $(BENCH_TOOLS) | $(filter bench,$(MAKECMDGOALS))
	@REPEATS=$(REPEATS) REUSE=$(REUSE) sh tests/bench/growth.sh $(BUILD) $(BENCHMARKS) $(NIGHTS)

$(BENCH_TOOLS): %: %.o
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $<
