#include "ingest/read.h"

#include "ingest/profile/building.h"
#include "ingest/unknown.h"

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
    struct arena arena;
    struct input *unpacked; /* the last file that was read, whose original is still being packed */
};

/* Succeeds with NULL for a file that is passed over. */
static bool choose_reader(struct reading *r, struct input *in, const struct reader **out, struct error *err)
{
    const struct read_request *request = r->request;
    const char *from = request->options->from;
    int bid = BID_NONE;
    errno = 0; /* A bid that runs out of memory can only say no, and then a worse one may win. */
    if (!from)
        *out = reader_highest(input_head(in), &bid);
    else if ((*out = reader_named(from, err)))
        bid = (*out)->bid(input_head(in));
    else
        return false;
    if (request->were_found && bid < (from ? BID_NONE + 1 : BID_LIKELY))
        *out = NULL;
    if (errno == ENOMEM)
        return fail_memory(err);
    if (!request->were_found && bid < BID_LIKELY && !check_not_foreign(in, err))
        return false;
    if (!*out)
        return request->were_found || fail_unknown(in, err);
    if (r->reader && r->reader != *out)
        return fail_at(err, input_where(in), "import them as separate runs, without --combine",
                       "this is %s, but the run's first file is %s", (*out)->name, r->reader->name);
    return true;
}

static bool run_reader(struct reading *r, struct input *in, struct error *err)
{
    input_watch(in, r->request->progress);
    builder_set_input(r->builder, in);
    bool ok = r->reader->read(in, r->builder, err);
    builder_set_input(r->builder, NULL);
    return !input_failed(in, err) && ok && input_finish(in, err);
}

/* The text becomes the original, since the recording means nothing once its programs have been rebuilt. Only
 * bytes from a warehouse stay what they are. */
static bool read_converted(struct reading *r, struct input *in, bool is_stored, struct error *err)
{
    struct conversion c;
    if (r->request->forbids_programs)
        return fail_at(err, input_where(in), NULL,
                       "only the program '%s' could read this, and it is not started on a file from a remote",
                       r->reader->converter->words[0]);
    if (!is_stored)
        input_keep_no_more(in);
    if (!conversion_start(&c, r->reader->converter, in, r->request->keep_sources && !is_stored, &r->arena,
                          err))
        return false;
    bool ok = conversion_finish(&c, run_reader(r, c.printed, err), err);
    r->unpacked = !ok ? NULL : is_stored ? in : c.printed;
    if (r->unpacked != c.printed)
        input_close(c.printed);
    return ok;
}

static bool read_input(struct reading *r, struct input *in, bool is_stored, struct error *err)
{
    const struct reader *reader;
    if (!choose_reader(r, in, &reader, err))
        return false;
    if (!reader)
        return true;
    r->reader = reader;
    if (reader->converter && reader->bid(input_head(in)))
        return read_converted(r, in, is_stored, err);
    r->unpacked = run_reader(r, in, err) ? in : NULL;
    return r->unpacked;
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
    bool ok = in && read_input(r, in, origin.fd < 0, err);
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
    arena_free(&r.arena);
    builder_free(r.builder);
    *out = ok ? profile : NULL;
    if (!ok)
        profile_free(profile);
    return ok;
}
