#include "query/lake/workshop.h"

#include "schema/objects/directory.h"
#include "schema/support/files.h"
#include "schema/support/program.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void add_cell(struct buffer *out, struct value value)
{
    if (value.type < VALUE_TEXT) {
        value_write_number(out, value);
        return;
    }
    struct span rest = value_as_span(value);
    buffer_add_char(out, '"');
    for (struct span before; span_split(rest, "\"", &before, &rest);) {
        buffer_add(out, before);
        buffer_add_text(out, "\"\"");
    }
    buffer_add(out, rest);
    buffer_add_char(out, '"');
}

bool csv_add_rows(struct buffer *out, sqlite3_stmt *rows, struct error *err)
{
    bool ok = true;
    while (sql_next(rows, &ok, err)) {
        for (int i = 0, count = sqlite3_column_count(rows); i < count; i++) {
            add_cell(out, sql_column(rows, i));
            buffer_add_char(out, i + 1 < count ? ',' : '\n');
        }
    }
    return ok && (!out->failed || fail_memory(err));
}

bool workshop_open(struct workshop *out, const char *lake, struct error *err)
{
    char target[PATH_MAX], link[PATH_MAX];
    *out = (struct workshop){0};
    if (!directory_temporary(&out->directory, err)) {
        buffer_free(&out->directory);
        return false;
    }
    snprintf(link, sizeof link, "%s/lake", buffer_text(&out->directory));
    return (realpath(lake, target) && symlink(target, link) == 0) ||
           fail_at(err, where_file(lake), "check the path, and that $TMPDIR can hold a link to it", "%s",
                   strerror(errno));
}

bool workshop_put(struct workshop *w, const char *name, struct span bytes, struct error *err)
{
    const char *directory = buffer_text(&w->directory);
    return directory_write(directory, name, directory, bytes, false, err);
}

bool workshop_run(struct workshop *w, struct span script, struct buffer *out, struct error *err)
{
    const struct program_call call = {
        (const char *[]){"duckdb", "-no-init", "-batch", "-bail", "-list", "-noheader", "-cmd",
                         "SET autoinstall_known_extensions = false", NULL},
        .directory = buffer_text(&w->directory), .input = script,
        .if_missing =
            "install DuckDB's command-line program, version 1.5 or later, such as conda-forge's duckdb-cli",
        .if_failed = "it must be version 1.5 or later, and needs room in $TMPDIR; if it names a file of the "
                     "lake, that is "
                     "damaged: remove the lake, and publish again"};
    return program_run(&call, out, NULL, err);
}

bool workshop_get(struct workshop *w, const char *name, struct buffer *out, struct error *err)
{
    const char *directory = buffer_text(&w->directory);
    return directory_read(directory, name, directory, out, err);
}

void workshop_close(struct workshop *w)
{
    if (w->directory.size)
        directory_remove(buffer_text(&w->directory));
    buffer_free(&w->directory);
}
