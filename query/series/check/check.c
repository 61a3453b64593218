/* The nightly gate: what came of each series, and whether that fails the job. */
#include "query/series/reports.h"
#include "query/series/statistics/replay.h"
#include "query/series/words.h"

static const char statuses_sql[] = {
#include "query/series/check/statuses.sql.inc"
};
static const char cases_sql[] = {
#include "query/series/check/cases.sql.inc"
};
static const char missing_sql[] = {
#include "query/series/check/missing.sql.inc"
};
static const char listed_sql[] = {
#include "query/series/check/listed.sql.inc"
};
static const char rows_sql[] = {
#include "query/series/check/rows.sql.inc"
};

/* With no limit given, a whole run gets a row when it is this much slower or faster. */
#define NOTABLE_SLOWDOWN 0.1

enum { SERIES, BENCHMARKS, METRICS, REGRESSED, ONGOING, STALE, BLIND, CANNOT_SEE, JUDGED_BENCHMARKS, COUNTS };

static const char counts_sql[] = {
#include "query/series/check/status_counts.sql.inc"
};
static const char status_rows_sql[] = {
#include "query/series/check/status_rows.sql.inc"
};

struct check {
    struct query *q;
    const struct check_request *request;
    struct table *out, *statuses;
    int64_t counts[COUNTS];
    int64_t missing; /* cases */
};

/* The benchmark, and what else tells the series from its others. */
static const char *series_in_words(struct check *c, const struct table *table, const struct value *row)
{
    struct value runner = table_cell(table, row, "runner");
    bool names_metric = c->counts[SERIES] > c->counts[BENCHMARKS] && c->counts[METRICS] > 1;
    return table_text(c->out, "%s%s%s%s%s", names_metric ? table_cell(table, row, "metric").text : "",
                      names_metric ? " of " : "", table_cell(table, row, "benchmark").text,
                      runner.size ? " on " : "", value_as_span(runner).data);
}

static const struct value *first_status(const struct check *c, const char *flag)
{
    for (size_t i = 0; i < table_row_count(c->statuses); i++)
        if (value_as_integer(table_cell(c->statuses, table_row(c->statuses, i), flag)))
            return table_row(c->statuses, i);
    return NULL;
}

static const char *staleness_in_words(struct check *c, const struct value *row)
{
    int64_t seconds = row ? value_as_integer(table_cell(c->statuses, row, "age")) : 0;
    struct figure age = seconds / 86400 > 1  ? figure_plural(seconds / 86400, "day")
                        : seconds / 3600 > 1 ? figure_plural(seconds / 3600, "hour")
                                             : figure_plural(seconds / 60, "minute");
    return row ? table_text(c->out, "The latest run of %s is %s old, which is past --max-age.",
                            series_in_words(c, c->statuses, row), age.text)
               : NULL;
}

static const char *blindness_in_words(struct check *c, const struct value *row)
{
    const struct table *t = c->statuses;
    if (!row)
        return NULL;
    double detectable = value_as_real(table_cell(t, row, "detectable")),
           longer = value_as_real(table_cell(t, row, "longer"));
    struct value must_see = table_cell(t, row, "must_see");
    const char *name = series_in_words(c, t, row),
               *wanted =
                   table_text(c->out, "%s", figure_share(must_see.type ? must_see.real : BLIND_ABOVE).text);
    const char *reach =
        detectable >= 1 ? "No change could have shown"
        : value_as_integer(table_cell(t, row, "of_cases"))
            ? table_text(c->out, "A case must grow by about %s to show", figure_share(detectable).text)
            : table_text(c->out, "A small function must grow by about %s of the run to show",
                         figure_share(detectable).text);
    if (value_as_integer(table_cell(t, row, "has_too_few_runs")))
        return table_text(c->out, "Too few runs to judge %s: it has %s, and needs %lld. %s.", name,
                          figure_plural(table_cell(t, row, "baseline_runs").integer, "earlier run").text,
                          (long long)table_cell(t, row, "needed").integer, reach);
    if (longer > 0)
        return table_text(c->out, "Too few samples in %s%s. %s: record %g times as long to see %s.", name,
                          must_see.type ? " for --must-see" : " to see much", reach, longer, wanted);
    return table_text(
        c->out, "%s is too noisy, or its --min-change too large, to see %s however long it is recorded. %s.",
        name, wanted, reach);
}

