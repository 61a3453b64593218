/* suspects, and what `check` shows with --repo and to CI systems. */
#include "tests/support/repository.h"

#include "query/source/repo.h"
#include "tests/support/markup.h"

#define USUAL_PARSE PARSE_COSTS("1000")
#define SLOW_PARSE PARSE_COSTS("4000")

static const char *slow_down(struct world *w)
{
    return commit_edit(w, "app/text.py", "    y = x[:LIMIT]\n", "    y = sorted(x)[:LIMIT]\n", "Tidy up");
}

static void assert_first(struct world *w, const char *finding, const char *guilty, const char *reason)
{
    assert_string_equal(report_rows(w, "commit reason", "suspects", finding, REPO, "--limit", "1"),
                        text_of(w, "%s|%s", guilty, reason));
}

static void the_recorded_commit_is_found_in_an_inlined_function(void **state)
{
    struct world *w = *state;
    char *script = realpath("fixtures/history/repository.sh", NULL);
    struct buffer printed = {0};
    assert_true(
        program_run(&(struct program_call){GIT("sh", script, path_of(w, "repo"))}, &printed, NULL, &w->err));
    buffer_free(&printed);
    free(script);
    succeed(w, "import", "--manifest", "fixtures/history/nights.csv");
    const char *json = succeed(w, "suspects", report_rows(w, "id", "findings", "--status", "open"), REPO,
                               "--format", "json");
    assert_string_equal(json_at(w, json, "$.rows[0].subject"), "Minor cleanup");
    assert_string_equal(json_at(w, json, "$.rows[0].reason"), "changes 4 lines of is_letter");
    assert_string_equal(json_at(w, json, "$.commits"), "7");
    assert_string_equal(json_at(w, json, "$.lines[0].source"), "while (*blank && *blank != c)");
}

static void the_body_counts_and_messages_and_namesakes_do_not(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *guilty = slow_down(w);
    commit_edit(w, "app/text.py", "    return y\n", "    # It is quick.\n    return y\n", "Explain parse");
    commit_decoys(w);
    const char *finding = add_regression(w, good, USUAL_PARSE, SLOW_PARSE);
    assert_first(w, finding, guilty, "changes 1 line of parse");
    assert_contains(report_rows(w, "subject reason", "suspects", finding, REPO),
                    "Explain parse|changes no code");
    succeed(w, "prune", "--keep-last", "1");
    assert_first(w, finding, guilty, "changes 1 line of parse");
}

static void a_rename_is_followed_and_a_merge_ranks_below_its_branch(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    git(w, "checkout", "--quiet", "-b", "side");
    const char *guilty = slow_down(w);
    git(w, "checkout", "--quiet", "main");
    commit_decoys(w);
    git(w, "merge", "--quiet", "--no-ff", "--message", "Merge", "side");
    git(w, "mv", "app/text.py", "app/words.py");
    commit_all(w, "Rename");
    const char *finding = add_regression(
        w, good, USUAL_PARSE,
        "main (/ci/app/main.py:2);serve (/ci/app/main.py:5);parse (/ci/app/words.py:4) 4000\n");
    assert_first(w, finding, guilty, "changes 1 line of parse");
    assert_string_equal(report_rows(w, "subject", "suspects", finding, REPO, "--limit", "2"),
                        "Tidy up\nMerge");
}

static void a_function_with_no_file_is_found_by_its_name(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w),
               *guilty = commit_edit(w, "app/text.py", "sorted(x)", "sorted(sorted(x))", "Tidy up");
    slow_down(w);
    assert_first(w, add_regression(w, good, "main;Text.join 1000\n", "main;Text.join 4000\n"), guilty,
                 "changes 1 line of join");
}

static void a_value_that_the_function_uses_can_be_guilty(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w),
               *guilty = commit_edit(w, "app/text.py", "LIMIT = 1", "LIMIT = 4", "Tidy up");
    commit_decoys(w);
    assert_first(w, add_regression(w, good, USUAL_PARSE, SLOW_PARSE), guilty,
                 "changes the value LIMIT, which parse uses");
}

