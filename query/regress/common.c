#include "query/regress/common.h"

#include "query/table/figures.h"
#include "schema/names.h"

#include <math.h>

/* A timer has no sampling error, but interruptions hit short functions hardest, much as sampling does. */
#define SAMPLES_IN_A_TIMED_RUN 20000

struct rules rules_of(const char *kind, bool is_memory, double min_change)
{
    bool is_counted = strcmp(kind, "counted") == 0;
    return (struct rules){!is_counted && !is_memory, is_counted, min_change};
}

double quantum_of(const struct rules *rules, double total, double period)
{
    return rules->is_exact ? 0 : period > 0 ? period : fabs(total) / SAMPLES_IN_A_TIMED_RUN;
}

void set_the_rest(double *costs, size_t width)
{
    double rest = costs[WHOLE_RUN];
    for (size_t i = FIRST_FUNCTION; i < width; i++)
        rest -= costs[i];
    costs[THE_REST] = fabs(rest) > 1e-9 * fabs(costs[WHOLE_RUN]) ? rest : 0;
}

bool run_has_files(sqlite3 *db, int64_t run, bool *out, struct error *err)
{
    int64_t found = 0;
    bool ok = sql_integer(db,
                          "SELECT 1 FROM function_costs CROSS JOIN functions ON id = function_id\n"
                          "WHERE run_id = :run AND file_name IS NOT NULL LIMIT 1",
                          PARAMS({"run", value_integer(run)}), &found, err);
    *out = found;
    return ok;
}

const char *name_in_words(struct table *table, const char *name)
{
    struct buffer plain = {0};
    name_demangle(&plain, span_of(name ? name : "the whole run"));
    const char *text = table_text(table, "%s", buffer_text(&plain));
    table->failed |= plain.failed;
    buffer_free(&plain);
    return text;
}

const char *finding_in_words(struct table *table, const struct finding *f)
{
    const char *name = name_in_words(table, f->function), *course;
    struct figure base = figure_amount(f->base, f->unit, f->metric),
                  new = figure_amount(f->new, f->unit, f->metric);
    if (f->base.type == VALUE_NULL)
        course = table_text(table, "%s is new and costs %s", name, new.text);
    else if (f->new.type == VALUE_NULL)
        course = table_text(table, "%s, which cost %s, is gone", name, base.text);
    else
        course =
            table_text(table, "%s went from %s to %s", name, figure_cost(f->base, f->unit).text, new.text);
    return table_text(table, "%s (%s%s)%s%s", course, figure_change(f->change).text,
                      f->function ? " of the run" : "", f->via ? ", called from " : "",
                      f->via ? name_in_words(table, f->via) : "");
}

void set_summary(struct table *table, const char *sentence)
{
    table_set_title(table, "%s", sentence);
    table_add_fact(table, "summary", value_text(sentence));
}
