#include "schema/support/quantile.h"

#include "schema/support/array.h"

static int compare_doubles(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

double quantile(double *values, size_t count, double fraction)
{
    if (!count)
        return 0;
    qsort(values, count, sizeof *values, compare_doubles);
    double at = fraction * (double)(count - 1);
    size_t below = (size_t)at, above = below + (below + 1 < count);
    return values[below] + (at - (double)below) * (values[above] - values[below]);
}
