# The cmocka tests (a program for each tests/test_*.c), and the checks of style.

TEST_SOURCES := $(sort $(wildcard tests/test_*.c))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
C_FILES = $(sort $(shell find $(LAYERS) tests -name node_modules -prune -o -name '*.[ch]' -print))

# The sweeps of faults take most of the time. The slow ones are the others that take about two seconds or more.
SWEEPS := $(filter %_faults,$(TESTS))
SLOW_TESTS := $(addprefix $(BUILD)/tests/test_,simulation crawl last_nights filter_model remote check upkeep series serve suspects \
	surroundings properties agreement size triage bisect pictures manual reports results filters json trace_events)

# RUN_TEST comes before each test program's name: variables to set, or an emulator.
TESTED_PROGRAM ?= $(BUILD)/profdb

.PHONY: test test-sanitized test-unswept test-quick test-release format check-format tidy
# The longest start first.
test: $(addsuffix .run,$(SWEEPS) $(SLOW_TESTS) $(TESTS))
test-unswept: $(addsuffix .run,$(filter-out $(SWEEPS) %_simulation,$(SLOW_TESTS) $(TESTS)))
test-quick: $(addsuffix .run,$(filter-out $(SWEEPS) $(SLOW_TESTS),$(TESTS)))

test-sanitized:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

# What CI has no time for. The parts take turns, so that each has the machine to itself.
test-release:
	$(MAKE) test-arm64
	$(MAKE) test-static
	$(MAKE) test-sanitized
	$(MAKE) test-sharing
	$(MAKE) test-newest-sqlite NEWEST_TESTS=test
	$(MAKE) fuzz

# Each program's output is shown in one piece, so that programs can run side by side.
$(BUILD)/tests/%.run: $(BUILD)/tests/% $(BUILD)/profdb
	@PROFDB_PROGRAM=$(abspath $(TESTED_PROGRAM)) $(RUN_TEST) $< >$<.log 2>&1; status=$$?; cat $<.log; exit $$status

link_test = $(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) $(LIBS) $$(pkg-config --libs cmocka)

$(TESTS): %: %.o $(TEST_SUPPORT) $(LIBRARY)
	@$(link_test)

format:
	@clang-format -i $(C_FILES)

check-format:
	clang-format --dry-run --Werror $(C_FILES)

tidy: $(patsubst %.c,tidy/%.c,$(filter %.c,$(C_FILES)))

tidy/%.c: %.c $(EMBEDDED)
	@echo "tidy $<" && clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics
