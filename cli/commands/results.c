#include "cli/measure.h"

static bool list_results(struct call *call, struct table *out, struct error *err)
{
    struct results_request request;
    struct run_set runs = {0};
    const char *run = call->arguments.count ? call->arguments.items[0] : NULL;
    return call_results_request(call, &request, err) &&
           (run && call_is_path(call, run) ? call_read_paths(call, run, DETAIL_FUNCTIONS, &runs, err)
                                           : call_open(call, WAREHOUSE_READ, err) &&
                                                 (!run || runs_select(&call->query, run, request.benchmark,
                                                                      SELECT_RESULTS, &runs, err))) &&
           report_results(&call->query, &runs, &request, out, err);
}

const struct command results_command = {
    .name = "results",
    .arguments = "[RUN]",
    .summary = "list benchmark results, stored or of a file",
    .details = "There is a row for each case and metric, with the median of its repetitions, and one for a "
               "case that failed or was skipped. With no RUN it lists those of every run. The views "
               "result_values and result_repetitions have them for SQL.",
    .examples = "profdb results bench.txt\nprofdb results --benchmark server --case Parse --metric time",
    .options = {case_options, metric_options, run_options},
    .report = list_results,
};
