/* What most tests need. Everything here fails the test itself, and is freed by the teardown of TEST.
 * Tests run from the project's root. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "ingest/read_options.h"
#include "schema/sql.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

/* cmocka's own fail() gives way to ours, and needs the headers above. */
#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#undef fail
#pragma pop_macro("fail")
#undef fail_msg
#define fail_test(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort())

#include <stdlib.h>

/* A test's own directory, scratch warehouse and memory. A test starts with `struct world *w = *state;`. */
struct world {
    char directory[256];
    sqlite3 *db;
    struct arena arena;
    struct error err;
};

int world_setup(void **state);
int world_teardown(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, world_setup, world_teardown)

PRINTF_LIKE(2) char *text_of(struct world *w, const char *format, ...);

/* A path in the test's directory; write_file also creates the file. Every such file has the same time, so
 * that no clock decides the order of runs. */
const char *path_of(struct world *w, const char *name);
const char *write_file(struct world *w, const char *name, struct span content);
struct span read_file(struct world *w, const char *path);

/* Imports into w->db, and gives the run's id; or 0, with w->err set. `options` may be NULL. */
int64_t try_import(struct world *w, struct span bytes, const struct read_options *options);

/* The same, for files that make one run together. */
int64_t try_import_files(struct world *w, const char *const *paths, size_t count);

/* The same, for what must succeed. */
int64_t import_text(struct world *w, const char *text);
int64_t import_file(struct world *w, const char *path);

/* The rows of a query on w->db: cells joined by '|', rows by '\n', and NULL as "NULL". */
const char *rows_of(struct world *w, const char *sql);

#define assert_rows(w, sql, expected) assert_string_equal(rows_of(w, sql), expected)

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool expected, const char *file, int line);

/* The import fails with a hint, and a message that names the file and contains `part`. */
void assert_refused(struct world *w, struct span bytes, const char *part);

/* Reads the file cut at every length (at 500 of them, if it is long), and with single bytes damaged. Each
 * attempt succeeds, or fails with the file's name and a hint. Returns how many of the cut files were
 * accepted. */
size_t sweep_damage(struct world *w, const char *path);

#endif
