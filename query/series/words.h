/* What findings are called in the tables, and how one is put into a sentence. */
#ifndef QUERY_SERIES_WORDS_H
#define QUERY_SERIES_WORDS_H

#include "query/series/statistics/contrast.h"
#include "query/table/table.h"

/* A finding's scope, and the way back. */
const char *extent_name(enum extent extent, bool of_cases);
enum extent extent_named(struct span name);

/* regression, improvement or moved. */
const char *kind_name(enum verdict verdict);

/* NULL for 0, since what has no cost counts as absent; an integer where it is one. */
struct value cost_value(double cost);

struct finding_words {
    struct value scope, function, case_name, file, module, via;
    struct value base, new;
    double change;
    const char *metric, *unit;
    struct value commit, name;   /* of the first changed run */
    struct value part, part_via; /* the function that explains most of a case's change */
    double part_change;
};

/* From the cells of those names. `case` is the cell of `case_name`. */
struct finding_words finding_in_row(const struct table *table, const struct value *row);

/* These live as long as the table. */

/* What it is about: "parse", "parse with all that it calls", "the file a.c", "the whole run". */
const char *subject_in_words(struct table *table, const struct finding_words *finding);

/* "parse went from 10 ms to 50 ms (+4.0% of the run), called from main", or "Parse is 12% slower since
 * a1b2c3d4; 10 of those 12 points are in dedupeIDs, called from round". */
const char *finding_in_words(struct table *table, const struct finding_words *finding);

/* Says what the changes in a table of findings are changes of, and titles its columns to match. */
void note_changes(struct table *table);

/* The name as people see it. */
const char *name_in_words(struct table *table, const char *name);

/* Makes a sentence both the title and the fact `summary`. */
void set_summary(struct table *table, const char *sentence);

#endif
