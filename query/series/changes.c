/* The two lists of what happened: `changes`, and `findings` with what was decided. */
#include "query/series/reports.h"
#include "query/series/words.h"

static const char changes_sql[] = {
#include "query/series/changes.sql.inc"
};
static const char listed_sql[] = {
#include "query/series/listed.sql.inc"
};
static const char public_sql[] = {
#include "query/series/public.sql.inc"
};
static const char counts_sql[] = {
#include "query/series/counts.sql.inc"
};

/* The columns of counts.sql. */
enum { ALL, REGRESSIONS, IMPROVEMENTS, ODD_RUNS, OPEN, RUNS, BENCHMARKS, METRICS, FIRST_BENCHMARK, COUNTS };

static const char *place_in_words(struct table *out, const struct value n[static COUNTS])
{
    return table_text(out, "%s of %s", figure_plural(n[RUNS].integer, "run").text,
                      n[BENCHMARKS].integer == 1 ? n[FIRST_BENCHMARK].text
                                                 : figure_plural(n[BENCHMARKS].integer, "benchmark").text);
}

static unsigned unless_one(struct value count)
{
    return count.integer > 1 ? 0 : DATA_ONLY;
}

static bool finish(struct query *q, struct table *out, struct error *err)
{
    note_changes(out);
    return series_describe(q, out, err);
}

bool report_changes(struct query *q, int64_t limit, struct table *out, struct error *err)
{
    struct value n[COUNTS];
    if (!sql_row(q->db, counts_sql, NULL, &q->arena, n, COUNTS, err))
        return false;
    const struct column columns[] = {
        {"benchmark", COLUMN_TEXT, unless_one(n[BENCHMARKS])},
        {"run", COLUMN_RUN},
        {"name", COLUMN_TEXT},
        {"commit", COLUMN_COMMIT, UNLESS_EMPTY},
        {"taken_at", COLUMN_TIME, DATA_ONLY},
        {"metric", COLUMN_TEXT, unless_one(n[METRICS])},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"shown", COLUMN_VERDICT, PEOPLE_ONLY, "kind"},
        {"kind", COLUMN_VERDICT, DATA_ONLY},
        {"shape", COLUMN_TEXT, DATA_ONLY},
        {"base", COLUMN_COST},
        {"new", COLUMN_COST},
        {"change", COLUMN_CHANGE, 0, "of run"},
        {"function", COLUMN_FUNCTION},
        {"extent", COLUMN_TEXT, PEOPLE_ONLY | UNLESS_EMPTY, "with"},
        {"file", COLUMN_FILE, DATA_ONLY},
        {"until", COLUMN_RUN, UNLESS_EMPTY, "until run"},
        {"via", COLUMN_PATH, DATA_ONLY},
        {"runner", COLUMN_TEXT, UNLESS_EMPTY},
        {"finding", COLUMN_TEXT, UNLESS_EMPTY},
        {"scope", COLUMN_TEXT, DATA_ONLY},
        {"case", COLUMN_TEXT, DATA_ONLY},
        {"module", COLUMN_FILE, DATA_ONLY},
        {"status", COLUMN_TEXT, DATA_ONLY},
        {"good_at", COLUMN_TIME, DATA_ONLY},
        {"good_commit", COLUMN_COMMIT, DATA_ONLY},
        {"moved", COLUMN_CHANGE, DATA_ONLY},
        {"unexplained", COLUMN_CHANGE, DATA_ONLY},
        {"result_change", COLUMN_CHANGE, DATA_ONLY},
        {"dates", COLUMN_TEXT, PEOPLE_ONLY | BELOW},
        {"bearing", COLUMN_TEXT, PEOPLE_ONLY | BELOW},
        {"number", COLUMN_ID, UNSEEN},
        {"series", COLUMN_ID, UNSEEN},
        {0},
    };
    table_add_columns(out, columns);
    if (!table_fill(out, q, changes_sql,
                    PARAMS({"limit", value_integer(limit)}, {"is_whole", value_integer(limit == ALL_ROWS)}),
                    ALL_ROWS, err))
        return false;
    const char *odd = n[ODD_RUNS].integer ? table_text(out, "; %s stood out alone",
                                                       figure_plural(n[ODD_RUNS].integer, "run").text)
                                          : "";
    set_summary(out, n[ALL].integer
                         ? table_text(out, "In %s there were %s and %s%s.", place_in_words(out, n),
                                      figure_plural(n[REGRESSIONS].integer, "regression").text,
                                      figure_plural(n[IMPROVEMENTS].integer, "improvement").text, odd)
                         : table_text(out, "No change shows in %s.", place_in_words(out, n)));
    out->omitted = n[ALL].integer - (int64_t)table_row_count(out);
    return finish(q, out, err);
}

