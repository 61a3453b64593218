/* A scope's stacks in memory, in several metrics at once: what an export is written from. */
#ifndef QUERY_SNAPSHOT_SNAPSHOT_H
#define QUERY_SNAPSHOT_SNAPSHOT_H

#include "query/scope/scope.h"
#include "schema/support/call_tree.h"
#include "schema/support/interner.h"

/* What is kept. Without these, a stack is its functions' names, and equal stacks are one sample. */
enum snapshot_part {
    KEEP_PLACES = 1, /* files, modules and lines */
    KEEP_THREADS = 2,
    KEEP_LABELS = 4,
    KEEP_ORDER = 8,  /* Samples that are in time order stay apart. */
    KEEP_EDGES = 16, /* in the place of paths: only a sample's last frame is of use */
};

/* Texts, functions, sites, samples and edges are numbered from 1, and 0 is none. The structs have no padding,
 * since equal bytes make equal numbers. */
struct snapshot_function {
    uint32_t name, file, module, line;
};

struct snapshot_site {
    uint32_t function, file, line; /* where it was executing */
};

struct snapshot_sample {
    uint32_t node;          /* 0 if it has no stack */
    uint32_t thread;        /* a text */
    uint32_t labels;        /* where they start in `labels`, plus 1 */
    uint32_t run, position; /* With KEEP_ORDER these sort the samples by time. */
};

struct snapshot_edge {
    uint32_t site, callee;
};

/* A sample's list ends with one that has no key. */
struct snapshot_label {
    uint32_t key, text;
    int64_t number; /* if there is no text */
};

/* By number. It may end early: snapshot_value reads it. */
typedef ARRAY(struct value) snapshot_values;

struct snapshot_metric {
    const char *name, *unit;
    bool is_real;
    snapshot_values self;        /* of samples */
    snapshot_values cost, calls; /* of edges */
};

/* All zeros is an empty snapshot. */
struct snapshot {
    struct scope scope; /* of the first metric, for what it says; its views may be another's */
    int64_t taken_at;   /* of the latest run, in seconds since 1970 */
    ARRAY(struct snapshot_metric) metrics;
    struct interner texts, functions, sites, samples, edges;
    struct call_tree tree; /* Its nodes' `function` is a site. */
    ARRAY(struct snapshot_label) labels;
    int64_t changed_names; /* Without KEEP_PLACES, ';' in a name becomes ':', and a line break a blank. */
};

/* Opens a scope for each metric in turn. `parts` are of enum snapshot_part. */
bool snapshot_take(struct snapshot *out, struct query *q, struct scope_spec spec,
                   const struct metric_list *metrics, unsigned parts, struct error *err);
void snapshot_free(struct snapshot *snapshot);

/* The metrics that every one of the runs has, the default first, and the names of any others (else NULL). */
bool snapshot_shared_metrics(struct query *q, const struct run_set *runs, struct metric_list *out,
                             const char **others, struct error *err);

static inline struct value snapshot_value(const snapshot_values *values, uint32_t number)
{
    return number < values->count ? values->items[number] : value_null();
}

static inline struct span snapshot_text(const struct snapshot *snapshot, uint32_t number)
{
    return interner_get(&snapshot->texts, number);
}

static inline const struct snapshot_function *snapshot_function(const struct snapshot *snapshot,
                                                                uint32_t number)
{
    return (const void *)interner_get(&snapshot->functions, number).data;
}

static inline const struct snapshot_site *snapshot_site(const struct snapshot *snapshot, uint32_t number)
{
    return (const void *)interner_get(&snapshot->sites, number).data;
}

static inline const struct snapshot_sample *snapshot_sample(const struct snapshot *snapshot, uint32_t number)
{
    return (const void *)interner_get(&snapshot->samples, number).data;
}

static inline const struct snapshot_edge *snapshot_edge(const struct snapshot *snapshot, uint32_t number)
{
    return (const void *)interner_get(&snapshot->edges, number).data;
}

#endif
