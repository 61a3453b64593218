/* What a benchmark is judged by. A setting is stored, or given for once as the option of the same name. */
#ifndef QUERY_SERIES_SETTINGS_H
#define QUERY_SERIES_SETTINGS_H

#include "query/table/table.h"

/* Settings as they are gathered from a command line. All zeros is none. */
struct settings {
    struct setting_value {
        bool is_given;
        struct buffer text; /* as it is stored; empty for none */
    } values[10];
};

bool setting_exists(struct span key);

/* Checks the text. A further one for a list is added to it, and for any other setting replaces it. An empty
 * one stands for none. `prefix` goes before the key in an error. */
bool settings_give(struct settings *settings, const char *prefix, struct span key, struct span text,
                   struct error *err);

/* For series_request. NULL when memory runs out. */
const char *settings_json(const struct settings *settings, struct arena *arena);

/* Within the caller's transaction. A NULL benchmark is all. `author` may be NULL. */
bool settings_store(struct query *q, const struct settings *settings, const char *benchmark,
                    const char *author, struct error *err);

void settings_free(struct settings *settings);

/* Columns: benchmark key value changed_by changed_at. Those for all benchmarks have none, and come first. */
bool report_settings(struct query *q, const char *benchmark, int64_t limit, struct table *out,
                     struct error *err);

#endif
