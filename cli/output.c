#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_output(const struct output *output, struct error *err)
{
    return fail_at(err, where_file(output->name),
                   "check the directory, its permissions, the disk's free space and any limit on file size",
                   "cannot write: %s", strerror(errno));
}

static bool is_same_file(const struct stat *status, const char *path)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == status->st_dev && other.st_ino == status->st_ino;
}

static int open_temporary(struct output *output, const struct stat *old)
{
    output->target = old ? realpath(output->name, NULL) : strdup(output->name);
    if (!output->target || asprintf(&output->temporary, "%s.%ld.tmp", output->target, (long)getpid()) < 0) {
        output->temporary = NULL;
        return -1;
    }
    unlink(output->temporary);
    return open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
}

bool output_open(struct output *output, const struct call *call, struct error *err)
{
    const char *path = call_option(call, "output");
    *output = (struct output){call->console->out, "standard output"};
    if (!path || strcmp(path, "-") == 0)
        return true;
    *output = (struct output){.name = path, .is_own = true};
    struct stat status;
    bool exists = stat(path, &status) == 0, is_regular = !exists || S_ISREG(status.st_mode);
    bool is_input = exists && is_regular && is_same_file(&status, call_warehouse_path(call));
    for (size_t i = 0; exists && is_regular && i < call->arguments.count; i++)
        is_input |= is_same_file(&status, call->arguments.items[i]);
    if (is_input)
        return fail_at(err, where_file(path), "give -o another file",
                       "the output would replace what it is made from");
    int fd = is_regular ? open_temporary(output, exists ? &status : NULL) : open(path, O_WRONLY | O_CLOEXEC);
    if (fd >= 0 && (output->stream = fdopen(fd, "wb")))
        return true;
    fail_output(output, err);
    if (fd >= 0)
        close(fd);
    return false;
}

bool output_close(struct output *output, bool ok, struct error *err)
{
    if (output->stream && (fflush(output->stream) != 0 || ferror(output->stream)) && ok)
        ok = fail_output(output, err);
    if (output->stream && output->is_own && fclose(output->stream) != 0 && ok)
        ok = fail_output(output, err);
    if (ok && output->temporary && rename(output->temporary, output->target) != 0)
        ok = fail_output(output, err);
    if (!ok && output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    return ok;
}

struct span output_format(const struct call *call, const char *choices)
{
    struct span rest = span_of(choices), stem, suffix = {0}, first = {0};
    if (call_flag(call, "format"))
        return span_of(call_option(call, "format"));
    span_split_last(span_of(call_option(call, "output")), ".", &stem, &suffix);
    const char *name = span_is_caseless(suffix, "md")    ? "markdown"
                       : span_is_caseless(suffix, "htm") ? "html"
                                                         : suffix.data;
    for (struct span choice; span_next(&rest, '|', &choice); first = first.size ? first : choice)
        if (name && span_is_caseless(choice, name))
            return choice;
    return first;
}
