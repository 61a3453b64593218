#include "schema/objects/objects.h"

#include "schema/objects/directory.h"
#include "schema/objects/rclone.h"
#include "schema/support/files.h"

#include <inttypes.h>
#include <stdio.h>

#define MARKER_PREFIX "profdb-"

/* What waits in the temporary directory for one start of rclone. */
enum { MOST_STAGED_FILES = 5000, MOST_STAGED_BYTES = 256 << 20 };

bool objects_need_rclone(const char *address)
{
    return address[strcspn(address, ":/")] == ':';
}

struct where objects_where(struct objects *o, const char *path)
{
    bool has_separator =
        span_ends(span_of(o->address), "/") || (o->uses_rclone && span_ends(span_of(o->address), ":"));
    o->shown.size = 0;
    buffer_format(&o->shown, "%s%s%s", o->address, has_separator || !*path ? "" : "/", path);
    return where_file(o->shown.failed ? path : buffer_text(&o->shown));
}

static void clear_stage(struct objects *o)
{
    if (o->stage.size && !o->stage.failed)
        directory_remove(buffer_text(&o->stage));
    buffer_free(&o->stage);
    o->stage = (struct buffer){0};
    o->staged_files = o->staged_bytes = 0;
}

static bool new_stage(struct objects *o, struct error *err)
{
    clear_stage(o);
    bool ok = directory_temporary(&o->stage, err);
    o->stage.size = ok ? o->stage.size : 0;
    return ok;
}

static const char *local_root(struct objects *o)
{
    return o->uses_rclone ? buffer_text(&o->stage) : o->address;
}

/* Writers' unfinished files are not listed: ours start with a dot, and rclone's end in ".partial". */
static bool is_listed(struct span path, const char *marker)
{
    return !span_starts(path, ".") && !span_contains(path, "/.") && !span_ends(path, ".partial") &&
           !span_is(path, marker);
}

bool objects_list(struct objects *o, const char *folder, struct buffer *out, struct error *err)
{
    struct buffer all = {0};
    const char *place = objects_where(o, folder).file;
    bool ok = (!o->shown.failed || fail_memory(err)) &&
              (o->uses_rclone ? rclone_list(place, &all, err) : directory_list(place, &all, err));
    for (struct span rest = buffer_span(&all), path; ok && span_next(&rest, '\0', &path);) {
        if (!is_listed(path, *folder ? "" : o->marker))
            continue;
        buffer_format(out, "%s%s%.*s", folder, *folder ? "/" : "", (int)path.size, path.data);
        buffer_add_char(out, '\0');
    }
    ok = ok && (!(all.failed || out->failed) || fail_memory(err));
    buffer_free(&all);
    return ok;
}

bool objects_fetch(struct objects *o, struct span paths, struct error *err)
{
    return !o->uses_rclone || !paths.size ||
           (new_stage(o, err) && rclone_get(o->address, paths, buffer_text(&o->stage), err));
}

bool objects_read(struct objects *o, const char *path, struct buffer *out, struct error *err)
{
    return directory_read(local_root(o), path, objects_where(o, path).file, out, err);
}

bool objects_write(struct objects *o, const char *path, struct span bytes, struct error *err)
{
    if (!o->uses_rclone)
        return directory_write(o->address, path, objects_where(o, path).file, bytes, true, err);
    if ((!o->staged_files && !new_stage(o, err)) ||
        !directory_write(local_root(o), path, local_root(o), bytes, false, err))
        return false;
    o->staged_bytes += bytes.size;
    return (++o->staged_files < MOST_STAGED_FILES && o->staged_bytes < MOST_STAGED_BYTES) ||
           objects_flush(o, err);
}

bool objects_flush(struct objects *o, struct error *err)
{
    bool ok = !o->staged_files || rclone_put(buffer_text(&o->stage), o->address, err);
    clear_stage(o);
    return ok;
}

static bool check_marker(struct objects *o, const struct objects_kind *kind, struct error *err)
{
    struct buffer text = {0};
    int64_t version = 0;
    if (!objects_read(o, o->marker, &text, err)) {
        buffer_free(&text);
        return false;
    }
    struct span rest = span_trim(buffer_span(&text));
    bool is_marker =
        span_skip(&rest, o->marker) && span_skip(&rest, " ") && span_integer(rest, &version) && version > 0;
    buffer_free(&text);
    if (!is_marker) {
        (void)fail_at(err, objects_where(o, o->marker), NULL,
                      "this file is damaged, so the layout's version is unknown");
        error_hint(err, "restore it; in a %s of version %d it is the one line '%s %d'", kind->name,
                   kind->version, o->marker, kind->version);
        return false;
    }
    return version <= kind->version ||
           fail_at(err, where_file(o->address), "install a newer profdb; nothing was changed",
                   "this %s has layout version %" PRId64 ", and this profdb knows up to %d", kind->name,
                   version, kind->version);
}

static bool find_marker(struct objects *o, bool *is_there, struct error *err)
{
    bool ok = objects_fetch(o, span_of(o->marker), err);
    *is_there = ok && directory_has(local_root(o), o->marker);
    return ok;
}

static bool create(struct objects *o, const struct objects_kind *kind, struct error *err)
{
    struct buffer files = {0};
    char text[64];
    bool is_there = false;
    snprintf(text, sizeof text, "%s %d\n", o->marker, kind->version);
    /* The files may be those of another first writer, who has left the marker meanwhile. */
    bool ok = objects_list(o, "", &files, err) && (!files.size || find_marker(o, &is_there, err));
    if (ok && files.size)
        ok = is_there ? check_marker(o, kind, err)
                      : fail_at(err, where_file(o->address),
                                "check the path; a new one needs a place that is empty, or not there yet",
                                "this is no %s, and it holds other files, such as %s", kind->name,
                                buffer_text(&files));
    else if (ok)
        ok = (o->uses_rclone || directory_make(o->address, err)) &&
             objects_write(o, o->marker, span_of(text), err) && objects_flush(o, err);
    buffer_free(&files);
    return ok;
}

bool objects_open(struct objects *out, const char *address, const struct objects_kind *kind, bool may_create,
                  struct error *err)
{
    bool is_there;
    *out = (struct objects){address, objects_need_rclone(address)};
    snprintf(out->marker, sizeof out->marker, MARKER_PREFIX "%s", kind->name);
    if (!*address)
        return fail(err, "give its path; is a variable unset?", "the %s's name is empty", kind->name);
    if (!find_marker(out, &is_there, err))
        return false;
    if (is_there)
        return check_marker(out, kind, err);
    return may_create ? create(out, kind, err)
                      : fail_at(err, where_file(address), kind->if_absent,
                                "there is no %s here: it lacks the file %s", kind->name, out->marker);
}

void objects_close(struct objects *o)
{
    clear_stage(o);
    buffer_free(&o->shown);
}
