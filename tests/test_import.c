#include "tests/support/cli.h"

#include "cli/import/read_ahead.h"
#include "ingest/input/packer.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

static void a_repeated_import_adds_nothing_and_says_so(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a", span_of("f;g 1\n"));
    succeed(w, "import", path, "--commit=one");
    struct outcome again = profdb(w, "import", path);
    assert_int_equal(again.status, 0);
    assert_contains(again.err, "already run 1");
    succeed(w, "import", path, "--commit=two");
    succeed(w, "import", path, "--benchmark=other");
    assert_string_equal(report_rows(w, "id benchmark commit", "runs"),
                        "1|default|one\n2|default|two\n3|other|NULL");
}

static void one_bad_file_is_reported_and_the_others_go_in(void **state)
{
    struct world *w = *state;
    const char *messages = refuse(w, "import", write_file(w, "a", span_of("f;g 1\n")),
                                  write_file(w, "bad", span_of("what is this?\n")), path_of(w, "missing"),
                                  write_file(w, "b", span_of("f;g 2\n")));
    assert_contains(messages, "bad: this is not a profile");
    assert_contains(messages, "missing: No such file");
    assert_string_equal(report_rows(w, "name total", "runs"), "a|1\nb|2");
}

static void a_directory_is_read_in_name_order_without_other_files(void **state)
{
    struct world *w = *state;
    assert_int_equal(mkdir(path_of(w, "in"), 0700) | mkdir(path_of(w, "in/sub"), 0700), 0);
    write_file(w, "in/sub/app-1.2.folded.txt", span_of("f;g 2\n"));
    write_file(w, "in/a.folded", span_of("f;g 1\n"));
    write_file(w, "in/.hidden", span_of("f;g 4\n"));
    write_file(w, "in/notes", span_of("chapter 1\n"));
    struct outcome outcome =
        profdb(w, "import", path_of(w, "in/"), "--benchmark={dir}/{stem}", "--time=2026-01-01");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "notes: not a profile");
    assert_string_equal(report_rows(w, "id benchmark taken_at", "runs"),
                        "1|in/a|2026-01-01T00:00:00Z\n2|sub/app-1.2|2026-01-01T00:00:00Z");
}

/* Several blocks of input, so that lines cross them. The values are 1 to LINES. */
enum { LINES = 200000 };

static struct span long_profile(struct world *w)
{
    struct buffer text = {0};
    for (int i = 1; i <= LINES; i++)
        buffer_format(&text, "main;function%d %d\n", i % 100, i);
    struct span kept = {arena_copy(&w->arena, buffer_span(&text)), text.size};
    buffer_free(&text);
    return kept;
}

static struct span gzipped(struct world *w, struct span plain)
{
    gzFile file = gzopen(path_of(w, "gzip"), "wb1");
    assert_true(gzwrite(file, plain.data, (unsigned)plain.size) > 0 && gzclose(file) == Z_OK);
    return read_file(w, path_of(w, "gzip"));
}

static struct span zstd_packed(struct world *w, struct span plain)
{
    size_t room = ZSTD_compressBound(plain.size);
    char *packed = arena_array(&w->arena, room, 1);
    return (struct span){packed, ZSTD_compress(packed, room, plain.data, plain.size, 1)};
}

static void gzip_and_zstd_read_alike_and_a_cut_stream_is_refused(void **state)
{
    struct world *w = *state;
    struct span plain = long_profile(w);
    const struct span forms[] = {plain, gzipped(w, plain), zstd_packed(w, plain),
                                 gzipped(w, gzipped(w, plain)),
                                 zstd_packed(w, gzipped(w, zstd_packed(w, plain)))};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        succeed(w, "import", write_file(w, "whole", forms[i]));
        assert_string_equal(report_rows(w, "total", "runs", text_of(w, "%zu", i + 1)),
                            text_of(w, "%lld", LINES * (LINES + 1LL) / 2));
        struct outcome original = profdb(w, "export", text_of(w, "%zu", i + 1), "--to=source");
        assert_true(span_equal((struct span){original.out, original.out_size}, forms[i]));
        if (i > 0)
            assert_contains(refuse(w, "import", write_file(w, "cut", span_head(forms[i], forms[i].size - 3))),
                            "cut off");
    }
}

