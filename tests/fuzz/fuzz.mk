# make fuzz [FUZZ_TARGETS='pprof csv'] [FUZZ_SECONDS=120]    needs clang and its run-time libraries

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 120
FUZZ_TARGETS ?= pprof cube cube_dump mercury pstats firefox speedscope cpuprofile heapprofile jfr callgrind gprof \
	rprof perf folded csv manifest timestamp selector filters perf-data jfr-data trace-events otlp heaptrack massif dhat stackprof \
	go-bench go-json google-benchmark jmh pytest-benchmark hyperfine cargo-bench criterion-json criterion-csv results-json results-csv
# Tracing comparisons would trace each of UBSan's checks too. Keywords are still found, by way of memcmp.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
	-fno-sanitize-coverage=trace-cmp,stack-depth -DINPUT_BLOCK_BYTES=16384

FUZZ_SEED_TESTS := $(addprefix $(BUILD)/tests/test_,callgrind csv cube firefox folded gprof jfr jfr_data mercury perf pprof pstats \
	rprof speedscope v8 trace_events otlp heap stackprof go_results json_results cargo_results result_lists)

.PHONY: fuzz fuzz-program fuzz-seeds
fuzz: fuzz-program fuzz-seeds
	@sh tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-seeds: $(FUZZ_SEED_TESTS)
	@mkdir -p $(FUZZ_TARGETS:%=$(BUILD)/fuzz/corpus/%)
	@for program in $^; do FUZZ_CORPUS=$(BUILD)/fuzz/corpus $$program >$$program.log 2>&1 || { cat $$program.log; exit 1; }; done

fuzz-program:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' FUZZ_PROGRAM=$(BUILD)/fuzz/fuzz \
		$(BUILD)/fuzz/fuzz

$(FUZZ_PROGRAM): $(BUILD)/tests/fuzz/fuzz.o $(filter-out $(BUILD)/cli/%,$(OBJECTS))
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
