/* Turns the parsed lines of `perf script` into samples, one record at a time. */
#ifndef INGEST_FORMATS_PERF_RECORDS_H
#define INGEST_FORMATS_PERF_RECORDS_H

#include "ingest/builder.h"
#include "ingest/formats/perf/lines.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

struct record_frame {
    uint64_t address;
    uint32_t symbol, module; /* in `names` */
    struct frame frame;      /* Its function is 0 while the module may depend on the next line. */
    bool is_inlined;
};

/* Set `out` and `samples`, and leave the rest zero. Functions are false when memory runs out. */
struct records {
    struct builder *out;
    uint32_t samples; /* the metric */

    /* The open record. */
    struct sample sample;
    uint32_t event; /* in `events`, or 0 */
    int64_t period;
    ARRAY(struct record_frame) chain; /* leaf first */

    struct interner names, events;
    ARRAY(struct event_metrics) metrics; /* by number in `events`, less 1 */
    struct map line_numbers;             /* from half of a line's hash to its place in `lines`, plus 1 */
    ARRAY(struct known_line) lines;
    struct map functions; /* by symbol and module */
    ARRAY(struct frame) frames;
    struct buffer key;
    bool has_start;
    int64_t start;
};

/* `time` counts only if the header has one. */
bool record_open(struct records *r, const struct perf_header *header, int64_t time, int64_t period);

/* Adds the frame that was parsed from `line`. From then on record_known_frame gives it for the same line. */
bool record_add_frame(struct records *r, struct span line, const struct perf_frame *frame);

const struct record_frame *record_known_frame(const struct records *r, struct span line);

/* Places the last frame. */
void record_add_source(struct records *r, const struct perf_source *source);

bool record_close(struct records *r);
void records_free(struct records *r);

#endif
