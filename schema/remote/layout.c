#include "schema/remote/layout.h"

#include "schema/support/interner.h"
#include "schema/upkeep/run_edits.h"

#include <inttypes.h>
#include <stdio.h>

static const char layout_sql[] = {
#include "schema/remote/layout.sql.inc"
};

#define FOR_ALL "settings"
#define BENCHMARKS "benchmarks/"

enum { MOST_LETTERS = 40, HASH_DIGITS = 16 };

static bool is_plain(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z');
}

/* The letters are for people. The hash tells names apart on any file system, however long they are. */
const char *layout_folder(struct span benchmark, char folder[static FOLDER_SIZE])
{
    char letters[MOST_LETTERS + 2] = {0};
    size_t size = 0;
    for (size_t i = 0; i < benchmark.size && size < MOST_LETTERS; i++) {
        char c = benchmark.data[i];
        c = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
        if (is_plain(c))
            letters[size++] = c;
        else if (size && letters[size - 1] != '-')
            letters[size++] = '-';
    }
    if (size && letters[size - 1] != '-')
        letters[size] = '-';
    if (benchmark.size)
        snprintf(folder, FOLDER_SIZE, BENCHMARKS "%s%016" PRIx64, letters, hash_bytes(benchmark));
    else
        snprintf(folder, FOLDER_SIZE, FOR_ALL);
    return folder;
}

/* In a pattern, 9 is a digit, # a hexadecimal one in lower case, and * a digit or a small letter. */
static bool fits(struct span text, const char *pattern)
{
    if (text.size != strlen(pattern))
        return false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i], p = pattern[i];
        if (!(p == '9' ? is_digit(c) : p == '#' ? is_plain(c) && c <= 'f' : p == '*' ? is_plain(c) : c == p))
            return false;
    }
    return true;
}

#define HEX_8 "########"
#define HEX_32 HEX_8 HEX_8 HEX_8 HEX_8
#define SECOND "9999-99-99T99_99_99"
#define NOTE "********-999999-" SECOND "Z-"

static bool is_of_benchmark(struct span folder)
{
    if (!span_skip(&folder, BENCHMARKS) || folder.size < HASH_DIGITS ||
        folder.size > MOST_LETTERS + 1 + HASH_DIGITS)
        return false;
    for (size_t i = 0; i < folder.size; i++)
        if (!is_plain(folder.data[i]) && folder.data[i] != '-')
            return false;
    return true;
}

const char *layout_kind(struct span path, struct span *folder, struct span *name)
{
    static const struct {
        const char *part, *pattern, *kind;
    } names[] = {
        {"runs", SECOND "Z-" HEX_8 "-" HEX_32 "-" SECOND ".999Z-" HEX_8 ".run", "run"},
        {"edits", HEX_32 ".edit", "edit"},
        {"findings", NOTE HEX_8 ".finding", "finding"},
        {"findings", NOTE "fixed.finding", "finding"},
        {"findings", NOTE "withdrawn.finding", "finding"},
    };
    struct span above, part;
    if (!span_split_last(path, "/", &above, name) || !span_split_last(above, "/", folder, &part) ||
        !(is_of_benchmark(*folder) || (span_is(*folder, FOR_ALL) && span_is(part, "edits"))))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(part, names[i].part) && fits(*name, names[i].pattern))
            return names[i].kind;
    return NULL;
}

static void folder_of(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    char folder[FOLDER_SIZE];
    struct value benchmark = sql_argument(arguments[0]);
    (void)count;
    if (benchmark.type)
        sql_result(context, value_text(layout_folder(value_as_span(benchmark), folder)));
}

/* night_mark(commit, results, uid): what the runs of one night have alike. That is their commit; without one,
 * it is the results run that they are, or that their tag ties them to. */
static void night_mark(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    enum { DIGITS_OF_A_TIE = 12 };
    struct value commit = sql_argument(arguments[0]), results = sql_argument(arguments[1]);
    struct span text = value_as_span(commit.type    ? commit
                                     : results.type ? results
                                                    : sql_argument(arguments[2]));
    char mark[9];
    (void)count;
    text.size = commit.type || text.size < DIGITS_OF_A_TIE ? text.size : DIGITS_OF_A_TIE;
    snprintf(mark, sizeof mark, "%08" PRIx32, (uint32_t)hash_bytes(text));
    sql_result(context, value_text(mark));
}

bool layout_open(sqlite3 *db, struct error *err)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return sql_check_status(
               db, sqlite3_create_function(db, "folder_of", 1, flags, NULL, folder_of, NULL, NULL), err) &&
           sql_check_status(
               db, sqlite3_create_function(db, "night_mark", 3, flags, NULL, night_mark, NULL, NULL), err) &&
           edit_views_open(db, err) && sql_run(db, layout_sql, NULL, err);
}
