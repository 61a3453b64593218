/* Runs profdb's commands inside a test, on the warehouse path_of(w, "profiles.db"). */
#ifndef TESTS_SUPPORT_CLI_H
#define TESTS_SUPPORT_CLI_H

#include "tests/support/harness.h"

struct outcome {
    int status;
    const char *out, *err;
    size_t out_size;
};

/* profdb(w, "top", "latest"). `input` is standard input. */
#define profdb(w, ...) run_profdb(w, "", (const char *const[]){__VA_ARGS__, NULL})
struct outcome run_profdb(struct world *w, const char *input, const char *const *words);

/* The output of a command that must exit with 0, and the messages of one that must exit with 2 and give a
 * hint. */
#define succeed(w, ...) expect_success(profdb(w, __VA_ARGS__))
#define refuse(w, ...) expect_refusal(profdb(w, __VA_ARGS__))
const char *expect_success(struct outcome outcome);
const char *expect_refusal(struct outcome outcome);

/* Writes the text to a file of that name, and imports it with any further words. */
#define import_as(w, name, text, ...) succeed(w, "import", write_file(w, name, span_of(text)), __VA_ARGS__)

/* Some keys of each row of a report in JSON, laid out as rows_of does: pick(w, json, "function self"). */
const char *pick(struct world *w, const char *json, const char *keys);

/* One value of a JSON text, by SQLite's path: json_at(w, json, "$.total"). */
const char *json_at(struct world *w, const char *json, const char *path);

/* pick, on a command's report. */
#define report_rows(w, keys, ...) pick(w, succeed(w, __VA_ARGS__, "--format", "json"), keys)

/* Makes w->db the test's warehouse, for rows_of. */
void use_warehouse(struct world *w);

#endif
