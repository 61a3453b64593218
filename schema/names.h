/* What stays the same in a function's names from one build to the next. These rules decide what is stored in
 * functions.key and functions.identity, so a change to them needs a migration. */
#ifndef SCHEMA_NAMES_H
#define SCHEMA_NAMES_H

#include "schema/support/buffer.h"

/* Each adds its result to `out`. */

/* The name demangled, or as it is if it is not a mangled C++ or Rust name, or would pass the limit
 * on names. */
void name_demangle(struct buffer *out, struct span name);

/* The name demangled, with hashes, addresses and compilers' suffixes masked. */
void name_key(struct buffer *out, struct span name);

/* The module's base name, with process ids, hashes and versions masked. */
void name_module_key(struct buffer *out, struct span module);

/* Whether what a user typed names a benchmark case: it is its name, with or without Go's `Benchmark`, or
 * NAME@PACKAGE, or the start of its name and a star. Nothing stored depends on this one. */
bool name_is_of_case(struct span typed, struct span name, struct span package);

#endif
