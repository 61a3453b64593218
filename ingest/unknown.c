#include "ingest/unknown.h"

#include "ingest/input/json.h"
#include "ingest/input/log.h"
#include "ingest/reader.h"
#include "schema/support/array.h"
#include "schema/support/text.h"

#define MARK(at, literal) at, literal, sizeof(literal) - 1
#define UNPACK(command)                                                                                      \
    "gzip and zstd are read as they are; for this, run: " command " FILE | profdb import -"

static const struct {
    size_t at;
    const char *bytes;
    size_t size;
    const char *what, *hint;
} signatures[] = {
    {MARK(0, "\3757zXZ\0"), "compressed with xz", UNPACK("xz -dc")},
    {MARK(0, "\x5d\0\0\x80\0"), "compressed with lzma", UNPACK("xz -dc")},
    {MARK(4, "1AY&SY"), "compressed with bzip2", UNPACK("bzip2 -dc")},
    {MARK(0, "\x04\x22\x4d\x18"), "compressed with LZ4", UNPACK("lz4 -dc")},
    {MARK(0, "\x02\x21\x4c\x18"), "compressed with LZ4", UNPACK("lz4 -dc")},
    {MARK(0, "LZIP\1"), "compressed with lzip", UNPACK("lzip -dc")},
    {MARK(0, "\x1f\x9d"), "packed with compress", UNPACK("gzip -dc")},
    {MARK(0, "PK\3\4"), "a zip archive", "unpack it with unzip, and import the directory"},
    {MARK(0, "7z\xbc\xaf\x27\x1c"), "a 7-Zip archive", "unpack it with '7z x', and import the directory"},
    {MARK(257, "ustar"), "a tar archive", "unpack it with 'tar xf', and import the directory"},
    {MARK(0, "SQLite format 3"), "a database, not a profile",
     "name a warehouse with --db, or bring its runs in with 'profdb merge'"},
};

#define PRINTED(tool) "the table that " tool " prints, which is rounded"

/* What a tool writes besides the file that is wanted. A mark may come after the program's own output. */
static const struct {
    const char *mark, *what, *hint;
} by_products[] = {
    {"ncalls  tottime  percall  cumtime  percall filename:lineno(function)",
     PRINTED("cProfile") " and has no callers",
     "write a dump with 'python -m cProfile -o FILE', and import that"},
    {" CPU   Iterations", PRINTED("Google Benchmark"), "record with --benchmark_out=FILE, and import that"},
    {"name,iterations,real_time,cpu_time,time_unit", "Google Benchmark's CSV",
     "record with --benchmark_out=FILE --benchmark_out_format=json, and import that"},
    {"# JMH version: ", PRINTED("JMH"), "record with '-rf json -rff FILE', and import that"},
    {"\"Benchmark\",\"Mode\",\"Threads\"", "JMH's CSV", "record with '-rf json -rff FILE', and import that"},
    {"Name (time in ", PRINTED("pytest-benchmark"), "record with '--benchmark-json FILE', and import that"},
    {"Time (mean \xc2\xb1 ", PRINTED("hyperfine"), "record with '--export-json FILE', and import that"},
    {"command,mean,stddev,median,user", "hyperfine's CSV",
     "record with '--export-json FILE', and import that"},
    {"{\"sampling_mode\":", "one of Criterion's private files, which does not name its benchmark",
     "import what 'cargo bench 2>&1' prints, or the raw.csv of the feature csv_output"},
};

bool check_not_foreign(struct input *in, struct error *err)
{
    struct span head = input_head(in);
    struct where at = input_where(in);
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (head.size >= signatures[i].at + signatures[i].size &&
            memcmp(head.data + signatures[i].at, signatures[i].bytes, signatures[i].size) == 0)
            return fail_at(err, at, signatures[i].hint, "this is %s", signatures[i].what);
    if (json_has(head, "snapshot.meta"))
        return fail_at(err, at, "record one with node --heap-prof",
                       "this is a heap snapshot, not a heap profile");
    for (size_t i = 0; i < COUNT_OF(by_products); i++)
        if (span_contains(head, by_products[i].mark))
            return fail_at(err, at, by_products[i].hint, "this is %s", by_products[i].what);
    return true;
}

static bool starts_like_json(struct span text)
{
    text = span_trim_left(text);
    span_skip(&text, "[");
    return span_starts(span_trim_left(text), "{");
}

static bool is_logged_json(struct span head)
{
    struct buffer scratch = {0};
    struct span line = {0};
    span_next_line(&head, &line);
    struct span clean = log_clean(line, &scratch);
    bool is_json = clean.size < line.size && (span_starts(clean, "{") || span_starts(clean, "["));
    buffer_free(&scratch);
    return is_json;
}

/* Fails if it can tell why no reader knows a file that has JSON in it. */
static bool check_json(struct input *in, struct error *err)
{
    static const char *const starts[] = {"\n[", "\n{"};
    struct span head = input_head(in), before, after;
    if (starts_like_json(head))
        return json_check(in, err);
    if (is_logged_json(head))
        return fail_at(err, ((struct where){input_where(in).file, 1, -1}),
                       "import the file that the program wrote, not a copy from a log",
                       "this is JSON with a time before each line, or with colour codes");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_split(head, starts[i], &before, &after) &&
            reader_recognise(span_tail(head, before.size), BID_CERTAIN))
            return fail_at(err, where_offset(input_where(in).file, (int64_t)before.size + 1),
                           "remove all but the JSON", "a JSON profile starts here, after other text");
    return true;
}

static bool looks_like_table(struct span head)
{
    struct span line;
    return span_next_line(&head, &line) && text_is_clean(line) && !span_contains(line, "{") &&
           !span_starts(line, "[") &&
           (span_contains(line, ",") || span_contains(line, ";") || span_contains(line, "\t"));
}

bool fail_unknown(struct input *in, struct error *err)
{
    struct span head = input_head(in);
    struct where at = input_where(in);
    if (!span_trim(head).size)
        return fail_at(err, at, "check that the profiler ran to its end", "the file is empty");
    if (!check_json(in, err))
        return false;
    const char *nul = memchr(head.data, 0, head.size);
    if (nul && looks_like_table(head))
        return fail_at(err, where_offset(at.file, nul - head.data),
                       "remove it, or save the file again as UTF-8 text",
                       "this starts like a table, but has a NUL byte");
    if (looks_like_table(head))
        return fail_at(err, at,
                       "a CSV profile has a 'function' or 'stack' column and one of costs, and results have "
                       "'name', 'unit' and 'value'; "
                       "'profdb help formats' lists the other formats",
                       "this is not a profile in a known format");
    return fail_at(err, at,
                   "'profdb help formats' lists those that are; --from FORMAT says why one does not fit",
                   "this is not a profile in a known format");
}
