/* One benchmark's runs in one metric, grouped into nights: the repetitions of a commit are one night. Their
 * costs are read only when they are asked for. */
#ifndef QUERY_REGRESS_NIGHTLY_TIMELINE_H
#define QUERY_REGRESS_NIGHTLY_TIMELINE_H

#include "query/regress/common.h"
#include "query/regress/statistics/moves.h"
#include "query/regress/statistics/replay.h"

struct timeline_spec {
    const char *benchmark;
    struct run_set latest; /* They settle the metric and the unit. */
    struct query *files;   /* NULL, or where `latest` are if they are not stored */
    double iterations;     /* of those files */
    bool ends_at_latest;   /* They are the last night, with their repetitions; later runs are left out. */
    const struct run_set *earlier; /* NULL, or the only other runs to use */
    struct measure measure;
    size_t window;
};

struct member {
    int64_t run, stored_id;
    size_t night;
    bool is_file, is_accepted, is_new_format;
    struct value factor, unit_factor; /* from stored costs to the metric's, and from those to the unit */
    double iterations, total, period;
};

struct night {
    size_t first, count;    /* its members */
    struct observation run; /* `costs` is NULL until it is read */
    size_t width;
};

/* Where a column's names can be looked up. */
struct column_source {
    const struct member *member;
    int64_t function_id;
};

struct timeline {
    struct query *q;
    struct timeline_spec spec;
    const char *metric, *unit, *doubt;
    struct rules rules;
    bool with_files, is_per_iteration, has_some_iterations;
    size_t left_out;              /* earlier runs whose costs cannot be compared */
    ARRAY(struct member) members; /* night by night */
    ARRAY(struct night) nights;
    ARRAY(struct column_source) columns;
    struct map by_item, by_function;
    sqlite3_stmt *stored_costs, *lookups[2]; /* of stored functions, and of those in files */
};

/* ---- Its runs (timeline.c) ---- */

/* Free it even after a failure. It has at least one night. */
bool timeline_open(struct timeline *t, struct query *q, const struct timeline_spec *spec, struct error *err);
void timeline_free(struct timeline *t);

struct benchmark {
    const char *name;
    int64_t latest; /* its latest run that has the metric */
};

struct benchmarks {
    ARRAY(struct benchmark) all; /* by name; the caller frees it */
    int64_t without_metric;
};

/* All that have the metric, or only the one named; never none. If none has the metric it gives them all, and
 * opening a timeline is what fails. `out` starts as zeros. */
bool list_benchmarks(struct query *q, const char *benchmark, const char *metric, struct benchmarks *out,
                     struct error *err);

static inline const struct member *timeline_first_member(const struct timeline *t, size_t night)
{
    return &t->members.items[t->nights.items[night].first];
}

/* ---- Their costs (costs.c) ---- */

/* What the member's costs in the timeline's unit are multiplied by. */
struct value timeline_per_iteration(const struct timeline *t, const struct member *member);

/* Opens a scope for the member, with the filters. It is noted only if `is_noted`. */
bool timeline_open_scope(struct timeline *t, const struct member *member, bool is_noted, struct error *err);

/* Reads these nights, which are then as wide as `columns`. */
bool timeline_read(struct timeline *t, size_t first, size_t count, struct error *err);

/* Reads these nights and replays them. The replay keeps its costs however much is read later. */
bool timeline_replay(struct timeline *t, size_t first, size_t count, double max_slowdown, struct replay *out,
                     struct error *err);

/* Some columns of some nights. Column FIRST_FUNCTION + i of its rows is `columns[i]`. */
struct excerpt {
    size_t first, nights, stride;
    const size_t *columns;
    size_t count;
};

/* Of a night that has not been read, it reads only those functions. Free `*out` even after a failure. */
bool timeline_read_excerpt(struct timeline *t, const struct excerpt *excerpt, struct observation **out,
                           struct error *err);
bool timeline_replay_excerpt(struct timeline *t, const struct excerpt *excerpt, double max_slowdown,
                             struct replay *out, struct error *err);

/* For both kinds of replay. */
void timeline_free_replay(struct replay *replay);

/* Adds the night's calls to one side. */
bool timeline_read_links(struct timeline *t, size_t night, enum side side, struct links *links,
                         struct error *err);

/* The column of a stored function, or 0 if no night that was read has it. */
size_t timeline_column_of(const struct timeline *t, int64_t function_id);

/* A column's name and file, in the query's arena; both NULL for the whole run. */
bool timeline_name(struct timeline *t, size_t column, struct value out[2], struct error *err);

/* ---- What their calls say (explain.c) ---- */

/* A change in a column, from one night to a later one. */
struct question {
    size_t before, night, column;
    int direction;
};

struct answer {
    bool is_moved;
    size_t via; /* the column of the caller through which it came, or 0 */
};

/* It starts as zeros, and makes further questions about the same nights quick. */
struct explanation {
    size_t before, night;
    bool is_explained;
    struct comparison comparison;
    struct links links;
};

bool timeline_explain(struct timeline *t, struct explanation *memo, struct question question,
                      struct answer *out, struct error *err);

/* The last night before this one on which the column was no outlier. */
size_t night_before(const struct replay *replay, size_t night, size_t column);

void explanation_free(struct explanation *memo);

#endif