static void a_fault_in_an_inner_layer_of_compression_is_refused(void **state)
{
    struct world *w = *state;
    struct span once = gzipped(w, long_profile(w));
    assert_refused(w, gzipped(w, span_head(once, once.size - 3)), "cut off");
    assert_refused(w, gzipped(w, gzipped(w, gzipped(w, once))), "the limit of 3 times");
}

static void a_line_break_after_compressed_data_is_passed_over(void **state)
{
    struct world *w = *state;
    const struct span parts[] = {gzipped(w, span_of("f;g 1\n")), zstd_packed(w, span_of("f;g 2\n"))};
    for (size_t i = 0; i < 2; i++) {
        struct buffer twice = {0};
        buffer_add(&twice, parts[i]);
        buffer_add_text(&twice, "\r\n");
        buffer_add(&twice, parts[i]);
        buffer_add_text(&twice, "\n");
        assert_true(try_import(w, buffer_span(&twice), NULL));
        buffer_free(&twice);
    }
    assert_rows(w, "SELECT total FROM run_metrics ORDER BY run_id", "2\n4");
}

static void a_file_that_is_something_else_is_named(void **state)
{
    struct world *w = *state;
    static const struct {
        struct span start;
        const char *named;
    } cases[] = {
        {{"\3757zXZ\0\0\4", 8}, "with xz"},
        {{"BZh91AY&SY\x9d\x02", 12}, "with bzip2"},
        {{"\x04\x22\x4d\x18\x64\x40", 6}, "with LZ4"},
        {{"PK\3\4\24\0", 6}, "a zip archive"},
        {{"   ncalls  tottime  percall  cumtime  percall filename:lineno(function)\n", 72},
         "cProfile prints"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(w, cases[i].start, cases[i].named);
        assert_refused(w, gzipped(w, cases[i].start), cases[i].named);
        assert_false(try_import(w, cases[i].start, &(struct read_options){.from = "pprof"}));
        assert_contains(w->err.message, cases[i].named);
    }
    assert_contains(w->err.hint, "python -m cProfile -o FILE");
}

static void bytes_are_packed_in_order_however_many_wait(void **state)
{
    struct buffer plain = {0}, packed = {0};
    struct packer *packer = packer_new(&packed, false);
    for (int i = 0; i < 1000; i++) {
        const char *piece = text_of(*state, "piece %d\n", i);
        buffer_add_text(&plain, piece);
        assert_true(packer_add(packer, span_of(piece)));
        /* The backlog overflows in the first half, and runs empty in the second. */
        for (int turn = 0; i >= 500 && turn < 2; turn++)
            packer_catch_up(packer);
    }
    assert_true(packer_finish(packer));
    char unpacked[20000];
    assert_int_equal(ZSTD_decompress(unpacked, sizeof unpacked, packed.data, packed.size), plain.size);
    assert_memory_equal(unpacked, plain.data, plain.size);
    packer_free(packer);
    buffer_free(&plain);
    buffer_free(&packed);
}

static void a_bad_line_is_reported_although_its_pipe_stays_open(void **state)
{
    struct world *w = *state;
    const char *path = path_of(w, "pipe");
    struct span good = long_profile(w);
    assert_int_equal(mkfifo(path, 0600), 0);
    pid_t writer = fork();
    if (!writer) {
        FILE *pipe = fopen(path, "w");
        fprintf(pipe, "%.*s;f 99999999999999999999\n%.1500000s", 2000000, good.data, good.data);
        fflush(pipe);
        signal(SIGALRM, SIG_DFL);
        alarm(600); /* only so that a fault cannot hang the test */
        pause();
    }
    struct outcome outcome = profdb(w, "import", path);
    int status;
    kill(writer, SIGKILL);
    assert_int_equal(waitpid(writer, &status, 0), writer);
    assert_int_not_equal(WTERMSIG(status), SIGALRM);
    assert_contains(expect_refusal(outcome), "does not fit in 64 bits");
}

static void the_warehouse_is_never_opened_beside_a_write(void **state)
{
    struct world *w = *state;
    const struct origin origin = origin_of_path(write_file(w, "a", span_of("f;g 1\n")));
    const struct read_request request = {&(struct read_options){0}, &origin, 1};
    struct read_ahead ahead = {0};
    struct profile *profile = NULL;
    assert_false(read_ahead_start(&ahead, &request, path_of(w, "./a")));
    assert_true(read_ahead_start(&ahead, &request, path_of(w, "profiles.db")) &&
                read_ahead_finish(&ahead, &profile, &w->err));
    profile_free(profile);
}

static void standard_input_is_a_run(void **state)
{
    struct world *w = *state;
    expect_success(run_profdb(w, "f;g 7\n", (const char *[]){"import", "-", NULL}));
    assert_string_equal(report_rows(w, "name total", "runs"), "stdin|7");
}

static void combine_makes_one_run_and_rename_makes_one_function(void **state)
{
    struct world *w = *state;
    succeed(w, "import", write_file(w, "a", span_of("f;worker_1 1\n")),
            write_file(w, "b", span_of("f;worker_2 2\n")), "--combine", "--rename=^(worker)_\\d+$=$1");
    assert_string_equal(report_rows(w, "function self", "top", "latest"), "worker|3\nf|0");
}

/* The names that `sed -E s/REGEX/TEXT/g` gives. */
static void a_rename_replaces_as_sed_does(void **state)
{
    struct world *w = *state;
    const char *const cases[][2] = {{"(.*)=app.$1", "app.banana"}, {"^=app.", "app.banana"},
                                    {"$=_1", "banana_1"},          {"a*=-", "-b-n-n-"},
                                    {"(an)+=$1", "bana"},          {"x=y", "banana"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        import_as(w, "a", "banana 1\n", "--rename", cases[i][0], "--name", cases[i][0]);
        assert_string_equal(report_rows(w, "function", "top", "latest"), cases[i][1]);
    }
}

static void other_encodings_are_named_and_other_bytes_escaped(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "f;caf\xe9 1\n", "--encoding=latin1");
    import_as(w, "b", "f;caf\xe9 2\n", "--no-source");
    assert_string_equal(report_rows(w, "function", "top", "a,b"), "caf\\xe9\ncaf\xc3\xa9\nf");
    assert_contains(refuse(w, "import",
                           write_file(w, "c",
                                      (struct span){"\xff\xfe"
                                                    "f\0",
                                                    4})),
                    "--encoding UTF-16");
}

static void a_function_and_its_path_keep_their_ids_when_directories_move(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "main (/build/1/m.py:1);f (/build/1/x/i.py:5);f (/build/1/y/i.py:5) 1\n", "--name=a");
    import_as(w, "b", "main (/build/2/m.py:9);f (/build/2/x/i.py:7);f (/build/2/y/i.py:6) 1\n", "--name=b");
    use_warehouse(w);
    assert_rows(w, "SELECT (SELECT count(*) FROM functions), count(*) FROM nodes", "3|3");
    assert_rows(w, "SELECT run_id, file, line FROM stack_frames WHERE level = 2",
                "1|/build/1/y/i.py|5\n2|/build/2/y/i.py|6");
}

