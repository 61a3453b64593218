/* The questions about runs and benchmarks. */
#include "query/browse/browse.h"

#include "schema/support/text.h"
#include "schema/support/timestamp.h"

static const char benchmarks_sql[] = {
#include "query/browse/benchmarks.sql.inc"
};
static const char near_sql[] = {
#include "query/browse/near.sql.inc"
};
static const char traits_sql[] = {
#include "query/browse/traits.sql.inc"
};
static const char metrics_sql[] = {
#include "query/browse/metrics.sql.inc"
};
static const char search_sql[] = {
#include "query/browse/search.sql.inc"
};
static const char public_columns_sql[] = {
#include "query/browse/public_columns.sql.inc"
};

enum { RUNS_EACH_WAY = 12, DAY_LETTERS = 10 };

bool report_benchmarks(struct query *q, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"benchmark", COLUMN_TEXT},
        {"run", COLUMN_RUN, 0, "latest run"},
        {"name", COLUMN_TEXT},
        {"taken_at", COLUMN_TIME, 0, "taken at"},
        {"has_profiles", COLUMN_ID, UNSEEN},
        {"has_results", COLUMN_ID, UNSEEN},
        {"is_newest", COLUMN_ID, UNSEEN},
        {0},
    };
    table_add_columns(out, columns);
    return table_fill(out, q, benchmarks_sql, NULL, ALL_ROWS, err);
}

bool report_runs_near(struct query *q, int64_t run, const struct run_set *others, struct table *out,
                      struct error *err)
{
    return table_fill(out, q, near_sql,
                      PARAMS({"run", value_integer(run)}, {"others", value_text(others->json)},
                             {"each_way", value_integer(RUNS_EACH_WAY)}),
                      ALL_ROWS, err);
}

bool run_traits_read(struct query *q, int64_t run, struct run_traits *out, struct error *err)
{
    enum { NAME, BENCHMARK, IS_RESULTS, IS_GRAPH, HAS_THREADS, HAS_RANKS, PARTNER, COLUMNS };
    struct value row[COLUMNS];
    if (!sql_row(q->db, traits_sql, PARAMS({"run", value_integer(run)}), &q->arena, row, COLUMNS, err))
        return false;
    *out = (struct run_traits){row[NAME].text,
                               row[BENCHMARK].text,
                               row[IS_RESULTS].integer,
                               row[IS_GRAPH].integer,
                               row[HAS_THREADS].integer,
                               row[HAS_RANKS].integer,
                               value_as_integer(row[PARTNER])};
    return true;
}

bool report_metrics_at_hand(struct query *q, const struct run_set *runs, const char *benchmark,
                            struct table *out, struct error *err)
{
    return table_fill(out, q, metrics_sql,
                      PARAMS({"runs", value_text(runs->json)}, {"benchmark", value_text(benchmark)},
                             {"last", value_integer(runs->count ? runs->ids[runs->count - 1] : 0)}),
                      ALL_ROWS, err);
}

static bool read_day(const char *text, char day[static TIMESTAMP_SIZE], struct value *out, struct error *err)
{
    struct timestamp time;
    if (text && !timestamp_parse(span_trim(span_of(text)), DATE_ORDER_UNKNOWN, &time, err))
        return false;
    *out = text ? value_span(span_head(span_of(timestamp_format(time.seconds, day)), DAY_LETTERS))
                : value_null();
    return true;
}

bool runs_search(struct query *q, const struct run_search *search, struct run_set *out, struct error *err)
{
    char days[2][TIMESTAMP_SIZE];
    struct value since, until;
    struct buffer words = {0};
    buffer_add_char(&words, '[');
    for (struct span rest = span_of(search->words), word; span_next_word(&rest, &word);) {
        buffer_add_text(&words, words.size > 1 ? "," : "");
        text_add_json(&words, word);
    }
    buffer_add_char(&words, ']');
    bool ok =
        (!words.failed || fail_memory(err)) && read_day(search->since, days[0], &since, err) &&
        read_day(search->until, days[1], &until, err) &&
        runs_of_query(q, search_sql,
                      PARAMS({"words", value_span(buffer_span(&words))}, {"since", since}, {"until", until},
                             {"kind", value_text(search->kind)}, {"benchmark", value_text(search->benchmark)},
                             {"among", value_text(search->among ? search->among->json : NULL)}),
                      out, err);
    buffer_free(&words);
    return ok;
}

bool report_public_columns(struct query *q, struct table *out, struct error *err)
{
    return table_fill(out, q, public_columns_sql, NULL, ALL_ROWS, err);
}
