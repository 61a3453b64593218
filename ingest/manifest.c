#include "ingest/manifest.h"

#include "ingest/sheet/cells.h"
#include "ingest/sheet/sheet.h"
#include "schema/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH_KEYS "path", "file", "profile", "filename", "file_name", "file_path"
#define TIME_KEYS "time", "taken_at", "timestamp", "datetime", "date_time"
#define COMMIT_KEYS "commit", "commit_id"

struct reading {
    struct manifest *manifest;
    struct error *err;
    struct sheet sheet;
    struct span directory; /* the manifest's, with its final slash */
    enum date_order order;
    size_t path, benchmark, name, commit; /* columns */
    size_t time, clock;                   /* `clock` is the time of day, where the date has its own column */
    struct buffer text;
};

static struct span cell_at(const struct reading *r, size_t row, size_t column)
{
    return cell_trim(sheet_cell(&r->sheet, row, column));
}

static bool find_columns(struct reading *r)
{
    const struct sheet *sheet = &r->sheet;
    size_t date = sheet_column(sheet, "date"), time = sheet_column(sheet, TIME_KEYS);
    r->path = sheet_column(sheet, PATH_KEYS);
    r->benchmark = sheet_column(sheet, "benchmark");
    r->name = sheet_column(sheet, "name");
    r->commit = sheet_column(sheet, COMMIT_KEYS);
    r->time = date != NO_COLUMN ? date : time;
    r->clock = date != NO_COLUMN ? time : NO_COLUMN;
    struct where header = sheet_header_place(sheet);
    if (r->path == NO_COLUMN)
        return fail_at(r->err, header, "put each profile's file in a column called 'path'",
                       "there is no 'path' column");
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (span_contains(sheet->columns.items[i].key, "="))
            return fail_at(r->err, header, "rename the column",
                           "'%.*s' cannot name a tag, because of its '='",
                           SPAN_SHOWN(sheet->columns.items[i].title));
    return sheet->rows.count ||
           fail_at(r->err, header, "add a row for each profile", "no row follows the header");
}

static struct span time_text(struct reading *r, size_t row)
{
    r->text.size = 0;
    buffer_add(&r->text, cell_at(r, row, r->time));
    buffer_add_char(&r->text, ' ');
    buffer_add(&r->text, cell_at(r, row, r->clock));
    return span_trim(buffer_span(&r->text));
}

/* The first date that has only one reading sets the order; one that contradicts it is then an error. */
static void infer_order(struct reading *r)
{
    for (size_t row = 0; r->order == DATE_ORDER_UNKNOWN && row < r->sheet.rows.count; row++) {
        struct timestamp unused;
        bool fits_dmy = timestamp_parse(time_text(r, row), DATE_ORDER_DMY, &unused, r->err);
        bool fits_mdy = timestamp_parse(time_text(r, row), DATE_ORDER_MDY, &unused, r->err);
        if (fits_dmy != fits_mdy)
            r->order = fits_dmy ? DATE_ORDER_DMY : DATE_ORDER_MDY;
    }
}

/* A date cell that has lost its format shows the days since 30 December 1899. */
static bool read_day_number(struct span text, int64_t *seconds)
{
    enum { DAY_OF_1970 = 25569, DAY_OF_2100 = 73051 };
    struct value days;
    if (!cell_number(text, span_contains(text, ",") ? DECIMAL_COMMA : DECIMAL_POINT, &days) ||
        value_as_real(days) < DAY_OF_1970 || value_as_real(days) > DAY_OF_2100)
        return false;
    *seconds = llround((value_as_real(days) - DAY_OF_1970) * 86400);
    return true;
}

static bool read_time(struct reading *r, size_t row, struct manifest_entry *entry)
{
    struct timestamp time;
    struct span text = time_text(r, row);
    if (r->text.failed)
        return fail_memory(r->err);
    if (cell_is_missing(text))
        return true;
    if (read_day_number(text, &time.seconds) || timestamp_parse(text, r->order, &time, r->err)) {
        char stored[TIMESTAMP_SIZE];
        entry->taken_at = arena_copy(r->manifest->arena, span_of(timestamp_format(time.seconds, stored)));
        return entry->taken_at || fail_memory(r->err);
    }
    if (r->order != DATE_ORDER_UNKNOWN)
        error_hint(r->err, "%s; this file's dates are read with the %s first", r->err->hint,
                   r->order == DATE_ORDER_DMY ? "day" : "month");
    return sheet_locate(&r->sheet, row, r->time, r->err);
}

