#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_output(const struct output *output, struct error *err)
{
    return fail_at(err, where_file(output->name),
                   "check the directory, its permissions, the disk's free space and any limit on file size",
                   "cannot write: %s", strerror(errno));
}

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool is_at(const struct stat *file, struct span path)
{
    char name[PATH_MAX];
    struct stat status;
    return (size_t)snprintf(name, sizeof name, "%.*s", (int)path.size, path.data) < sizeof name &&
           stat(name, &status) == 0 && is_same_file(file, &status);
}

/* The text may be one path, or several with commas. */
static bool is_named_by(const struct stat *file, const char *text)
{
    for (struct span rest = span_of(text), path; span_next(&rest, ',', &path);)
        if (is_at(file, path))
            return true;
    return is_at(file, span_of(text));
}

static bool is_input(const struct call *call, const struct stat *file)
{
    bool is_found = is_at(file, span_of(call_warehouse_path(call)));
    for (size_t i = 0; i < call->arguments.count; i++)
        is_found |= is_named_by(file, call->arguments.items[i]);
    for (size_t i = 0; i < call->options.count; i++) {
        const struct given_option *given = &call->options.items[i];
        is_found |= span_is_among(span_of(given->option->name), "base profile file") &&
                    is_named_by(file, given->value);
    }
    return is_found;
}

static int open_temporary(struct output *output, const struct stat *old)
{
    output->target = old ? realpath(output->name, NULL) : strdup(output->name);
    char *temporary;
    if (!output->target || asprintf(&temporary, "%s.%ld.tmp", output->target, (long)getpid()) < 0)
        return -1;
    output->temporary = temporary;
    unlink(output->temporary);
    int fd =
        open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
    if (fd >= 0 && old)
        fchmod(fd, old->st_mode & 0777); /* The umask has cut it. Some file systems have no modes. */
    return fd;
}

bool output_open(struct output *output, const struct call *call, struct error *err)
{
    const char *path = call_option(call, "output");
    *output = (struct output){call->console->out, "standard output"};
    if (!path || strcmp(path, "-") == 0)
        return true;
    if (!*path)
        return fail(err, "give it a file, or leave it out; is a variable unset?", "--output is empty");
    struct stat status, standard;
    bool exists = stat(path, &status) == 0, is_regular = !exists || S_ISREG(status.st_mode);
    if (exists && is_regular && is_input(call, &status))
        return fail_at(err, where_file(path), "give -o another file",
                       "the output would replace what it is made from");
    /* With `-o /dev/stdout >>log`, the log must not be replaced. */
    if (exists && fstat(fileno(output->stream), &standard) == 0 && is_same_file(&status, &standard))
        return true;
    *output = (struct output){.name = path, .is_own = true};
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
                       : span_is_caseless(suffix, "xml") ? "junit"
                                                         : suffix.data;
    for (struct span choice; span_next(&rest, '|', &choice); first = first.size ? first : choice)
        if (name && span_is_caseless(choice, name))
            return choice;
    return first;
}

bool output_check(const struct call *call, const char *choices, struct error *err)
{
    const char *path = call_option(call, "output");
    struct span named = output_format(call, "?|csv|tsv|json|markdown|html|svg|dot|png|pdf|jpg|jpeg|gif|xlsx");
    if (!call_flag(call, "format") && !span_is(named, "?") &&
        !span_equal(named, output_format(call, choices))) {
        (void)fail_at(err, where_file(path), NULL, "%s does not write %.*s", call->command->name,
                      SPAN_SHOWN(named));
        error_hint(err, "end the name in one of %s", choices);
        return false;
    }
    /* Opening a named pipe and closing it again would end its reader. */
    struct stat status;
    if (!path || (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
        return true;
    struct output output;
    bool ok = output_open(&output, call, err);
    output_close(&output, false, err);
    return ok;
}
