# make fuzz [FUZZ_TARGETS='pprof csv'] [FUZZ_SECONDS=120]    needs clang and its run-time libraries

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 120
FUZZ_TARGETS ?= pprof cube cube_dump mercury pstats firefox speedscope cpuprofile heapprofile jfr callgrind gprof \
	rprof perf folded csv manifest timestamp selector filters perf-data jfr-data
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz fuzz-program
fuzz: fuzz-program
	@sh tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

fuzz-program:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' FUZZ_PROGRAM=$(BUILD)/fuzz/fuzz \
		$(BUILD)/fuzz/fuzz

$(FUZZ_PROGRAM): $(BUILD)/tests/fuzz/fuzz.o $(filter-out $(BUILD)/cli/%,$(OBJECTS))
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
