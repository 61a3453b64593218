/* Warehouses that push to one directory and pull from it end alike. */
#include "tests/support/sharing.h"

#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#define EVERY_FILE "{*/*/*,*/*/*/*}.*"

static void exchange(struct world *w, const char *first, const char *second)
{
    in(w, first, "push", REMOTE);
    in(w, second, "push", REMOTE);
    in(w, first, "pull", REMOTE);
    in(w, second, "pull", REMOTE);
    assert_agree(w, first, second);
}

static void share_nights(struct world *w, int count)
{
    nights_in(w, "a", 1, count, USUAL);
    in(w, "a", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
}

static const char *ask(struct world *w, const char *name, const char *sql)
{
    return rows_in(w, path_of(w, text_of(w, "%s.db", name)), sql);
}

#define TAGS "SELECT name, key, value FROM runs JOIN run_tags ON run_id = id ORDER BY 1, 2"

/* Of edits within one millisecond, neither is the later. */
static void let_time_pass(void)
{
    usleep(20000);
}

static void every_format_arrives_with_its_figures_options_and_original(void **state)
{
    struct world *w = *state;
    for (const char *const *path = sample_profiles; *path; path++)
        in(w, "a", "import", *path, "--tag", "k=v \"'\\\n\xff");
    const char *first = write_file(w, "1.folded", span_of("m\xe4in;old 5\n")),
               *second = write_file(w, "2.folded", span_of("b 2\n"));
    in(w, "a", "import", first, second, "--combine", "--encoding", "latin1", "--rename", "old=new", "--value",
       "time:microseconds", "--iterations", "0.30000000000000004", "--name", "both");
    in(w, "a", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    assert_agree(w, "a", "b");
    assert_string_equal(ask(w, "b", "SELECT iterations = 0.1 + 0.2 FROM runs WHERE name = 'both'"), "1");
    assert_string_equal(pick(w, in(w, "b", "stacks", "both", "--format", "json"), "path self"),
                        "mäin;new|5\nb|2");
    assert_string_equal(in(w, "b", "export", "stacks.csv", "--to", "source"),
                        read_file(w, "fixtures/csv/stacks.csv").data);
    in(w, "b", "verify");
}

static void doing_either_twice_changes_nothing(void **state)
{
    struct world *w = *state;
    share_nights(w, 8);
    nights_in(w, "a", 9, 10, SLOW);
    in(w, "a", "triage", report_rows(w, "id", "findings", DB("a")), "--as", "investigating");
    in(w, "a", "rm", "n2");
    exchange(w, "a", "b");
    const char *files = remote_files(w, EVERY_FILE);
    struct span a = read_file(w, path_of(w, "a.db")), b = read_file(w, path_of(w, "b.db"));
    exchange(w, "a", "b");
    assert_string_equal(remote_files(w, EVERY_FILE), files);
    assert_true(span_equal(a, read_file(w, path_of(w, "a.db"))) &&
                span_equal(b, read_file(w, path_of(w, "b.db"))));
}

static void the_later_edit_of_a_thing_holds_whoever_pushes_first(void **state)
{
    struct world *w = *state;
    share_nights(w, 3);
    in(w, "a", "tag", "n1,n2", "host=a", "os=linux", "--set-commit", "abc");
    in(w, "a", "accept", "n3");
    in(w, "a", "settings", "window=5", "min-change=2");
    let_time_pass();
    in(w, "b", "tag", "n1", "host=b", "--remove", "os", "--set-commit", "", "--set-name", "first");
    in(w, "b", "settings", "window=7");
    exchange(w, "b", "a");
    assert_string_equal(ask(w, "a", TAGS), "first|host|b\nn2|host|a\nn2|os|linux");
    assert_string_equal(ask(w, "b", "SELECT commit_id, is_accepted FROM runs ORDER BY id"),
                        "NULL|0\nabc|0\nc3|1");
    assert_string_equal(report_rows(w, "key value", "settings", DB("a")), "min-change|2\nwindow|7");
    in(w, "b", "accept", "n3", "--undo");
    exchange(w, "a", "b");
    assert_string_equal(ask(w, "a", "SELECT sum(is_accepted) FROM runs"), "0");
}

static void an_edit_outlasts_one_from_a_clock_that_is_ahead(void **state)
{
    struct world *w = *state;
    share_nights(w, 1);
    in(w, "a", "sql", "--write",
       "INSERT INTO run_edits SELECT uid, t, uid_of(uid, t, benchmark, 'tag', 'k', 'early'), benchmark, "
       "'tag', 'k', 'early'"
       " FROM runs, (SELECT '2999-01-01T00:00:00.000Z' AS t)");
    in(w, "a", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    assert_string_equal(ask(w, "b", TAGS), "n1|k|early");
    in(w, "b", "tag", "n1", "k=late");
    exchange(w, "a", "b");
    assert_string_equal(ask(w, "a", TAGS), "n1|k|late");
}

static void an_import_after_rm_brings_its_options_and_none_of_the_old_edits(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "p.folded", span_of("main;old 5\n"));
    in(w, "a", "import", path, "--tag", "first=1");
    in(w, "a", "tag", "1", "edited=1", "--set-commit", "abc");
    in(w, "a", "accept", "1");
    in(w, "a", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    in(w, "c", "pull", REMOTE);
    in(w, "a", "rm", "1", "--force");
    exchange(w, "a", "c");
    assert_string_equal(runs_in(w, "c"), "");
    in(w, "a", "import", path, "--tag", "second=1", "--rename", "old=new", "--iterations", "7");
    exchange(w, "b", "a");
    in(w, "c", "pull", REMOTE);
    assert_agree(w, "a", "c");
    assert_string_equal(ask(w, "b", TAGS), "p.folded|second|1");
    assert_string_equal(
        ask(w, "b", "SELECT commit_id, is_accepted, iterations, path FROM runs, call_tree WHERE level = 1"),
        "NULL|0|7|main;new");
}

static void one_run_imported_in_two_places_is_read_as_the_later_import_says(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "p.folded", span_of("main;old 5\n"));
    in(w, "a", "import", path, "--tag", "host=a", "--tag", "os=linux");
    in(w, "a", "tag", "1", "--set-name", "mine");
    let_time_pass();
    in(w, "b", "import", path, "--tag", "host=b", "--rename", "old=new");
    exchange(w, "a", "b");
    in(w, "c", "pull", REMOTE);
    assert_agree(w, "a", "c");
    assert_string_equal(ask(w, "a", TAGS), "mine|host|b\nmine|os|linux");
    assert_string_equal(ask(w, "a", "SELECT name FROM functions ORDER BY 1"), "main\nnew");
    in(w, "a", "verify");
}

static void runs_of_one_second_keep_their_order(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "p.folded", span_of("main 5\n"));
    for (const char *name = "qwertyuiop"; *name; name++)
        in(w, "a", "import", path, "--name", text_of(w, "%c", *name));
    in(w, "a", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    assert_string_equal(runs_in(w, "b"), "q w e r t y u i o p");
}

static void prune_is_local_and_pull_does_not_undo_it(void **state)
{
    struct world *w = *state;
    share_nights(w, 4);
    in(w, "b", "tag", "n1", "k=v");
    in(w, "b", "prune", "--keep-last", "2");
    in(w, "b", "push", REMOTE);
    nights_in(w, "c", 2, 2, USUAL);
    in(w, "c", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    in(w, "a", "pull", REMOTE);
    assert_string_equal(runs_in(w, "b"), "n3 n4");
    assert_string_equal(runs_in(w, "a"), "n1 n2 n3 n4");
    assert_string_equal(ask(w, "a", TAGS), "n1|k|v");
    nights_in(w, "b", 1, 2, USUAL);
    exchange(w, "a", "b");
}

static void a_decision_travels_with_its_finding(void **state)
{
    struct world *w = *state;
    share_nights(w, 8);
    nights_in(w, "a", 9, 20, SLOW);
    const char *id = report_rows(w, "id", "findings", DB("a"));
    in(w, "a", "triage", id, "--as", "accepted", "--note", "a \"b\"\n'c'", "--author", "ada");
    exchange(w, "a", "b");
    assert_string_equal(report_rows(w, "id status note decided_by", "findings", DB("b")),
                        text_of(w, "%s|accepted|a \"b\"\n'c'|ada", id));
    in(w, "b", "rm", "n9");
    exchange(w, "a", "b");
    in(w, "c", "pull", REMOTE);
    assert_agree(w, "a", "c");
    assert_string_equal(report_rows(w, "name status", "findings", DB("c")), "n10|open");
}

static void a_finding_whose_runs_were_pruned_before_any_push_reaches_the_others(void **state)
{
    struct world *w = *state;
    nights_in(w, "a", 1, 8, USUAL);
    nights_in(w, "a", 9, 20, SLOW);
    in(w, "a", "prune", "--keep-last", "6");
    in(w, "a", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    exchange(w, "b", "a");
    assert_string_equal(gate(w, "--strict", DB("b")), "1 f|ongoing|NULL");
}

static void one_benchmark_is_pushed_and_pulled_with_the_runs_that_were_moved_to_it(void **state)
{
    struct world *w = *state;
    share_nights(w, 3);
    in(w, "a", "import", write_night(w, 9, 1, USUAL), "--benchmark", "other", "--name", "o", "--time",
       day_of(w, 9));
    in(w, "a", "tag", "n1", "--set-benchmark", "other");
    in(w, "a", "settings", "window=5");
    nights_in(w, "a", 4, 4, USUAL);
    in(w, "a", "push", REMOTE, "--benchmark", "other");
    in(w, "b", "tag", "n1", "k=v");
    in(w, "b", "push", REMOTE);
    in(w, "c", "pull", REMOTE, "--benchmark", "other");
    in(w, "d", "pull", REMOTE, "--benchmark", "default");
    assert_string_equal(ask(w, "c", "SELECT name, benchmark FROM runs"), "n1|other\no|other");
    assert_string_equal(ask(w, "c", TAGS), "n1|k|v");
    assert_string_equal(runs_in(w, "d"), "n2 n3");
    assert_string_equal(report_rows(w, "key value", "settings", DB("d")), "window|5");
}

static void any_name_of_a_benchmark_has_a_folder_of_its_own(void **state)
{
    struct world *w = *state;
    const char *names[] = {
        "../up", "App", "app", ".", "größe: 50%", "a\nb", "con", "--", text_of(w, "%0999d", 1)};
    const char *path = write_file(w, "p.folded", span_of("main 5\n"));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        in(w, "a", "import", path, text_of(w, "--benchmark=%s", names[i]));
    in(w, "a", "push", REMOTE);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        in(w, "b", "pull", REMOTE, text_of(w, "--benchmark=%s", names[i]));
        assert_string_equal(ask(w, "b", "SELECT count(*) FROM runs"), text_of(w, "%zu", i + 1));
    }
    assert_agree(w, "a", "b");
    assert_string_equal(remote_files(w, "benchmarks/*[!a-z0-9-]*"), "");
}

static void the_tags_and_baselines_of_version_1_reach_the_remote_once(void **state)
{
    struct world *w = *state;
    struct span packed = read_file(w, "fixtures/warehouse/version-1.db.zst");
    size_t size = (size_t)ZSTD_getFrameContentSize(packed.data, packed.size);
    char *bytes = arena_array(&w->arena, size, 1);
    assert_int_equal(ZSTD_decompress(bytes, size, packed.data, packed.size), size);
    write_file(w, "a.db", (struct span){bytes, size});
    write_file(w, "copy.db", (struct span){bytes, size});
    profdb(w, "push", REMOTE, DB("a"));
    const char *files = remote_files(w, EVERY_FILE);
    profdb(w, "push", REMOTE, DB("copy"));
    assert_string_equal(remote_files(w, EVERY_FILE), files);
    in(w, "b", "pull", REMOTE);
    assert_string_equal(report_rows(w, "commit iterations baseline", "runs", "branch=main", DB("b")),
                        "4f2a9c1|10|accepted");
    const char *with_originals =
        "SELECT uid FROM runs WHERE id IN (SELECT run_id FROM sources) ORDER BY taken_at, id";
    assert_string_equal(ask(w, "b", with_originals), ask(w, "a", with_originals));
}

static void merge_takes_edits_along_but_removes_nothing(void **state)
{
    struct world *w = *state;
    share_nights(w, 3);
    in(w, "a", "tag", "n1", "k=v");
    in(w, "a", "rm", "n2");
    in(w, "b", "merge", path_of(w, "a.db"));
    assert_string_equal(runs_in(w, "b"), "n1 n2 n3");
    assert_string_equal(ask(w, "b", TAGS), "n1|k|v");
    in(w, "c", "merge", path_of(w, "a.db"));
    in(w, "c", "push", REMOTE);
    in(w, "b", "pull", REMOTE);
    assert_agree(w, "a", "b");
}

static void a_run_that_merge_restores_comes_back_everywhere(void **state)
{
    struct world *w = *state;
    share_nights(w, 2);
    in(w, "a", "tag", "n1", "k=v", "--set-name", "first");
    in(w, "backup", "merge", path_of(w, "a.db"));
    in(w, "a", "rm", "first");
    exchange(w, "a", "b");
    in(w, "a", "merge", path_of(w, "backup.db"));
    exchange(w, "a", "b");
    assert_agree(w, "b", "backup");
}

static void writers_at_one_moment_need_no_lock(void **state)
{
    struct world *w = *state;
    enum { WRITERS = 8 };
    for (int i = 0; i < WRITERS; i++) {
        nights_in(w, text_of(w, "%d", i), i + 1, i + 1, USUAL);
        in(w, "all", "merge", path_of(w, text_of(w, "%d.db", i)));
    }
    for (int i = 0; i < WRITERS; i++)
        if (fork() == 0)
            _exit(profdb(w, "push", REMOTE, DB(text_of(w, "%d", i))).status);
    for (int i = 0, status; i < WRITERS; i++)
        assert_true(wait(&status) > 0 && status == 0);
    in(w, "b", "pull", REMOTE);
    assert_agree(w, "all", "b");
}

/* Three warehouses import, edit, remove, merge, push and pull at random. SEED=N chooses other steps. */
static void any_order_of_work_ends_alike(void **state)
{
    struct world *w = *state;
    static const char *const names[] = {"a", "b", "c"};
    const char *given = getenv("SEED");
    unsigned seed = given ? (unsigned)strtoul(given, NULL, 10) : 1;
    share_nights(w, 1);
    in(w, "c", "pull", REMOTE);
    for (int step = 0; step < 300; step++) {
        const char *db = names[rand_r(&seed) % 3], *remote = REMOTE;
        int day = 1 + rand_r(&seed) % 6, number = rand_r(&seed) % 3;
        const char *run = text_of(w, "n%d", day), *tag = text_of(w, "k%d=%d", number, step),
                   *file = write_file(w, "p.folded", span_of(text_of(w, "main;f %d\n", day)));
        const char *const choices[][12] = {
            {"import", file, "--name", run, "--time", day_of(w, day), "--tag", tag},
            {"import", file, "--name", run, "--time", day_of(w, day), "--rename",
             text_of(w, "^f=f%d", number)},
            {"tag", run, tag},
            {"tag", run, "--remove", text_of(w, "k%d", number)},
            {"tag", run, "--set-benchmark", names[number]},
            {"tag", run, "--set-commit", tag, "--set-time", day_of(w, step)},
            {"accept", run, number ? NULL : "--undo"},
            {"rm", run, "--force"},
            {"settings", text_of(w, "window=%d", 3 + step)},
            {"merge", path_of(w, text_of(w, "%s.db", names[number]))},
            {"push", remote},
            {"pull", remote},
            {"pull", remote, "--benchmark", "default", "--last", "2"},
        };
        const char *const *chosen = choices[(size_t)rand_r(&seed) % COUNT_OF(choices)];
        const char *words[16] = {DB(db)};
        memcpy(words + 2, chosen, sizeof choices[0]);
        if (strcmp(chosen[0], "merge") == 0 && db == names[number])
            continue;
        struct outcome outcome = run_profdb(w, "", words);
        if (chosen[1] == remote || strcmp(chosen[0], "merge") == 0)
            expect_success(outcome);
    }
    in(w, "c", "push", REMOTE);
    exchange(w, "a", "b");
    in(w, "c", "pull", REMOTE);
    in(w, "fresh", "pull", REMOTE);
    assert_agree(w, "a", "c");
    assert_agree(w, "a", "fresh");
    in(w, "a", "verify");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_format_arrives_with_its_figures_options_and_original),
        TEST(doing_either_twice_changes_nothing),
        TEST(the_later_edit_of_a_thing_holds_whoever_pushes_first),
        TEST(an_edit_outlasts_one_from_a_clock_that_is_ahead),
        TEST(an_import_after_rm_brings_its_options_and_none_of_the_old_edits),
        TEST(one_run_imported_in_two_places_is_read_as_the_later_import_says),
        TEST(runs_of_one_second_keep_their_order),
        TEST(prune_is_local_and_pull_does_not_undo_it),
        TEST(a_decision_travels_with_its_finding),
        TEST(a_finding_whose_runs_were_pruned_before_any_push_reaches_the_others),
        TEST(one_benchmark_is_pushed_and_pulled_with_the_runs_that_were_moved_to_it),
        TEST(any_name_of_a_benchmark_has_a_folder_of_its_own),
        TEST(the_tags_and_baselines_of_version_1_reach_the_remote_once),
        TEST(merge_takes_edits_along_but_removes_nothing),
        TEST(a_run_that_merge_restores_comes_back_everywhere),
        TEST(writers_at_one_moment_need_no_lock),
        TEST(any_order_of_work_ends_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