bool report_findings(struct query *q, const char *status, int64_t limit, struct table *out, struct error *err)
{
    struct value n[COUNTS];
    if (!sql_row(q->db, counts_sql, NULL, &q->arena, n, COUNTS, err))
        return false;
    const struct column columns[] = {
        {"id", COLUMN_TEXT},
        {"benchmark", COLUMN_TEXT, unless_one(n[BENCHMARKS])},
        {"metric", COLUMN_TEXT, unless_one(n[METRICS])},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"runner", COLUMN_TEXT, UNLESS_EMPTY},
        {"kind", COLUMN_VERDICT},
        {"status", COLUMN_TEXT},
        {"base", COLUMN_COST},
        {"new", COLUMN_COST},
        {"change", COLUMN_CHANGE, 0, "of run"},
        {"scope", COLUMN_TEXT, DATA_ONLY},
        {"function", COLUMN_FUNCTION},
        {"extent", COLUMN_TEXT, PEOPLE_ONLY | UNLESS_EMPTY, "with"},
        {"file", COLUMN_FILE, DATA_ONLY},
        {"module", COLUMN_FILE, DATA_ONLY},
        {"case", COLUMN_TEXT, DATA_ONLY},
        {"shape", COLUMN_TEXT, DATA_ONLY},
        {"since", COLUMN_RUN, UNLESS_EMPTY, "since run"},
        {"name", COLUMN_TEXT, DATA_ONLY},
        {"taken_at", COLUMN_TIME, DATA_ONLY},
        {"commit", COLUMN_COMMIT, DATA_ONLY},
        {"good_name", COLUMN_TEXT, DATA_ONLY},
        {"good_at", COLUMN_TIME, DATA_ONLY},
        {"good_commit", COLUMN_COMMIT, DATA_ONLY},
        {"via", COLUMN_PATH, DATA_ONLY},
        {"note", COLUMN_TEXT, DATA_ONLY},
        {"link", COLUMN_TEXT, DATA_ONLY},
        {"decided_by", COLUMN_TEXT, DATA_ONLY},
        {"decided_at", COLUMN_TIME, DATA_ONLY},
        {"unexplained", COLUMN_CHANGE, DATA_ONLY},
        {"result_change", COLUMN_CHANGE, DATA_ONLY},
        {"dates", COLUMN_TEXT, PEOPLE_ONLY | BELOW},
        {"bearing", COLUMN_TEXT, PEOPLE_ONLY | BELOW},
        {"decision", COLUMN_TEXT, PEOPLE_ONLY | BELOW | IN_LINES},
        {"number", COLUMN_ID, UNSEEN},
        {0},
    };
    table_add_columns(out, columns);
    if (!table_fill(out, q, listed_sql, PARAMS({"status", value_text(status)}), limit, err))
        return false;
    int64_t count = (int64_t)table_row_count(out) + out->omitted;
    const char *noun = table_text(out, "%s%sfinding", status ? status : "", status ? " " : "");
    set_summary(
        out, table_text(
                 out, "%s in %s%s.", count ? figure_plural(count, noun).text : table_text(out, "No %s", noun),
                 place_in_words(out, n),
                 status || !count ? "" : table_text(out, "; %lld to decide on", (long long)n[OPEN].integer)));
    return finish(q, out, err);
}

bool findings_make_table(struct query *q, struct error *err)
{
    return series_open(q, &(struct series_request){0}, err) && query_run(q, public_sql, NULL, err);
}