#define COUNTS(calls, cost)                                                                                  \
    "events: Ir\nfl=app/main.py\nfn=serve\n5 9000\ncfl=app/text.py\ncfn=parse\ncalls=" calls " 3\n5 " cost   \
    "\nfl=app/text.py\nfn=parse\n5 " cost "\n"

static void when_calls_grew_the_caller_comes_first(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w), *guilty = commit_edit(w, "app/main.py", "return parse(x)",
                                                                  "return [parse(y) for y in x]", "Tidy up");
    const char *bad = slow_down(w);
    import_as(w, "a", COUNTS("10", "1000"), "--commit", good, "--time", "2026-11-01");
    import_as(w, "b", COUNTS("40", "4000"), "--commit", bad, "--time", "2026-11-02");
    assert_first(w, report_rows(w, "id", "findings"), guilty,
                 "changes 1 line of serve, whose calls towards parse changed in number");
}

#define IN_A_LIBRARY(count)                                                                                  \
    "main (/ci/app/main.py:2);serve (/ci/app/main.py:5);dump (/usr/lib/python3/text.py:4);write "            \
    "(/usr/lib/python3/text.py:8) " count "\n"

static void a_librarys_cost_points_to_its_caller_and_to_lock_files(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    write_file(w, "repo/poetry.lock", span_of("text 2.0\n"));
    commit_all(w, "Upgrade");
    commit_edit(w, "app/main.py", "    return parse(x)", "    dump(x)\n    return parse(x)", "Debug");
    slow_down(w);
    const char *finding = add_regression(w, good, IN_A_LIBRARY("1000"), IN_A_LIBRARY("4000"));
    assert_string_equal(report_rows(w, "via", "findings"), "serve");
    assert_string_equal(
        report_rows(w, "reason", "suspects", finding, REPO, "--limit", "2"),
        "changes 1 line of serve, through which write is called\nchanges the dependencies in poetry.lock");
}

static void it_says_when_nothing_points_anywhere(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *finding = add_regression(w, good, USUAL_PARSE, SLOW_PARSE);
    assert_contains(succeed(w, "suspects", finding, REPO),
                    "Nothing in the profiles points to any of the 3 commits");
    succeed(w, "tag", "7", "--set-commit", good);
    assert_contains(succeed(w, "suspects", finding, REPO), "the cause is not in the code");
}

static void a_squashed_history_is_ranked_from_where_it_parts(void **state)
{
    struct world *w = *state;
    const char *first = start_repository(w), *good = commit_all(w, "On a branch that was squashed");
    git(w, "reset", "--quiet", "--hard", first);
    commit_decoys(w);
    const char *guilty = slow_down(w), *finding = add_regression(w, good, USUAL_PARSE, SLOW_PARSE);
    assert_first(w, finding, guilty, "changes 1 line of parse");
    assert_contains(succeed(w, "suspects", finding, REPO), "does not descend from");
}

static void assert_no_suspects(struct world *w, const char *finding, const char *repo, const char *cause)
{
    assert_contains(refuse(w, "suspects", finding, "--repo", repo), cause);
    struct outcome check = profdb(w, "check", "--repo", repo);
    assert_int_equal(check.status, 1);
    assert_contains(check.out, cause);
}

static void what_git_cannot_tell_has_a_remedy_and_leaves_the_verdict(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *finding = add_regression(w, good, USUAL_PARSE, SLOW_PARSE), *repo = path_of(w, "repo");
    git(w, "clone", "--quiet", "--depth", "1", text_of(w, "file://%s", repo), "../shallow");
    assert_no_suspects(w, finding, path_of(w, "shallow"), "fetch-depth: 0");
    assert_no_suspects(w, finding, path_of(w, "nowhere"), "a clone of the project");
    const char *path = text_of(w, "%s", getenv("PATH"));
    setenv("PATH", w->directory, 1);
    assert_no_suspects(w, finding, repo, "install git");
    setenv("PATH", path, 1);
    succeed(w, "tag", "6", "--set-commit=--output=x");
    assert_no_suspects(w, finding, repo, "has no commit '--output=x'");
    succeed(w, "sql", "--write", "UPDATE runs SET commit_id = NULL");
    assert_no_suspects(w, finding, repo, "--set-commit HASH");
}

