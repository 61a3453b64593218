#include "cli/import/jobs.h"

#include "ingest/manifest.h"
#include "schema/support/walk.h"

#include <errno.h>
#include <sys/stat.h>

struct planner {
    struct call *call;
    struct arena *arena;
    struct run_spec spec;
    ARRAY(struct origin) origins;
    ARRAY(bool) were_found;
};

static enum date_order date_order_of(const struct call *call)
{
    return call_option_is(call, "date-order", "dmy")   ? DATE_ORDER_DMY
           : call_option_is(call, "date-order", "mdy") ? DATE_ORDER_MDY
                                                       : DATE_ORDER_UNKNOWN;
}

static bool read_time(struct planner *p, struct error *err)
{
    const char *text = call_option(p->call, "time");
    struct timestamp time;
    char stored[TIMESTAMP_SIZE];
    if (!text)
        return true;
    if (!timestamp_parse(span_of(text), date_order_of(p->call), &time, err))
        return fail(err, err->hint, "--time: %s", err->message);
    return (p->spec.taken_at = arena_copy(p->arena, span_of(timestamp_format(time.seconds, stored)))) ||
           fail_memory(err);
}

static bool read_spec(struct planner *p, struct error *err)
{
    static const char *const names[] = {"benchmark", "name", "commit"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (call_flag(p->call, names[i]) && !*call_option(p->call, names[i]))
            return fail(err, "give it a value, or leave it out; is a variable unset?", "--%s is empty",
                        names[i]);
    p->spec =
        (struct run_spec){call_flag(p->call, "benchmark") ? call_option(p->call, "benchmark") : "default",
                          call_option(p->call, "name"), .commit = call_option(p->call, "commit")};
    return read_time(p, err) && call_describe_run(p->call, &p->spec, err);
}

static bool add_origin(struct planner *p, struct origin origin, bool was_found, struct error *err)
{
    return ((origin.name = arena_copy(p->arena, span_of(origin.name))) && array_add(&p->origins, origin) &&
            array_add(&p->were_found, was_found)) ||
           fail_memory(err);
}

/* What cannot be looked at is listed all the same, so that reading it reports why. */
static bool add_entry(void *planner, const struct walk_entry *entry, struct error *err)
{
    return !(entry->is_file || entry->failure) || add_origin(planner, origin_of_path(entry->path), true, err);
}

static bool add_directory(struct planner *p, const char *path, struct error *err)
{
    struct span trimmed = span_of(path);
    while (trimmed.size > 1 && span_chop(&trimmed, "/"))
        continue;
    const struct walk walk = {arena_copy(p->arena, trimmed), .follows_links = true, add_entry, p};
    size_t before = p->origins.count;
    bool ok = walk.root ? walk_directory(&walk, err) : fail_memory(err);
    if (ok && p->origins.count == before)
        console_say(p->call->console, "skipped %s: the directory has no files", path);
    return ok;
}

static bool add_path(struct planner *p, const char *path, struct error *err)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return add_origin(p, (struct origin){"stdin", fileno(p->call->console->in)}, false, err);
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode)
               ? add_directory(p, path, err)
               : add_origin(p, origin_of_path(path), false, err);
}

/* The file's name without its suffixes: all that follow a dot and are not just digits, as
 * in "app-1.2.pb.gz". */
static struct span stem_of(struct span path)
{
    struct span stem = span_base_name(path), before, suffix;
    while (span_split_last(stem, ".", &before, &suffix) && before.size && suffix.size &&
           !is_digit(suffix.data[0]))
        stem = before;
    return stem;
}

static void add_directory_name(struct buffer *out, const char *path)
{
    struct span directory = span_of("."), name;
    span_split_last(span_of(path), "/", &directory, &name);
    name = span_base_name(directory);
    if (name.size && !span_is(name, ".") && !span_is(name, "..")) {
        buffer_add(out, name);
        return;
    }
    char *relative = strndup(directory.data, directory.size),
         *real = relative ? realpath(relative, NULL) : NULL;
    out->failed |= !relative;
    buffer_add(out, span_base_name(span_of(real)));
    free(real);
    free(relative);
}

