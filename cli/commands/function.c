/* profdb function, which also looks for the source of the hot lines. */
#include "cli/call.h"
#include "query/reports/reports.h"

#include <sys/stat.h>

enum { LARGEST_SOURCE = 64 << 20, LONGEST_LINE = 200 };

static FILE *open_source(const char *directory, struct span path)
{
    char name[4096];
    struct stat status;
    int size =
        snprintf(name, sizeof name, "%s%s%.*s", directory, *directory ? "/" : "", (int)path.size, path.data);
    bool fits = (size_t)size < sizeof name && stat(name, &status) == 0 && S_ISREG(status.st_mode) &&
                status.st_size <= LARGEST_SOURCE;
    return fits ? fopen(name, "re") : NULL;
}

/* The profile has the path of the build, so under the directory its longest end that exists is taken. */
static FILE *find_source(const char *directory, struct span path)
{
    FILE *file = NULL;
    struct span rest = path, skipped;
    while (directory && rest.size && !(file = open_source(directory, rest)))
        span_next(&rest, '/', &skipped);
    return file ? file : open_source("", path);
}

struct source_file {
    struct span path;
    FILE *file;         /* NULL if it was not found */
    ARRAY(long) starts; /* of the lines read so far, and of the next */
};

static void close_source(struct source_file *source)
{
    if (source->file)
        fclose(source->file);
    free(source->starts.items);
}

/* Reads the line, and gives its size; -1 if there is none. The rows come by cost, so lines that have been
 * passed are remembered. */
static ssize_t read_line(struct source_file *source, size_t number, char **line, bool *failed)
{
    size_t room = 0, at = number < source->starts.count ? number : source->starts.count;
    ssize_t size = fseek(source->file, at ? source->starts.items[at - 1] : 0, SEEK_SET);
    for (at = at ? at : 1; size >= 0 && at <= number; at++) {
        if (at > source->starts.count && !array_add(&source->starts, ftell(source->file))) {
            *failed = true;
            return -1;
        }
        size = getline(line, &room, source->file);
    }
    return size;
}

static struct value source_line(struct table *table, struct source_file *source, int64_t number)
{
    char *line = NULL;
    ssize_t size = number > 0 ? read_line(source, (size_t)number, &line, &table->failed) : -1;
    for (ssize_t i = 0; i < size; i++)
        line[i] = (char)(line[i] == '\t' ? ' ' : line[i]);
    struct span text = span_trim((struct span){line, size > 0 ? (size_t)size : 0});
    size_t kept = text.size < LONGEST_LINE ? text.size : LONGEST_LINE;
    while (kept && kept < text.size && (text.data[kept] & 0xc0) == 0x80) /* within a character */
        kept--;
    struct value value = value_text(kept ? table_text(table, "%.*s", (int)kept, text.data) : NULL);
    free(line);
    return value;
}

static void add_sources(struct table *lines, const char *directory)
{
    const struct column *column = table_column(lines, "source");
    struct source_file source = {0};
    bool lacks_source = false;
    for (size_t i = 0; column && i < table_row_count(lines); i++) {
        struct value *row = table_row(lines, i);
        struct span path = value_as_span(table_cell(lines, row, "file"));
        if (!span_equal(path, source.path)) {
            close_source(&source);
            source = (struct source_file){path, find_source(directory, path)};
        }
        lacks_source |= !source.file && path.size;
        if (source.file)
            row[column - lines->columns.items] =
                source_line(lines, &source, value_as_integer(table_cell(lines, row, "line")));
    }
    close_source(&source);
    if (lacks_source)
        table_add_note(lines, "The source was not found; --source-dir says where it is.");
}

static bool show_function(struct call *call, struct table *out, struct error *err)
{
    const char *directory = call_option(call, "source-dir");
    struct stat status;
    struct scope scope;
    int64_t limit;
    if (directory && !(stat(directory, &status) == 0 && S_ISDIR(status.st_mode)))
        return fail(err, "give the top of the source tree", "--source-dir: '%s' is not a directory",
                    directory);
    if (!call_limit(call, &limit, err) || !call_open_scope(call, DETAIL_ALL, &scope, err) ||
        !report_function(&scope, call->arguments.items[1], limit, out, err))
        return false;
    for (struct table *section = out->next; section && !call->forbids_paths; section = section->next)
        add_sources(section, directory);
    return true;
}

static const struct option options[] = {
    {"source-dir", "DIR", "where to look for source files that are not where the profile says"},
    {0},
};

const struct command function_command = {
    .name = "function",
    .arguments = "RUN FUNCTION",
    .summary = "show a function's costs, callers, callees and hot lines",
    .details = "FUNCTION is a name, a key or NAME@FILE; namesakes are added up. CSV and TSV hold only the "
               "costs; JSON also has callers, callees and lines.",
    .examples = "profdb function latest main.parse --source-dir ~/src/app",
    .options = {options, SCOPE_OPTIONS},
    .report = show_function,
};