/* The rows come by verdict, and then by size. */
static const char *tally_in_words(struct check *c, const char *verdict, int64_t count, const char *noun)
{
    struct table *out = c->out;
    size_t i = 0;
    while (i < table_row_count(out) &&
           !span_is(value_as_span(table_cell(out, table_row(out, i), "verdict")), verdict))
        i++;
    if (i == table_row_count(out))
        return table_text(out, "%s.", figure_plural(count, noun).text);
    const struct value *row = table_row(out, i);
    struct finding_words words = finding_in_row(out, row);
    struct value since = table_cell(out, row, "since"), name = table_cell(out, row, "name");
    bool names_series = c->counts[words.function.type || !words.case_name.type ? SERIES : BENCHMARKS] > 1;
    const char *date = strcmp(verdict, "ongoing") != 0 || !words.function.type ? ""
                       : since.type ? table_text(out, ", since run %lld", (long long)since.integer)
                                    : table_text(out, ", since %s", value_as_span(name).data);
    return table_text(out, "%s%s%s%s: %s%s.", figure_plural(count, noun).text,
                      count > 1 ? ", the largest" : "", names_series ? " in " : "",
                      names_series ? series_in_words(c, out, row) : "", finding_in_words(out, &words), date);
}

static const char *summary(struct check *c, const char *stale, const char *blind)
{
    const int64_t *n = c->counts;
    if (n[REGRESSED])
        return tally_in_words(c, "regressed", n[REGRESSED], "new regression");
    if (stale || n[CANNOT_SEE])
        return stale ? stale : blind;
    if (c->missing)
        return table_text(c->out, "No new regression, but %s gave no result.",
                          figure_plural(c->missing, "case").text);
    if (n[ONGOING])
        return table_text(c->out, "No new regression. %s",
                          tally_in_words(c, "ongoing", n[ONGOING], "ongoing regression"));
    if (blind && n[BLIND] == n[SERIES])
        return blind;
    return n[BENCHMARKS] > 1 ? table_text(c->out, "No regression in %s.",
                                          figure_plural(n[JUDGED_BENCHMARKS], "benchmark").text)
                             : "No regression.";
}

static bool has_row(const struct table *table, const char *column, const char *text)
{
    for (size_t i = 0; i < table_row_count(table); i++)
        if (span_is(value_as_span(table_cell(table, table_row(table, i), column)), text))
            return true;
    return false;
}

/* CI systems show each row by itself. */
static void word_rows(struct check *c)
{
    struct table *out = c->out, *statuses = c->statuses;
    for (size_t i = 0; i < table_row_count(out); i++) {
        struct value *row = table_row(out, i);
        struct finding_words words = finding_in_row(out, row);
        struct span verdict = value_as_span(table_cell(out, row, "verdict"));
        table_set(out, row, "about", value_text(subject_in_words(out, &words)));
        bool is_missing = !table_cell(out, row, "change").type;
        if (table_cell(out, row, "part_of").type ||
            !(is_missing || span_is_among(verdict, "regressed ongoing")))
            continue;
        table_set(out, row, "sentence",
                  value_text(is_missing ? table_text(out, "%s gave no result: it %s%s", words.case_name.text,
                                                     span_is(verdict, "skipped") ? "was " : "", verdict.data)
                                        : finding_in_words(out, &words)));
        table_set(out, row, "fails", value_integer(span_is(verdict, "regressed") || c->request->is_strict));
    }
    for (size_t i = 0; i < table_row_count(statuses); i++) {
        struct value *row = table_row(statuses, i);
        bool is_stale = table_cell(statuses, row, "is_stale").integer,
             cannot_see = table_cell(statuses, row, "cannot_see").integer;
        table_set(statuses, row, "fails", value_integer(is_stale || cannot_see));
        if (is_stale || cannot_see || table_cell(statuses, row, "is_blind").integer)
            table_set(statuses, row, "sentence",
                      value_text(is_stale ? staleness_in_words(c, row) : blindness_in_words(c, row)));
    }
}

