#include "ingest/store/stored_options.h"

static const char options_sql[] = {
#include "ingest/store/read_options.sql.inc"
};

static bool take_option(struct stored_options *out, struct span key, const char *value)
{
    const struct {
        const char *key, **text;
    } texts[] = {{"from", &out->options.from},
                 {"encoding", &out->options.encoding},
                 {"value", &out->options.value},
                 {"decimal", &out->options.decimal},
                 {"better", &out->options.better}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (span_is(key, texts[i].key))
            *texts[i].text = value;
    out->options.strict |= span_is(key, "strict");
    out->options.merge_threads |= span_is(key, "merge_threads");
    return !span_is(key, "rename") || array_add(&out->renames, value);
}

bool stored_options_load(struct stored_options *out, sqlite3 *db, struct value json, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(db, options_sql, PARAMS({"options", json}), err);
    bool ok = true;
    while (sql_next(rows, &ok, err)) {
        const char *value = arena_copy(&out->arena, value_as_span(sql_column(rows, 1)));
        ok = (value && take_option(out, value_as_span(sql_column(rows, 0)), value)) || fail_memory(err);
    }
    sqlite3_finalize(rows);
    out->options.renames = out->renames.items;
    out->options.rename_count = out->renames.count;
    return ok;
}

bool stored_options_of_run(struct stored_options *out, sqlite3 *db, int64_t run, struct error *err)
{
    struct value json;
    return sql_row(db, "SELECT options FROM runs WHERE id = :run", PARAMS({"run", value_integer(run)}),
                   &out->arena, &json, 1, err) &&
           stored_options_load(out, db, json, err);
}

void stored_options_free(struct stored_options *options)
{
    free(options->renames.items);
    arena_free(&options->arena);
}
