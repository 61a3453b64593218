#include "query/series/inbox/inbox.h"

#include "query/series/reports.h"
#include "query/series/words.h"

static const char findings_sql[] = {
#include "query/series/inbox/findings.sql.inc"
};
static const char keep_sql[] = {
#include "query/series/inbox/keep.sql.inc"
};
static const char rows_sql[] = {
#include "query/series/inbox/rows.sql.inc"
};
static const char counts_sql[] = {
#include "query/series/inbox/counts.sql.inc"
};
static const char series_sql[] = {
#include "query/series/inbox/series.sql.inc"
};
static const char trends_sql[] = {
#include "query/series/inbox/trends.sql.inc"
};
static const char notices_sql[] = {
#include "query/series/inbox/notices.sql.inc"
};
static const char finding_sql[] = {
#include "query/series/inbox/finding.sql.inc"
};
static const char series_id_sql[] = {
#include "query/series/inbox/series_id.sql.inc"
};

bool inbox_keep(struct query *q, const struct series_request *request, int64_t now, int64_t *valid_until,
                struct error *err)
{
    const struct param *params = PARAMS(
        {"benchmark", value_text(request->benchmark)}, {"now", value_integer(now)},
        {"skips_retired", value_integer(request->skips_retired)},
        {"is_filtered", value_integer(request->filters.count > 0)}, {"never", value_integer(INT64_MAX)});
    struct table check = {0};
    bool ok = report_check(q, &(struct check_request){now}, &check, err);
    table_free(&check);
    return ok && series_trace_runs(q, err) && query_run(q, findings_sql, NULL, err) &&
           query_run(q, keep_sql, params, err) &&
           sql_integer(q->db, "SELECT coalesce(min(due), :never) FROM inbox_series WHERE NOT is_stopped",
                       params, valid_until, err);
}

/* The table takes the statement's columns. Two are filled here: what each finding is about, and what
 * happened. */
static bool fill_findings(struct query *q, const char *sql, const struct param *params, int64_t limit,
                          struct table *out, struct error *err)
{
    if (!table_fill(out, q, sql, params, limit, err))
        return false;
    for (size_t i = 0; i < table_row_count(out); i++) {
        struct value *row = table_row(out, i);
        struct finding_words words = finding_in_row(out, row);
        table_set(out, row, "about", value_text(subject_in_words(out, &words)));
        table_set(out, row, "sentence", value_text(finding_in_words(out, &words)));
    }
    return table_check(out, err);
}

static bool add_counts(struct query *q, struct table *out, struct error *err)
{
    sqlite3_stmt *row = sql_prepare(q->db, counts_sql, NULL, err);
    bool ok = true;
    while (sql_next(row, &ok, err))
        for (int i = 0; ok && i < sqlite3_column_count(row); i++)
            if ((ok = sqlite3_column_name(row, i) || fail_memory(err)))
                table_add_fact(out, sqlite3_column_name(row, i), sql_column(row, i));
    sqlite3_finalize(row);
    return ok;
}

static void summarise(struct table *out)
{
    int64_t open = table_fact(out, "open").integer, fresh = table_fact(out, "new").integer,
            stopped = table_fact(out, "stopped").integer, missing = table_fact(out, "missing").integer;
    const char *findings =
        !table_fact(out, "benchmarks").integer ? "There is no benchmark to judge"
        : !open                                ? "No open finding"
        : !fresh ? table_text(out, "%s, none new", figure_plural(open, "open finding").text)
        : fresh == open
            ? table_text(out, "%s", figure_plural(fresh, "new regression").text)
            : table_text(out, "%s, and %s from before", figure_plural(fresh, "new regression").text,
                         figure_count(value_integer(open - fresh)).text);
    set_summary(
        out, table_text(
                 out, "%s%s%s", findings,
                 stopped ? table_text(out, "; %s %s stopped recording",
                                      figure_plural(stopped, "benchmark").text, stopped == 1 ? "has" : "have")
                         : "",
                 missing ? table_text(out, "; %s gave no result", figure_plural(missing, "case").text) : ""));
}

static bool add_section(struct query *q, const char *key, const char *sql, struct table *out,
                        struct error *err)
{
    struct table *section = table_add_section(out, key, "", err);
    return section && table_fill(section, q, sql, NULL, ALL_ROWS, err);
}

bool report_inbox(struct query *q, const struct inbox_request *r, struct table *out, struct error *err)
{
    if (!fill_findings(q, rows_sql, PARAMS({"view", value_text(r->view)}, {"skip", value_integer(r->skip)}),
                       r->limit, out, err) ||
        !add_section(q, "notices", notices_sql, out, err) ||
        !add_section(q, "benchmarks", series_sql, out, err) ||
        !add_section(q, "trends", trends_sql, out, err) || !add_counts(q, out, err))
        return false;
    summarise(out);
    return table_check(out, err);
}

const struct table *inbox_section(const struct table *inbox, const char *key)
{
    do
        inbox = inbox->next;
    while (strcmp(inbox->key, key) != 0);
    return inbox;
}

bool report_finding(struct query *q, int64_t number, struct table *out, struct error *err)
{
    return query_run(q, findings_sql, NULL, err) &&
           fill_findings(q, finding_sql, PARAMS({"number", value_integer(number)}), ALL_ROWS, out, err) &&
           (table_row_count(out) || fail(err, "'profdb findings' lists them", "there is no such finding"));
}

bool report_inbox_trend(struct query *q, const struct table *benchmarks, const struct value *row,
                        struct table *out, struct error *err)
{
    int64_t series;
    return sql_integer(q->db, series_id_sql,
                       PARAMS({"benchmark", table_cell(benchmarks, row, "benchmark")},
                              {"metric", table_cell(benchmarks, row, "metric")},
                              {"runner", table_cell(benchmarks, row, "runner")},
                              {"of_cases", table_cell(benchmarks, row, "of_cases")}),
                       &series, err) &&
           report_trend(q, series, ALL_ROWS, out, err);
}