static void a_branch_is_judged_against_the_runs_that_it_descends_from(void **state)
{
    struct world *w = *state;
    const char *old = start_repository(w);
    commit_decoys(w);
    add_regression(w, old, SLOW_PARSE, USUAL_PARSE);
    for (int day = 10; day <= 13; day++)
        succeed(w, "import", write_night(w, day, 1, USUAL_PARSE), "--time", day_of(w, day), "--commit",
                git(w, "rev-parse", "HEAD"));
    git(w, "checkout", "--quiet", old);
    const char *path = write_night(w, 9, 1, SLOW_PARSE);
    assert_string_equal(gate(w, path), "1 parse|regressed|NULL");
    assert_string_equal(gate(w, path, REPO), "0 ");
    const char *guilty = slow_down(w);
    commit_decoys(w);
    struct outcome slower =
        profdb(w, "check", write_night(w, 9, 1, PARSE_COSTS("9000")), REPO, "--format", "json");
    assert_string_equal(json_at(w, slower.out, "$.suspects[0].commit"), guilty);
}

#define HOSTILE "<b>]]> 100% @ada `x` ::stop-commands::\x1b[2J"

static void ci_formats_name_the_place_and_keep_text_as_text(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_edit(w, "app/text.py", "x[:LIMIT]", "sorted(x)", HOSTILE);
    const char *finding = add_regression(w, good, USUAL_PARSE, SLOW_PARSE);
    struct outcome junit = profdb(w, "check", REPO, "--format", "junit");
    assert_int_equal(junit.status, 1);
    assert_contains(junit.out, "tests=\"2\" failures=\"1\"");
    assert_contains(xml_text(w, junit.out), "(Ada: <b>]]> 100% @ada");
    const char *github = profdb(w, "check", REPO, "--format", "github").out;
    assert_contains(github, "::error file=app/text.py,line=4,title=samples of default::parse went from");
    assert_contains(github, "100%25 @ada");
    for (struct span rest = span_of(github), line; span_next_line(&rest, &line);)
        assert_true(span_starts(line, "::error ") || span_starts(line, "::notice "));
    const char *comment = profdb(w, "check", REPO, "--format", "markdown").out;
    assert_contains(comment, text_of(w, "- last good 2020-01-07 (%.8s), first bad 2020-01-08", good));
    assert_contains(comment, "- the last 7 runs: ▃▃▃▃▃▃█");
    assert_contains(comment, "&lt;b&gt;\\]\\]&gt; 100% `@ada`");
    assert_contains(comment, text_of(w, "- `profdb triage %s --as accepted", finding));
    assert_lacks(text_of(w, "%s%s%s%s", junit.out, github, comment, succeed(w, "suspects", finding, REPO)),
                 "\x1b");
    assert_contains(profdb(w, "check", "6", "--max-age", "1d", "--format", "junit").out,
                    "<failure message=\"The latest run of");
    refuse(w, "changes", "--format", "junit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_recorded_commit_is_found_in_an_inlined_function),
        TEST(the_body_counts_and_messages_and_namesakes_do_not),
        TEST(a_rename_is_followed_and_a_merge_ranks_below_its_branch),
        TEST(a_function_with_no_file_is_found_by_its_name),
        TEST(a_value_that_the_function_uses_can_be_guilty),
        TEST(when_calls_grew_the_caller_comes_first),
        TEST(a_librarys_cost_points_to_its_caller_and_to_lock_files),
        TEST(it_says_when_nothing_points_anywhere),
        TEST(a_squashed_history_is_ranked_from_where_it_parts),
        TEST(what_git_cannot_tell_has_a_remedy_and_leaves_the_verdict),
        TEST(a_branch_is_judged_against_the_runs_that_it_descends_from),
        TEST(ci_formats_name_the_place_and_keep_text_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
