/* A profile from Mercury's deep profiler, in memory. Its four kinds of record each count their ids from 1. */
#ifndef INGEST_FORMATS_MERCURY_DEEP_H
#define INGEST_FORMATS_MERCURY_DEEP_H

#include "ingest/reader.h"
#include "schema/support/array.h"

#define DEEP_FIRST_LINE "Mercury deep profiler data"
#define DEEP_DAMAGED "copy the file again, or run the program again and let it exit normally"

/* The costs come first. The port counts that follow them have no inclusive form. */
enum deep_metric {
    DEEP_CALLSEQS,
    DEEP_TICKS,
    DEEP_ALLOCS,
    DEEP_WORDS,
    DEEP_CALLS,
    DEEP_EXITS,
    DEEP_FAILS,
    DEEP_REDOS,
    DEEP_EXCPS,
    DEEP_METRICS,
    DEEP_COSTS = DEEP_CALLS
};

/* A call in the source: Mercury's "call site static". */
struct deep_site {
    struct span file; /* empty for its procedure's own */
    uint32_t line;
};

/* A procedure: "proc static". */
struct deep_procedure {
    struct span name, module, file;
    uint32_t line;
    size_t first_site, site_count; /* in `site_lists` */
};

/* A procedure in one calling context: "proc dynamic". */
struct deep_context {
    uint32_t procedure;
    size_t slot_count;
    size_t first_arc, arc_count; /* in `arc_lists` */
};

/* A call from one context to another: "call site dynamic". */
struct deep_arc {
    uint32_t caller, callee;   /* The callee is 0 if the call never began. */
    uint32_t slot;             /* which of the caller's sites */
    int64_t own[DEEP_METRICS]; /* what the callee itself cost when entered this way */
};

/* In a profile that was read, every reference is in range, each arc has one caller and does not lead to the
 * root, and each metric's sum over all arcs fits in 64 bits. Its texts may point into the file's bytes. */
struct deep_profile {
    struct span program;
    int64_t word_bytes, ticks_per_second, instrumentation_quanta, user_quanta, callseqs;
    uint32_t root;
    uint32_t site_count, procedure_count, context_count, arc_count;
    struct deep_site *sites;
    struct deep_procedure *procedures;
    struct deep_context *contexts;
    struct deep_arc *arcs;
    ARRAY(uint32_t) site_lists, arc_lists;
    struct arena arena;
};

/* `deep` starts as zeros, and is to be freed whatever the result. */
bool deep_parse(struct deep_profile *deep, struct span bytes, const char *file, struct error *err);
void deep_free(struct deep_profile *deep);

struct deep_label {
    enum { DEEP_PREDICATE, DEEP_FUNCTION, DEEP_COMPILER_MADE } kind;
    struct span module, type, name; /* Only a procedure that the compiler made has a type. */
    int64_t arity, mode;
};

/* Adds the name by which mdprof shows a procedure. */
void deep_write_name(struct buffer *out, const struct deep_label *label);

#endif
