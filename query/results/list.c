#include "query/results/results.h"

#include "query/suggest.h"
#include "query/table/figures.h"
#include "schema/units.h"

static const char list_sql[] = {
#include "query/results/list.sql.inc"
};
static const char machine_sql[] = {
#include "query/results/machine.sql.inc"
};
static const char result_runs_sql[] = {
#include "query/results/result_runs.sql.inc"
};

bool cases_check_name(struct query *q, const char *name, struct error *err)
{
    int64_t exists = 1;
    if (name && !sql_integer(q->db, "SELECT 1 FROM cases WHERE is_case_named(name, package, :name)",
                             PARAMS({"name", value_text(name)}), &exists, err))
        return false;
    if (exists)
        return true;
    (void)fail(err, "'profdb results' lists the cases", "there is no case '%s'", name);
    return suggest(q, name, "SELECT name FROM cases", NULL, err);
}

bool runs_count_results(struct query *q, const struct run_set *runs, int64_t *out, struct error *err)
{
    return sql_integer(
        q->db,
        "SELECT count(*) FROM runs WHERE id IN (SELECT value FROM json_each(:runs)) AND shape = 'results'",
        PARAMS({"runs", value_text(runs->json)}), out, err);
}

static bool add_facts(struct query *q, int64_t run, struct table *out, struct error *err)
{
    static const struct column columns[] = {{"name", COLUMN_TEXT, 0, ""}, {"value", COLUMN_ANY, 0, ""}, {0}};
    struct table *section = table_add_section(out, "facts", "About it", err);
    if (section)
        table_add_columns(section, columns);
    return section && table_fill(section, &(struct query){q->db}, machine_sql,
                                 PARAMS({"run", value_integer(run)}), ALL_ROWS, err);
}

bool report_results(struct query *q, const struct run_set *given, const struct results_request *r,
                    struct table *out, struct error *err)
{
    struct run_set runs;
    int64_t benchmarks, packages;
    if (!runs_check_benchmark(q, given->count ? NULL : r->benchmark, err) ||
        !cases_check_name(q, r->case_name, err) ||
        !runs_of_query(q, result_runs_sql,
                       PARAMS({"runs", value_text(given->json)}, {"benchmark", value_text(r->benchmark)}),
                       &runs, err))
        return false;
    if (given->count && !runs.count)
        return fail(err, "'profdb top' shows a profile", "%s has no benchmark results", given->label);
    const struct param *params =
        PARAMS({"runs", value_text(runs.json)}, {"case", value_text(r->case_name)},
               {"metric", value_text(span_is(span_of(r->metric), "all") ? NULL : r->metric)},
               {"unit", r->unit ? value_span(unit_spelling(span_of(r->unit))) : value_null()},
               {"limit", value_integer(r->limit)});
    if (!sql_integer(
            q->db,
            "SELECT count(DISTINCT benchmark) FROM runs WHERE id IN (SELECT value FROM json_each(:runs))",
            params, &benchmarks, err) ||
        !sql_integer(q->db, "SELECT count(DISTINCT package) FROM cases", NULL, &packages, err))
        return false;
    unsigned of_runs = runs.count > 1 ? UNLESS_EMPTY : DATA_ONLY;
    const struct column columns[] = {{"benchmark", COLUMN_TEXT, benchmarks > 1 ? 0 : DATA_ONLY},
                                     {"case", COLUMN_TEXT},
                                     {"metric", COLUMN_TEXT},
                                     {"unit", COLUMN_TEXT, DATA_ONLY},
                                     {"value", COLUMN_COST},
                                     {"repetitions", COLUMN_COUNT},
                                     {"lack", COLUMN_TEXT, PEOPLE_ONLY | UNLESS_EMPTY, "outcome"},
                                     {"name", COLUMN_TEXT, of_runs},
                                     {"commit", COLUMN_COMMIT, of_runs},
                                     {"taken_at", COLUMN_TIME, of_runs, "taken at"},
                                     {"package", COLUMN_FILE, packages > 1 ? UNLESS_EMPTY : DATA_ONLY},
                                     {"outcome", COLUMN_TEXT, DATA_ONLY},
                                     {"message", COLUMN_TEXT, BELOW | IN_LINES | UNLESS_EMPTY},
                                     {"higher_is_better", COLUMN_ID, DATA_ONLY},
                                     {"run", COLUMN_RUN, DATA_ONLY},
                                     {"rows", COLUMN_ID, UNSEEN},
                                     {0}};
    table_add_columns(out, columns);
    if (!table_fill(out, q, list_sql, params, ALL_ROWS, err))
        return false;
    if (!table_row_count(out) && runs.count && r->metric)
        return fail(err, "leave --metric out to see which there are", "these results have no metric '%s'",
                    r->metric);
    out->omitted = table_row_count(out)
                       ? table_cell(out, table_row(out, 0), "rows").integer - (int64_t)table_row_count(out)
                       : 0;
    if (runs.count)
        table_set_title(out, "Results of %s; each is the median of its repetitions",
                        given->count ? given->label : runs.label);
    else
        table_set_title(out, "There are no benchmark results; 'profdb import FILE' adds some.");
    return runs.count != 1 || add_facts(q, runs.ids[0], out, err);
}
