#include "ingest/read.h"

#include "ingest/input/json.h"
#include "ingest/profile/building.h"
#include "schema/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct reading {
    const struct read_request *request;
    struct builder *builder;
    const struct reader *reader;
    int64_t file_time;
    struct input *unpacked; /* the last file that was read, whose original is still being packed */
};

/* Fails if it can tell why no reader knows a file that has JSON in it. */
static bool check_json(struct input *in, struct error *err)
{
    struct span head = input_head(in), before, after;
    struct where at = input_where(in);
    if (json_has(head, "snapshot.meta"))
        return fail_at(err, at, "record one with node --heap-prof",
                       "this is a heap snapshot, not a heap profile");
    if (json_has(head, "traceEvents"))
        return fail_at(err, at, "record with node --cpu-prof, or open it in speedscope and export it",
                       "this is a trace of events, not a profile");
    if (span_starts(span_trim_left(head), "{"))
        return json_check(in, err);
    if (span_split(head, "\n{", &before, &after) &&
        reader_recognise(span_tail(head, before.size), BID_CERTAIN))
        return fail_at(err, where_offset(at.file, (int64_t)before.size + 1), "remove all but the JSON object",
                       "a JSON profile starts here, after other text");
    return true;
}

static bool looks_like_table(struct span head)
{
    struct span line;
    return span_next_line(&head, &line) && text_is_clean(line) && !span_contains(line, "{") &&
           (span_contains(line, ",") || span_contains(line, ";") || span_contains(line, "\t"));
}

static bool fail_unknown(struct input *in, struct error *err)
{
    struct span head = input_head(in);
    struct where at = input_where(in);
    if (!span_trim(head).size)
        return fail_at(err, at, "check that the profiler ran to its end", "the file is empty");
    if (span_starts(head, "SQLite format 3"))
        return fail_at(err, at, "name a warehouse with --db, or bring its runs in with 'profdb merge'",
                       "this is a database, not a profile");
    if (!check_json(in, err))
        return false;
    const char *nul = memchr(head.data, 0, head.size);
    if (nul && looks_like_table(head))
        return fail_at(err, where_offset(at.file, nul - head.data),
                       "remove it, or save the file again as UTF-8 text",
                       "this starts like a table, but has a NUL byte");
    if (looks_like_table(head))
        return fail_at(err, at,
                       "a CSV profile has a 'function' or 'stack' column and one of costs; "
                       "'profdb help formats' lists the other formats",
                       "this is not a profile in a known format");
    return fail_at(err, at,
                   "'profdb help formats' lists those that are; --from FORMAT says why one does not fit",
                   "this is not a profile in a known format");
}

/* Succeeds with NULL for a file that is passed over. */
static bool choose_reader(struct reading *r, struct input *in, const struct reader **out, struct error *err)
{
    const struct read_request *request = r->request;
    errno = 0; /* A bid that runs out of memory can only say no. */
    if (request->options->from) {
        if (!(*out = reader_named(request->options->from, err)))
            return false;
        if (request->were_found && (*out)->bid(input_head(in)) == BID_NONE)
            *out = NULL;
    } else {
        *out = reader_recognise(input_head(in), request->were_found ? BID_LIKELY : BID_NONE + 1);
    }
    if (!*out)
        return errno == ENOMEM ? fail_memory(err) : request->were_found || fail_unknown(in, err);
    if (r->reader && r->reader != *out)
        return fail_at(err, input_where(in), "import them as separate runs, without --combine",
                       "this is %s, but the run's first file is %s", (*out)->name, r->reader->name);
    return true;
}

static bool read_input(struct reading *r, struct input *in, struct error *err)
{
    struct builder *b = r->builder;
    const struct reader *reader;
    if (!choose_reader(r, in, &reader, err))
        return false;
    if (!reader)
        return true;
    r->reader = reader;
    input_watch(in, r->request->progress);
    builder_set_input(b, in);
    bool ok = reader->read(in, b, err);
    builder_set_input(b, NULL);
    if (input_failed(in, err) || !ok || !input_finish(in, err))
        return false;
    r->unpacked = in;
    return true;
}

static bool keep_source(struct reading *r, struct profile *p, struct error *err)
{
    if (!r->unpacked)
        return true;
    bool ok = (array_reserve(&p->sources, p->sources.count + 1) || fail_memory(err)) &&
              input_take_source(r->unpacked, &p->sources.items[p->sources.count], err);
    p->sources.count += ok;
    input_close(r->unpacked);
    r->unpacked = NULL;
    return ok;
}

static bool read_origin(struct reading *r, struct origin origin, struct error *err)
{
    bool opens = origin.fd < 0 && !origin.bytes.data;
    if (opens && (origin.fd = open(origin.name, O_RDONLY | O_CLOEXEC)) < 0)
        return fail_at(err, where_file(origin.name), "check the path and its permissions", "%s",
                       strerror(errno));
    struct stat status;
    if (!r->reader && origin.fd >= 0 && fstat(origin.fd, &status) == 0 && S_ISREG(status.st_mode))
        r->file_time = status.st_mtime;
    struct input *in = input_open(origin, r->request->options->encoding, r->request->keep_sources, err);
    bool ok = in && read_input(r, in, err);
    if (in != r->unpacked)
        input_close(in);
    if (opens)
        close(origin.fd);
    return ok;
}

static bool describe(struct profile *p, const struct reading *r)
{
    struct buffer checksums = {0};
    for (size_t i = 0; i < p->sources.count; i++)
        buffer_add_bytes(&checksums, p->sources.items[i].checksum, CHECKSUM_SIZE);
    if (p->sources.count == 1)
        memcpy(p->checksum, p->sources.items[0].checksum, CHECKSUM_SIZE);
    else
        source_checksum(buffer_span(&checksums), p->checksum);
    p->format = r->reader->name;
    p->keeps_sources = r->request->keep_sources;
    p->taken_at = p->has_taken_at ? p->taken_at : r->file_time;
    bool ok = !checksums.failed;
    buffer_free(&checksums);
    return ok;
}

bool profile_read(const struct read_request *request, struct profile **out, struct error *err)
{
    struct reading r = {request, builder_new(request->options, err), NULL, time(NULL)};
    bool ok = r.builder != NULL;
    struct profile *profile = NULL;
    for (size_t i = 0; ok && i < request->count; i++)
        ok = keep_source(&r, r.builder->profile, err) && read_origin(&r, request->origins[i], err);
    if (ok && r.reader) {
        ok = (!r.reader->finish || r.reader->finish(r.builder, err) || r.builder->failed) &&
             (profile = builder_finish(r.builder, err)) && keep_source(&r, profile, err) &&
             (describe(profile, &r) || fail_memory(err));
        if (!ok)
            error_locate(err, where_file(request->origins[0].name));
    }
    input_close(r.unpacked);
    builder_free(r.builder);
    *out = ok ? profile : NULL;
    if (!ok)
        profile_free(profile);
    return ok;
}
