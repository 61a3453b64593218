/* profdb export: runs in another tool's format, or as they were imported. */
#include "cli/export/export.h"
#include "cli/output.h"
#include "ingest/store/original.h"
#include "query/table/figures.h"

#define TARGETS "folded|pprof|otlp|speedscope|callgrind|csv|source"

static bool refuse_terminal(const struct output *output, struct error *err)
{
    return !screen_of(output->stream).is_terminal ||
           fail(err, "name a file with -o, or send the output to a pipe",
                "this export is not for a terminal");
}

/* ---- The imported bytes ---- */

static bool choose_part(struct call *call, int64_t run, int64_t *part, struct error *err)
{
    int64_t count;
    *part = 1;
    if (!call_integer(call, "part", 1, part, err) || !original_count(call->query.db, run, &count, err))
        return false;
    if (!count || (*part <= count && (count == 1 || call_flag(call, "part"))))
        return true;
    (void)fail(err, NULL, "run %lld was imported from %s", (long long)run, figure_plural(count, "file").text);
    error_hint(err, "choose one with --part N, from 1 to %lld", (long long)count);
    return false;
}

static bool export_source(struct call *call, const struct scope_spec *spec, struct error *err)
{
    if (spec->filters.count || spec->metric || spec->unit)
        return fail(err, "leave the option out, or choose another format",
                    "--%s cannot change the imported bytes",
                    spec->filters.count ? spec->filters.steps[0].name
                    : spec->metric      ? "metric"
                                        : "unit");
    if (spec->runs.count > 1)
        return fail(err, "export them one by one", "--to source takes one run, not %s", spec->runs.label);
    struct output output = {0};
    int64_t part;
    bool ok = choose_part(call, spec->runs.ids[0], &part, err) && output_open(&output, call, err) &&
              refuse_terminal(&output, err) &&
              original_write(call->query.db, spec->runs.ids[0], part, output.stream, err);
    return output_close(&output, ok, err);
}

/* ---- Other formats ---- */

static void tell_count(const struct call *call, int64_t count, const char *noun, const char *what)
{
    if (count)
        console_say(call->console, "profdb: %s %s", figure_plural(count, noun).text, what);
}

static void tell_losses(const struct call *call, const struct exporter *exporter,
                        const struct export_job *job)
{
    const struct scope *scope = &job->snapshot->scope;
    if (scope->doubt)
        console_say(call->console, "profdb: %s", scope->doubt);
    if (scope->emptied_by)
        console_say(call->console, "profdb: no %s is left after %s", scope->metric, scope->emptied_by);
    else if (!job->snapshot->samples.strings.count)
        console_say(call->console, "profdb: there is nothing to export: %s is 0 throughout", scope->metric);
    if (scope->is_graph && !(exporter->parts & KEEP_EDGES))
        console_say(call->console, "profdb: the paths are estimates, as the profile is a call graph; "
                                   "--to callgrind with no filter is exact");
    else if (!scope_is_exact(scope))
        console_say(call->console, "profdb: the costs are estimates, as a filter needs paths and %s",
                    scope->is_graph ? "a call graph has none" : "the profile has none within a cycle");
    tell_count(call, job->snapshot->changed_names, "name",
               "changed: ';' became ':', and a line break a blank");
    tell_count(call, job->losses.negative, "negative value", "left out; pprof, otlp and csv can hold them");
    tell_count(call, job->losses.rounded, "value",
               "rounded to a whole number; folded, speedscope and csv keep fractions");
    tell_count(call, job->losses.stackless, "cost", "with no stack left out; the other formats keep it");
    tell_count(call, job->losses.repeated, "label", "left out for repeating a key; pprof can hold them");
    tell_count(call, job->losses.uncounted, "call site", "written as 1 call, as the profile gives no count");
    tell_count(call, job->losses.costless, "call site",
               "written with a cost of 0, as the profile gives none");
}