static void conclude(struct check *c)
{
    struct table *out = c->out;
    const int64_t *n = c->counts;
    const char *stale = staleness_in_words(c, first_status(c, "is_stale"));
    const char *blind = blindness_in_words(c, first_status(c, n[CANNOT_SEE] ? "cannot_see" : "is_blind"));
    const char *sentence = summary(c, stale, blind);
    out->has_regression =
        n[REGRESSED] || n[STALE] || n[CANNOT_SEE] || (c->request->is_strict && (n[ONGOING] || c->missing));
    set_summary(out, sentence);
    table_add_fact(out, "regressions", value_integer(n[REGRESSED]));
    table_add_fact(out, "ongoing", value_integer(n[ONGOING]));
    table_add_fact(out, "missing", value_integer(c->missing));
    table_add_flag(out, "passed", !out->has_regression);
    if (stale && sentence != stale)
        table_add_header(out, "%s", stale);
    if (blind && sentence != blind)
        table_add_header(out, "%s", blind);
    note_changes(out);
    if (has_row(out, "shown", "slower"))
        table_add_note(out,
                       "A slower whole run may be a slower machine, so it fails only past --max-slowdown.");
    if ((n[REGRESSED] || n[ONGOING]) && !c->request->files)
        table_add_note(out, "If a cost is intended, say so: profdb triage FINDING --as accepted");
}

static void add_columns(struct check *c)
{
    const int64_t *n = c->counts;
    const struct column columns[] = {
        {"benchmark", COLUMN_TEXT, n[BENCHMARKS] > 1 ? 0 : DATA_ONLY},
        {"run", COLUMN_RUN, DATA_ONLY},
        {"metric", COLUMN_TEXT, n[METRICS] > 1 && n[SERIES] > n[BENCHMARKS] ? 0 : DATA_ONLY},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"shown", COLUMN_VERDICT, PEOPLE_ONLY, "verdict"},
        {"verdict", COLUMN_VERDICT, DATA_ONLY},
        {"base", COLUMN_COST},
        {"new", COLUMN_COST},
        {"change", COLUMN_CHANGE, 0, "of run"},
        {"function", COLUMN_FUNCTION},
        {"extent", COLUMN_TEXT, PEOPLE_ONLY | UNLESS_EMPTY, "with"},
        {"file", COLUMN_FILE, DATA_ONLY},
        {"since", COLUMN_RUN, UNLESS_EMPTY, "since run"},
        {"via", COLUMN_PATH, UNLESS_EMPTY},
        {"runner", COLUMN_TEXT, UNLESS_EMPTY},
        {"finding", COLUMN_TEXT, UNLESS_EMPTY},
        {"scope", COLUMN_TEXT, DATA_ONLY},
        {"case", COLUMN_TEXT, DATA_ONLY},
        {"module", COLUMN_FILE, DATA_ONLY},
        {"shape", COLUMN_TEXT, DATA_ONLY},
        {"status", COLUMN_TEXT, DATA_ONLY},
        {"name", COLUMN_TEXT, DATA_ONLY},
        {"taken_at", COLUMN_TIME, DATA_ONLY},
        {"commit", COLUMN_TEXT, DATA_ONLY},
        {"good_at", COLUMN_TIME, DATA_ONLY},
        {"good_commit", COLUMN_TEXT, DATA_ONLY},
        {"note", COLUMN_TEXT, DATA_ONLY},
        {"link", COLUMN_TEXT, DATA_ONLY},
        {"unexplained", COLUMN_CHANGE, DATA_ONLY},
        {"result_change", COLUMN_CHANGE, DATA_ONLY},
        {"dates", COLUMN_TEXT, PEOPLE_ONLY | BELOW},
        {"bearing", COLUMN_TEXT, PEOPLE_ONLY | BELOW},
        {"details", COLUMN_TEXT, PEOPLE_ONLY | BELOW | IN_LINES | SET_LATER},
        {"line", COLUMN_ID, UNSEEN},
        {"path", COLUMN_FILE, UNSEEN | SET_LATER},
        {"key", COLUMN_TEXT, UNSEEN},
        {"part_of", COLUMN_ID, UNSEEN},
        {"part", COLUMN_FUNCTION, UNSEEN},
        {"part_change", COLUMN_CHANGE, UNSEEN},
        {"part_via", COLUMN_PATH, UNSEEN},
        {"about", COLUMN_TEXT, UNSEEN | SET_LATER},
        {"sentence", COLUMN_TEXT, UNSEEN | SET_LATER},
        {"fails", COLUMN_ID, UNSEEN | SET_LATER},
        {"number", COLUMN_ID, UNSEEN},
        {"series", COLUMN_ID, UNSEEN},
        {0},
    };
    table_add_columns(c->out, columns);
}

