#include "tests/support/repository.h"

#include "schema/support/program.h"

#include <sys/stat.h>
#include <unistd.h>

const char *run_git(struct world *w, const char *const *words)
{
    static const char *const variables[] = {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR",
                                            "GIT_INDEX_FILE", NULL};
    const char *all[24] = {"git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com"};
    for (size_t i = 5; *words; i++)
        all[i] = *words++;
    struct buffer out = {0};
    if (!program_run(&(struct program_call){all, variables, path_of(w, "repo")}, &out, NULL, &w->err))
        fail_test("%s", w->err.message);
    const char *text = arena_copy(&w->arena, span_trim_right(buffer_span(&out)));
    buffer_free(&out);
    return text;
}

const char *commit_all(struct world *w, const char *subject)
{
    git(w, "read-tree", "--empty"); /* An edit may leave a file's size and time as they were. */
    git(w, "add", "--all");
    git(w, "commit", "--quiet", "--allow-empty", "--message", subject);
    return git(w, "rev-parse", "HEAD");
}

const char *start_repository(struct world *w)
{
    mkdir(path_of(w, "repo"), 0777);
    mkdir(path_of(w, "repo/app"), 0777);
    mkdir(path_of(w, "repo/tools"), 0777);
    git(w, "init", "--quiet", "--initial-branch=main");
    write_file(w, "repo/app/main.py",
               span_of("def main():\n    serve(read())\n\ndef serve(x):\n    return parse(x)\n\ndef "
                       "stop():\n    pass\n"));
    write_file(w, "repo/app/text.py",
               span_of("LIMIT = 1\n\ndef parse(x):\n    y = x[:LIMIT]\n    return y\n\ndef join(x):\n    z = "
                       "sorted(x)\n    return z\n"));
    write_file(w, "repo/tools/text.py", span_of("def parse(x):\n    pass\n"));
    return commit_all(w, "Begin");
}

const char *commit_edit(struct world *w, const char *file, const char *old, const char *new,
                        const char *subject)
{
    const char *name = text_of(w, "repo/%s", file);
    struct span before, after;
    assert_true(span_split(read_file(w, path_of(w, name)), old, &before, &after));
    write_file(w, name, span_of(text_of(w, "%.*s%s%s", (int)before.size, before.data, new, after.data)));
    return commit_all(w, subject);
}

void commit_decoys(struct world *w)
{
    if (access(path_of(w, "repo/app/text.py"), F_OK) == 0)
        commit_edit(w, "app/text.py", "    return z\n", "    z += 1\n    z += 2\n    z += 3\n    return z\n",
                    "Make parse slower");
    commit_edit(w, "tools/text.py", "    pass\n", "    x += 1\n    pass\n", "Rework parse");
    commit_edit(w, "app/main.py", "    pass\n", "    flush()\n    pass\n", "Flush at the end");
}

const char *add_regression(struct world *w, const char *good, const char *before, const char *after)
{
    for (int day = 1; day <= 7; day++)
        succeed(w, "import", write_night(w, day, 1, day < 7 ? before : after), "--time", day_of(w, day),
                "--commit", day < 7 ? good : git(w, "rev-parse", "--short", "HEAD"));
    return report_rows(w, "id", "findings");
}
