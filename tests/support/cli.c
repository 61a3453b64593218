#include "tests/support/cli.h"

#include "cli/cli.h"

static const char *contents(struct world *w, FILE *file, size_t *size)
{
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (size_t)ftell(file);
    char *text = arena_array(&w->arena, *size + 1, 1);
    rewind(file);
    assert_int_equal(fread(text, 1, *size, file), *size);
    fclose(file);
    return text;
}

struct outcome run_profdb(struct world *w, const char *input, const char *const *words)
{
    const struct console console = {tmpfile(), tmpfile(), tmpfile()};
    if (!console.in || !console.out || !console.err)
        fail_test("cannot make temporary files");
    fputs(input, console.in);
    rewind(console.in);
    size_t count = 0, size;
    while (words[count])
        count++;
    setenv("PROFDB", path_of(w, "profiles.db"), 1);
    unsetenv("COLUMNS");
    struct outcome outcome = {cli_main(count, words, &console)};
    fclose(console.in);
    outcome.out = contents(w, console.out, &outcome.out_size);
    outcome.err = contents(w, console.err, &size);
    return outcome;
}

const char *expect_success(struct outcome outcome)
{
    if (outcome.status != EXIT_DONE)
        fail_test("exit status %d: %s", outcome.status, outcome.err);
    return outcome.out;
}

const char *expect_refusal(struct outcome outcome)
{
    if (outcome.status != EXIT_ERROR)
        fail_test("exit status %d: %s", outcome.status, outcome.out);
    assert_contains(outcome.err, "\nhint: ");
    return outcome.err;
}

static const char *query_json(struct world *w, const char *before, const char *json, const char *after)
{
    char *sql = sqlite3_mprintf("%s%Q%s", before, json, after);
    const char *copy = text_of(w, "%s", sql);
    sqlite3_free(sql);
    return rows_of(w, copy);
}

const char *pick(struct world *w, const char *json, const char *keys)
{
    const char *columns = "";
    for (struct span rest = span_of(keys), key; span_next_word(&rest, &key);)
        columns = text_of(w, "%s%svalue ->> '%.*s'", columns, *columns ? ", " : "", (int)key.size, key.data);
    return query_json(w, text_of(w, "SELECT %s FROM json_each(", columns), json, ", '$.rows')");
}

const char *json_at(struct world *w, const char *json, const char *path)
{
    return query_json(w, "SELECT ", json, text_of(w, " ->> '%s'", path));
}

void use_warehouse(struct world *w)
{
    sqlite3_close(w->db);
    if (!(w->db = warehouse_open(path_of(w, "profiles.db"), WAREHOUSE_WRITE, NULL, &w->err)))
        fail_test("%s", w->err.message);
}
