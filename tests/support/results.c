#include "tests/support/results.h"

#include "schema/support/array.h"

#define EVERYTHING CASES("case_name, package, metric, value, repetitions, outcome, message", "1")

struct span with_each_line(struct world *w, const char *path, const char *before, const char *after)
{
    struct buffer text = {0};
    for (struct span rest = read_file(w, path), line; span_next_line(&rest, &line);)
        buffer_format(&text, "%s%.*s%s\n", before, (int)line.size, line.data, after);
    struct span copy = span_of(text_of(w, "%s", buffer_text(&text)));
    buffer_free(&text);
    return copy;
}

void assert_reads_from_logs(struct world *w, const char *path)
{
    static const char *const forms[][2] = {
        {"", "\r"},
        {"\033[1;32m", "\033(B\033[m"},
        {"2026-11-01T02:00:00.1234567Z ", ""},
        {"nightly\tRun the benchmarks\t2026-11-01T02:00:00.1234567Z ", "\r"},
        {"2026-11-01T02:00:00.123456Z 01O ", "\033[0K"},
        {"[2026-11-01T02:00:00.123Z] ", ""},
        {"02:00:00 ", ""},
    };
    import_file(w, path);
    const char *clean = rows_of(w, EVERYTHING), *notes = rows_of(w, NOTES);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        import_text(w, text_of(w, "\xef\xbb\xbf%s", with_each_line(w, path, forms[i][0], forms[i][1]).data));
        assert_rows(w, EVERYTHING, clean);
        assert_rows(w, NOTES, notes);
    }
}
