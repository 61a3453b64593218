/* profdb import. Each run is parsed first, and then written. */
#include "cli/import/group.h"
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
    struct group group;
    struct progress_bar bar;
    int64_t skipped, failed;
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

static struct read_request request_of(struct importer *im, const struct job *job)
{
    return (struct read_request){&im->options,    job->origins,
                                 job->count,      !call_flag(im->call, "no-source"),
                                 job->were_found, {show_progress, im}};
}

/* Gives the current job's profile, and sets the next ones going. */
static bool read_job(struct importer *im, const struct job *job, struct profile **out, struct error *err)
{
    struct read_request request = request_of(im, job);
    bool ok = im->next.count ? read_ahead_finish(&im->next, out, err) : profile_read(&request, out, err);
    for (bool goes = true; goes && im->current + im->next.count + 1 < im->jobs.list.count;) {
        request = request_of(im, job + im->next.count + 1);
        goes = read_ahead_start(&im->next, &request, call_warehouse_path(im->call));
    }
    return ok;
}

/* The results go first, so that the profile can name them, and is the latest run. */
static bool store_joined(struct importer *im, const struct job *job, struct job *tied, struct error *err)
{
    struct origin origin = origin_of_path(call_option(im->call, "results"));
    int64_t run;
    return group_store(&im->group, &(struct job){&origin, 1, .spec = job->spec}, im->results, &run, err) &&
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
    if (is_read && profile) {
        ok = (!im->results || store_joined(im, job, &tied, err)) &&
             group_store(&im->group, &tied, profile, &(int64_t){0}, err);
    } else if (!is_read) {
        const struct error refusal = *err;
        ok = group_commit(&im->group, err);
        im->failed++;
        console_complain(im->call->console, &refusal);
    } else {
        ok = group_commit(&im->group, err);
        im->skipped++;
        console_say(im->call->console, "skipped %s: not a profile", job->origins[0].name);
    }
    profile_free(profile);
    /* The lock is not held while a file is read that takes long. */
    return ok &&
           ((!group_is_full(&im->group) && read_ahead_is_near(&im->next)) || group_commit(&im->group, err));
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
    } others[] = {
        {im->group.all_repeated, "already there"}, {im->skipped, "skipped"}, {im->failed, "failed"}};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].count)
            buffer_format(&text, ", %s %s", figure_count(value_integer(others[i].count)).text,
                          others[i].what);
    console_say(im->call->console, "%s added to %s%s", figure_plural(im->group.all_added, "run").text,
                call_warehouse_path(im->call), buffer_text(&text));
    buffer_free(&text);
}

static bool run_import(struct call *call, struct error *err)
{
    struct importer im = {.call = call, .group = {call}, .bar = progress_start(call->console)};
    bool ok = call_read_options(call, &im.options, err) && check_options(&im.options, err) &&
              jobs_plan(call, &im.jobs, err) &&
              joined_read(call, !call_flag(call, "no-source"), &im.results, err);
    if (call_flag(call, "manifest"))
        im.options.encoding = NULL; /* The profiles that it lists may well be binary. */
    im.group.keeps_known = im.jobs.list.count > 1;
    for (; ok && im.current < im.jobs.list.count; im.current++)
        ok = import_job(&im, &im.jobs.list.items[im.current], err);
    if (ok && im.jobs.list.count != 1)
        say_summary(&im);
    if (im.failed)
        call->status = EXIT_ERROR;
    group_free(&im.group);
    read_ahead_drop(&im.next);
    profile_free(im.results);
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
