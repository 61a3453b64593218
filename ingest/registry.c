/* The list of readers. Where two bid the same, the earlier wins. */
#include "ingest/reader.h"

#include "schema/support/text.h"

extern const struct reader pprof_reader, otlp_reader, cube_reader, cube_dump_reader, mercury_reader,
    pstats_reader, perf_data_reader, jfr_data_reader, trace_events_reader, firefox_reader, speedscope_reader,
    cpuprofile_reader, heapprofile_reader, jfr_reader, dhat_reader, stackprof_reader, heaptrack_reader,
    massif_reader, callgrind_reader, gprof_reader, rprof_reader, perf_reader, folded_reader, csv_reader,
    go_bench_reader, go_json_reader, google_benchmark_reader, jmh_reader, pytest_benchmark_reader,
    hyperfine_reader, cargo_bench_reader, criterion_json_reader, criterion_csv_reader, results_json_reader,
    results_csv_reader;

const struct reader *const readers[] = {
    &pprof_reader,
    &cube_reader,
    &cube_dump_reader,
    &mercury_reader,
    &pstats_reader,
    &perf_data_reader,
    &jfr_data_reader,
    &trace_events_reader,
    &otlp_reader,
    &firefox_reader,
    &speedscope_reader,
    &cpuprofile_reader,
    &heapprofile_reader,
    &jfr_reader,
    &dhat_reader,
    &stackprof_reader,
    &heaptrack_reader,
    &massif_reader,
    &callgrind_reader,
    &gprof_reader,
    &rprof_reader,
    &perf_reader,
    &folded_reader,
    &csv_reader,
    &google_benchmark_reader,
    &jmh_reader,
    &pytest_benchmark_reader,
    &hyperfine_reader,
    &results_json_reader,
    &go_json_reader,
    &criterion_json_reader,
    &go_bench_reader,
    &cargo_bench_reader,
    &criterion_csv_reader,
    &results_csv_reader,
    NULL,
};

const struct reader *reader_highest(struct span head, int *bid)
{
    const struct reader *best = NULL;
    *bid = BID_NONE;
    for (size_t i = 0; readers[i] && *bid < BID_CERTAIN; i++) {
        int offer = readers[i]->bid(head);
        if (offer > *bid) {
            best = readers[i];
            *bid = offer;
        }
    }
    return best;
}

const struct reader *reader_recognise(struct span head, int least_bid)
{
    int bid;
    const struct reader *best = reader_highest(head, &bid);
    return bid >= least_bid ? best : NULL;
}

const struct reader *reader_named(const char *name, struct error *err)
{
    struct nearest nearest = {.typed = name};
    error_set(err, where_file(NULL), "the formats are:", "--from: '%s' is not a format", name);
    for (size_t i = 0; readers[i]; i++) {
        if (span_is_caseless(span_of(name), readers[i]->name))
            return readers[i];
        nearest_offer(&nearest, span_of(readers[i]->name));
        error_hint(err, "%s %s", err->hint, readers[i]->name);
    }
    nearest_hint(&nearest, err);
    return NULL;
}
