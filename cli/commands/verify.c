#include "cli/call.h"
#include "ingest/store/verify_originals.h"
#include "query/table/figures.h"

static void list_problems(const struct verification *v, int64_t limit, struct table *out)
{
    static const struct column columns[] = {
        {"run", COLUMN_RUN, UNLESS_EMPTY},
        {"check", COLUMN_TEXT},
        {"problem", COLUMN_TEXT},
        {"count", COLUMN_COUNT},
        {0},
    };
    table_add_columns(out, columns);
    for (size_t i = 0; i < v->problems.count && (int64_t)i < limit; i++) {
        const struct problem *p = &v->problems.items[i];
        table_add_row(out, (struct value[]){value_nonzero(p->run), value_text(p->check), value_text(p->text),
                                            value_integer(p->count)});
    }
    out->omitted = (int64_t)(v->problems.count - table_row_count(out));
}

static bool verify(struct call *call, struct table *out, struct error *err)
{
    int64_t limit;
    if (!call_limit(call, &limit, err) || !call_open(call, WAREHOUSE_READ, err))
        return false;
    struct verification v = {call->warehouse, NULL, call->query.script};
    bool ok = verify_tables(&v, err) && verify_originals(&v, err);
    list_problems(&v, limit, out);
    if (ok && v.problems.count) {
        struct error found;
        error_set(&found, where_file(call_warehouse_path(call)),
                  "'profdb reimport RUN' mends a run's costs and 'profdb rm RUN' removes it; for other "
                  "damage, restore a backup",
                  "%s found", figure_plural((int64_t)v.problems.count, "problem").text);
        console_complain(call->console, &found);
        call->status = EXIT_ERROR;
    } else {
        table_set_title(out, "%s is sound.", call_warehouse_path(call));
    }
    verification_free(&v);
    return ok;
}

const struct command verify_command = {
    .name = "verify",
    .summary = "check the warehouse for damage",
    .details = "Checks the file's pages and indexes, the references between tables, the call tree, the "
               "stored totals against the "
               "samples, and the original files against their checksums. It changes nothing.\n"
               "Each problem is a row, and makes the exit status 2.",
    .examples = "profdb verify\nprofdb verify --db backup.db --format json",
    .report = verify,
};