static bool fill_statuses(struct check *c, struct error *err)
{
    static const struct column columns[] = {
        {"benchmark", COLUMN_TEXT},
        {"run", COLUMN_RUN, UNLESS_EMPTY},
        {"name", COLUMN_TEXT},
        {"taken_at", COLUMN_TIME, DATA_ONLY},
        {"metric", COLUMN_TEXT},
        {"runner", COLUMN_TEXT, UNLESS_EMPTY},
        {"status", COLUMN_TEXT},
        {"baseline_runs", COLUMN_COUNT, 0, "earlier runs"},
        {"scale", COLUMN_RATIO, UNLESS_EMPTY, "machine"},
        {"detectable", COLUMN_SHARE, 0, "can see"},
        {"longer", COLUMN_RATIO, DATA_ONLY},
        {"series", COLUMN_ID, UNSEEN},
        {"of_cases", COLUMN_ID, UNSEEN},
        {"has_too_few_runs", COLUMN_ID, UNSEEN},
        {"needed", COLUMN_ID, UNSEEN},
        {"is_blind", COLUMN_ID, UNSEEN},
        {"is_stale", COLUMN_ID, UNSEEN},
        {"cannot_see", COLUMN_ID, UNSEEN},
        {"must_see", COLUMN_ID, UNSEEN},
        {"age", COLUMN_ID, UNSEEN},
        {"sentence", COLUMN_TEXT, UNSEEN | SET_LATER},
        {"fails", COLUMN_ID, UNSEEN | SET_LATER},
        {0},
    };
    struct query unnoted = {c->q->db};
    struct value file[2] = {0}, counts[COUNTS];
    table_add_columns(c->statuses, columns);
    if ((c->request->files &&
         !sql_row(c->request->files->db, "SELECT name, taken_at FROM runs ORDER BY id DESC", NULL,
                  &c->q->arena, file, 2, err)) ||
        !table_fill(
            c->statuses, &unnoted, status_rows_sql,
            PARAMS({"name", file[0]}, {"time", file[1]}, {"least", value_integer(LEAST_EARLIER_RUNS)}),
            ALL_ROWS, err) ||
        !sql_row(c->q->db, counts_sql, NULL, NULL, counts, COUNTS, err))
        return false;
    for (size_t i = 0; i < COUNTS; i++)
        c->counts[i] = (int64_t)value_as_real(counts[i]);
    return true;
}

/* The runs of files go by the negatives of their ids. */
static bool find_missing(struct check *c, struct error *err)
{
    struct query *files = c->request->files;
    return query_run(c->q, cases_sql, PARAMS({"sign", value_integer(1)}), err) &&
           (!files || (query_run(files, cases_sql, PARAMS({"sign", value_integer(-1)}), err) &&
                       sql_copy(files->db, "SELECT * FROM check_cases", c->q->db, "check_cases", err))) &&
           query_run(c->q, missing_sql, NULL, err) &&
           sql_integer(c->q->db, "SELECT count(*) FROM check_missing", NULL, &c->missing, err);
}

bool report_check(struct query *q, const struct check_request *request, struct table *out, struct error *err)
{
    struct check c = {q, request, out, table_add_section(out, "benchmarks", "What was judged", err)};
    if (!c.statuses ||
        !query_run(q, statuses_sql,
                   PARAMS({"now", value_integer(request->now)}, {"blind_above", value_real(BLIND_ABOVE)}),
                   err) ||
        !fill_statuses(&c, err))
        return false;
    add_columns(&c);
    if (!find_missing(&c, err) ||
        !query_run(q, rows_sql, PARAMS({"notable", value_real(NOTABLE_SLOWDOWN)}), err) ||
        !table_fill(out, q, listed_sql, NULL, request->limit, err) || !series_describe(q, out, err))
        return false;
    word_rows(&c);
    conclude(&c);
    return true;
}
