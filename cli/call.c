#include "cli/call.h"

#include "cli/import/joined.h"
#include "ingest/read.h"

#include <sys/stat.h>

static const char guard_sql[] = {
#include "cli/guard.sql.inc"
};

const char *call_warehouse_path(const struct call *call)
{
    const char *path = call_option(call, "db");
    return path ? path : span_of(getenv("PROFDB")).size ? getenv("PROFDB") : "profiles.db";
}

static void say_waiting(void *context)
{
    const struct call *call = context;
    console_say(call->console, "profdb: waiting for another program to finish with %s",
                call_warehouse_path(call));
}

bool call_open(struct call *call, enum warehouse_mode mode, struct error *err)
{
    if (!*call_warehouse_path(call))
        return fail(err, "give it a file, or leave it out; is a variable unset?", "--db is empty");
    if (!call->warehouse) {
        call->notice = (struct wait_notice){say_waiting, call};
        call->warehouse = warehouse_open(call_warehouse_path(call), mode, &call->notice, err);
        if (!call->warehouse || !query_add_functions(call->warehouse, err))
            return false;
    }
    call->query.db = call->warehouse;
    return mode != WAREHOUSE_READ || !sqlite3_get_autocommit(call->warehouse) ||
           sql_run(call->warehouse, "BEGIN", NULL, err);
}

bool call_unlock(struct call *call, struct error *err)
{
    return !call->warehouse || sqlite3_get_autocommit(call->warehouse) ||
           warehouse_end(call->warehouse, true, err);
}

static bool open_scratch(struct call *call, struct error *err)
{
    if (!call->scratch &&
        !((call->scratch = warehouse_open_scratch(err)) && query_add_functions(call->scratch, err)))
        return false;
    call->query.db = call->scratch;
    return true;
}

static bool is_file(struct span path)
{
    char name[4096];
    struct stat status;
    return span_is(path, "-") ||
           (path.size < sizeof name && snprintf(name, sizeof name, "%.*s", (int)path.size, path.data) &&
            stat(name, &status) == 0 && !S_ISDIR(status.st_mode));
}

bool call_is_path(const struct call *call, const char *run)
{
    struct span rest = span_of(run);
    if (call->forbids_paths || !rest.size || is_file(rest))
        return !call->forbids_paths && rest.size;
    for (struct span path; span_next(&rest, ',', &path);)
        if (!is_file(path))
            return false;
    return true;
}

static bool find_filters(struct call *call, struct filters *out, struct error *err)
{
    struct filter *steps = arena_array(&call->query.arena, call->options.count + 1, sizeof *steps);
    *out = (struct filters){steps, 0, call_flag(call, "regex"), call_flag(call, "normalize")};
    for (size_t i = 0; steps && i < call->options.count; i++) {
        const struct given_option *given = &call->options.items[i];
        if (filter_exists(given->option->name))
            steps[out->count++] = (struct filter){given->option->name, given->value};
    }
    return steps || fail_memory(err);
}

static bool add_filters_needs(struct call *call, enum detail *detail, struct error *err)
{
    struct filters filters;
    if (!find_filters(call, &filters, err))
        return false;
    if (filters.count && *detail != DETAIL_ALL)
        *detail = filters_need_samples(&filters) ? DETAIL_ALL : DETAIL_TREE;
    return true;
}

bool call_read_options(struct call *call, struct read_options *out, struct error *err)
{
    const char **renames = arena_array(&call->query.arena, call->options.count + 1, sizeof *renames);
    *out = (struct read_options){
        .from = call_option(call, "from"),
        .encoding = call_option(call, "encoding"),
        .value = call_option(call, "value"),
        .decimal = call_option(call, "decimal"),
        .better = call_option(call, "better"),
        .renames = renames,
        .strict = call_flag(call, "strict") && call->command->run,
        .merge_threads = call_flag(call, "merge-threads"),
    };
    for (struct option_values each = {call, "rename"}; renames && option_next_value(&each);)
        renames[out->rename_count++] = each.value;
    return renames || fail_memory(err);
}

