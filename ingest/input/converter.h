/* Reads a file through the program that alone understands it, such as `perf script`. */
#ifndef INGEST_INPUT_CONVERTER_H
#define INGEST_INPUT_CONVERTER_H

#include "ingest/input/input.h"

enum { CONVERTER_WORDS = 8 };

struct converter {
    const char *words[CONVERTER_WORDS]; /* the command, to which the file is added; no shell sees it */
    const char *suffix;                 /* that the program wants the file's name to have */
};

/* Copies all of `in` to a temporary file, starts the program on that, and has `read` read what it prints.
 * If the program is missing or fails, the hint is the command to run elsewhere. */
bool convert(const struct converter *converter, struct input *in,
             bool (*read)(struct input *printed, void *context, struct error *err), void *context,
             struct error *err);

#endif
