/* What a function, or whatever a finding is about, cost in each run of a series. */
#include "query/results/results.h"
#include "query/series/reports.h"
#include "query/series/words.h"
#include "query/suggest.h"
#include "schema/names.h"

#include <math.h>

static const char start_sql[] = {
#include "query/series/history/start.sql.inc"
};
static const char by_name_sql[] = {
#include "query/series/history/by_name.sql.inc"
};
static const char by_case_sql[] = {
#include "query/series/history/by_case.sql.inc"
};
static const char other_files_sql[] = {
#include "query/series/history/other_files.sql.inc"
};
static const char by_finding_sql[] = {
#include "query/series/history/by_finding.sql.inc"
};
static const char costs_sql[] = {
#include "query/series/history/costs.sql.inc"
};
static const char case_costs_sql[] = {
#include "query/series/history/case_costs.sql.inc"
};
static const char rows_sql[] = {
#include "query/series/history/rows.sql.inc"
};
static const char benchmarks_sql[] = {
#include "query/series/history/benchmarks.sql.inc"
};
static const char subject_sql[] = {
#include "query/series/history/subject.sql.inc"
};
static const char latest_keys_sql[] = {
#include "query/series/history/latest_keys.sql.inc"
};

enum { SPARKLINE_WIDTH = 60 };

/* Any '@' may be the one between NAME and FILE, since both can have their own. */
static void add_splits(struct buffer *json, struct span text)
{
    struct buffer key = {0};
    buffer_add_char(json, '[');
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] != '@')
            continue;
        key.size = 0;
        name_key(&key, span_head(text, at));
        buffer_add_text(json, json->size > 1 ? ",[" : "[");
        text_add_json(json, buffer_span(&key));
        buffer_add_char(json, ',');
        text_add_json(json, span_tail(text, at + 1));
        buffer_add_char(json, ']');
    }
    buffer_add_char(json, ']');
    json->failed |= key.failed;
    buffer_free(&key);
}

static bool watch_name(struct query *q, const struct series_request *request, const char *text, bool is_case,
                       struct error *err)
{
    struct buffer key = {0}, splits = {0};
    int64_t has_metrics;
    name_key(&key, span_of(text));
    add_splits(&splits, span_of(text));
    bool ok = (!(key.failed || splits.failed) || fail_memory(err)) &&
              sql_integer(q->db, "SELECT 1 FROM json_each(:options) WHERE key = 'metric'",
                          PARAMS({"options", value_text(request->options)}), &has_metrics, err) &&
              query_run(q, is_case ? by_case_sql : by_name_sql,
                        PARAMS({"text", value_text(text)}, {"key", value_span(buffer_span(&key))},
                               {"splits", value_span(buffer_span(&splits))},
                               {"has_metrics", value_integer(has_metrics)}),
                        err);
    buffer_free(&key);
    buffer_free(&splits);
    return ok;
}

static const char *mark_of(struct span kind)
{
    return span_is(kind, "regression")    ? "↑"
           : span_is(kind, "improvement") ? "↓"
           : span_is(kind, "moved")       ? "~"
                                          : "!";
}

/* A character for each row, or for the dearest of each few; and below it a mark where something happened. */
static void draw_sparkline(const struct table *all, struct table *out)
{
    static const char *const heights[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t runs = table_row_count(all), each = runs ? 1 + (runs - 1) / SPARKLINE_WIDTH : 1;
    struct buffer line = {0}, marks = {0};
    const char *mark = NULL;
    double height = 0;
    bool has_marks = false;
    for (size_t i = 1; i <= runs; i++) {
        const struct value *row = table_row(all, i - 1);
        struct span kind = value_as_span(table_cell(all, row, "kind"));
        height = fmax(height, fmin(value_as_real(table_cell(all, row, "bar")), 1));
        mark = kind.size && !(mark && span_is(kind, "outlier")) ? mark_of(kind) : mark;
        if (i % each == 0 || i == runs) {
            buffer_add_text(&line, heights[lround(height * 7)]);
            buffer_add_text(&marks, mark ? mark : "·");
            has_marks |= mark != NULL;
            mark = NULL;
            height = 0;
        }
    }
    table_add_header(out, "%s", buffer_text(&line));
    if (has_marks)
        table_add_header(out, "%s", buffer_text(&marks));
    out->failed |= line.failed || marks.failed;
    out->chart_lines = out->failed ? 0 : 1 + (size_t)has_marks;
    buffer_free(&line);
    buffer_free(&marks);
}

static bool fill(struct query *q, const char *scope, bool has_metrics, int64_t limit, struct table *out,
                 struct error *err)
{
    const struct column columns[] = {
        {"run", COLUMN_RUN},
        {"name", COLUMN_TEXT},
        {"commit", COLUMN_COMMIT, UNLESS_EMPTY},
        {"taken_at", COLUMN_TIME, 0, "taken at"},
        {"self", COLUMN_COST, 0, strcmp(scope, "case") == 0 ? "result" : NULL},
        {"share", COLUMN_SHARE, UNLESS_EMPTY, "of run"},
        {"total", COLUMN_COST, UNLESS_EMPTY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"bar", COLUMN_BAR, PEOPLE_ONLY},
        {"kind", COLUMN_VERDICT, UNLESS_EMPTY},
        {"metric", COLUMN_TEXT, has_metrics ? 0 : DATA_ONLY},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"runner", COLUMN_TEXT, UNLESS_EMPTY},
        {"finding", COLUMN_TEXT, UNLESS_EMPTY},
        {"value", COLUMN_COST, strcmp(scope, "case") == 0 ? DATA_ONLY : UNSEEN},
        {"iterations", COLUMN_COUNT, UNSEEN},
        {0},
    };
    table_add_columns(out, columns);
    return table_fill(out, q, rows_sql,
                      PARAMS({"limit", value_integer(limit)}, {"scope", value_text(scope)},
                             {"of_total", value_integer(strcmp(scope, "subtree") == 0)}),
                      ALL_ROWS, err);
}

