# This test makes each allocation fail in turn.
$(BUILD)/tests/test_memory_faults: TEST_LDFLAGS += \
	$(addprefix -Xlinker --wrap=,malloc calloc realloc strdup strndup sqlite3_prepare_v2 sqlite3_step cli_main)
