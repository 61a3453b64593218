/* median(x), percentile(x, p) and stdev(x), as aggregates and over windows. They pass over NULLs. */
#include "query/functions/functions.h"

#include "schema/support/array.h"

#include <math.h>

struct numbers {
    ARRAY(double) all;
    size_t sorted; /* how many of the first are in order */
    double percent;
    bool is_known; /* `result` is that of `all` */
    double result;
};

static struct numbers *take_percent(sqlite3_context *context, struct numbers *numbers, struct value percent)
{
    double wanted = value_as_real(percent);
    if (value_is_number(percent) && wanted >= 0 && wanted <= 100 &&
        (!numbers->all.count || wanted == numbers->percent)) {
        numbers->percent = wanted;
        return numbers;
    }
    sqlite3_result_error(context,
                         "percentile(x, p) needs a p from 0 to 100, the same in every row\n"
                         "hint: the median is percentile(x, 50)",
                         -1);
    return NULL;
}

static void add_number(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct numbers *numbers = sqlite3_aggregate_context(context, sizeof *numbers);
    int type = sqlite3_value_numeric_type(arguments[0]);
    if (!numbers) {
        sqlite3_result_error_nomem(context);
        return;
    }
    if (!take_percent(context, numbers, count > 1 ? sql_argument(arguments[1]) : value_integer(50)) ||
        type == SQLITE_NULL)
        return;
    numbers->is_known = false;
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        sqlite3_result_error(context,
                             "median, percentile and stdev take numbers, and met a text\n"
                             "hint: check the column, or keep only the rows WHERE typeof(x) <> 'text'",
                             -1);
    else if (!array_add(&numbers->all, sqlite3_value_double(arguments[0])))
        sqlite3_result_error_nomem(context);
}

static void remove_number(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct numbers *numbers = sqlite3_aggregate_context(context, 0);
    bool is_null = sqlite3_value_type(arguments[0]) == SQLITE_NULL;
    double gone = sqlite3_value_double(arguments[0]);
    for (size_t i = 0; numbers && !is_null && i < numbers->all.count; i++) {
        if (numbers->all.items[i] == gone) {
            double *place = &numbers->all.items[i];
            memmove(place, place + 1, (--numbers->all.count - i) * sizeof *place);
            numbers->sorted -= i < numbers->sorted;
            numbers->is_known = false;
            return;
        }
    }
}

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* A window asks again after each row, which must not take a sort each time. */
static void sort_numbers(struct numbers *numbers)
{
    enum { FEW = 16 };
    double *all = numbers->all.items;
    if (numbers->all.count - numbers->sorted > FEW) {
        array_sort(&numbers->all, compare_numbers);
        numbers->sorted = numbers->all.count;
    }
    for (; numbers->sorted < numbers->all.count; numbers->sorted++) {
        double added = all[numbers->sorted];
        size_t at = 0;
        for (size_t end = numbers->sorted; at < end;) {
            size_t middle = at + (end - at) / 2;
            if (all[middle] <= added)
                at = middle + 1;
            else
                end = middle;
        }
        memmove(all + at + 1, all + at, (numbers->sorted - at) * sizeof *all);
        all[at] = added;
    }
}

/* Between the two nearest values, as R's quantile and NumPy's percentile have it by default. */
static double find_percentile(struct numbers *numbers)
{
    sort_numbers(numbers);
    double place = numbers->percent * (double)(numbers->all.count - 1) / 100, beyond = place - floor(place);
    const double *below = &numbers->all.items[(size_t)place];
    return beyond > 0 ? below[0] + beyond * (below[1] - below[0]) : below[0];
}

/* Of a sample: it divides by n - 1. */
static double find_deviation(struct numbers *numbers)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < numbers->all.count; i++) {
        double step = numbers->all.items[i] - mean;
        mean += step / (double)(i + 1);
        squares += step * (numbers->all.items[i] - mean);
    }
    return numbers->all.count > 1 ? sqrt(squares / (double)(numbers->all.count - 1)) : NAN;
}

struct statistic {
    const char *name;
    int arguments;
    double (*find)(struct numbers *numbers);
};

/* SQLite makes a NaN NULL. */
static void give_result(sqlite3_context *context)
{
    const struct statistic *statistic = sqlite3_user_data(context);
    struct numbers *numbers = sqlite3_aggregate_context(context, 0);
    if (!numbers || !numbers->all.count)
        return;
    if (!numbers->is_known)
        numbers->result = statistic->find(numbers);
    numbers->is_known = true;
    sqlite3_result_double(context, numbers->result);
}

static void finish(sqlite3_context *context)
{
    give_result(context);
    struct numbers *numbers = sqlite3_aggregate_context(context, 0);
    if (numbers)
        free(numbers->all.items);
}

int add_statistics(sqlite3 *db)
{
    static const struct statistic statistics[] = {
        {"median", 1, find_percentile}, {"percentile", 2, find_percentile}, {"stdev", 1, find_deviation}};
    int status = SQLITE_OK;
    for (size_t i = 0; !status && i < COUNT_OF(statistics); i++)
        status = sqlite3_create_window_function(db, statistics[i].name, statistics[i].arguments,
                                                FUNCTION_FLAGS, (void *)&statistics[i], add_number, finish,
                                                give_result, remove_number, NULL);
    return status;
}
