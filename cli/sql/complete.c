/* What Tab offers at the prompt. */
#include "cli/sql/shell.h"

#include "query/sql_mistakes.h"
#include "schema/support/interner.h"
#include "schema/support/text.h"

#include <strings.h>

struct offers {
    struct span typed;
    struct interner names;
};

static void offer(struct offers *offers, struct span name)
{
    bool is_plain = text_is_clean(name);
    for (size_t i = 0; i < name.size; i++)
        is_plain &= (unsigned char)name.data[i] > ' ';
    if (is_plain && name.size >= offers->typed.size &&
        strncasecmp(name.data, offers->typed.data, offers->typed.size) == 0)
        interner_add(&offers->names, name);
}

static void offer_known(struct offers *offers, sqlite3 *db, bool wants_functions)
{
    struct error ignored;
    bool ok = true;
    sqlite3_stmt *row = sql_prepare(db, known_names_sql, NULL, &ignored);
    while (sql_next(row, &ok, &ignored))
        if (span_is(value_as_span(sql_column(row, 1)), "function") == wants_functions)
            offer(offers, value_as_span(sql_column(row, 0)));
    sqlite3_finalize(row);
}

static void offer_keywords(struct offers *offers)
{
    const char *keyword;
    for (int i = 0, size; sqlite3_keyword_name(i, &keyword, &size) == SQLITE_OK; i++)
        offer(offers, (struct span){keyword, (size_t)size});
}

static int compare_names(const void *left, const void *right)
{
    return span_compare(*(const struct span *)left, *(const struct span *)right);
}

/* SQLite's hundreds of functions and keywords would crowd out the warehouse's names, so they come only when
 * none of those fits. */
void shell_completions(sqlite3 *db, struct span typed, struct buffer *out)
{
    struct offers offers = {typed};
    bool is_in_capitals = typed.size && typed.data[0] >= 'A' && typed.data[0] <= 'Z';
    for (struct span rest = span_of(shell_commands), command; typed.size && span_next_word(&rest, &command);)
        offer(&offers, command);
    if (is_in_capitals)
        offer_keywords(&offers);
    if (!offers.names.strings.count)
        offer_known(&offers, db, false);
    if (!offers.names.strings.count)
        offer_known(&offers, db, true);
    if (!offers.names.strings.count)
        offer_keywords(&offers);
    array_sort(&offers.names.strings, compare_names);
    for (size_t i = 0; i < offers.names.strings.count; i++)
        buffer_format(out, "%s\n", offers.names.strings.items[i].data);
    interner_free(&offers.names);
}
