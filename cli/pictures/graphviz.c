/* Starts Graphviz with no shell. Its three streams are files in memory, so neither side waits for
 * the other. */
#include "cli/pictures/dot.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

/* Gives 0 or an error number. */
static int start(const int streams[STREAMS], struct span format, pid_t *child)
{
    char program[] = "dot", png[] = "-Tpng", svg[] = "-Tsvg";
    char *words[] = {program, span_is(format, "png") ? png : svg, NULL};
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; !failure && i < STREAMS; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    failure = failure ? failure : posix_spawnp(child, program, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void add_stream(struct buffer *out, int stream)
{
    char block[16384];
    lseek(stream, 0, SEEK_SET);
    for (ssize_t size; (size = read(stream, block, sizeof block)) > 0;)
        buffer_add_bytes(out, block, (size_t)size);
}

static bool finish(pid_t child, const int streams[STREAMS], struct buffer *out, struct error *err)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    add_stream(out, streams[status ? STDERR_FILENO : STDOUT_FILENO]);
    return !status ||
           fail(err, "draw fewer functions with --max-nodes, or write --format dot",
                "Graphviz could not draw the graph: %.*s", SPAN_SHOWN(span_trim(buffer_span(out))));
}

bool dot_draw(struct span text, struct span format, struct buffer *out, struct error *err)
{
    int streams[STREAMS], failure = 0;
    for (int i = 0; i < STREAMS; i++)
        if ((streams[i] = memfd_create("graphviz", MFD_CLOEXEC)) < 0)
            failure = errno;
    if (!failure && pwrite(streams[STDIN_FILENO], text.data, text.size, 0) != (ssize_t)text.size)
        failure = ENOSPC;
    pid_t child = 0;
    failure = failure ? failure : start(streams, format, &child);
    bool ok = failure ? fail(err, "install Graphviz (apt install graphviz), or write --format dot",
                             "drawing a graph takes the program 'dot', which cannot be started: %s",
                             strerror(failure))
                      : finish(child, streams, out, err);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return ok;
}
