/* Go's benchmark text, a line at a time, whether it comes plain or in the events of -json. */
#ifndef INGEST_FORMATS_RESULTS_GO_LOG_H
#define INGEST_FORMATS_RESULTS_GO_LOG_H

#include "ingest/results.h"
#include "schema/support/buffer.h"
#include "schema/support/interner.h"

/* Texts are numbers in the log's `texts`. */
struct go_name {
    uint32_t text;
    uint32_t suffix; /* how many of its last bytes may be the "-8" of GOMAXPROCS */
};

struct go_entry {
    struct go_name name;
    uint32_t package;
    bool is_package_given;
    enum case_outcome outcome;
    uint32_t text; /* a measurement's unit, or another outcome's message */
    double value;
    int64_t iterations;
};

/* Where one sequence of lines has got to. All zeros is its start. */
struct go_stream {
    uint32_t package;
    bool is_package_given;    /* by the caller, so the lines do not change it */
    bool is_placed;           /* A line has named this program's package... */
    size_t first_unplaced;    /* ...or else these entries wait for one. */
    bool has_header;          /* and the program's last line is still to come */
    bool is_dying;            /* `said` is what it stopped with. */
    struct go_name running;   /* has begun, and has no result yet */
    struct go_name unsettled; /* has a result, but a panic would be its own */
    uint32_t announced;       /* under -v, the last name that stood alone on a line */
    uint32_t failed;          /* the last name that failed */
    size_t unexplained;       /* 1 + the entry whose message may follow */
    struct buffer said;       /* what the benchmark last logged */
};

/* Nothing is told until the end, since a case's name depends on all the others. */
struct go_log {
    struct builder *out;
    struct interner texts;
    ARRAY(enum better) betters; /* by unit */
    ARRAY(struct go_entry) entries;
    bool has_plain_line; /* Some line of Go's has no other text before it. */
};

/* Whether the line is a whole result, and no profile could have it. */
bool go_is_result(struct span line);

/* The caller puts the place in an error. A line with no ending may have been cut. */
bool go_take_line(struct go_log *log, struct go_stream *stream, struct span line, bool is_ended,
                  struct error *err);
bool go_end_stream(struct go_log *log, struct go_stream *stream, struct error *err);
bool go_tell(struct go_log *log, struct error *err);

void go_stream_free(struct go_stream *stream);
void go_log_free(struct go_log *log);

#endif