/* Fills in {stem} and {dir}. */
static bool expand(struct planner *p, const char **text, const char *path)
{
    struct buffer made = {0};
    if (!*text)
        return true;
    for (struct span rest = span_of(*text); rest.size;) {
        if (span_skip(&rest, "{stem}")) {
            buffer_add(&made, stem_of(span_of(path)));
        } else if (span_skip(&rest, "{dir}")) {
            add_directory_name(&made, path);
        } else {
            buffer_add_char(&made, rest.data[0]);
            rest = span_tail(rest, 1);
        }
    }
    *text = made.failed ? NULL : arena_copy(p->arena, buffer_span(&made));
    buffer_free(&made);
    return *text != NULL;
}

static bool add_jobs(struct planner *p, struct jobs *out)
{
    struct origin *origins = arena_array(p->arena, p->origins.count + 1, sizeof *origins);
    size_t step = call_flag(p->call, "combine") ? p->origins.count : 1;
    bool ok = origins != NULL;
    for (size_t i = 0; ok && i < p->origins.count; i += step) {
        struct job job = {origins + i, step, true, p->spec};
        for (size_t j = i; j < i + step; j++) {
            origins[j] = p->origins.items[j];
            job.were_found &= p->were_found.items[j];
        }
        ok = expand(p, &job.spec.benchmark, origins[i].name) && expand(p, &job.spec.name, origins[i].name) &&
             array_add(&out->list, job);
    }
    return ok;
}

/* The row's cells take the place of the options, and its tags come after theirs. */
static bool add_listed_job(struct planner *p, const struct manifest_entry *entry, struct jobs *out)
{
    struct origin *origin = arena_array(p->arena, 1, sizeof *origin);
    struct tag *tags = arena_array(p->arena, p->spec.tag_count + entry->tag_count + 1, sizeof *tags);
    struct job job = {origin, 1, false, p->spec};
    if (!origin || !tags || !expand(p, &job.spec.benchmark, entry->path) ||
        !expand(p, &job.spec.name, entry->path))
        return false;
    *origin = origin_of_path(entry->path);
    job.spec.benchmark = entry->benchmark ? entry->benchmark : job.spec.benchmark;
    job.spec.name = entry->name ? entry->name : job.spec.name;
    job.spec.taken_at = entry->taken_at ? entry->taken_at : job.spec.taken_at;
    job.spec.commit = entry->commit ? entry->commit : job.spec.commit;
    job.spec.tags = memcpy(tags, p->spec.tags, p->spec.tag_count * sizeof *tags);
    for (size_t i = 0; i < entry->tag_count; i++)
        tags[job.spec.tag_count++] = entry->tags[i];
    return array_add(&out->list, job);
}

static bool plan_manifest(struct planner *p, struct jobs *out, struct error *err)
{
    const char *path = call_option(p->call, "manifest");
    if (p->call->arguments.count || call_flag(p->call, "combine"))
        return fail(err, "list every profile in the manifest, one run to a row",
                    "--manifest does not go with %s", p->call->arguments.count ? "a PATH" : "--combine");
    struct origin origin = strcmp(path, "-") == 0 ? (struct origin){"stdin", fileno(p->call->console->in)}
                                                  : origin_of_path(path);
    struct manifest manifest = {p->arena};
    bool ok = manifest_read(&manifest, origin, call_option(p->call, "encoding"), date_order_of(p->call), err);
    for (size_t i = 0; ok && i < manifest.count; i++)
        ok = add_listed_job(p, &manifest.entries[i], out) || fail_memory(err);
    return ok;
}

bool jobs_plan(struct call *call, struct jobs *out, struct error *err)
{
    struct planner p = {call, &call->query.arena};
    if (call_flag(call, "manifest"))
        return read_spec(&p, err) && plan_manifest(&p, out, err);
    bool ok =
        read_spec(&p, err) &&
        (call->arguments.count ||
         fail(err, "write 'profdb import PATH...', such as: profdb import cpu.pb.gz", "import needs PATH"));
    for (size_t i = 0; ok && i < call->arguments.count; i++)
        ok = add_path(&p, call->arguments.items[i], err);
    ok = ok && (add_jobs(&p, out) || fail_memory(err));
    free(p.origins.items);
    free(p.were_found.items);
    return ok;
}