/* The sparkline is of all the runs, however few rows are shown. */
static bool add_sparkline(struct query *q, const char *scope, struct table *out, struct error *err)
{
    struct table all = {0};
    bool ok = fill(&(struct query){q->db}, scope, false, ALL_ROWS, &all, err) && table_check(&all, err);
    if (ok)
        draw_sparkline(&all, out);
    table_free(&all);
    return ok;
}

static bool check_one_benchmark(struct query *q, struct error *err)
{
    struct value found[2];
    return sql_row(q->db, benchmarks_sql, NULL, &q->arena, found, 2, err) &&
           (found[0].integer == 1 ||
            (found[0].integer
                 ? fail(err, "name one with --benchmark",
                        "a history is of one benchmark, and there are %lld: %s%s",
                        (long long)found[0].integer, found[1].text, found[0].integer > 2 ? ", ..." : "")
                 : fail(err, "'profdb import FILE' adds one", "the warehouse has no runs")));
}

bool report_history(struct query *q, const struct series_request *request, const char *function, bool is_case,
                    int64_t limit, struct table *out, struct error *err)
{
    enum { NAMESAKES, ROWS, RUNS, METRICS, METRIC, UNIT, BENCHMARK, PER_ITERATION, FACTS };
    struct value about[FACTS];
    if (!series_choose(q, request, err) || !check_one_benchmark(q, err) ||
        !query_run(q, start_sql, NULL, err) || (is_case && !cases_check_name(q, function, err)) ||
        !watch_name(q, request, function, is_case, err) || !series_judge(q, request, err) ||
        !query_run(q, other_files_sql, NULL, err) ||
        !query_run(q, is_case ? case_costs_sql : costs_sql,
                   PARAMS({"series"}, {"is_whole", value_integer(0)}), err) ||
        !sql_row(q->db, subject_sql, NULL, &q->arena, about, FACTS, err))
        return false;
    if (!about[NAMESAKES].integer)
        table_add_flag(out, "has_no_cost", true);
    if (!about[NAMESAKES].integer && is_case)
        return fail(err, "'profdb results' lists the cases and their metrics",
                    "no run of %s has that result for '%s'", about[BENCHMARK].text, function);
    if (!about[NAMESAKES].integer) {
        (void)fail(err, "'profdb top latest --limit 0' lists the functions",
                   "no run of %s has a function '%s'%s", about[BENCHMARK].text, function,
                   request->filters.count ? " after the filters" : "");
        return suggest(q, function, latest_keys_sql, NULL, err);
    }
    out->unit = table_text(out, "%s", about[UNIT].text);
    table_set_title(out, "%s (%s) of %s in %s of %s", is_case ? "Result" : "Self cost", about[METRIC].text,
                    name_in_words(out, function), figure_plural(about[RUNS].integer, "run").text,
                    about[BENCHMARK].text);
    table_add_fact(out, "benchmark", about[BENCHMARK]);
    table_add_fact(out, is_case ? "case" : "function", value_text(function));
    table_add_flag(out, "per_iteration", about[PER_ITERATION].integer);
    if (about[NAMESAKES].integer > 1)
        table_add_header(out, "Up to %lld %s picks one.", (long long)about[NAMESAKES].integer,
                         is_case ? "cases are added up; NAME@PACKAGE"
                                 : "functions of this name are added up; NAME@FILE");
    if (!series_describe(q, out, err) ||
        (about[METRICS].integer == 1 && !add_sparkline(q, is_case ? "case" : "function", out, err)) ||
        !fill(q, is_case ? "case" : "function", about[METRICS].integer > 1, limit, out, err))
        return false;
    out->omitted = about[ROWS].integer - (int64_t)table_row_count(out);
    return true;
}

static bool trace(struct query *q, struct value series, const char *scope, int64_t limit, struct table *out,
                  struct error *err)
{
    const struct param *params =
        PARAMS({"series", series}, {"is_whole", value_integer(strcmp(scope, "run") == 0)});
    if (!query_run(q, costs_sql, params, err) || !query_run(q, case_costs_sql, params, err) ||
        !fill(q, scope, false, limit, out, err))
        return false;
    draw_sparkline(out, out);
    return table_check(out, err);
}

bool report_finding_history(struct query *q, int64_t number, int64_t limit, struct table *out,
                            struct error *err)
{
    const struct param *params = PARAMS({"number", value_integer(number)});
    struct value finding[2];
    return query_run(q, start_sql, NULL, err) && query_run(q, by_finding_sql, params, err) &&
           sql_row(q->db, "SELECT series, scope FROM series_findings WHERE number = :number", params,
                   &q->arena, finding, 2, err) &&
           trace(q, finding[0], value_as_span(finding[1]).data, limit, out, err);
}

bool series_trace_runs(struct query *q, struct error *err)
{
    const struct param *params = PARAMS({"series", value_null()}, {"is_whole", value_integer(1)});
    return query_run(q, start_sql, NULL, err) && query_run(q, costs_sql, params, err) &&
           query_run(q, case_costs_sql, params, err);
}

bool report_trend(struct query *q, int64_t series, int64_t limit, struct table *out, struct error *err)
{
    return query_run(q, start_sql, NULL, err) && trace(q, value_integer(series), "run", limit, out, err);
}
