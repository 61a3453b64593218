/* profdb import. Each run is parsed first, and then written in one short transaction. */
#include "cli/import/jobs.h"
#include "cli/import/joined.h"
#include "cli/import/read_ahead.h"
#include "cli/progress.h"
#include "ingest/profile/building.h"
#include "query/table/figures.h"

#include <sys/stat.h>

struct importer {
    struct call *call;
    struct read_options options;
    struct jobs jobs;
    struct profile *results; /* of --results, or NULL */
    size_t current;
    struct read_ahead next;
    struct known_rows known;
    struct progress_bar bar;
    int64_t added, repeated, skipped, failed;
};

static void show_progress(void *context, const char *name, int64_t done)
{
    struct importer *im = context;
    struct stat status;
    if (!im->bar.stream)
        return;
    double part = stat(name, &status) == 0 && status.st_size > 0 ? (double)done / (double)status.st_size : -1;
    progress_show(&im->bar, name,
                  part < 0 ? part : ((double)im->current + part) / (double)im->jobs.list.count);
}

static void say_added(const struct importer *im, const struct job *job, const struct profile *profile,
                      int64_t run)
{
    const struct metric *metric = &profile->metrics.items[profile->default_metric];
    struct buffer notes = {0};
    for (size_t i = 0; i < profile->facts.count; i++) {
        const struct fact *fact = &profile->facts.items[i];
        if (strcmp(fact->kind, "fact") != 0)
            buffer_format(&notes, "; %s: %s (%s)", fact->kind, fact->key, figure_count(fact->value).text);
    }
    int64_t outcomes[CASE_FAILED + 1] = {0};
    for (size_t i = 1; i < profile->cases.count; i++)
        outcomes[profile->cases.items[i].outcome]++;
    for (enum case_outcome outcome = CASE_FAILED; outcome > CASE_OK; outcome--)
        if (outcomes[outcome])
            buffer_format(&notes, "; %lld %s", (long long)outcomes[outcome],
                          outcome == CASE_FAILED ? "failed" : "skipped");
    console_say(im->call->console, "run %lld of %s: %s%s (%s, %s)%s", (long long)run, job->spec.benchmark,
                job->origins[0].name, job->count > 1 ? " and others" : "", profile->format,
                profile_is_results(profile)
                    ? figure_plural((int64_t)profile->cases.count - 1, "case").text
                    : figure_amount(metric->total, metric->spec.unit.data, metric->spec.name.data).text,
                buffer_text(&notes));
    buffer_free(&notes);
}

static struct read_request request_of(struct importer *im, const struct job *job)
{
    return (struct read_request){&im->options,    job->origins,
                                 job->count,      !call_flag(im->call, "no-source"),
                                 job->were_found, {show_progress, im}};
}

/* Gives the current job's profile, and sets the next one going. */
static bool read_job(struct importer *im, const struct job *job, struct profile **out, struct error *err)
{
    struct read_request request = request_of(im, job);
    bool ok =
        im->next.has_started ? read_ahead_finish(&im->next, out, err) : profile_read(&request, out, err);
    if (im->current + 1 < im->jobs.list.count) {
        request = request_of(im, job + 1);
        read_ahead_start(&im->next, &request, call_warehouse_path(im->call));
    }
    return ok;
}

static bool store(struct importer *im, const struct job *job, const struct profile *profile, int64_t *run,
                  struct error *err)
{
    bool is_new, ok = call_open(im->call, WAREHOUSE_CREATE, err) &&
                      store_once(im->call->warehouse, profile, &job->spec,
                                 im->jobs.list.count > 1 ? &im->known : NULL, run, &is_new, err);
    progress_clear(&im->bar);
    if (ok && is_new)
        say_added(im, job, profile, *run);
    else if (ok)
        console_say(im->call->console, "nothing added: %s is already run %lld of %s", job->origins[0].name,
                    (long long)*run, job->spec.benchmark);
    im->added += ok && is_new;
    im->repeated += ok && !is_new;
    return ok;
}

/* The results go first, so that the profile can name them, and is the latest run. */
static bool store_joined(struct importer *im, const struct job *job, struct job *tied, struct error *err)
{
    struct origin origin = origin_of_path(call_option(im->call, "results"));
    int64_t run;
    return store(im, &(struct job){&origin, 1, .spec = job->spec}, im->results, &run, err) &&
           joined_point_to(im->call, im->call->warehouse, run, &tied->spec, err);
}

/* A bad file is reported, and the import goes on. A failure of the warehouse ends it. */
static bool import_job(struct importer *im, const struct job *job, struct error *err)
{
    struct job tied = *job;
    struct profile *profile;
    bool ok = true,
         is_read = read_job(im, job, &profile, err) &&
                   (!profile || !im->results || joined_tie(im->call, profile, im->results, &tied.spec, err));
    progress_clear(&im->bar);
    if (!is_read) {
        im->failed++;
        console_complain(im->call->console, err);
    } else if (!profile) {
        im->skipped++;
        console_say(im->call->console, "skipped %s: not a profile", job->origins[0].name);
    } else {
        ok = (!im->results || store_joined(im, job, &tied, err)) &&
             store(im, &tied, profile, &(int64_t){0}, err);
    }
    profile_free(profile);
    return ok;
}

