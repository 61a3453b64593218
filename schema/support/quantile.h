#ifndef SCHEMA_SUPPORT_QUANTILE_H
#define SCHEMA_SUPPORT_QUANTILE_H

#include <stddef.h>

/* Sorts the values, and goes between the two nearest. 0 if there are none. */
double quantile(double *values, size_t count, double fraction);

#endif
