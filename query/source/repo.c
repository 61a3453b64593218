#include "query/source/repo.h"

#include "schema/support/array.h"

enum { MOST_WORDS = 32, MOST_VARIABLES = 16 };

const char *const git_variables[] = {"GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                     "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", NULL};

struct git_call {
    const char *words[MOST_WORDS], *variables[MOST_VARIABLES];
    struct program_call call;
};

/* A partial clone would fetch what it lacks. Old versions of git know no switch for that, but obey the
 * protocols'. */
static void prepare(struct git_call *git, const char *directory, const char *const *words, struct span input)
{
    *git = (struct git_call){
        {"git", "-C", directory, "-c", "core.quotePath=false", "-c", "core.hooksPath=/dev/null"},
        {"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=file", "GIT_TERMINAL_PROMPT=0",
         "GIT_LFS_SKIP_SMUDGE=1", "GIT_DIFF_OPTS", "LC_ALL=C"},
        {git->words, git->variables, .input = input, .if_missing = "install git, or leave out --repo",
         .if_failed = "give --repo a whole clone of the project, made without --depth or --filter"}};
    size_t count = 0;
    while (git->words[count])
        count++;
    for (; *words && count + 1 < MOST_WORDS; words++)
        git->words[count++] = *words;
    for (count = 0; git->variables[count];)
        count++;
    for (const char *const *name = git_variables; *name; name++)
        git->variables[count++] = *name;
}

bool git_run(const char *directory, const char *const *words, struct buffer *out, int *status,
             struct error *err)
{
    struct git_call git;
    prepare(&git, directory, words, span_of(""));
    return program_run(&git.call, out, status, err);
}

bool git_stream(const char *directory, const char *const *words, struct span input,
                bool (*read)(FILE *stream, void *context, struct error *err), void *context,
                struct error *err)
{
    struct git_call git;
    struct program program;
    struct error unread;
    prepare(&git, directory, words, input);
    if (!program_start(&git.call, &program, err))
        return false;
    FILE *stream = fdopen(program.output, "r");
    bool was_read = stream ? read(stream, context, &unread) && (feof(stream) || fail_memory(&unread))
                           : fail_memory(&unread);
    if (stream) {
        fclose(stream);
        program.output = -1;
    }
    bool ok = program_finish(&program, err);
    if (!was_read)
        *err = unread;
    return ok && was_read;
}

bool repo_open(struct repo *repo, const char *directory, struct error *err)
{
    struct buffer out = {0};
    int status;
    *repo = (struct repo){directory};
    if (!*directory)
        return fail(err, "give it a directory, or leave it out; is a variable unset?", "--repo is empty");
    bool ok = git_run(directory, GIT("rev-parse", "--is-shallow-repository"), &out, &status, err);
    if (!ok && status > 0)
        (void)fail_at(err, where_file(directory), "give --repo the directory of a clone of the project", "%s",
                      err->message);
    repo->is_shallow = span_starts(buffer_span(&out), "true");
    buffer_free(&out);
    return ok;
}

void repo_free(struct repo *repo)
{
    arena_free(&repo->arena);
}

bool repo_fail_shallow(const struct repo *repo, const char *commit, struct error *err)
{
    return fail_at(
        err, where_file(repo->directory),
        "run 'git fetch --unshallow'; or give actions/checkout 'fetch-depth: 0', or GitLab 'GIT_DEPTH: 0'",
        "this clone is shallow, and does not go back to the commit %s", commit);
}

bool repo_commit(struct repo *repo, const char *name, const char **out, struct error *err)
{
    struct buffer hash = {0};
    int status = 0;
    const char *revision = arena_format(&repo->arena, "%s^{commit}", name);
    bool ok = (revision || fail_memory(err)) &&
              git_run(repo->directory, GIT("rev-parse", "--verify", "--quiet", "--end-of-options", revision),
                      &hash, &status, err) &&
              ((*out = arena_copy(&repo->arena, span_trim(buffer_span(&hash)))) || fail_memory(err));
    buffer_free(&hash);
    if (ok || status <= 0)
        return ok;
    return repo->is_shallow ? repo_fail_shallow(repo, name, err)
                            : fail_at(err, where_file(repo->directory),
                                      "fetch it; or if the run has the wrong one, mend that with 'profdb tag "
                                      "RUN --set-commit HASH'",
                                      "this repository has no commit '%s'", name);
}

struct blob_reader {
    bool (*take)(void *context, size_t index, struct span text);
    void *context;
};

/* Each is "ID blob SIZE" on a line, then its bytes and a line feed; or "ID missing". */
static bool read_blobs(FILE *stream, void *context, struct error *err)
{
    const struct blob_reader *reader = context;
    struct buffer text = {0};
    char head[256];
    bool ok = true;
    for (size_t index = 0; ok && fgets(head, sizeof head, stream); index++) {
        struct span before, last = {0};
        int64_t size = -1;
        span_split_last(span_trim(span_of(head)), " ", &before, &last);
        size_t left = span_integer(last, &size) && size >= 0 ? (size_t)size + 1 : 0;
        size_t room = left <= LARGEST_SOURCE ? left : BUFSIZ;
        ok = buffer_reserve(&text, room);
        for (size_t got = 1; ok && left && got; left -= got)
            got = fread(text.data, 1, left < room ? left : room, stream);
        ok = ok && reader->take(reader->context, index,
                                (struct span){text.data,
                                              size > 0 && size < LARGEST_SOURCE && !left ? (size_t)size : 0});
    }
    buffer_free(&text);
    return ok || fail_memory(err);
}

bool repo_read_blobs(const struct repo *repo, struct span ids,
                     bool (*take)(void *context, size_t index, struct span text), void *context,
                     struct error *err)
{
    return !ids.size || git_stream(repo->directory, GIT("cat-file", "--batch", "--buffer"), ids, read_blobs,
                                   &(struct blob_reader){take, context}, err);
}
