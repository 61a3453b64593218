#include "tests/support/sharing.h"

#include <glob.h>

void nights_in(struct world *w, const char *name, int first, int last, const char *extra)
{
    for (int day = first; day <= last; day++)
        in(w, name, "import", write_night(w, day, 1 + (day * 7 % 5) / 20.0, extra), "--name",
           text_of(w, "n%d", day), "--time", day_of(w, day), "--commit", text_of(w, "c%d", day));
}

const char *runs_in(struct world *w, const char *name)
{
    return rows_in(
        w, path_of(w, text_of(w, "%s.db", name)),
        "SELECT coalesce(group_concat(name, ' '), '') FROM (SELECT name FROM runs ORDER BY taken_at, id)");
}

const char *state_of(struct world *w, const char *name)
{
    const char *path = path_of(w, text_of(w, "%s.db", name));
    return text_of(w, "%s\n%s\n%s\n%s", rows_in(w, path, "SELECT uid, name FROM runs ORDER BY uid"),
                   report_rows(w, "id kind status name note link decided_by", "findings", DB(name)),
                   report_rows(w, "benchmark key value", "settings", DB(name)), contents_of(w, path));
}

void assert_agree(struct world *w, const char *first, const char *second)
{
    struct span a = span_of(state_of(w, first)), b = span_of(state_of(w, second));
    while (a.size || b.size) {
        struct span ours = {0}, theirs = {0};
        span_next_line(&a, &ours);
        span_next_line(&b, &theirs);
        if (!span_equal(ours, theirs))
            fail_test("%s has '%.*s' where %s has '%.*s'", first, SPAN_SHOWN(ours), second,
                      SPAN_SHOWN(theirs));
    }
}

const char *remote_files(struct world *w, const char *pattern)
{
    glob_t found = {0};
    const char *lines = "";
    glob(text_of(w, "%s/%s", REMOTE, pattern), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        lines = text_of(w, "%s%s%s", lines, i ? "\n" : "", found.gl_pathv[i]);
    globfree(&found);
    return lines;
}
