/* A remote that is wrong, damaged or made by someone else. */
#include "schema/remote/parcel.h"
#include "tests/support/sharing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *in_remote(struct world *w, const char *path)
{
    return path + strlen(w->directory) + 1;
}

/* Seven runs, three edits and a finding. */
static void fill_remote(struct world *w)
{
    nights_in(w, "a", 1, 5, USUAL);
    nights_in(w, "a", 6, 7, SLOW);
    in(w, "a", "tag", "n1", "k=v");
    in(w, "a", "settings", "window=9");
    in(w, "a", "triage", report_rows(w, "id", "findings", DB("a")), "--as", "investigating");
    in(w, "a", "push", REMOTE);
}

static const char *pull_afresh(struct world *w)
{
    unlink(path_of(w, "b.db"));
    return refuse(w, "pull", REMOTE, DB("b"));
}

static void a_damaged_file_of_any_kind_is_named_and_the_rest_goes_in(void **state)
{
    struct world *w = *state;
    size_t count = 0;
    fill_remote(w);
    for (struct span rest = span_of(remote_files(w, "{*/*/*,*/*/*/*}.*")), line; span_next_line(&rest, &line);
         count++) {
        const char *path = arena_copy(&w->arena, line);
        struct span sound = read_file(w, path);
        char *bytes = arena_copy(&w->arena, sound);
        bytes[count * 37 % sound.size] ^= 1;
        const struct span damaged[] = {
            {bytes, sound.size}, {sound.data, sound.size - 1}, {sound.data, count}};
        for (size_t i = 0; i < COUNT_OF(damaged); i++) {
            write_file(w, in_remote(w, path), damaged[i]);
            assert_contains(pull_afresh(w), path);
            assert_string_equal(rows_in(w, path_of(w, "b.db"), "SELECT count(*) FROM runs"),
                                span_ends(line, ".run") ? "6" : "7");
        }
        unlink(path);
        in(w, "a", "push", REMOTE);
        in(w, "b", "pull", REMOTE);
        assert_agree(w, "a", "b");
    }
    assert_int_equal(count, 7 + 3 + 1);
}

static void a_foreign_file_is_named_and_an_unfinished_one_is_not(void **state)
{
    struct world *w = *state;
    fill_remote(w);
    const char *runs = in_remote(w, remote_files(w, "*/*/runs"));
    write_file(w, text_of(w, "%s/.0123.tmp", runs), span_of("profdb 1 "));
    write_file(w, text_of(w, "%s/x.run.0123.partial", runs), span_of("profdb 1 "));
    in(w, "b", "pull", REMOTE);
    write_file(w, "remote/README", span_of("hello"));
    write_file(w, text_of(w, "%s/\x1b[2J\n.run", runs), span_of("hello"));
    const char *said = pull_afresh(w);
    assert_contains(said, "remote/README: ");
    assert_contains(said, ", 2 skipped");
    assert_lacks(said, "\x1b");
    assert_agree(w, "a", "b");
    in(w, "a", "push", REMOTE);
}

static void a_sound_file_under_another_name_is_skipped(void **state)
{
    struct world *w = *state;
    fill_remote(w);
    const char *first = remote_files(w, "*/*/runs/2020-01-02*"),
               *second = remote_files(w, "*/*/runs/2020-01-03*");
    write_file(w, in_remote(w, first), read_file(w, second));
    write_file(w, text_of(w, "remote/settings/edits/%032d.edit", 0),
               read_file(w, remote_files(w, "settings/edits/*")));
    assert_contains(pull_afresh(w), ", 2 skipped");
    assert_string_equal(runs_in(w, "b"), "n2 n3 n4 n5 n6 n7");
}

static void neither_a_link_nor_a_pipe_is_followed(void **state)
{
    struct world *w = *state;
    fill_remote(w);
    const char *first = remote_files(w, "*/*/runs/2020-01-02*"),
               *second = remote_files(w, "*/*/runs/2020-01-03*"), *edits = remote_files(w, "settings/edits"),
               *outside = path_of(w, "outside");
    assert_true(rename(first, path_of(w, "moved")) == 0 && symlink(path_of(w, "moved"), first) == 0);
    assert_true(unlink(second) == 0 && mkfifo(second, 0600) == 0);
    assert_contains(pull_afresh(w), ", 2 skipped");
    assert_true(rename(edits, path_of(w, "edits")) == 0 && mkdir(outside, 0700) == 0 &&
                symlink(outside, edits) == 0);
    assert_contains(refuse(w, "push", REMOTE, DB("a")), "settings/edits");
    assert_int_equal(rmdir(outside), 0);
}

