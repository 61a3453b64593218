#include "ingest/input/converter.h"

#include "schema/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The input may be a pipe, compressed or in memory, and the program needs a file that it can seek in. */
static bool make_copy(struct input *in, const char *path, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = fd >= 0 || fail_at(err, where_file(path), NULL, "%s", strerror(errno));
    for (struct span block; ok && input_block(in, &block);)
        ok = file_write_all(fd, path, block, err);
    if (fd >= 0) {
        futimens(fd, (struct timespec[2]){0});
        close(fd);
    }
    if (!ok)
        error_set(err, where_file(NULL), "set TMPDIR to a directory with room for the file",
                  "cannot make a temporary copy: %s", err->message);
    return ok;
}

/* The name is quoted for a shell, since the hint is there to be pasted into one. */
static const char *hint_command(const struct converter *converter, const char *name, struct arena *arena)
{
    struct buffer command = {0};
    buffer_add_text(&command, "where it was recorded, run: ");
    for (size_t i = 0; i < CONVERTER_WORDS && converter->words[i]; i++)
        buffer_format(&command, "%s ", converter->words[i]);
    buffer_add_text(&command, name[0] == '-' ? "'./" : "'");
    for (const char *at = name; *at; at++)
        buffer_add(&command, *at == '\'' ? span_of("'\\''") : (struct span){at, 1});
    buffer_add_text(&command, "' > profile.txt; then import profile.txt");
    const char *hint = command.failed ? NULL : arena_copy(arena, buffer_span(&command));
    buffer_free(&command);
    return hint;
}

static bool prepare_call(struct conversion *c, const struct converter *converter, const char *copy,
                         struct arena *arena)
{
    static const char *const variables[] = {"TZ=UTC0", NULL};
    size_t count = 0;
    for (; count < CONVERTER_WORDS && converter->words[count]; count++)
        c->words[count] = converter->words[count];
    c->words[count] = copy;
    c->call =
        (struct program_call){c->words, variables, .if_failed = hint_command(converter, c->file, arena)};
    return copy && c->call.if_failed &&
           (c->call.if_missing = arena_format(arena, "%s; or %s", converter->install, c->call.if_failed));
}

bool conversion_start(struct conversion *c, const struct converter *converter, struct input *in, bool keep,
                      struct arena *arena, struct error *err)
{
    *c = (struct conversion){.file = input_where(in).file};
    struct buffer directory = {0};
    const char *name = arena_format(arena, "%s (as %s prints it)", c->file, converter->words[0]),
               *copy = NULL;
    bool has_directory = directory_temporary(&directory, err);
    if (has_directory)
        copy = arena_format(arena, "%s/recording", buffer_text(&directory));
    bool ok = has_directory && ((name && prepare_call(c, converter, copy, arena)) || fail_memory(err)) &&
              make_copy(in, copy, err);
    bool has_started = ok && !input_failed(in, err) && program_start(&c->call, &c->program, err);
    if (!has_started && !input_failed(in, err))
        error_locate(err, where_file(c->file));
    if (has_started &&
        !(c->printed =
              input_open((struct origin){name, c->program.output, .source_name = c->file}, NULL, keep, err)))
        program_finish(&c->program, &(struct error){0});
    /* The program has opened the copy by the time it prints, so an interrupt from here on leaves nothing. */
    if (has_directory)
        directory_remove(buffer_text(&directory));
    buffer_free(&directory);
    return c->printed;
}

bool conversion_finish(struct conversion *c, bool ok, struct error *err)
{
    struct error unread, failure;
    bool is_drained = input_finish(c->printed, &unread);
    if (!is_drained)
        input_abandon(c->printed);
    if (!program_finish(&c->program, &failure) && is_drained) {
        *err = failure;
        error_locate(err, where_file(c->file));
        return false;
    }
    if (!is_drained)
        *err = unread;
    return ok && is_drained;
}
