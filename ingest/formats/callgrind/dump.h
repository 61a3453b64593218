/* What the files of one callgrind run hold, between their parsing and the builder. */
#ifndef INGEST_FORMATS_CALLGRIND_DUMP_H
#define INGEST_FORMATS_CALLGRIND_DUMP_H

#include "ingest/formats/callgrind/journal.h"
#include "ingest/reader.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

#define UNKNOWN_NAME "???"

/* The program that wrote a file. Each uses the format in its own way. */
enum producer {
    PRODUCER_OTHER,
    PRODUCER_CALLGRIND,
    PRODUCER_CACHEGRIND,
    PRODUCER_XDEBUG,
    PRODUCER_YAPPI,
    PRODUCER_PYPROF2CALLTREE,
    PRODUCER_RUBY_PROF,
    PRODUCER_GO_PPROF,
    PRODUCER_GPERFTOOLS,
};

/* Numbers in `texts`; 0 is unknown. */
struct place {
    uint32_t file, object;
};

/* What a `fn=` or `cfn=` line names. Valgrind makes many of one function, by depth and by caller. */
struct symbol {
    uint32_t name; /* in `texts`, without Valgrind's suffixes */
    struct place place;
    uint32_t line;    /* where it is defined, or 0 */
    uint32_t part;    /* how many parts there were when it was named */
    uint32_t routine; /* set by dump_resolve, if the symbol is used */
    bool is_inner;    /* It is called while its function is already running. */
    bool is_called, has_costs;
};

/* A name in a place. Unlike the builder's functions, these stay apart under --rename. */
struct routine {
    uint32_t function, name;
};

struct event {
    uint32_t label; /* in `texts`: what an `event:` line calls it */
    enum producer producer;
    uint32_t metric; /* set by dump_resolve, if the event is a column */
};

/* A stretch of a file with one thread and one list of events. */
struct part {
    uint32_t thread;
    size_t first_column, column_count; /* in `columns` */
    enum producer producer;
};

/* Symbols, routines and events count from 1, and parts from 0. */
struct dump {
    struct interner texts, event_names, thread_keys;
    ARRAY(struct symbol) symbols;
    ARRAY(struct routine) routines;
    ARRAY(struct event) events; /* by number in event_names */
    ARRAY(uint32_t) columns;    /* events */
    ARRAY(uint32_t) threads;    /* by number in thread_keys */
    ARRAY(uint32_t) paths;      /* the builder's, by number in `texts`; filled as they are needed */
    ARRAY(struct part) parts;
    struct buffer journal;
    bool has_levels, has_calls;
};

/* NULL when memory runs out. */
struct dump *dump_new(void);
void dump_free(void *dump);

/* Adds one file. */
bool dump_parse(struct dump *dump, struct input *in, struct builder *out, struct error *err);

/* The producer that a `creator:` line names, and the one that a file without it gives away by its first
 * event. */
enum producer producer_named(struct span creator);
enum producer producer_of_event(struct span event, bool has_command);

struct metric_spec event_metric(struct span name, struct span label, enum producer producer);

/* Gives the builder the metrics and the functions. This and the rest are false when memory runs out. */
bool dump_resolve(struct dump *dump, struct builder *out);

/* These need dump_resolve. */
bool dump_build_graph(struct dump *dump, struct builder *out);
bool dump_forms_tree(const struct dump *dump, bool *forms_tree);
bool dump_build_stacks(struct dump *dump, struct builder *out);

/* The frame of a row of a symbol's block. */
struct frame dump_frame(struct dump *dump, struct builder *out, uint32_t symbol, const struct row *row);

/* Adds a row's costs to a sample. */
void dump_add_costs(const struct dump *dump, struct builder *out, uint32_t sample, const struct part *part,
                    const struct row *row);

static inline uint32_t dump_event(const struct dump *dump, const struct part *part, size_t column)
{
    return dump->columns.items[part->first_column + column];
}

static inline uint32_t dump_function(const struct dump *dump, uint32_t symbol)
{
    return dump->routines.items[dump->symbols.items[symbol].routine].function;
}

#endif