bool call_copy_runs(struct call *call, const struct run_set *stored, enum detail detail, struct error *err)
{
    /* The copy takes a lock of its own, which a waiting writer would refuse it while this one is held. */
    return add_filters_needs(call, &detail, err) && warehouse_end(call->warehouse, true, err) &&
           open_scratch(call, err) &&
           warehouse_copy_runs(call->scratch, call->warehouse, stored->json, detail != DETAIL_FUNCTIONS,
                               detail == DETAIL_ALL, err);
}

bool call_describe_run(struct call *call, struct run_spec *spec, struct error *err)
{
    const char *iterations = call_option(call, "iterations");
    struct tag *tags = arena_array(&call->query.arena, call->options.count + 1, sizeof *tags);
    if (iterations &&
        !(value_parse_number(span_of(iterations), &spec->iterations) && value_as_real(spec->iterations) > 0))
        return fail(err, "write a number above 0, with no separators", "--iterations: '%s' does not fit",
                    iterations);
    spec->tags = tags;
    for (struct option_values each = {call, "tag"}; tags && option_next_value(&each);) {
        struct tag *tag = &tags[spec->tag_count++];
        if (!span_split(span_of(each.value), "=", &tag->key, &tag->value) || !tag->key.size)
            return fail(err, "write --tag KEY=VALUE, such as branch=main", "--tag: '%s' is not a tag",
                        each.value);
    }
    return tags || fail_memory(err);
}

/* A script names runs by their ids, and in a warehouse those are other runs. */
static bool guard_script(struct call *call, int64_t run, const char *path, struct error *err)
{
    struct value checksum;
    if (!call->query.script)
        return true;
    if (!sql_row(call->scratch, "SELECT checksum FROM runs WHERE id = :run",
                 PARAMS({"run", value_integer(run)}), &call->query.arena, &checksum, 1, err) ||
        !query_run(&call->query, "CREATE TEMP TABLE IF NOT EXISTS guard (never)", NULL, err))
        return false;
    sqlite3_stmt *noted =
        query_prepare(&call->query, guard_sql,
                      PARAMS({"run", value_integer(run)}, {"checksum", checksum}, {"path", value_text(path)},
                             {"is_mixed", value_integer(call->warehouse != NULL)}),
                      err);
    sqlite3_finalize(noted);
    return noted != NULL;
}

static bool store_scratch(struct call *call, const struct profile *profile, const struct run_spec *spec,
                          enum detail detail, int64_t *run, struct error *err)
{
    return warehouse_begin(call->scratch, err) &&
           warehouse_end(call->scratch, store_profile(call->scratch, profile, spec, detail, run, err), err);
}

static bool read_joined(struct call *call, const struct profile *profile, struct run_spec *spec,
                        struct error *err)
{
    struct run_spec own = *spec;
    struct profile *results;
    int64_t run;
    bool ok = joined_read(call, false, &results, err) && joined_tie(call, profile, results, spec, err) &&
              store_scratch(call, results, &own, DETAIL_FUNCTIONS, &run, err) &&
              joined_point_to(call, call->scratch, run, spec, err);
    profile_free(results);
    return ok;
}

static bool read_path(struct call *call, const char *path, enum detail detail, int64_t *run,
                      struct error *err)
{
    struct read_options options;
    struct origin origin =
        strcmp(path, "-") ? origin_of_path(path) : (struct origin){"stdin", fileno(call->console->in)};
    struct run_spec spec = {.benchmark = call_option_or(call, "benchmark", "default")};
    struct read_request request = {&options, &origin, 1,
                                   .keep_sources = call_option_is(call, "to", "source")};
    struct profile *profile = NULL;
    bool ok = call_describe_run(call, &spec, err) && call_read_options(call, &options, err) &&
              profile_read(&request, &profile, err) &&
              (!call_flag(call, "results") || read_joined(call, profile, &spec, err)) &&
              store_scratch(call, profile, &spec, detail, run, err) &&
              guard_script(call, *run, origin.name, err);
    for (size_t i = 0; ok && i < profile->facts.count; i++) {
        const struct fact *fact = &profile->facts.items[i];
        if (strcmp(fact->kind, "fact") != 0)
            console_say(call->console, "profdb: %s: %s: %s (%lld)", origin.name, fact->kind, fact->key,
                        (long long)value_as_integer(fact->value));
    }
    profile_free(profile);
    return ok;
}

