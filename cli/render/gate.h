/* The report of `check` for CI systems. These read its own columns, and so show no other report. */
#ifndef CLI_RENDER_GATE_H
#define CLI_RENDER_GATE_H

#include "cli/render/render.h"

extern const struct renderer junit_renderer, github_renderer;

/* Whether the row is a regression that stands, or a case with no result; and whether it fails the job. */
bool gate_is_regression(const struct table *table, const struct value *row);
bool gate_fails(const struct table *table, const struct value *row);

/* Adds the row's sentence, and with `in_full` the lines that people see below it. */
void gate_add_words(struct buffer *out, const struct table *table, const struct value *row, bool in_full);

/* The benchmark, the metric and any runner. */
void gate_add_series(struct buffer *out, const struct table *table, const struct value *row);

#endif
