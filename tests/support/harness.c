#include "tests/support/harness.h"

#include "ingest/read.h"
#include "ingest/store/store.h"
#include "schema/warehouse.h"

#include <ftw.h>
#include <stdio.h>
#include <utime.h>

enum { FILE_TIME = 1796083200 }; /* 2026-12-01 */

int world_setup(void **state)
{
    struct world *w = *state = calloc(1, sizeof *w);
    if (!w)
        return -1;
    snprintf(w->directory, sizeof w->directory, "%s/profdb-test-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(w->directory) && (w->db = warehouse_open_scratch(&w->err)) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int world_teardown(void **state)
{
    struct world *w = *state;
    int status = sqlite3_close(w->db) | nftw(w->directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_free(&w->arena);
    free(w);
    return status;
}

char *text_of(struct world *w, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vformat(&w->arena, format, args);
    va_end(args);
    if (!text)
        fail_test("out of memory");
    return text;
}

const char *path_of(struct world *w, const char *name)
{
    return text_of(w, "%s/%s", w->directory, name);
}

const char *write_file(struct world *w, const char *name, struct span content)
{
    const char *path = path_of(w, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(content.data, 1, content.size, file) != content.size || fclose(file) != 0)
        fail_test("cannot write %s", path);
    assert_int_equal(utime(path, &(struct utimbuf){FILE_TIME, FILE_TIME}), 0);
    return path;
}

struct span read_file(struct world *w, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        fail_test("cannot read %s", path);
    size_t size = (size_t)ftell(file);
    char *bytes = arena_array(&w->arena, size + 1, 1);
    rewind(file);
    assert_int_equal(fread(bytes, 1, size, file), size);
    fclose(file);
    return (struct span){bytes, size};
}

/* The tests' own profiles are small and varied, so `make fuzz` starts from them. */
static void keep_seed(const char *format, struct span bytes)
{
    const char *corpus = getenv("FUZZ_CORPUS");
    char path[4096];
    if (!corpus || !bytes.size || bytes.size > 1 << 14)
        return;
    snprintf(path, sizeof path, "%s/%s/test-%llx", corpus, format, (unsigned long long)hash_bytes(bytes));
    FILE *file = fopen(path, "wb");
    if (!file) /* That format is not being fuzzed. */
        return;
    fwrite(bytes.data, 1, bytes.size, file);
    fclose(file);
}

static int64_t import_origins(struct world *w, const struct origin *origins, size_t count,
                              const struct read_options *options)
{
    const struct read_options defaults = {0};
    const struct read_request request = {options ? options : &defaults, origins, count};
    const struct run_spec spec = {.benchmark = "default"};
    struct profile *profile;
    int64_t run = 0;
    bool ok = profile_read(&request, &profile, &w->err) && warehouse_begin(w->db, &w->err) &&
              warehouse_end(w->db, store_profile(w->db, profile, &spec, DETAIL_ALL, &run, &w->err), &w->err);
    if (ok && count == 1)
        keep_seed(profile->format, origins[0].bytes);
    profile_free(profile);
    return ok ? run : 0;
}

int64_t try_import(struct world *w, struct span bytes, const struct read_options *options)
{
    return import_origins(w, &(struct origin){"test.profile", -1, bytes}, 1, options);
}

int64_t try_import_files(struct world *w, const char *const *paths, size_t count)
{
    struct origin *origins = arena_array(&w->arena, count, sizeof *origins);
    for (size_t i = 0; i < count; i++)
        origins[i] = origin_of_path(paths[i]);
    return import_origins(w, origins, count, NULL);
}

static int64_t import_bytes(struct world *w, struct span bytes)
{
    int64_t run = try_import(w, bytes, NULL);
    if (!run)
        fail_test("%s", w->err.message);
    return run;
}

int64_t import_text(struct world *w, const char *text)
{
    return import_bytes(w, span_of(text));
}

int64_t import_file(struct world *w, const char *path)
{
    return import_bytes(w, read_file(w, path));
}

const char *rows_of(struct world *w, const char *sql)
{
    struct buffer rows = {0};
    sqlite3_stmt *statement = sql_prepare(w->db, sql, NULL, &w->err);
    bool ok = true;
    for (size_t row = 0; sql_next(statement, &ok, &w->err); row++) {
        for (int i = 0; i < sqlite3_column_count(statement); i++) {
            struct value value = sql_column(statement, i);
            buffer_add_text(&rows, i ? "|" : row ? "\n" : "");
            buffer_add(&rows, value.type == VALUE_NULL ? span_of("NULL") : value_as_span(value));
            value_write_number(&rows, value);
        }
    }
    sqlite3_finalize(statement);
    const char *text = text_of(w, "%s", buffer_text(&rows));
    buffer_free(&rows);
    if (!ok)
        fail_test("%s", w->err.message);
    return text;
}

void check_contains(const char *text, const char *part, bool expected, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == expected)
        return;
    print_error("'%s' is %s:\n%.4000s\n", part, expected ? "missing from" : "in", text);
    _fail(file, line);
}

static void assert_explained(struct world *w)
{
    assert_contains(w->err.message, "test.profile");
    if (!w->err.hint[0])
        fail_test("no hint for: %s", w->err.message);
}

void assert_refused(struct world *w, struct span bytes, const char *part)
{
    assert_int_equal(try_import(w, bytes, NULL), 0);
    assert_explained(w);
    assert_contains(w->err.message, part);
}

static bool is_read(struct world *w, struct span bytes)
{
    const struct origin origin = {"test.profile", -1, bytes};
    struct profile *profile;
    bool ok = profile_read(&(struct read_request){&(struct read_options){0}, &origin, 1}, &profile, &w->err);
    profile_free(profile);
    if (!ok)
        assert_explained(w);
    return ok;
}

size_t sweep_damage(struct world *w, const char *path)
{
    struct span whole = read_file(w, path);
    char *copy = arena_copy(&w->arena, whole);
    size_t accepted = 0;
    for (size_t at = 0; at < whole.size; at += whole.size / 500 + 1) {
        accepted += is_read(w, span_head(whole, at));
        copy[at] = (char)(copy[at] ^ (1 << at % 8));
        is_read(w, (struct span){copy, whole.size});
        copy[at] = whole.data[at];
    }
    return accepted;
}
