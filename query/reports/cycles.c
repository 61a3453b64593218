#include "query/reports/reports.h"

#include "query/table/figures.h"

static const char cycles_sql[] = {
#include "query/reports/cycles.sql.inc"
};

void note_cycles(struct table *table)
{
    for (size_t i = 0; i < table_row_count(table); i++) {
        if (table_cell_if_any(table, table_row(table, i), "cycle").type != VALUE_NULL) {
            table_add_note(
                table,
                "The functions of a cycle call one another, so a call graph may give only bounds for their "
                "totals. 'profdb cycles' has each cycle's one cost.");
            return;
        }
    }
}

/* With many cycles or many members, the rows that fit would show only the first cycle. */
static bool summarise(struct scope *scope, struct table *out, struct error *err)
{
    enum { MOST_SUMMARIES = 10 };
    sqlite3_stmt *row = sql_prepare(
        scope->q->db,
        "SELECT cycle, count(*), cycle_total, cycle_total_kind = 'estimate' FROM scope_cycles GROUP BY 1",
        NULL, err);
    int64_t count = 0;
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        struct value cost = sql_column(row, 2);
        double share = share_of(cost, scope->total);
        const char *costs =
            cost.type ? table_text(out, " and costs %s%s (%s)", sqlite3_column_int(row, 3) ? "about " : "",
                                   figure_amount(cost, scope->unit, scope->metric).text,
                                   figure_share(share < 1 ? share : 1).text)
                      : "";
        if (++count <= MOST_SUMMARIES)
            table_add_header(out, "Cycle %d has %s%s.", sqlite3_column_int(row, 0),
                             figure_plural(sqlite3_column_int64(row, 1), "function").text, costs);
    }
    sqlite3_finalize(row);
    if (count > MOST_SUMMARIES)
        table_add_header(out, "There are %s in all.", figure_plural(count, "cycle").text);
    table_add_note(out, count ? "A cycle is a group of functions that all reach one another by calls. Its "
                                "cost counts each stack once."
                        : !scope_is_exact(scope)
                            ? "The filters leave no member of a cycle."
                            : "There are no cycles: no two functions reach each other by calls.");
    return ok;
}

bool report_cycles(struct scope *scope, int64_t limit, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"cycle", COLUMN_ID},
        {"members", COLUMN_COUNT, DATA_ONLY},
        {"cycle_total", COLUMN_COST, DATA_ONLY},
        {"cycle_total_kind", COLUMN_TEXT, DATA_ONLY},
        {"self", COLUMN_COST, WITH_SHARE},
        {"total", COLUMN_COST, WITH_SHARE | UNLESS_EMPTY},
        {"total_min", COLUMN_COST, DATA_ONLY},
        {"total_kind", COLUMN_TEXT, DATA_ONLY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"module", COLUMN_FILE, DATA_ONLY},
        {"function_id", COLUMN_ID, UNSEEN},
        {0},
    };
    scope_describe(scope, "Cycles", false, out);
    if (!scope_is_exact(scope))
        table_add_header(
            out, "The cycles are those of the whole profile, with the members that the filters leave.");
    table_add_columns(out, columns);
    return scope_use_cycles(scope, err) && summarise(scope, out, err) &&
           table_fill(out, scope->q, cycles_sql, NULL, limit, err);
}
