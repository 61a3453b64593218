#include "cli/web/overview/report.h"

#include "cli/measure.h"
#include "cli/pictures/request.h"

static bool write_report(struct call *call, struct error *err)
{
    struct span format;
    struct buffer page = {0};
    bool ok = picture_format(call, "html", &format, err) && report_write(call, &page, err) &&
              picture_write(call, &page, err);
    buffer_free(&page);
    return ok;
}

static const struct option options[] = {
    OUTPUT_OPTION,
    {"benchmark", "B", "report on this benchmark only"},
    {"repo", "DIR", "name each finding's suspects from this clone"},
    {0},
};

const struct command report_command = {
    .name = "report",
    .summary = "write one HTML page on the state of every benchmark",
    .details =
        "It opens with the open findings, the largest first, and the benchmarks that have stopped recording. "
        "Each finding then has its history, its dates and commits, and a flame graph of before against "
        "after; "
        "each benchmark has its trend, its top functions and a flame graph of its latest run.\n"
        "The page needs no other file and no network. A regression does not change the exit status.",
    .examples = "profdb report --repo . -o report.html\nprofdb report --benchmark parser --metric "
                "alloc_space -o memory.html",
    .options = {options, gate_options, SERIES_OPTIONS},
    .run = write_report,
};
