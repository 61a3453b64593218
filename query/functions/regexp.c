/* `text REGEXP pattern`, in PCRE2's syntax. */
#include "query/functions/functions.h"

#include "schema/support/regex.h"

static void release(void *regex)
{
    regex_free(regex);
}

static void regexp(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL || sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    const char *pattern = (const char *)sqlite3_value_text(arguments[0]),
               *text = (const char *)sqlite3_value_text(arguments[1]);
    if (!pattern || !text) {
        sqlite3_result_error_nomem(context);
        return;
    }
    struct error err;
    struct regex *known = sqlite3_get_auxdata(context, 0),
                 *regex = known ? known : regex_compile(span_of(pattern), &err);
    bool matches;
    if (regex && regex_match(regex, span_of(text), &matches, &err))
        sqlite3_result_int(context, matches);
    else
        sqlite3_result_error(context, err.message, -1);
    if (regex && !known)
        sqlite3_set_auxdata(context, 0, regex, release);
}

int add_regexp(sqlite3 *db)
{
    return sqlite3_create_function(db, "regexp", 2, FUNCTION_FLAGS | SQLITE_DETERMINISTIC, NULL, regexp, NULL,
                                   NULL);
}
