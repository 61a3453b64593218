/* What stays the same in a function's names from one build to the next. These rules decide what is stored in
 * functions.key and functions.identity, so a change to them needs a migration. */
#ifndef SCHEMA_NAMES_H
#define SCHEMA_NAMES_H

#include "schema/support/buffer.h"

#include <sqlite3.h>

/* Each adds its result to `out`. */

/* The name demangled, or as it is if it is not a mangled C++ or Rust name, or would pass a limit. It may have
 * the extra underscore of macOS. What follows an @, such as plt or a symbol's version, is kept. */
void name_demangle(struct buffer *out, struct span name);

/* The name demangled, with hashes, addresses and compilers' suffixes masked. */
void name_key(struct buffer *out, struct span name);

/* Adds key_of(name) to SQL, for migrations. Gives SQLite's status. */
int name_add_function(sqlite3 *db);

/* The module's base name, with process ids, hashes and versions masked. */
void name_module_key(struct buffer *out, struct span module);

/* Whether what a user typed names a benchmark case: it is its name, with or without Go's `Benchmark`, or
 * NAME@PACKAGE, or the start of its name and a star. Nothing stored depends on this one. */
bool name_is_of_case(struct span typed, struct span name, struct span package);

#endif
