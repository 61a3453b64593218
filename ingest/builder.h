/* What a reader tells about a profile. The builder interns it in memory, and knows nothing of SQL.
 *
 * Handles count from 1, and 0 is "none". Texts are copied, and may hold any bytes. After a failure (memory, a
 * limit, a sum that overflows) every call does nothing and gives 0, the input ends, and the import reports
 * that failure with its place. So a reader need not check each call. */
#ifndef INGEST_BUILDER_H
#define INGEST_BUILDER_H

#include "ingest/read_options.h"
#include "schema/support/value.h"

struct builder;

const struct read_options *builder_options(const struct builder *b);

/* For long loops that do not read input. */
bool builder_failed(const struct builder *b);

/* ---- The run ---- */

/* Samples will come in time order, or with times, and are kept one by one. Without this, equal samples are
 * added up. Call it before the first sample. */
void builder_keep_order(struct builder *b);

/* When the recording began, in seconds since 1970. */
void builder_taken_at(struct builder *b, int64_t seconds);

/* For a file that is not in time order. Its samples were given times in nanoseconds since 1970, none of them
 * negative, and the recording began at `start`. Call it once, after the file's last sample. */
void builder_times_count_from(struct builder *b, int64_t start);

/* Something that `info` shows, such as the command line. "word_bytes" lets words be shown as bytes. */
void builder_fact(struct builder *b, const char *key, struct value value);

/* Counts a doubt about input that is used all the same. `what` is a fixed phrase. */
void builder_warn(struct builder *b, const char *what);

/* Counts input that is in no figure, by a fixed phrase such as "lines with no value". Fails
 * under --strict. */
void builder_skip(struct builder *b, const char *what);

/* ---- Metrics ---- */

enum metric_kind { METRIC_SAMPLED, METRIC_TIMED, METRIC_COUNTED };

struct metric_spec {
    struct span name, unit; /* The unit is respelled by unit_spelling; none is "count". */
    enum metric_kind kind;
    bool is_default;     /* If no metric is, `time` is, or else the first. */
    bool is_memory;      /* Bytes and words are so in any case. */
    bool lacks_totals;   /* It has no inclusive form, like a minimum. */
    bool counts_calls;   /* Its self value is how often the function was called there. */
    struct value period; /* What one hit of a sampled metric is worth. If NULL, it is worked out. */
};

/* A name that was given before gives the same metric. */
uint32_t builder_metric(struct builder *b, struct metric_spec spec);

/* ---- Functions, nodes and stacks ---- */

struct function_spec {
    struct span name, file, module; /* File and module may be empty. */
    int64_t line;                   /* where it is defined, or 0; the first that is given counts */
    uint64_t distinct;              /* tells namesakes in one file and module apart; never stored */
    int64_t identity;               /* only for a function that comes from a warehouse */
};

uint32_t builder_function(struct builder *b, struct function_spec spec);

/* A file's name, for a frame or a call outside its function's own file. */
uint32_t builder_path(struct builder *b, struct span path);

/* A call of `function` from the node `parent`, or a root if that is 0. */
uint32_t builder_node(struct builder *b, uint32_t parent, uint32_t function);

struct frame {
    uint32_t function;
    uint32_t line; /* being executed, or 0 */
    uint32_t path; /* the file of that line; 0, or the function's own, if it is no other */
};

/* A file's line number as a frame has it: 0 if it is out of range. */
static inline uint32_t frame_line(int64_t line)
{
    return line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}

/* Frames come root first. No frames give 0, which is a sample with no stack. */
uint32_t builder_stack(struct builder *b, const struct frame *frames, size_t count);

/* The stack that ends at a node and has no lines. */
uint32_t builder_node_stack(struct builder *b, uint32_t node);

/* A node of CUBE's own tree, with the file's id. Give them depth first. `parent` is a handle from here. */
uint32_t builder_cnode(struct builder *b, int64_t id, uint32_t parent, uint32_t function);

/* Drops that tree for good, and leaves its samples on their stacks. */
void builder_forget_cnodes(struct builder *b);

/* ---- Samples ---- */

/* Each call makes another thread; name and number may be empty or repeated. Gives 0 under --merge-threads. */
uint32_t builder_thread(struct builder *b, struct span name, struct span number);

/* The same, but a name and number that the file has given before are the same thread. Neither gives 0. */
uint32_t builder_known_thread(struct builder *b, struct span name, struct span number);

struct label {
    struct span key;
    struct value value; /* a text or a number */
};

/* Reorders `labels`. The values of a repeated key become an array. */
uint32_t builder_labels(struct builder *b, struct label *labels, size_t count);

struct sample {
    uint32_t stack, thread, labels;
    uint32_t cnode : 31; /* if given, it stands for the stack */
    uint32_t has_time : 1;
    int64_t time; /* nanoseconds from the run's start; only if order is kept */
};

uint32_t builder_sample(struct builder *b, struct sample sample);

/* Adds to a sample's self cost. A metric is real from its first real value on. */
void builder_add(struct builder *b, uint32_t sample, uint32_t metric, struct value cost);

/* ---- Calls ---- */

/* What the cost of an edge means, which decides the totals of a graph. */
enum edge_meaning {
    EDGES_SUMMED,    /* measured, and summed over all calls: a recursive stack counts at each turn */
    EDGES_ONCE,      /* measured, for the outermost activation only */
    EDGES_ESTIMATED, /* shared out by numbers of calls */
    EDGES_COSTLESS,  /* only counts, or no edges at all: there are no totals */
};

/* The profile has no stacks. Its self costs are samples on stacks of one frame. */
void builder_graph(struct builder *b, enum edge_meaning meaning);

/* A call site, with `line` and `path` as in a frame. If a reader gives any, they are the run's edges;
 * otherwise the edges are those of the stacks. */
uint32_t builder_call(struct builder *b, uint32_t caller, uint32_t callee, uint32_t line, uint32_t path);

/* These add to a call site. What is never added to is unknown. A function's number of calls comes from a
 * metric that counts calls, else from its call sites. */
void builder_call_count(struct builder *b, uint32_t call, int64_t count);
void builder_call_cost(struct builder *b, uint32_t call, uint32_t metric, struct value cost);

enum total_kind { TOTAL_EXACT, TOTAL_RANGE, TOTAL_ESTIMATE, TOTAL_NONE }; /* as in function_costs */

struct total {
    enum total_kind kind;
    struct value most, least; /* `least` only for a range */
};

/* A function's total, where the profile knows better than its edges or stacks do. */
void builder_total(struct builder *b, uint32_t function, uint32_t metric, struct total total);

#endif
