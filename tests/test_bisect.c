/* bisect, with a command that writes what a profiler would. */
#include "tests/support/repository.h"

#include "query/source/repo.h"

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>

/* `parse` costs four times as much once app/main.py says SLOW, in a place that no profile points to. */
#define RECORD                                                                                               \
    "! grep -q BROKEN app/main.py || exit 1\n! grep -q HANGS app/main.py || sleep 600\n"                     \
    "cost=1000; ! grep -q SLOW app/main.py || cost=4000\n"

static const char *write_recorder(struct world *w, const char *more)
{
    mkdir(path_of(w, "tmp"), 0777);
    setenv("TMPDIR", path_of(w, "tmp"), 1);
    return write_file(
        w, "record.sh",
        span_of(text_of(w, RECORD "%s\n{ cat %s; echo \"" PARSE_COSTS("$cost") "\"; } >\"$PROFDB_OUTPUT\"\n",
                        more, write_night(w, 99, 1, ""))));
}

static void assert_left_clean(struct world *w)
{
    DIR *directory = opendir(path_of(w, "tmp"));
    size_t entries = 0;
    while (directory && readdir(directory))
        entries++;
    if (directory)
        closedir(directory);
    unsetenv("TMPDIR");
    assert_int_equal(entries, 2);
    assert_string_equal(git(w, "status", "--porcelain", "--branch"), "## main");
}

static const char *mark(struct world *w, const char *old, const char *new)
{
    return commit_edit(w, "app/main.py", text_of(w, "def stop():%s", old), text_of(w, "def stop():%s", new),
                       text_of(w, "Say%s", new));
}

static const char *add_finding(struct world *w, const char *good)
{
    return add_regression(w, good, PARSE_COSTS("1000"), PARSE_COSTS("4000"));
}

#define bisect(w, finding, ...) profdb(w, "bisect", finding, REPO, "--format", "json", __VA_ARGS__)

static void it_halves_past_commits_that_fail_or_hang(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    mark(w, "", " # BROKEN");
    mark(w, " # BROKEN", " # HANGS");
    mark(w, " # HANGS", "");
    const char *guilty = mark(w, "", " # SLOW");
    commit_decoys(w);
    const char *finding = add_finding(w, good);
    struct span before = read_file(w, path_of(w, "profiles.db"));
    const char *json =
        expect_success(bisect(w, finding, "--timeout", "3s", "--", "sh", write_recorder(w, "")));
    assert_string_equal(json_at(w, json, "$.guilty"), guilty);
    assert_float_equal(strtod(json_at(w, json, "$.cost"), NULL), 4000, 1);
    assert_float_equal(strtod(json_at(w, json, "$.parent_cost"), NULL), 1000, 1);
    assert_contains(pick(w, json, "verdict remark"), "skipped|sh ");
    assert_true(span_equal(before, read_file(w, path_of(w, "profiles.db"))));
    assert_left_clean(w);
}

static void the_best_suspect_and_its_parent_settle_it(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *guilty = commit_edit(w, "app/main.py", "return parse(x)", "return parse(SLOW)", "Tidy up");
    commit_decoys(w);
    commit_decoys(w);
    const char *json = expect_success(bisect(w, add_finding(w, good), "--", "sh", write_recorder(w, "")));
    assert_string_equal(json_at(w, json, "$.rows[2].commit"), guilty);
    assert_string_equal(pick(w, json, "verdict"), "good\nbad\nbad\ngood");
    assert_left_clean(w);
}

static void it_names_no_commit_if_the_one_before_cannot_be_measured(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    mark(w, "", " # BROKEN");
    mark(w, " # BROKEN", " # SLOW");
    const char *json = expect_success(bisect(w, add_finding(w, good), "--", "sh", write_recorder(w, "")));
    assert_string_equal(json_at(w, json, "$.guilty"), "NULL");
    assert_contains(json_at(w, json, "$.summary"), "one of 2 commits");
    assert_left_clean(w);
}

/* The square root of 2,250 is halfway between those of 1,000 and 4,000. */
static void a_measurement_that_is_too_close_is_repeated(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    mark(w, "", " # ODD");
    const char *guilty = mark(w, " # ODD", " # SLOW");
    const char *recorder =
        write_recorder(w, "if grep -q ODD app/main.py && [ ! -e once ]; then cost=2150; touch once; fi");
    const char *json = expect_success(bisect(w, add_finding(w, good), "--", "sh", recorder));
    assert_string_equal(json_at(w, json, "$.guilty"), guilty);
    assert_in_range(strtol(json_at(w, json, "$.rows[2].measurements"), NULL, 10), 2, 6);
    assert_left_clean(w);
}

static void it_first_tells_the_ends_apart(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *finding = add_finding(w, good);
    assert_contains(expect_refusal(bisect(w, finding, "--", "sh", write_recorder(w, ""))),
                    "cannot be told apart");
    assert_contains(expect_refusal(bisect(w, finding, "--", "true")), "wrote nothing");
    assert_contains(expect_refusal(bisect(w, finding, "--", "./not-committed")), "full path");
    assert_left_clean(w);
}

static void an_interrupt_leaves_nothing_behind(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    mark(w, "", " # SLOW");
    const char *finding = add_finding(w, good), *recorder = write_recorder(w, "kill -TERM $PPID; sleep 600");
    struct buffer printed = {0};
    int status;
    assert_false(
        program_run(&(struct program_call){GIT(getenv("PROFDB_PROGRAM"), "bisect", finding, "--db",
                                               path_of(w, "profiles.db"), REPO, "--", "sh", recorder)},
                    &printed, &status, &w->err));
    buffer_free(&printed);
    assert_int_equal(status, 128 + SIGTERM);
    assert_left_clean(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_halves_past_commits_that_fail_or_hang),
        TEST(the_best_suspect_and_its_parent_settle_it),
        TEST(it_names_no_commit_if_the_one_before_cannot_be_measured),
        TEST(a_measurement_that_is_too_close_is_repeated),
        TEST(it_first_tells_the_ends_apart),
        TEST(an_interrupt_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