static void write_parcel(struct world *w, const char *name, const char *header, struct span payload)
{
    struct buffer file = {0};
    parcel_wrap(&file, (struct parcel){span_of(header), payload});
    write_file(w, name, buffer_span(&file));
    buffer_free(&file);
}

/* Gives the one run of the warehouse another import, which push then writes with a sound checksum. */
static const char *pull_forged(struct world *w, const char *change)
{
    unlink(path_of(w, "a.db"));
    unlink(remote_files(w, "*/*/runs/*"));
    nights_in(w, "a", 1, 1, USUAL);
    in(w, "a", "sql", "--write", change);
    in(w, "a", "sql", "--write",
       "UPDATE run_edits SET uid = uid_of(run_uid, made_at, home, kind, key, value)");
    in(w, "a", "push", REMOTE);
    const char *said = pull_afresh(w);
    assert_string_equal(runs_in(w, "b"), "");
    return said;
}

static void a_run_that_is_not_what_it_says_is_skipped(void **state)
{
    struct world *w = *state;
    static const char *const changes[][2] = {
        {"'$.checksum', '00'", "not the one that was imported"},
        {"'$.options.colour', 'red'", "an option that this profdb does not know"},
        {"'$.options.from', 'pprof'", "cannot be read"},
        {"'$.options.renames[0]', '(=x'", "cannot be read"},
        {"'$.iterations', -1", "no sound import"},
        {"'$.name', 7", "no sound import"},
        {"'$.tags.k', json('[]')", "no sound import"},
        {"'$.tags.k', json('\"\\ud800\"')", "UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_contains(
            pull_forged(w, text_of(w, "UPDATE run_edits SET value = json_set(value, %s)", changes[i][0])),
            changes[i][1]);
}

static void a_recording_in_a_remote_starts_no_converter(void **state)
{
    struct world *w = *state;
    nights_in(w, "a", 1, 1, USUAL);
    in(w, "a", "push", REMOTE);
    const char *path = remote_files(w, "*/*/runs/*");
    struct parcel parcel;
    assert_true(parcel_unwrap(w->db, read_file(w, path), &parcel, &w->err));
    const char *header =
        rows_of(w, text_of(w, "SELECT json_set('%.*s', '$.files[0].is_packed', 0, '$.files[0].bytes', 12)",
                           (int)parcel.header.size, parcel.header.data));
    write_parcel(w, in_remote(w, path), header, span_of("PERFILE2 abc"));
    assert_contains(pull_afresh(w), "is not started on a file from a remote");
}

static void an_edit_that_would_harm_the_warehouse_is_skipped(void **state)
{
    struct world *w = *state;
    static const char *const edits[] = {"'taken_at', '', 'soon'", "'name', '', NULL",
                                        "'benchmark', '', ''",    "'tag', '', 'v'",
                                        "'uid', '', 'x'",         "'is_accepted', '', 'yes'"};
    fill_remote(w);
    const char *before = state_of(w, "a");
    copy_file(w, path_of(w, "a.db"), "c.db");
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        in(w, "c", "sql", "--write",
           text_of(w,
                   "WITH e (t, kind, key, value) AS (SELECT '2999-01-01T00:00:00.000Z', %s) INSERT INTO "
                   "run_edits SELECT uid, t,"
                   " uid_of(uid, t, benchmark, kind, key, value), benchmark, kind, key, value FROM runs, e "
                   "WHERE id = 1",
                   edits[i]));
    in(w, "c", "sql", "--write",
       "UPDATE edit_log SET finding = json_set(finding, '$.unit', NULL) WHERE kind = 'triage'; UPDATE "
       "edit_log SET uid ="
       " uid_of(kind, benchmark, subject, value, note, link, last_uid, last_at, author, finding, made_at)");
    in(w, "c", "push", REMOTE);
    write_parcel(w, text_of(w, "remote/settings/edits/%032d.edit", 0), "[[[", span_of(""));
    /* The move has a second file. */
    assert_contains(pull_afresh(w), text_of(w, ", %zu skipped", COUNT_OF(edits) + 3));
    assert_true(strcmp(before, state_of(w, "b")) == 0);
}

static void a_run_without_a_sound_original_is_named_and_the_rest_is_pushed(void **state)
{
    struct world *w = *state;
    nights_in(w, "a", 1, 2, USUAL);
    in(w, "a", "import", write_night(w, 3, 1, USUAL), "--name", "bare", "--no-source");
    rows_in(w, path_of(w, "a.db"), "UPDATE sources SET size = size + 1 WHERE run_id = 1");
    const char *said = refuse(w, "push", REMOTE, DB("a"));
    assert_contains(said, "run 3 (bare of default) was not pushed");
    assert_contains(said, "run 1 (n1 of default) was not pushed");
    in(w, "b", "pull", REMOTE);
    assert_string_equal(runs_in(w, "b"), "n2");
    in(w, "b", "prune", "--older-than", "0d", "--originals-only");
    in(w, "b", "push", REMOTE);
}

static void a_wrong_remote_or_benchmark_is_an_error_and_makes_no_warehouse(void **state)
{
    struct world *w = *state;
    assert_contains(refuse(w, "pull", REMOTE), "there is no remote here");
    assert_int_equal(mkdir(REMOTE, 0700), 0);
    assert_contains(refuse(w, "pull", REMOTE), "there is no remote here");
    assert_contains(refuse(w, "pull", ""), "is a variable unset?");
    assert_contains(refuse(w, "push", REMOTE), "no warehouse");
    fill_remote(w);
    assert_contains(refuse(w, "pull", REMOTE, "--benchmark", "defualt"), "has no benchmark 'defualt'");
    refuse(w, "pull", REMOTE, "--benchmark", "");
    refuse(w, "pull", REMOTE, "--last", "0");
    assert_contains(refuse(w, "push", w->directory, DB("a")), "holds other files");
    refuse(w, "push", path_of(w, "a.db"), DB("a"));
    write_file(w, "remote/profdb-remote", span_of("profdb-remote 2\n"));
    assert_contains(refuse(w, "pull", REMOTE), "layout version 2");
    assert_contains(refuse(w, "push", REMOTE, DB("a")), "layout version 2");
    write_file(w, "remote/profdb-remote", span_of("prof"));
    assert_contains(refuse(w, "pull", REMOTE), "profdb-remote: this file is damaged");
    assert_int_not_equal(access(path_of(w, "profiles.db"), F_OK), 0);
}

static void a_missing_program_is_named_with_the_way_to_get_it(void **state)
{
    struct world *w = *state;
    const char *path = text_of(w, "%s", getenv("PATH"));
    nights_in(w, "a", 1, 1, USUAL);
    setenv("PATH", w->directory, 1);
    struct outcome pulled = profdb(w, "pull", "team:bucket"),
                   published = profdb(w, "publish", path_of(w, "lake"), DB("a"));
    setenv("PATH", path, 1);
    assert_contains(expect_refusal(pulled), "install rclone");
    assert_contains(expect_refusal(published), "install DuckDB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_damaged_file_of_any_kind_is_named_and_the_rest_goes_in),
        TEST(a_foreign_file_is_named_and_an_unfinished_one_is_not),
        TEST(a_sound_file_under_another_name_is_skipped),
        TEST(neither_a_link_nor_a_pipe_is_followed),
        TEST(a_run_that_is_not_what_it_says_is_skipped),
        TEST(a_recording_in_a_remote_starts_no_converter),
        TEST(an_edit_that_would_harm_the_warehouse_is_skipped),
        TEST(a_run_without_a_sound_original_is_named_and_the_rest_is_pushed),
        TEST(a_wrong_remote_or_benchmark_is_an_error_and_makes_no_warehouse),
        TEST(a_missing_program_is_named_with_the_way_to_get_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
