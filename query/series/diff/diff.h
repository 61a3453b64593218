/* A comparison of two sides while it is being made. */
#ifndef QUERY_SERIES_DIFF_DIFF_H
#define QUERY_SERIES_DIFF_DIFF_H

#include "query/series/reports.h"

struct diff {
    struct weighed_sides sides;
    const struct diff_request *request;
    const char *by;
    struct scope last; /* of the new side's latest run, whose files the rows show */
};

/* Gives the report its opening sentence, facts and notes. Its rows must be there. */
bool diff_describe(const struct diff *diff, struct table *table, struct error *err);

/* Fills diff_anchors for the lines of a scope of one run. */
bool diff_anchor_lines(const struct scope *scope, struct repo *repo, struct error *err);

#endif
