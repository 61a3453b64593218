#include "schema/objects/rclone.h"

#include "schema/support/program.h"

enum { DIRECTORY_NOT_FOUND = 3 };

/* The files are many and small, and we know which are where. */
#define COPY "rclone", "copy", "--no-traverse", "--transfers=16", "--checkers=16"

static bool run(const char *const *words, struct span input, const char *place, bool may_be_absent,
                struct buffer *out, struct error *err)
{
    /* With these a copy would succeed without being made, or a listing would have other lines. */
    static const char *const variables[] = {"RCLONE_DRY_RUN", "RCLONE_INTERACTIVE", "RCLONE_PROGRESS", NULL};
    const struct program_call call = {words, variables, .input = input,
                                      .if_missing = "install rclone, as with 'apt install rclone'; for a "
                                                    "directory with a colon in its name, write ./ before it",
                                      .if_failed =
                                          "'rclone lsf REMOTE' must work here: check 'rclone listremotes', "
                                          "the keys and the network, and run the command again"};
    int status;
    if (program_run(&call, out, &status, err) || (may_be_absent && status == DIRECTORY_NOT_FOUND))
        return true;
    error_locate(err, where_file(place));
    return false;
}

static bool copy(const char *const *words, struct span input, const char *place, bool may_be_absent,
                 struct error *err)
{
    struct buffer unused = {0};
    bool ok = run(words, input, place, may_be_absent, &unused, err);
    buffer_free(&unused);
    return ok;
}

bool rclone_list(const char *place, struct buffer *out, struct error *err)
{
    size_t start = out->size;
    bool ok = run((const char *[]){"rclone", "lsf", "--recursive", "--files-only", "--", place, NULL},
                  span_of(""), place, true, out, err);
    for (size_t i = start; i < out->size; i++)
        if (out->data[i] == '\n')
            out->data[i] = '\0';
    return ok;
}

bool rclone_get(const char *place, struct span paths, const char *directory, struct error *err)
{
    return copy((const char *[]){COPY, "--files-from-raw=-", "--", place, directory, NULL}, paths, place,
                true, err);
}

bool rclone_put(const char *directory, const char *place, struct error *err)
{
    return copy((const char *[]){COPY, "--ignore-existing", "--", directory, place, NULL}, span_of(""), place,
                false, err);
}
