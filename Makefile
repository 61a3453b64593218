# make            builds build/profdb
# make deps       installs the Debian packages that the build needs
# make test       builds and runs the tests
# make demo       imports a nightly series and finds its regressions, and names a guilty commit
# The other targets are listed in docs/contributing.md.

VERSION := 2.0.0
BUILD ?= build
PACKAGES := gcc git libc6-dev pkg-config libsqlite3-dev libcsv-dev libzstd-dev libcmocka-dev zlib1g-dev \
	libyajl-dev libexpat1-dev libpcre2-dev libxxhash-dev libcivetweb-dev libedit-dev libiberty-dev

ifneq ($(filter deps clean,$(MAKECMDGOALS)),)

# The libraries can be looked for only once `deps` has installed them, so other goals go to a sub-make.
LATER := $(filter-out deps clean,$(MAKECMDGOALS))
.PHONY: deps clean later $(LATER)
$(LATER): later
	@:
later: $(filter deps clean,$(MAKECMDGOALS))
	@$(MAKE) --no-print-directory $(LATER)
deps:
	@sh cli/packaging/install-packages.sh $(PACKAGES)
clean:
	rm -rf $(BUILD)

else

ifeq ($(filter -j%,$(MAKEFLAGS)),)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

MODULES := sqlite3 libzstd zlib yajl expat libpcre2-8 libedit
MODULE_LIBS := $(shell pkg-config --libs $(MODULES))
ifeq ($(MODULE_LIBS),)
$(error Libraries are missing: run 'make deps' first)
endif
MODULE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(MODULES)))

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wwrite-strings -Wundef -Wno-overlength-strings -Wno-missing-field-initializers \
	-Wno-enum-enum-conversion -Wno-enum-float-conversion
# A fused multiply and add rounds differently, and the figures must be the same on every processor.
OWN_FLAGS := -std=c11 -ffp-contract=off -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROFDB_VERSION='"$(VERSION)"' -I. -I$(BUILD)
SOURCE_FLAGS := $(OWN_FLAGS) $(MODULE_FLAGS) $(CPPFLAGS)
# Debian ships no pkg-config file for libcsv, civetweb or libiberty.
LIBS := $(MODULE_LIBS) -lcsv -lcivetweb -liberty -lm -pthread $(LDLIBS)

LAYERS := schema ingest query cli
SOURCES := $(sort $(shell find $(LAYERS) -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,$(shell find $(LAYERS) -name '*.sql' -o -name '*.css' -o -name '*.js'))
LIBRARY := $(BUILD)/libprofdb.a

.PHONY: all
all: $(BUILD)/profdb

$(BUILD)/profdb: $(BUILD)/cli/main.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< $(LIBRARY) $(LIBS)

$(LIBRARY): $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))
	@rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c | $(EMBEDDED)
	@mkdir -p $(@D) && echo "compile $<"
	@$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A file's bytes and a final NUL, for #include between the braces of a char array.
$(BUILD)/%.inc: %
	@mkdir -p $(@D) && { od -An -v -tx1 $< | sed -E "s/ (..)/'\\\\x\1',/g"; echo 0; } >$@

# Programs and libraries that only some targets need. In the recipe of $(TOOLS)/NAME/ready, $(call conda_install,PACKAGES)
# fetches them from conda-forge.
TOOLS ?= $(BUILD)/tools
conda_install = micromamba create -y -q -p $(abspath $(@D)) --override-channels -c conda-forge $1 && touch $@

include $(sort $(wildcard tests/*.mk)) $(wildcard tests/*/*.mk cli/packaging/*.mk)
-include $(shell find $(addprefix $(BUILD)/,$(LAYERS) tests zig/objects) -name '*.d' 2>/dev/null)

endif
