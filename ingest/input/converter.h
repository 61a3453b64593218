/* Reads a file through the program that alone understands it, such as `perf script`. */
#ifndef INGEST_INPUT_CONVERTER_H
#define INGEST_INPUT_CONVERTER_H

#include "ingest/input/input.h"
#include "schema/support/arena.h"
#include "schema/support/program.h"

enum { CONVERTER_WORDS = 8 };

struct converter {
    const char *words[CONVERTER_WORDS]; /* the command, to which the file is added */
    const char *install;                /* how to get the program */
};

/* A converter at work. It must stay where it is until it is finished. */
struct conversion {
    struct input *printed; /* the caller's to close, once the conversion is finished */
    const char *file;
    const char *words[CONVERTER_WORDS + 2];
    struct program_call call;
    struct program program;
};

/* Copies all of `in` to a temporary file, and starts the program on that. The copy is dated 1970, so that
 * equal files give equal text. `keep` is as for input_open, and texts go into `arena`, which must outlive
 * `printed`. If the program is missing or fails, the hint has the command to run elsewhere. */
bool conversion_start(struct conversion *c, const struct converter *converter, struct input *in, bool keep,
                      struct arena *arena, struct error *err);

/* Waits for the program. Its failure explains whatever was wrong with its output, so it replaces the error.
 * `ok` is whether the output was read. */
bool conversion_finish(struct conversion *c, bool ok, struct error *err);

#endif
