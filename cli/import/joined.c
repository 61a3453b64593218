#include "cli/import/joined.h"

#include "ingest/read.h"
#include "ingest/tie.h"

const struct option join_options[] = {
    {"results", "FILE",
     "the benchmark's results that go with the profile, which takes its iterations from them"},
    {"case", "NAME", "with --results: the case that the profile is of, if there are several"},
    {0},
};

bool joined_read(struct call *call, bool keeps_sources, struct profile **out, struct error *err)
{
    const char *path = call_option(call, "results");
    *out = NULL;
    if (!path)
        return !call_flag(call, "case") ||
               fail(err, "add --results FILE", "--case names one of the results that go with a profile");
    struct origin origin =
        strcmp(path, "-") == 0 ? (struct origin){"stdin", fileno(call->console->in)} : origin_of_path(path);
    return profile_read(&(struct read_request){&(struct read_options){0}, &origin, 1, keeps_sources}, out,
                        err);
}

bool joined_tie(struct call *call, const struct profile *profile, const struct profile *results,
                struct run_spec *spec, struct error *err)
{
    struct tie tie;
    struct tag *tags = arena_array(&call->query.arena, spec->tag_count + 2, sizeof *tags);
    if (!(tags || fail_memory(err)) ||
        !tie_find(profile, results, call_option(call, "case"), &call->query.arena, &tie, err)) {
        error_locate(err, where_file(call_option(call, "results")));
        return false;
    }
    if (tie.other)
        console_say(
            call->console,
            "profdb: the profile also covers %s, so it says little of %s alone; record one for each case",
            tie.other, tie.name);
    for (size_t i = 0; i < spec->tag_count; i++)
        tags[i] = spec->tags[i];
    tags[spec->tag_count++] = (struct tag){span_of("case"), span_of(tie.name)};
    tags[spec->tag_count++] = (struct tag){span_of("results")};
    spec->tags = tags;
    spec->iterations = spec->iterations.type ? spec->iterations : tie.iterations;
    return true;
}

bool joined_point_to(struct call *call, sqlite3 *db, int64_t results, const struct run_spec *spec,
                     struct error *err)
{
    struct value uid;
    bool ok = sql_row(db, "SELECT substr(uid, 1, 12) FROM runs WHERE id = :run",
                      PARAMS({"run", value_integer(results)}), &call->query.arena, &uid, 1, err);
    ((struct tag *)spec->tags)[spec->tag_count - 1].value = value_as_span(ok ? uid : value_null());
    return ok;
}