bool call_read_paths(struct call *call, const char *paths, enum detail detail, struct run_set *out,
                     struct error *err)
{
    struct span rest = span_of(paths);
    char separator = is_file(rest) ? '\0' : ',';
    ARRAY(int64_t) ids = {0};
    bool ok = add_filters_needs(call, &detail, err) && open_scratch(call, err);
    for (struct span path; ok && span_next(&rest, separator, &path);) {
        const char *name = arena_copy(&call->query.arena, path);
        int64_t run;
        ok = (name || fail_memory(err)) && read_path(call, name, detail, &run, err) &&
             (array_add(&ids, run) || fail_memory(err));
    }
    ok = ok && runs_of_ids(&call->query, ids.items, ids.count, out, err);
    out->label = paths;
    free(ids.items);
    return ok;
}

/* With no warehouse, a RUN that is no file was more likely meant as one. */
static bool open_for(struct call *call, const char *run, struct error *err)
{
    struct stat status;
    bool is_missing = !call->warehouse && stat(call_warehouse_path(call), &status) != 0;
    if (!call->forbids_paths && (is_missing || strchr(run, '/')) && stat(run, &status) == 0)
        return fail_at(err, where_file(run), "name one profile in it, or 'profdb import' them all",
                       "this is a directory");
    if (is_missing && *call_warehouse_path(call) && strpbrk(run, "./"))
        return fail_at(err, where_file(run), "check the path; for a stored run, name the warehouse with --db",
                       "there is no such file, and no warehouse %s", call_warehouse_path(call));
    return call_open(call, WAREHOUSE_READ, err);
}

bool call_select(struct call *call, const char *const *runs, size_t count, enum detail detail,
                 struct run_set *out, struct error *err)
{
    ARRAY(int64_t) stored = {0};
    bool ok = true, has_paths = false;
    for (size_t i = 0; ok && i < count; i++) {
        out[i] = (struct run_set){0};
        if (call_is_path(call, runs[i]))
            has_paths = true;
        else
            ok = open_for(call, runs[i], err) &&
                 runs_select(&call->query, runs[i], call_option(call, "benchmark"),
                             call_flag(call, "case") ? SELECT_RESULTS : SELECT_TO_COMBINE, &out[i], err);
        for (size_t j = 0; ok && j < out[i].count; j++)
            ok = array_add(&stored, out[i].ids[j]) || fail_memory(err);
    }
    struct run_set all;
    if (ok && has_paths && stored.count)
        ok = runs_of_ids(&call->query, stored.items, stored.count, &all, err) &&
             call_copy_runs(call, &all, detail, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = out[i].count || call_read_paths(call, runs[i], detail, &out[i], err);
    free(stored.items);
    return ok;
}

bool call_scope_spec(struct call *call, const struct run_set *runs, struct scope_spec *out, struct error *err)
{
    *out = (struct scope_spec){*runs, call_option(call, "metric"), call_option(call, "unit")};
    return find_filters(call, &out->filters, err);
}

bool call_open_scope(struct call *call, enum detail detail, struct scope *out, struct error *err)
{
    struct run_set runs;
    struct scope_spec spec;
    return call_select(call, call->arguments.items, 1, detail, &runs, err) &&
           call_scope_spec(call, &runs, &spec, err) && scope_open(out, &call->query, &spec, err);
}

void call_free(struct call *call)
{
    sqlite3_close_v2(call->warehouse);
    sqlite3_close_v2(call->scratch);
    free(call->arguments.items);
    free(call->options.items);
    arena_free(&call->query.arena);
    buffer_free(&call->script);
}