static bool read_path(struct reading *r, size_t row, struct manifest_entry *entry)
{
    struct span written = cell_at(r, row, r->path);
    struct stat status;
    if (!written.size)
        return sheet_fail(&r->sheet, row, r->path, r->err, "name a profile in each row",
                          "the path is missing");
    struct span directory = written.data[0] == '/' ? span_of("") : r->directory;
    char *path = arena_format(r->manifest->arena, "%.*s%.*s", (int)directory.size, directory.data,
                              (int)written.size, written.data);
    if (!(entry->path = path))
        return fail_memory(r->err);
    for (char *at = path + directory.size; *at; at++)
        if (*at == '\\') /* typed on Windows */
            *at = '/';
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return sheet_fail(&r->sheet, row, r->path, r->err, "a path is absolute, or relative to the manifest",
                          "%.200s: %s", path, strerror(errno));
    return !S_ISDIR(status.st_mode) || sheet_fail(&r->sheet, row, r->path, r->err, "give each profile a row",
                                                  "%.200s is a directory", path);
}

static bool read_text(struct reading *r, size_t row, size_t column, const char **out)
{
    struct span text = cell_at(r, row, column);
    if (!text.size)
        return true;
    if (!text_is_clean(text))
        return sheet_fail(&r->sheet, row, column, r->err,
                          "save it as UTF-8, or name its encoding, as in --encoding WINDOWS-1252",
                          "the text is not UTF-8");
    return (*out = arena_copy(r->manifest->arena, text)) || fail_memory(r->err);
}

/* A spreadsheet takes the commit 123456e7 for a number, and saves it as 1.23E+12. */
static bool check_commit(struct reading *r, size_t row)
{
    struct span commit = cell_at(r, row, r->commit);
    return !(span_contains(commit, "E+") && cell_decimals(commit)) ||
           sheet_fail(&r->sheet, row, r->commit, r->err,
                      "format the column as text, and enter the commit again",
                      "'%.*s' is a commit that a spreadsheet took for a number", SPAN_SHOWN(commit));
}

static bool read_tags(struct reading *r, size_t row, struct manifest_entry *entry)
{
    struct arena *arena = r->manifest->arena;
    size_t count = r->sheet.rows.items[row].count;
    if (!(entry->tags = arena_array(arena, count, sizeof *entry->tags)))
        return fail_memory(r->err);
    for (size_t i = 0; i < count; i++) {
        struct span key = r->sheet.columns.items[i].key;
        const char *value = NULL;
        if (!key.size || i == r->path || i == r->benchmark || i == r->name || i == r->commit ||
            i == r->time || i == r->clock)
            continue;
        if (!read_text(r, row, i, &value))
            return false;
        if (!value)
            continue;
        if (!(key.data = arena_copy(arena, key)))
            return fail_memory(r->err);
        entry->tags[entry->tag_count++] = (struct tag){key, span_of(value)};
    }
    return true;
}

static bool read_entries(struct reading *r)
{
    struct manifest *manifest = r->manifest;
    if (!(manifest->entries = arena_array(manifest->arena, r->sheet.rows.count, sizeof *manifest->entries)))
        return fail_memory(r->err);
    infer_order(r);
    for (size_t row = 0; row < r->sheet.rows.count; row++) {
        struct manifest_entry entry = {0};
        if (!read_path(r, row, &entry) || !read_time(r, row, &entry) || !check_commit(r, row) ||
            !read_text(r, row, r->benchmark, &entry.benchmark) || !read_text(r, row, r->name, &entry.name) ||
            !read_text(r, row, r->commit, &entry.commit) || !read_tags(r, row, &entry))
            return false;
        manifest->entries[manifest->count++] = entry;
    }
    return true;
}

bool manifest_read(struct manifest *manifest, struct origin origin, const char *encoding,
                   enum date_order order, struct error *err)
{
    static const char *const keys[] = {PATH_KEYS, TIME_KEYS, COMMIT_KEYS, "benchmark", "name", "date", NULL};
    static const struct sheet_kind kind = {keys, 1,
                                           "start with a header such as: path,benchmark,name,time,commit"};
    const char *path = origin.name, *slash = strrchr(path, '/');
    struct reading r = {manifest, err, .directory = {path, slash ? (size_t)(slash - path) + 1 : 0}, order};
    bool opens = origin.fd < 0 && !origin.bytes.data;
    if (opens && (origin.fd = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return fail_at(err, where_file(path), "check the path and its permissions", "%s", strerror(errno));
    struct input *in = input_open(origin, encoding, false, err);
    bool ok = in && sheet_read(&r.sheet, in, &kind, err) && find_columns(&r) && read_entries(&r);
    input_close(in);
    if (opens)
        close(origin.fd);
    sheet_free(&r.sheet);
    buffer_free(&r.text);
    return ok;
}
