/* The list of readers. Where two bid the same, the earlier wins. */
#include "ingest/reader.h"

#include "schema/support/text.h"

#define READERS(X)                                                                                           \
    X(pprof)                                                                                                 \
    X(cube)                                                                                                  \
    X(cube_dump) X(mercury) X(pstats) X(perf_data) X(jfr_data) X(firefox) X(speedscope) X(cpuprofile)        \
        X(heapprofile) X(jfr) X(callgrind) X(gprof) X(rprof) X(perf) X(folded) X(csv)

#define DECLARE(name) extern const struct reader name##_reader __attribute__((weak));
#define LIST(name) &name##_reader,
READERS(DECLARE)
const struct reader *const readers[] = {READERS(LIST) NULL};

const struct reader *reader_recognise(struct span head, int least_bid)
{
    const struct reader *best = NULL;
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        int bid = readers[i] ? readers[i]->bid(head) : 0;
        if (bid >= least_bid) {
            best = readers[i];
            least_bid = bid + 1;
        }
    }
    return best;
}

const struct reader *reader_named(const char *name, struct error *err)
{
    struct nearest nearest = {.typed = name};
    error_set(err, where_file(NULL), "the formats are:", "--from: '%s' is not a format", name);
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        if (!readers[i])
            continue;
        if (span_is_caseless(span_of(name), readers[i]->name))
            return readers[i];
        nearest_offer(&nearest, span_of(readers[i]->name));
        error_hint(err, "%s %s", err->hint, readers[i]->name);
    }
    nearest_hint(&nearest, err);
    return NULL;
}
