# Other systems than the one that builds. What these need is fetched into $(TOOLS).
#   make check-portable        compiles the source for musl and for macOS, with zig
#   make test-newest-sqlite    the tests, but for the sweeps of faults, on the newest SQLite of conda-forge
#   make test-static           the program of `make static`, alone in an empty root
#   make test-arm64            the same tests under qemu; needs qemu-user, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross

.PHONY: check-portable test-newest-sqlite test-static test-arm64

# ---- musl and macOS ----

ZIG_TARGETS := x86_64-linux-musl aarch64-macos
# The libraries' headers lie among glibc's, which must stay out of sight.
LIBRARY_HEADERS := sqlite3.h csv.h zstd.h zstd_errors.h zlib.h zconf.h yajl expat.h expat_external.h pcre2.h xxhash.h \
	civetweb.h histedit.h libiberty
ZIG_HEADERS := $(BUILD)/zig/include

$(TOOLS)/zig/ready:
	$(call conda_install,zig=0.15)

$(ZIG_HEADERS):
	@mkdir -p $@ && ln -sf $(addprefix $(shell pkg-config --variable=includedir sqlite3)/,$(LIBRARY_HEADERS)) $@

define compile_with_zig
$(BUILD)/zig/objects/$1/%.o: %.c | $(EMBEDDED) $(TOOLS)/zig/ready $(ZIG_HEADERS)
	@mkdir -p $$(@D) && echo "compile $$< for $1"
	@ZIG_GLOBAL_CACHE_DIR=$(BUILD)/zig/cache $(TOOLS)/zig/bin/zig cc -target $1 $$(OWN_FLAGS) -isystem $(ZIG_HEADERS) \
		$$(WARNINGS) -Werror -g0 -fno-sanitize=undefined -MMD -MP -c -o $$@ $$<
check-portable: $(SOURCES:%.c=$(BUILD)/zig/objects/$1/%.o)
endef
$(foreach target,$(ZIG_TARGETS),$(eval $(call compile_with_zig,$(target))))

# The tests of system.c, on its POSIX ways.
$(BUILD)/tests/system_posix.o: schema/support/system.c
	@mkdir -p $(@D) && $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CFLAGS) -DPROFDB_POSIX -MMD -MP -c -o $@ $<
$(BUILD)/tests/test_system_posix: $(BUILD)/tests/test_system.o $(BUILD)/tests/system_posix.o $(TEST_SUPPORT) $(LIBRARY)
	@$(link_test)
test test-unswept test-quick: $(BUILD)/tests/test_system_posix.run

# ---- The newest SQLite ----

# The library has a directory to itself, so that no other of conda's takes the place of the system's.
$(TOOLS)/sqlite/ready:
	$(call conda_install,libsqlite)
	mkdir -p $(@D)/alone && cp -L $(@D)/lib/libsqlite3.so.0 $(@D)/alone

NEWEST_TESTS ?= test-unswept
WITH_NEWEST_SQLITE := LD_LIBRARY_PATH=$(abspath $(TOOLS))/sqlite/alone

test-newest-sqlite: $(BUILD)/profdb $(TOOLS)/sqlite/ready
	@version=$$($(WITH_NEWEST_SQLITE) $< sql --profile fixtures/folded/small.folded --format csv 'SELECT sqlite_version()' | \
		tail -n 1) && echo "SQLite $$version" && grep -q "define SQLITE_VERSION  *\"$$version\"" $(TOOLS)/sqlite/include/sqlite3.h
	@$(MAKE) --no-print-directory $(NEWEST_TESTS) RUN_TEST='$(WITH_NEWEST_SQLITE)'

# ---- One file, and arm64 ----

test-static: static $(BUILD)/profdb
	sh tests/systems/empty_root.sh $(BUILD)/static/profdb $(BUILD)/profdb

ARM_ROOT := $(abspath $(TOOLS))/arm64
ARM_LIBRARIES := $(ARM_ROOT)/usr/lib/aarch64-linux-gnu:$(ARM_ROOT)/lib/aarch64-linux-gnu
QEMU := qemu-aarch64 -cpu cortex-a72 -L $(ARM_ROOT)

$(TOOLS)/arm64/ready:
	sh cli/packaging/fetch-packages.sh $(@D) arm64 $(filter %-dev,$(PACKAGES)) && touch $@

# What the tests start in place of the program, as the kernel may not know to use qemu.
$(BUILD)/arm64/emulated/profdb:
	@mkdir -p $(@D) && printf '#!/bin/sh\nexec %s "$$@"\n' '$(QEMU) $(abspath $(BUILD))/arm64/profdb' >$@ && chmod +x $@

test-arm64: $(BUILD)/profdb $(BUILD)/arm64/emulated/profdb $(TOOLS)/arm64/ready
	@$(MAKE) --no-print-directory test-unswept BUILD=$(BUILD)/arm64 CC='aarch64-linux-gnu-gcc --sysroot=$(ARM_ROOT)' \
		AR=aarch64-linux-gnu-ar CFLAGS='-O2 -Werror' LDFLAGS=-Wl,-rpath-link,$(ARM_LIBRARIES) MODULE_FLAGS= \
		RUN_TEST='$(QEMU)' TESTED_PROGRAM=$(BUILD)/arm64/emulated/profdb
	sh tests/systems/same_answers.sh $(BUILD)/profdb $(BUILD)/arm64/emulated/profdb
