# make simulate [SEED=N] [OF=cases]: how often check raises a false alarm, and how often it finds a step.

SEED ?= 0

.PHONY: simulate
simulate: $(BUILD)/tests/bench/simulate $(BUILD)/profdb
	@$(BUILD)/profdb sql --format tsv --profile "$$(echo fixtures/nightly/night-1[0-2].pb.gz | tr ' ' ,)" \
		"SELECT sum(self) FROM flat_profile WHERE metric = 'samples' GROUP BY key" | $< $(SEED) $(OF)

$(BUILD)/tests/bench/simulate: $(BUILD)/tests/bench/simulate.o $(BUILD)/tests/bench/simulation.o $(LIBRARY)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/test_simulation: $(BUILD)/tests/bench/simulation.o
