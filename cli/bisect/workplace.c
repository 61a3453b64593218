#include "cli/bisect/workplace.h"

#include "schema/support/array.h"
#include "schema/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

bool workplace_is_interrupted(void)
{
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigismember(&waiting, endings[i]) == 1)
            return true;
    return false;
}

/* One that is ignored, as under nohup, would be left waiting too. */
static void block_endings(struct workplace *place)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, endings[i]);
    }
    place->has_blocked = pthread_sigmask(SIG_BLOCK, &signals, &place->signals_before) == 0;
}

static bool ask_git(struct workplace *place, const char *directory, const char *const *words,
                    const char **out, struct error *err)
{
    struct buffer answer = {0};
    bool ok = git_run(directory, words, &answer, NULL, err);
    struct span line = buffer_span(&answer);
    span_chop(&line, "\n");
    ok = ok && (!out || (*out = arena_copy(&place->arena, line)) || fail_memory(err));
    buffer_free(&answer);
    return ok;
}

/* A clone of a shallow repository copies only its branches, and does not borrow the rest by itself. */
static bool borrow_objects(struct workplace *place, const char *origin, struct error *err)
{
    const char *path = arena_format(&place->arena, "%s/.git/objects/info/alternates", place->tree);
    const char *line = arena_format(&place->arena, "%s/objects\n", origin);
    if (!path || !line)
        return fail_memory(err);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_at(err, where_file(path), "set $TMPDIR to a directory with room", "cannot write: %s",
                       strerror(errno));
    bool ok = file_write_all(fd, path, span_of(line), err);
    close(fd);
    return ok;
}

bool workplace_open(struct workplace *place, const struct repo *repo, struct error *err)
{
    struct buffer top = {0};
    const char *origin, *prefix;
    *place = (struct workplace){0};
    block_endings(place);
    if (!ask_git(place, repo->directory, GIT("rev-parse", "--path-format=absolute", "--git-common-dir"),
                 &origin, err) ||
        !ask_git(place, repo->directory, GIT("rev-parse", "--show-prefix"), &prefix, err))
        return false;
    bool ok = directory_temporary(&top, err);
    char *absolute = ok ? realpath(buffer_text(&top), NULL) : NULL;
    if (ok && !(absolute && (place->top = arena_copy(&place->arena, span_of(absolute))))) {
        directory_remove(buffer_text(&top));
        ok = fail_memory(err);
    }
    free(absolute);
    buffer_free(&top);
    return ok &&
           (((place->tree = arena_format(&place->arena, "%s/tree", place->top)) &&
             (place->directory = arena_format(&place->arena, "%s/%s", place->tree, prefix)) &&
             (place->output = arena_format(&place->arena, "%s/output", place->top))) ||
            fail_memory(err)) &&
           ask_git(place, place->top,
                   GIT("clone", "--quiet", "--shared", "--no-checkout", "--", origin, place->tree), NULL,
                   err) &&
           borrow_objects(place, origin, err);
}

void workplace_close(struct workplace *place)
{
    if (place->top)
        directory_remove(place->top);
    arena_free(&place->arena);
    if (place->has_blocked)
        pthread_sigmask(SIG_SETMASK, &place->signals_before, NULL);
}

bool workplace_check_out(struct workplace *place, const char *commit, struct error *err)
{
    if (span_is(span_of(place->commit), commit))
        return true;
    place->commit = commit;
    return ask_git(place, place->tree, GIT("checkout", "--quiet", "--force", "--detach", commit, "--"), NULL,
                   err) &&
           ask_git(place, place->tree, GIT("clean", "--quiet", "-ffdx"), NULL, err);
}

bool workplace_run(struct workplace *place, const char *const *command, double seconds, struct error *err)
{
    static const char *const remedy =
        "the command must build the checkout that it is run in, and write a profile to $PROFDB_OUTPUT";
    ARRAY(const char *) variables = {0};
    const char *output = arena_format(&place->arena, "PROFDB_OUTPUT=%s", place->output);
    const char *directory = arena_format(&place->arena, "PWD=%s", place->directory);
    bool ok = output && directory && array_add(&variables, output) && array_add(&variables, directory);
    for (size_t i = 0; ok && (!i || git_variables[i - 1]); i++)
        ok = array_add(&variables, git_variables[i]);
    struct program_call call = {command, variables.items, place->directory, .if_failed = remedy,
                                .if_missing = "it is run in a checkout of each commit, so name a script that "
                                              "is not committed by its full path"};
    directory_remove(place->output);
    ok = (ok || fail_memory(err)) &&
         program_supervise(&call, (struct program_limits){seconds, workplace_is_interrupted}, &(int){0},
                           err) &&
         (access(place->output, F_OK) == 0 ||
          fail(err, remedy, "%s wrote nothing to $PROFDB_OUTPUT", command[0]));
    free(variables.items);
    return ok;
}
