/* One run in memory: what the builder makes and the writer stores. Each array is indexed by a handle, and its
 * item 0 is unused. */
#ifndef INGEST_PROFILE_PROFILE_H
#define INGEST_PROFILE_PROFILE_H

#include "ingest/input/decoder.h"
#include "ingest/results.h"
#include "schema/support/call_tree.h"
#include "schema/support/interner.h"

struct given_total {
    struct total total;
    bool is_given;
};

/* Its arrays end at the last item that was given. */
struct metric {
    struct metric_spec spec; /* Its texts are clean, and have a final NUL. */
    bool is_real;
    ARRAY(union amount) costs;        /* by sample */
    ARRAY(struct value) call_costs;   /* by call */
    ARRAY(struct given_total) totals; /* by function */
    uint64_t divisor;                 /* the greatest common one of the integer costs */
    struct value total;
    uint32_t stored; /* This metric is `factor` times that one, which may be itself. */
    int64_t factor;
    bool is_rate, is_primary; /* as in case_metrics */
    bool is_assumed;          /* Nothing told whether higher is better. */
};

struct function {
    struct span name;
    uint32_t file, module; /* in `paths` */
    int64_t line, identity;
    uint64_t distinct;
    bool is_used;
};

struct stack {
    uint32_t node;
    uint32_t lines;  /* in `stack_lines`, or 0 */
    uint32_t sample; /* the one with no thread and no labels, while equal samples are added up */
};

struct thread {
    struct span name, number, label;
};

struct cnode {
    int64_t id;
    uint32_t parent, node;
};

struct call_site {
    uint32_t caller, callee, line, path;
    struct value count;
};

struct fact {
    const char *kind, *key; /* as in run_facts */
    struct value value;
};

struct result_case {
    struct span name, package, message;
    enum case_outcome outcome;
    uint32_t first_metric;
};

struct result {
    uint32_t metric, case_handle, order;
    double value;
    int64_t iterations;
};

/* The repetitions of one case in one metric. */
struct median {
    size_t first, end;
    double value;
};

struct profile {
    const char *format;
    const char *options; /* as in runs */
    bool is_ordered, is_graph, has_taken_at;
    enum edge_meaning edge_meaning;
    int64_t taken_at;
    char checksum[CHECKSUM_SIZE];
    bool keeps_sources;
    ARRAY(struct source) sources; /* from 0 */
    ARRAY(struct fact) facts;     /* from 0 */
    ARRAY(struct metric) metrics;
    uint32_t default_metric, calls_metric;
    ARRAY(struct function) functions;
    struct call_tree tree;
    ARRAY(struct stack) stacks;
    ARRAY(struct sample) samples;
    ARRAY(struct thread) threads;
    ARRAY(struct cnode) cnodes;
    ARRAY(struct call_site) calls;
    ARRAY(struct result_case) cases; /* empty unless it is results */
    ARRAY(struct result) results;    /* from 0 */
    struct interner paths, label_sets;
    /* Each is a number that sets its node apart, then each frame's line and path, leaf first.
     * stack_lines_next reads them. */
    struct interner stack_lines;
    struct arena arena;

    /* Made by profile_complete, which also numbers the nodes anew, and leaves a stack with no cost none. */
    uint32_t *positions; /* by sample, from 1; 0 for a sample with no cost */
    struct recursion *recursion;
    size_t edge_count;
    ARRAY(struct median) medians; /* from 0, by metric and then case, as the results then are */
};

static inline bool profile_is_results(const struct profile *profile)
{
    return profile->cases.count > 1;
}

static inline union amount metric_cost(const struct metric *metric, size_t sample)
{
    return sample < metric->costs.count ? metric->costs.items[sample] : (union amount){0};
}

static inline struct value metric_call_cost(const struct metric *metric, size_t call)
{
    return call < metric->call_costs.count ? metric->call_costs.items[call] : value_null();
}

/* Takes the next number from the front of an item of `stack_lines`. */
static inline uint32_t stack_lines_next(struct span *lines)
{
    uint32_t number = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
        byte = (unsigned char)lines->data[0];
        *lines = span_tail(*lines, 1);
        number |= (byte & 0x7f) << shift;
    }
    return number;
}

/* The frames' lines and paths, for a stack that has them. */
static inline struct span stack_lines_of(const struct profile *profile, const struct stack *stack)
{
    struct span lines = interner_get(&profile->stack_lines, stack->lines);
    stack_lines_next(&lines);
    return lines;
}

/* Works out what follows from the reader's calls: totals, periods, positions, identities, threads' labels. */
bool profile_complete(struct profile *profile, struct error *err);

/* Gives each function that is used its identity: the part of profile_complete that tells namesakes apart. */
bool profile_identify(struct profile *profile);

/* The part of profile_complete that finds the medians. A metric's total is their sum. */
bool profile_add_up_results(struct profile *profile);

void profile_free(struct profile *profile);

#define fail_overflow(err, metric)                                                                           \
    fail(err, "record it in a coarser unit", "a sum of '%s' does not fit in 64 bits",                        \
         (metric)->spec.name.data)

#endif
