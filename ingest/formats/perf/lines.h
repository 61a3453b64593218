/* The kinds of line that `perf script` prints. Nearly every field is optional, and none is quoted. */
#ifndef INGEST_FORMATS_PERF_LINES_H
#define INGEST_FORMATS_PERF_LINES_H

#include "schema/support/span.h"

/* COMM [PID/]TID [CPU] MODE DATE TIME: PERIOD EVENT: REST. An absent field is empty. */
struct perf_header {
    struct span comm, pid, tid, cpu, time, period, event, rest;
};

/* A header that has a time. That leaves no doubt that it is one. */
bool perf_timed_header(struct span line, struct perf_header *out);

/* Any line can be read as a header without a time, if only as a comm. */
struct perf_header perf_untimed_header(struct span line);

/* SYSTEM:NAME, and not NAME:MODIFIERS. Free text follows such an event. */
bool perf_is_tracepoint(struct span event);

/* False if the time does not fit in 64 bits. */
bool perf_nanoseconds(struct span time, int64_t *out);

/* ADDRESS SYMBOL+OFFSET (MODULE). An unknown symbol or module is empty. */
struct perf_frame {
    uint64_t address;
    struct span symbol, module;
    bool names_module, is_inlined;
    bool may_be_datum; /* It stands where +addr has the address that was accessed. */
};

/* A line of a call chain. */
bool perf_frame(struct span line, struct perf_frame *out);

enum perf_finding { PERF_NO_FRAME, PERF_FRAME, PERF_UNKNOWN_FIELD };

/* The frame among the fields that end a sample without a call chain. */
enum perf_finding perf_own_frame(struct span fields, bool may_be_text, struct perf_frame *out);

/* The line that follows a call chain in the place of an empty one, with the fields after the frame. */
bool perf_is_tail(struct span line);

/* The lines that +srccode and +metric add. */
bool perf_is_remark(struct span line);

/* The line that -F +srcline adds after a frame. Without debug data it has no file and line 0. */
struct perf_source {
    struct span file;
    uint32_t line;
    bool is_inlined;
};

bool perf_source(struct span line, struct perf_source *out);

#endif