/* So that a mistyped option is reported once, and not for each file. */
static bool check_options(const struct read_options *options, struct error *err)
{
    struct builder *builder = builder_new(options, err);
    struct input *in =
        builder ? input_open((struct origin){"", -1, span_of("")}, options->encoding, false, err) : NULL;
    bool ok = in && (!options->from || reader_named(options->from, err));
    input_close(in);
    builder_free(builder);
    return ok;
}

static void say_summary(const struct importer *im)
{
    const struct {
        int64_t count;
        const char *what;
    } others[] = {{im->repeated, "already there"}, {im->skipped, "skipped"}, {im->failed, "failed"}};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].count)
            buffer_format(&text, ", %s %s", figure_count(value_integer(others[i].count)).text,
                          others[i].what);
    console_say(im->call->console, "%s added to %s%s", figure_plural(im->added, "run").text,
                call_warehouse_path(im->call), buffer_text(&text));
    buffer_free(&text);
}

static bool run_import(struct call *call, struct error *err)
{
    struct importer im = {.call = call, .bar = progress_start(call->console)};
    bool ok = call_read_options(call, &im.options, err) && check_options(&im.options, err) &&
              jobs_plan(call, &im.jobs, err) &&
              joined_read(call, !call_flag(call, "no-source"), &im.results, err);
    if (call_flag(call, "manifest"))
        im.options.encoding = NULL; /* The profiles that it lists may well be binary. */
    for (; ok && im.current < im.jobs.list.count; im.current++)
        ok = import_job(&im, &im.jobs.list.items[im.current], err);
    if (ok && im.jobs.list.count != 1)
        say_summary(&im);
    if (im.failed)
        call->status = EXIT_ERROR;
    struct profile *unwritten = NULL;
    if (im.next.has_started)
        read_ahead_finish(&im.next, &unwritten, &(struct error){0});
    profile_free(unwritten);
    profile_free(im.results);
    known_forget(&im.known);
    free(im.jobs.list.items);
    return ok;
}

static const struct option options[] = {
    {"benchmark", "B",
     "the series that the runs belong to (default: default); {stem} and {dir} stand for parts of each path"},
    {"name", "NAME", "the run's name (default: the file's)"},
    {"time", "TIME",
     "when it was recorded, in UTC unless it has a zone (default: the profile's own time, else the file's)"},
    {"commit", "COMMIT", "the version of the program"},
    {"tag", "KEY=VALUE", "a tag, such as branch=main; may be repeated"},
    {"iterations", "N", "how much work was done, for a benchmark that runs for a fixed time"},
    {"manifest", "FILE.csv",
     "a list of profiles, with the columns path, benchmark, name, time, commit and any tags"},
    {"combine", NULL, "make all the files one run"},
    {"merge-threads", NULL, "add up threads and ranks, to save space"},
    {"from", "FORMAT", "the format, if it is not recognised; 'profdb help formats' lists them"},
    {"encoding", "NAME", "the text's encoding, if not UTF-8; with --manifest, that of the manifest"},
    {"decimal", "point|comma", "the decimal mark in CSV, where numbers leave a doubt"},
    {"better", "[METRIC=]higher|lower", "which way a result is better, where its unit does not tell"},
    {"date-order", "dmy|mdy", "how to read a date such as 03/04/2026"},
    {"rename", "REGEX=TEXT", "rewrite functions' names, with $1 for a group; may be repeated"},
    {"value", "NAME[:UNIT]", "what a folded file's numbers are, such as time:microseconds"},
    {"strict", NULL, "refuse a file of which anything would be skipped"},
    {"no-source", NULL, "do not keep the original file"},
    {0},
};

const struct command import_command = {
    .name = "import",
    .arguments = "[PATH...]",
    .summary = "add profiles or benchmark results to the warehouse",
    .details = "Each file becomes a run, whole or not at all. A PATH may be a directory, which is read in "
               "name order, or - for standard input. "
               "The format is recognised by content, also inside gzip or zstd.\n"
               "Running the same import again adds nothing. If one file of several is bad, the others go in "
               "and the exit status is 2.",
    .examples = "profdb import cpu.pb.gz --benchmark server --commit 4f2a9c1 --tag branch=main\n"
                "profdb import cpu.pb.gz --results bench.txt --case Parse --benchmark parser\n"
                "profdb import results/ --benchmark '{dir}'\n"
                "profdb import --manifest old-runs.csv --date-order dmy\n"
                "perf script | profdb import - --name before",
    .options = {options, join_options},
    .run = run_import,
};