static void a_bad_option_is_refused_before_any_warehouse_is_made(void **state)
{
    struct world *w = *state;
    const char *const cases[][2] = {{"--from=foldd", "did you mean 'folded'?"},
                                    {"--tag=x", "--tag"},
                                    {"--time=03/04/2026", "--date-order"},
                                    {"--iterations=0", "--iterations"},
                                    {"--rename=(=x", "--rename"},
                                    {"--encoding=none", "--encoding"},
                                    {"--commit=", "--commit"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(refuse(w, "import", write_file(w, "a", span_of("f;g 1\n")), cases[i][0]),
                        cases[i][1]);
    assert_contains(refuse(w, "runs"), "there is no warehouse");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_repeated_import_adds_nothing_and_says_so),
        TEST(one_bad_file_is_reported_and_the_others_go_in),
        TEST(a_directory_is_read_in_name_order_without_other_files),
        TEST(gzip_and_zstd_read_alike_and_a_cut_stream_is_refused),
        TEST(a_fault_in_an_inner_layer_of_compression_is_refused),
        TEST(a_line_break_after_compressed_data_is_passed_over),
        TEST(a_file_that_is_something_else_is_named),
        TEST(bytes_are_packed_in_order_however_many_wait),
        TEST(a_bad_line_is_reported_although_its_pipe_stays_open),
        TEST(the_warehouse_is_never_opened_beside_a_write),
        TEST(standard_input_is_a_run),
        TEST(combine_makes_one_run_and_rename_makes_one_function),
        TEST(a_rename_replaces_as_sed_does),
        TEST(other_encodings_are_named_and_other_bytes_escaped),
        TEST(a_function_and_its_path_keep_their_ids_when_directories_move),
        TEST(a_bad_option_is_refused_before_any_warehouse_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
