/* What a column's title says: a metric's name, its unit, and whether the costs are self costs or totals. */
#ifndef INGEST_FORMATS_CSV_TITLES_H
#define INGEST_FORMATS_CSV_TITLES_H

#include "ingest/builder.h"

/* Letter case does not matter. */
#define is_one_of(word, ...) is_listed(word, (const char *const[]){__VA_ARGS__, NULL})
bool is_listed(struct span word, const char *const *list);

bool is_time_unit(struct span unit);
bool is_known_unit(struct span unit);

/* Sets the name, and the unit if there is one. "time (ms)" and "time [ms]" lose their unit; "time_ms" keeps
 * it in its name. */
void title_split(struct span title, struct metric_spec *spec);

/* These take a column's key. */
bool title_is_total(struct span key);
bool title_is_self(struct span key);

/* Whether they are the same but for their units and the words for self and total. */
bool titles_match(struct span a, struct span b);

#endif
