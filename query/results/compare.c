/* `diff` of benchmark results. */
#include "query/results/ranks.h"
#include "query/results/results.h"
#include "query/series/words.h"
#include "query/table/figures.h"
#include "schema/units.h"

static const char compare_sql[] = {
#include "query/results/compare.sql.inc"
};
static const char compared_sql[] = {
#include "query/results/compared.sql.inc"
};

#define ALPHA 0.05

static const char means_sql[] = {
#include "query/results/geometric_means.sql.inc"
};

/* The columns of counts_sql. */
enum { ROWS, SHARED, REGRESSED, IMPROVED, PACKAGES, TESTS, FEWEST, MOST, COUNTS };

static const char counts_sql[] = {
#include "query/results/compared_counts.sql.inc"
};
static const char with_verdict_sql[] = {
#include "query/results/with_verdict.sql.inc"
};

static bool add_means(struct query *q, struct table *out, struct error *err)
{
    static const struct column columns[] = {{"metric", COLUMN_TEXT},
                                            {"unit", COLUMN_TEXT, DATA_ONLY},
                                            {"base", COLUMN_COST},
                                            {"new", COLUMN_COST},
                                            {"change", COLUMN_CHANGE},
                                            {"cases", COLUMN_COUNT},
                                            {0}};
    struct table *section = table_add_section(out, "means", "Geometric means", err);
    if (section)
        table_add_columns(section, columns);
    return section && table_fill(section, &(struct query){q->db}, means_sql, NULL, ALL_ROWS, err);
}

/* The lowest p that samples of these sizes can give. */
static double least_p(double fewer, double more)
{
    double ways = 1;
    for (int i = 1; i <= fewer && ways < 1e30; i++)
        ways *= (more + i) / i;
    return 2 / ways;
}

static bool describe(struct query *q, const double n[static COUNTS], struct table *out, struct error *err)
{
    struct value top[6];
    const char *verdict = n[REGRESSED] > 0 ? "regressed" : "improved";
    if (!sql_row(q->db, with_verdict_sql, PARAMS({"verdict", value_text(verdict)}), &q->arena, top,
                 COUNT_OF(top), err))
        return false;
    double count = n[n[REGRESSED] > 0 ? REGRESSED : IMPROVED];
    const char *lack =
        n[TESTS] == 0 || least_p(n[FEWEST], n[MOST]) * n[TESTS] <= ALPHA
            ? NULL
            : table_text(out, "With %s no change can be significant among %s: run each %zu times or more.",
                         figure_plural((int64_t)n[FEWEST], "repetition").text,
                         figure_plural((int64_t)n[TESTS], "case").text, repetitions_for(ALPHA / n[TESTS]));
    if (count > 0)
        set_summary(
            out,
            table_text(out, "%s%s%s: the %s of %s went from %s to %s%s%s%s.",
                       n[REGRESSED] > 0 ? "" : "No regression, and ",
                       figure_plural((int64_t)count, n[REGRESSED] > 0 ? "regression" : "improvement").text,
                       count > 1 ? ", the largest" : "", top[1].text, top[0].text,
                       figure_cost(top[3], top[2].text).text, figure_cost(top[4], top[2].text).text,
                       top[5].type ? " (" : "", top[5].type ? figure_change(value_as_real(top[5])).text : "",
                       top[5].type ? ")" : ""));
    else
        set_summary(out, n[SHARED] == 0 ? "The two sides share no case."
                         : lack         ? lack
                                : "No regression: no case changed by more than its repetitions explain.");
    if (lack && count > 0)
        table_add_header(out, "%s", lack);
    table_add_fact(out, "regressions", value_integer((int64_t)n[REGRESSED]));
    table_add_note(out, "Figures are medians, and ± is how far their 95%% intervals reach, which takes 6 "
                        "repetitions. p is Mann-Whitney's; the verdict allows for the number of cases.");
    return true;
}

bool report_results_diff(struct query *q, const struct run_set sides[static SIDES],
                         const struct results_request *r, double min_change, struct table *out,
                         struct error *err)
{
    const struct param *params =
        PARAMS({"base", value_text(sides[BASE].json)}, {"new", value_text(sides[NEW].json)},
               {"case", value_text(r->case_name)},
               {"metric", value_text(span_is(span_of(r->metric), "all") ? NULL : r->metric)},
               {"unit", r->unit ? value_span(unit_spelling(span_of(r->unit))) : value_null()},
               {"alpha", value_real(ALPHA)}, {"min_change", value_real(min_change)},
               {"limit", value_integer(r->limit)});
    struct value counts[COUNTS];
    double n[COUNTS];
    if (!cases_check_name(q, r->case_name, err) || !query_run(q, compare_sql, params, err) ||
        !sql_row(q->db, counts_sql, NULL, NULL, counts, COUNTS, err))
        return false;
    for (size_t i = 0; i < COUNTS; i++)
        n[i] = value_as_real(counts[i]);
    if (n[ROWS] == 0 && r->metric)
        return fail(err, "leave --metric out to see which there are", "these results have no metric '%s'",
                    r->metric);
    const struct column columns[] = {{"case", COLUMN_TEXT},
                                     {"metric", COLUMN_TEXT},
                                     {"unit", COLUMN_TEXT, DATA_ONLY},
                                     {"base", COLUMN_COST},
                                     {"base_spread", COLUMN_SHARE, PEOPLE_ONLY | UNLESS_EMPTY, "±"},
                                     {"new", COLUMN_COST},
                                     {"new_spread", COLUMN_SHARE, PEOPLE_ONLY | UNLESS_EMPTY, "±"},
                                     {"delta", COLUMN_DELTA, DATA_ONLY},
                                     {"change", COLUMN_CHANGE},
                                     {"p_value", COLUMN_RATIO, DATA_ONLY},
                                     {"p", COLUMN_TEXT, PEOPLE_ONLY},
                                     {"n", COLUMN_TEXT, PEOPLE_ONLY},
                                     {"verdict", COLUMN_VERDICT},
                                     {"package", COLUMN_FILE, n[PACKAGES] > 1 ? 0 : DATA_ONLY},
                                     {"base_low", COLUMN_COST, DATA_ONLY},
                                     {"base_high", COLUMN_COST, DATA_ONLY},
                                     {"new_low", COLUMN_COST, DATA_ONLY},
                                     {"new_high", COLUMN_COST, DATA_ONLY},
                                     {"base_repetitions", COLUMN_COUNT, DATA_ONLY},
                                     {"new_repetitions", COLUMN_COUNT, DATA_ONLY},
                                     {0}};
    table_add_columns(out, columns);
    table_add_header(out, "Base: %s", sides[BASE].label);
    table_add_header(out, "New:  %s", sides[NEW].label);
    if (!table_fill(out, q, compared_sql, params, ALL_ROWS, err))
        return false;
    out->omitted = (int64_t)n[ROWS] - (int64_t)table_row_count(out);
    return describe(q, n, out, err) && add_means(q, out, err);
}
