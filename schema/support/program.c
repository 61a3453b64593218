#include "schema/support/program.h"

#include "schema/support/array.h"
#include "schema/support/clock.h"
#include "schema/support/files.h"
#include "schema/support/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only GNU's headers have it. */

enum { STREAMS = 3, MESSAGE_BYTES = 600, POLL_NANOSECONDS = 5000000, STATUS_NOT_STARTED = 127 };

static bool names_variable(const char *const *variables, const char *entry)
{
    size_t size = strcspn(entry, "=");
    for (; variables && *variables; variables++)
        if (strcspn(*variables, "=") == size && memcmp(*variables, entry, size) == 0)
            return true;
    return false;
}

static const char **environment_of(const struct program_call *call)
{
    ARRAY(const char *) all = {0};
    bool ok = true;
    for (char **entry = environ; ok && *entry; entry++)
        ok = names_variable(call->variables, *entry) || array_add(&all, *entry);
    for (const char *const *entry = call->variables; ok && entry && *entry; entry++)
        ok = !strchr(*entry, '=') || array_add(&all, *entry);
    if (ok && array_add(&all, NULL))
        return all.items;
    free(all.items);
    return NULL;
}

/* The signals that profdb blocks or ignores mean what they usually do to the child. */
static void set_attributes(posix_spawnattr_t *attributes, bool has_own_group)
{
    sigset_t none, usual;
    sigemptyset(&none);
    sigemptyset(&usual);
    sigaddset(&usual, SIGPIPE);
    sigaddset(&usual, SIGXFSZ);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setsigdefault(attributes, &usual);
    posix_spawnattr_setflags(attributes, (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                 (has_own_group ? POSIX_SPAWN_SETPGROUP : 0)));
}

/* Gives 0 or an error number. */
static int spawn(struct program *p, const int streams[STREAMS], bool has_own_group)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    if (!(failure = posix_spawnattr_init(&attributes))) {
        set_attributes(&attributes, has_own_group);
        for (int i = 0; !failure && i < STREAMS; i++)
            failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
        if (!failure && p->call->directory)
            failure = system_spawn_in(&actions, p->call->directory);
        const char **environment = failure ? NULL : environment_of(p->call);
        if (!failure)
            failure = environment ? posix_spawnp(&p->id, p->call->words[0], &actions, &attributes,
                                                 (char *const *)p->call->words, (char *const *)environment)
                                  : ENOMEM;
        free(environment);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void close_if_open(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool start(const struct program_call *call, bool is_supervised, struct program *p, struct error *err)
{
    *p = (struct program){.call = call, .output = -1, .messages = -1, .status = -1};
    int input = -1, ends[2] = {-1, -1}, failure = 0;
    bool ok = (input = file_nameless(call->input, err)) >= 0 &&
              (p->messages = file_nameless(span_of(""), err)) >= 0;
    if (ok && !is_supervised &&
        (pipe(ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC) || fcntl(ends[1], F_SETFD, FD_CLOEXEC)))
        failure = errno;
    if (ok && !failure)
        failure = spawn(p, (int[]){input, is_supervised ? p->messages : ends[1], p->messages}, is_supervised);
    if (failure)
        ok = failure == ENOMEM ? fail_memory(err)
                               : fail(err, call->if_missing, "the program '%s' cannot be started: %s",
                                      call->words[0], strerror(failure));
    p->output = ends[0];
    close_if_open(&input);
    close_if_open(&ends[1]);
    if (!ok) {
        close_if_open(&p->output);
        close_if_open(&p->messages);
    }
    return ok;
}

bool program_start(const struct program_call *call, struct program *out, struct error *err)
{
    return start(call, false, out, err);
}

/* The last whole lines that fit, as programs end with the reason why they gave up. */
static struct span last_messages(int messages, char text[static MESSAGE_BYTES])
{
    off_t end = lseek(messages, 0, SEEK_END), from = end > MESSAGE_BYTES ? end - MESSAGE_BYTES : 0;
    ssize_t size = pread(messages, text, MESSAGE_BYTES, from);
    struct span last = span_trim((struct span){text, size > 0 ? (size_t)size : 0}), cut;
    if (from)
        span_split(last, "\n", &cut, &last);
    for (ssize_t i = 0; i < size; i++)
        if (text[i] == '\n' || text[i] == '\r')
            text[i] = ' ';
    return last;
}

bool program_finish(struct program *p, struct error *err)
{
    int status = 0;
    close_if_open(&p->output);
    while (waitpid(p->id, &status, 0) < 0 && errno == EINTR)
        continue;
    p->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    /* POSIX lets posix_spawn tell of a missing program only in this way. A shell that ends so says why. */
    if (p->status == STATUS_NOT_STARTED && lseek(p->messages, 0, SEEK_END) == 0) {
        p->status = -1;
        error_set(err, where_file(NULL), p->call->if_missing, "the program '%s' cannot be started",
                  p->call->words[0]);
    } else if (p->status) {
        char text[MESSAGE_BYTES];
        struct span said = last_messages(p->messages, text);
        error_set(err, where_file(NULL), p->call->if_failed, "%s ended with status %d%s%.*s",
                  p->call->words[0], p->status, said.size ? ": " : "", (int)said.size, said.data);
    }
    close_if_open(&p->messages);
    return !p->status;
}

bool program_run(const struct program_call *call, struct buffer *out, int *status, struct error *err)
{
    struct program p;
    bool ok = program_start(call, &p, err);
    if (ok) {
        struct error unread;
        bool was_read = file_read_rest(p.output, call->words[0], out, &unread);
        ok = program_finish(&p, err) && was_read;
        if (!was_read)
            *err = unread;
    }
    if (status)
        *status = p.status;
    return ok;
}

/* Leaves it to be waited for, so that its id is nobody else's when its group is killed. */
static bool has_ended(pid_t id)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)id, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid == id
                                                                            : errno != EINTR;
}

bool program_supervise(const struct program_call *call, struct program_limits limits, int *status,
                       struct error *err)
{
    struct program p;
    *status = -1;
    if (!start(call, true, &p, err))
        return false;
    bool is_late = false;
    for (double began = clock_seconds(); !has_ended(p.id) && !(limits.should_stop && limits.should_stop());
         nanosleep(&(struct timespec){0, POLL_NANOSECONDS}, NULL))
        if ((is_late = limits.seconds > 0 && clock_seconds() - began > limits.seconds))
            break;
    kill(-p.id, SIGKILL);
    bool ok = program_finish(&p, err);
    *status = p.status;
    return is_late ? fail(err, call->if_failed, "%s was stopped after %g s", call->words[0], limits.seconds)
                   : ok;
}