static bool choose_metrics(struct call *call, const struct exporter *exporter, const struct scope_spec *spec,
                           struct metric_list *out, struct error *err)
{
    if (spec->metric || spec->unit || exporter->holds_one_metric)
        return scope_metrics(&call->query, &spec->runs, spec->metric, out, err) &&
               (out->count == 1 || !exporter->holds_one_metric ||
                fail(err, "name one, or export --to pprof, otlp, callgrind or csv",
                     "--metric: %s holds one metric, and '%s' is %zu", exporter->name, spec->metric,
                     out->count));
    const char *others;
    if (!snapshot_shared_metrics(&call->query, &spec->runs, out, &others, err))
        return false;
    if (others)
        console_say(call->console, "profdb: metrics left out, as only some of the runs have them: %s",
                    others);
    return true;
}

static bool export_stacks(struct call *call, const struct exporter *exporter, const struct scope_spec *spec,
                          struct error *err)
{
    struct metric_list metrics;
    struct snapshot snapshot = {0};
    struct output output = {0};
    bool ok = choose_metrics(call, exporter, spec, &metrics, err) &&
              snapshot_take(&snapshot, &call->query, *spec, &metrics, exporter->parts, err) &&
              call_unlock(call, err) && output_open(&output, call, err) &&
              (!exporter->is_binary || refuse_terminal(&output, err));
    struct export_job job = {&snapshot, output.stream, call_flag(call, "raw"),
                             ok && screen_of(output.stream).is_terminal, .err = err};
    if ((ok = output_close(&output, ok && exporter->write(&job), err)))
        tell_losses(call, exporter, &job);
    buffer_free(&job.text);
    snapshot_free(&snapshot);
    return ok;
}

static bool export_runs(struct call *call, struct error *err)
{
    static const struct exporter *const exporters[] = {&folded_exporter,    &pprof_exporter,
                                                       &otlp_exporter,      &speedscope_exporter,
                                                       &callgrind_exporter, &csv_exporter};
    const struct exporter *exporter = NULL;
    for (size_t i = 0; i < COUNT_OF(exporters); i++)
        exporter = call_option_is(call, "to", exporters[i]->name) ? exporters[i] : exporter;
    if (!call_flag(call, "to"))
        return fail(err, "add --to " TARGETS, "export needs a format");
    if (exporter && call_flag(call, "part"))
        return fail(err, "leave it out", "--part is only for --to source");
    enum detail detail = !exporter ? DETAIL_FUNCTIONS : DETAIL_ALL;
    struct run_set runs;
    struct scope_spec spec;
    return call_select(call, call->arguments.items, 1, detail, &runs, err) &&
           call_scope_spec(call, &runs, &spec, err) &&
           (exporter ? export_stacks(call, exporter, &spec, err) : export_source(call, &spec, err));
}

static const struct option options[] = {
    {"to", TARGETS, "the format; source is the imported file, byte for byte"},
    OUTPUT_OPTION,
    {"part", "N", "with --to source, which file of a run that was imported with --combine"},
    {"raw", NULL, "in CSV, do not guard names that a spreadsheet would run as formulas"},
    {0},
};

const struct command export_command = {
    .name = "export",
    .arguments = "RUN",
    .summary = "write runs in another tool's format",
    .details =
        "Any run can be written in any of the formats, after the filters. Several runs are added up.\n"
        "pprof, otlp, callgrind and csv get every metric, unless --metric lists some; folded and speedscope "
        "hold "
        "one. What a format cannot hold (negative values, fractions, the paths that a call graph lacks) is "
        "reported on standard error.",
    .examples = "profdb export latest --to pprof -o latest.pb.gz\n"
                "profdb export Rprof.out --to speedscope -o r.speedscope.json\n"
                "profdb export latest~6..latest --focus parse --to folded\n"
                "profdb export 12 --to source -o night-12.pb.gz",
    .options = {options, SCOPE_OPTIONS},
    .run = export_runs,
};
