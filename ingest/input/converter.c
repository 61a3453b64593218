#include "ingest/input/converter.h"

#include "schema/support/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct conversion {
    const struct converter *converter;
    const char *name; /* of the user's file */
    struct arena arena;
    char *copy;
    int output, messages;
    pid_t child;
};

static bool write_all(int fd, struct span bytes)
{
    while (bytes.size) {
        ssize_t written = write(fd, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = span_tail(bytes, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

/* The input may be a pipe, compressed or in memory, and the programs need a file that they can seek in. */
static bool make_copy(struct conversion *c, struct input *in, struct error *err)
{
    const char *directory = getenv("TMPDIR");
    directory = directory && directory[0] ? directory : "/tmp";
    char *path = arena_format(&c->arena, "%s%s/profdb-XXXXXX%s", directory[0] == '/' ? "" : "./", directory,
                              c->converter->suffix);
    if (!path)
        return fail_memory(err);
    int fd = mkostemps(path, (int)strlen(c->converter->suffix), O_CLOEXEC);
    bool ok = fd >= 0;
    c->copy = ok ? path : NULL;
    for (struct span block; ok && input_block(in, &block);)
        ok = write_all(fd, block);
    if (!ok)
        error_set(err, where_file(c->name), "set TMPDIR to a directory with room for the file",
                  "cannot make a temporary copy in %s: %s", directory, strerror(errno));
    if (fd >= 0)
        close(fd);
    return ok && !input_failed(in, err);
}

static void remove_copy(struct conversion *c)
{
    if (c->copy)
        unlink(c->copy);
    c->copy = NULL;
}

/* The name is quoted for a shell, since the hint is there to be pasted into one. */
static bool hint_command(const struct conversion *c, struct error *err)
{
    struct buffer command = {0};
    for (size_t i = 0; i < CONVERTER_WORDS && c->converter->words[i]; i++)
        buffer_format(&command, "%s ", c->converter->words[i]);
    buffer_add_text(&command, c->name[0] == '-' ? "'./" : "'");
    for (const char *at = c->name; *at; at++)
        buffer_add(&command, *at == '\'' ? span_of("'\\''") : (struct span){at, 1});
    error_hint(err, "where it was recorded, run: %s' > profile.txt; then import profile.txt",
               buffer_text(&command));
    buffer_free(&command);
    return false;
}

/* Gives 0 or an error number. */
static int spawn(struct conversion *c, int output)
{
    char *words[CONVERTER_WORDS + 2] = {0};
    size_t count = 0;
    for (; count < CONVERTER_WORDS && c->converter->words[count]; count++)
        if (!(words[count] = arena_copy(&c->arena, span_of(c->converter->words[count]))))
            return ENOMEM;
    words[count] = c->copy;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    failure = failure ? failure : posix_spawn_file_actions_adddup2(&actions, c->messages, STDERR_FILENO);
    failure = failure ? failure
                      : posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    failure = failure ? failure : posix_spawnp(&c->child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool start(struct conversion *c, struct error *err)
{
    int ends[2], failure;
    if ((c->messages = memfd_create("messages", MFD_CLOEXEC)) < 0 || pipe2(ends, O_CLOEXEC) != 0) {
        failure = errno;
    } else {
        c->output = ends[0];
        failure = spawn(c, ends[1]);
        close(ends[1]);
    }
    if (!failure)
        return true;
    error_set(err, where_file(c->name), NULL,
              "reading this file takes the program '%s', which cannot be started: %s", c->converter->words[0],
              strerror(failure));
    return hint_command(c, err);
}

static bool fail_with_message(const struct conversion *c, struct error *err)
{
    char text[300];
    ssize_t size = pread(c->messages, text, sizeof text, 0);
    struct span message = span_trim((struct span){text, size > 0 ? (size_t)size : 0});
    for (ssize_t i = 0; i < size; i++)
        if ((unsigned char)text[i] < ' ')
            text[i] = ' ';
    error_set(err, where_file(c->name), NULL, "'%s' could not read it%s%.*s", c->converter->words[0],
              message.size ? ": " : "", (int)message.size, message.data);
    return hint_command(c, err);
}

static bool has_succeeded(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

bool convert(const struct converter *converter, struct input *in,
             bool (*read)(struct input *printed, void *context, struct error *err), void *context,
             struct error *err)
{
    struct conversion c = {converter, input_where(in).file, .output = -1, .messages = -1};
    const char *name = arena_format(&c.arena, "%s (as %s prints it)", c.name, converter->words[0]);
    bool has_started = (name || fail_memory(err)) && make_copy(&c, in, err) && start(&c, err);
    struct input *printed =
        has_started ? input_open((struct origin){name, c.output}, NULL, false, err) : NULL;
    /* The program has opened the copy by the time it prints, so an interrupt from here on leaves nothing. */
    remove_copy(&c);
    bool ok = printed && read(printed, context, err);
    bool is_drained = printed && input_finish(printed, err);
    input_close(printed);
    if (c.output >= 0)
        close(c.output);
    /* The program's own failure explains whatever was wrong with its output. */
    if (has_started && !has_succeeded(c.child) && is_drained)
        ok = fail_with_message(&c, err);
    if (c.messages >= 0)
        close(c.messages);
    arena_free(&c.arena);
    return ok && is_drained;
}
