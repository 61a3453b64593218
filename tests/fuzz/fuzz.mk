# make fuzz [FUZZ_TARGETS='pprof csv'] [FUZZ_SECONDS=120]    needs clang and its run-time libraries

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 120
FUZZ_JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_TARGETS ?= $$($(BUILD)/fuzz/fuzz --list)
# Tracing comparisons would trace each of UBSan's checks too. Keywords are still found, by way of memcmp.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
	-fno-sanitize-coverage=trace-cmp,stack-depth -DINPUT_BLOCK_BYTES=16384

FUZZ_SEED_TESTS := $(addprefix $(BUILD)/tests/test_,callgrind csv cube firefox folded gprof jfr jfr_data mercury perf pprof pstats \
	rprof speedscope v8 trace_events otlp heap stackprof go_results json_results cargo_results result_lists)

.PHONY: fuzz fuzz-program fuzz-seeds
fuzz: fuzz-seeds $(BUILD)/profdb
	@echo $(FUZZ_TARGETS) | PROFDB_PROGRAM=$(BUILD)/profdb xargs -n 1 -P $(FUZZ_JOBS) sh tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_SECONDS)

fuzz-seeds: $(FUZZ_SEED_TESTS) | fuzz-program
	@for target in $(FUZZ_TARGETS); do mkdir -p $(BUILD)/fuzz/corpus/$$target; done
	@for program in $^; do FUZZ_CORPUS=$(BUILD)/fuzz/corpus $$program >$$program.log 2>&1 || { cat $$program.log; exit 1; }; done

fuzz-program:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' FUZZ_PROGRAM=$(BUILD)/fuzz/fuzz \
		$(BUILD)/fuzz/fuzz

$(FUZZ_PROGRAM): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c)) $(filter-out $(BUILD)/cli/%,$(OBJECTS)) \
		$(BUILD)/cli/web/address.o $(BUILD)/cli/web/guards.o
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
