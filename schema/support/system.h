/* What is particular to one system or C library. system.c has a POSIX way beside each, which every other
 * system gets, and which -DPROFDB_POSIX chooses anywhere. */
#ifndef SCHEMA_SUPPORT_SYSTEM_H
#define SCHEMA_SUPPORT_SYSTEM_H

#include "schema/support/span.h"

#include <spawn.h>

/* Sets up the process's allocator, and has characters classed as in UTF-8. Call it before any thread starts.
 */
void system_prepare(void);

/* The memory that the process holds, or 0 if that cannot be told. POSIX knows only the most that it has held,
 * so there the figure never falls. */
int64_t system_resident_bytes(void);

/* NULL if the byte is not there. */
const char *system_find_last(struct span bytes, char wanted);

/* Has the program that is spawned start in that directory. Gives 0 or an error number. */
int system_spawn_in(posix_spawn_file_actions_t *actions, const char *directory);

#endif
