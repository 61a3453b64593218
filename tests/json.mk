# This test makes the JSON parser's allocations fail.
$(BUILD)/tests/test_json: TEST_LDFLAGS += -Wl,--wrap=arena_array
