/* is_case_named(name, package, text), and compare_repetitions(is_new, value): an aggregate that gives the
 * JSON array [p, and for each side: count, median, low, high]. */
#include "query/functions/functions.h"
#include "query/results/ranks.h"
#include "query/results/results.h"
#include "schema/names.h"
#include "schema/support/quantile.h"

#include <math.h>

static void is_case_named(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct span texts[3];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i] = value_as_span(sql_argument(arguments[i]));
    sqlite3_result_int(context, name_is_of_case(texts[2], texts[0], texts[1]));
}

struct repetitions {
    ARRAY(double) sides[SIDES];
    bool failed;
};

static void add_repetition(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct repetitions *r = sqlite3_aggregate_context(context, sizeof *r);
    double value = sqlite3_value_double(arguments[1]);
    if (r && isfinite(value))
        r->failed |= !array_add(&r->sides[sqlite3_value_int(arguments[0]) != 0], value);
}

static void add_figure(struct buffer *json, double figure)
{
    buffer_add_char(json, json->size ? ',' : '[');
    if (isnan(figure))
        buffer_add_text(json, "null");
    else
        value_write_number(json, figure == floor(figure) && fabs(figure) < 0x1p53
                                     ? value_integer((int64_t)figure)
                                     : value_real(figure));
}

static void compare_repetitions(sqlite3_context *context)
{
    struct repetitions *r = sqlite3_aggregate_context(context, sizeof *r);
    struct sample_of_values samples[SIDES] = {0};
    double figures[1 + SIDES * 4] = {NAN};
    for (size_t side = 0; r && side < SIDES; side++) {
        double *own = figures + 1 + 4 * side;
        samples[side] = (struct sample_of_values){r->sides[side].items, r->sides[side].count};
        own[0] = (double)samples[side].count;
        own[1] = samples[side].count ? quantile(r->sides[side].items, samples[side].count, 0.5) : NAN;
        own[2] = own[3] = NAN;
        median_interval(samples[side], &own[2], &own[3]);
    }
    struct buffer json = {.failed = !r || r->failed};
    if (samples[BASE].count && samples[NEW].count)
        json.failed |= isnan(figures[0] = mann_whitney(samples[BASE], samples[NEW]));
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_figure(&json, figures[i]);
    buffer_add_char(&json, ']');
    if (json.failed)
        sqlite3_result_error_nomem(context);
    else
        sql_result(context, value_span(buffer_span(&json)));
    buffer_free(&json);
    for (size_t side = 0; r && side < SIDES; side++)
        free(r->sides[side].items);
}

int add_results_functions(sqlite3 *db)
{
    int status =
        add_functions(db, (const struct sql_function[]){{"is_case_named", 3, is_case_named}, {0}}, NULL);
    return status ? status
                  : sqlite3_create_function(db, "compare_repetitions", 2, FUNCTION_FLAGS, NULL, NULL,
                                            add_repetition, compare_repetitions);
}
