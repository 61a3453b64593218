/* Numbers as people read them: 1,234 and 1.25 s and 12.5%. */
#ifndef QUERY_TABLE_FIGURES_H
#define QUERY_TABLE_FIGURES_H

#include "schema/support/value.h"

/* Returned by value, so that `figure_cost(...).text` can stand among the arguments of a printf. */
struct figure {
    char text[96];
};

/* With thousands separators. These give an empty text for NULL. */
struct figure figure_count(struct value count);

/* Times and bytes in the unit that suits their size, with three digits. Other units are left out. */
struct figure figure_cost(struct value cost, const char *unit);

/* The same with its sign. */
struct figure figure_delta(struct value delta, const char *unit);

/* For a sentence: as figure_cost, but with its unit, or for a count the metric's name: "1,200 samples". */
struct figure figure_amount(struct value cost, const char *unit, const char *metric);

/* 0.125 is "12.5%", or as a change "+12.5%". A share that is not 0 is never shown as 0. */
struct figure figure_share(double share);
struct figure figure_change(double change);

/* 0 if the total is. */
double share_of(struct value part, struct value total);

/* A hash by its first eight digits; any other commit as it is. */
struct span commit_shortened(struct span commit);

/* The date of a time in ISO 8601. */
struct span figure_day(struct value time);

/* "1 run", "2 runs". */
struct figure figure_plural(int64_t count, const char *noun);

#endif
