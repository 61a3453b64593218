# The cmocka tests (a program for each tests/test_*.c), and the checks of style.

TEST_SOURCES := $(sort $(wildcard tests/test_*.c))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
C_FILES = $(sort $(shell find $(LAYERS) tests -name node_modules -prune -o -name '*.[ch]' -print))

.PHONY: test format check-format tidy
test: $(TESTS:%=%.run)

# Each program's output is shown in one piece, so that programs can run side by side.
$(BUILD)/tests/%.run: $(BUILD)/tests/% $(BUILD)/profdb
	@PROFDB_PROGRAM=$(abspath $(BUILD)/profdb) $< >$<.log 2>&1; status=$$?; cat $<.log; exit $$status

$(TESTS): %: %.o $(TEST_SUPPORT) $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) $(LIBS) \
		$$(pkg-config --libs cmocka)

format:
	@clang-format -i $(C_FILES)

check-format:
	clang-format --dry-run --Werror $(C_FILES)

tidy: $(patsubst %.c,tidy/%.c,$(filter %.c,$(C_FILES)))

tidy/%.c: %.c $(EMBEDDED)
	@echo "tidy $<" && clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics
