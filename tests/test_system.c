/* What stands in for the calls of one system. The program is also linked with the POSIX ways. */
#include "tests/support/harness.h"

#include "schema/support/program.h"
#include "schema/support/system.h"
#include "schema/support/walk.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static void the_last_of_a_byte_is_found_within_the_span(void **state)
{
    (void)state;
    const char *text = "\na\0\nb\n\xff";
    assert_ptr_equal(system_find_last((struct span){text, 7}, '\n'), text + 5);
    assert_ptr_equal(system_find_last((struct span){text, 5}, '\n'), text + 3);
    assert_ptr_equal(system_find_last((struct span){text, 3}, '\n'), text);
    assert_ptr_equal(system_find_last((struct span){text, 7}, '\xff'), text + 6);
    assert_null(system_find_last((struct span){text + 1, 2}, '\n'));
    assert_null(system_find_last((struct span){0}, '\n'));
}

static void memory_that_is_written_counts_in_bytes(void **state)
{
    struct world *w = *state;
    enum { SIZE = 64 << 20 };
    int64_t before = system_resident_bytes();
    char *bytes = arena_array(&w->arena, SIZE, 1);
    assert_non_null(bytes);
    memset(bytes, 1, SIZE);
    assert_in_range(system_resident_bytes() - before, SIZE / 2, SIZE * 2);
}

static void a_program_starts_in_the_directory_that_it_is_given(void **state)
{
    struct world *w = *state;
    struct buffer out = {0};
    write_file(w, "here", span_of("found"));
    const struct program_call call = {(const char *[]){"cat", "here", NULL}, .directory = w->directory};
    assert_true(program_run(&call, &out, NULL, &w->err));
    assert_string_equal(buffer_text(&out), "found");
    buffer_free(&out);
}

struct visits {
    struct world *w;
    const char *text, *last;
};

static bool note_visit(void *context, const struct walk_entry *entry, struct error *err)
{
    struct visits *v = context;
    const char *path = entry->path + strlen(v->w->directory);
    v->text = text_of(v->w, "%s%s:%zu%s%s ", v->text, path, entry->depth, entry->is_file ? "" : ":other",
                      entry->failure == ENOENT ? ":missing" : "");
    return !span_is(span_of(path), v->last) || fail(err, NULL, "enough");
}

static const char *walked(struct world *w, const char *root, bool follows_links, const char *last)
{
    struct visits v = {w, "", last};
    bool ok = walk_directory(&(struct walk){path_of(w, root), follows_links, note_visit, &v}, &w->err);
    assert_int_equal(ok, !last);
    return v.text;
}

static void a_walk_is_in_order_of_name_and_never_goes_in_a_circle(void **state)
{
    struct world *w = *state;
    assert_int_equal(mkdir(path_of(w, "a"), 0700) | mkdir(path_of(w, ".git"), 0700), 0);
    for (struct span rest = span_of("b a.1 a/z a/Z a/.hidden .git/x"), name; span_next_word(&rest, &name);)
        write_file(w, arena_copy(&w->arena, name), span_of(""));
    assert_int_equal(symlink("..", path_of(w, "a/up")) | symlink("a", path_of(w, "c")) |
                         symlink("nowhere", path_of(w, "d")),
                     0);
    assert_string_equal(walked(w, "", true, NULL), "/a/Z:2 /a/z:2 /a.1:1 /b:1 /c/Z:2 /c/z:2 /d:1:other ");
    assert_string_equal(walked(w, "", false, NULL),
                        "/a/Z:2 /a/up:2:other /a/z:2 /a.1:1 /b:1 /c:1:other /d:1:other ");
    assert_string_equal(walked(w, "c", false, NULL), "/c/Z:1 /c/up:1:other /c/z:1 ");
    assert_string_equal(walked(w, "b", false, NULL), "/b:0 ");
    assert_string_equal(walked(w, "e", false, NULL), "/e:0:other:missing ");
    assert_string_equal(walked(w, "", true, "/a/Z"), "/a/Z:2 ");
}

static void a_silent_status_127_means_that_the_program_did_not_start(void **state)
{
    struct world *w = *state;
    const char *const cases[][2] = {
        {"exit 127", "install it"}, {"echo why >&2; exit 127", "mend it"}, {"exit 126", "mend it"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct buffer out = {0};
        const struct program_call call = {(const char *[]){"sh", "-c", cases[i][0], NULL},
                                          .if_missing = "install it", .if_failed = "mend it"};
        assert_false(program_run(&call, &out, NULL, &w->err));
        assert_string_equal(w->err.hint, cases[i][1]);
        buffer_free(&out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_last_of_a_byte_is_found_within_the_span),
        TEST(memory_that_is_written_counts_in_bytes),
        TEST(a_program_starts_in_the_directory_that_it_is_given),
        TEST(a_walk_is_in_order_of_name_and_never_goes_in_a_circle),
        TEST(a_silent_status_127_means_that_the_program_did_not_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
