/* Where a command's data goes: standard output, or the file of -o, which is replaced whole or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/call.h"

struct output {
    FILE *stream;
    const char *name;
    char *target, *temporary; /* NULL unless a regular file is being replaced */
    bool is_own;
};

bool output_open(struct output *output, const struct call *call, struct error *err);

/* Keeps the output if `ok` and every write succeeded, and returns whether it did. So writers need not check
 * their stream. It may follow a failed output_open. */
bool output_close(struct output *output, bool ok, struct error *err);

/* --format, else the suffix of -o in lower case if it is among the `choices` ("a|b|c"), else the first of
 * them. */
struct span output_format(const struct call *call, const char *choices);

/* Fails now, before any work is done, if the file of -o cannot be written, or is named for a format that is
 * not among the `choices`. */
bool output_check(const struct call *call, const char *choices, struct error *err);

#endif
