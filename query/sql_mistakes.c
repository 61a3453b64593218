#include "query/sql_mistakes.h"

#include "schema/support/text.h"

#include <ctype.h>
#include <stdio.h>

const char known_names_sql[] = {
#include "query/known_names.sql.inc"
};

enum { SHOWN_BEFORE = 60, SHOWN_AFTER = 40 };

#define SCHEMA_HINT "profdb sql .tables lists the tables, and profdb sql '.schema NAME' their columns"

/* ---- Tokens ---- */

static const char *skip_space(const char *text)
{
    for (;;) {
        if (is_blank(*text) || *text == '\f') {
            text++;
        } else if (text[0] == '-' && text[1] == '-') {
            text += strcspn(text, "\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : strchr(text, 0);
        } else {
            return text;
        }
    }
}

const char *sql_skip_blanks(const char *text)
{
    while (*(text = skip_space(text)) == ';')
        text++;
    return text;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (c & 0x80);
}

/* A word, a parameter, something in quotes, or else one character. False at the statement's end. */
static bool next_token(const char **at, struct span *token)
{
    const char *start = skip_space(*at), *end = start + 1;
    if (!*start || *start == ';')
        return false;
    if (strchr("'\"`", *start)) {
        end += strcspn(end, (char[]){*start, 0});
        end += *end != 0;
    } else if (is_in_word(*start) || strchr(":@$?", *start)) {
        while (is_in_word(*end))
            end++;
    }
    *token = (struct span){start, (size_t)(end - start)};
    *at = end;
    return true;
}

/* Where the statement first has the name, or NULL. */
static const char *find_word(const char *statement, const char *name)
{
    for (struct span token; next_token(&statement, &token);) {
        struct span bare = token;
        if (span_skip(&bare, "\""))
            span_chop(&bare, "\"");
        if (span_is_caseless(bare, name))
            return token.data;
    }
    return NULL;
}

/* ---- The place ---- */

static bool continues_character(char c)
{
    return (c & 0xc0) == 0x80;
}

void sql_point_at(struct sql_place place, const char *at, struct error *err)
{
    const char *line = place.text;
    int64_t number = 1;
    for (const char *c = place.text; c < at; c++)
        if (*c == '\n')
            line = c + 1, number++;
    const char *from = at - line > SHOWN_BEFORE ? at - SHOWN_BEFORE : line, *end = at + strcspn(at, "\r\n");
    const char *to = end - at > SHOWN_AFTER ? at + SHOWN_AFTER : end;
    while (from < at && continues_character(*from))
        from++;
    while (to > at && continues_character(*to))
        to--;
    char shown[SHOWN_BEFORE + SHOWN_AFTER + 1] = {0}, where[512] = "";
    int column = from > line ? 3 : 0;
    for (const char *c = from; c < to; c++) {
        shown[c - from] = (char)((unsigned char)*c < ' ' ? ' ' : *c);
        column += c < at && !continues_character(*c);
    }
    if (place.file)
        snprintf(where, sizeof where, "%s:%lld: ", place.file, (long long)number);
    else if (strchr(place.text, '\n') && (number > 1 || *sql_skip_blanks(end)))
        snprintf(where, sizeof where, "line %lld: ", (long long)number);
    error_prefix(err, "%s", where);
    err->message[sizeof err->message / 2] = 0; /* The rest is for the lines below. */
    error_add_line(err, "%s%s%s", from > line ? "..." : "", shown, to < end ? "..." : "");
    error_add_line(err, "%*s^", column, "");
}

/* ---- What was meant ---- */

/* Offers the known names of a kind; of columns, only those of tables that the statement names. `owners` gets
 * the other tables that have the very column. */
static void offer_known(sqlite3 *db, const char *statement, const char *kind, struct nearest *nearest,
                        struct buffer *owners)
{
    struct error ignored;
    bool ok = true;
    sqlite3_stmt *row = sql_prepare(db, known_names_sql, NULL, &ignored);
    while (sql_next(row, &ok, &ignored)) {
        struct span name = value_as_span(sql_column(row, 0)), owner = value_as_span(sql_column(row, 2));
        if (!span_is(value_as_span(sql_column(row, 1)), kind))
            continue;
        if (owner.size && span_is_caseless(name, nearest->typed))
            buffer_format(owners, "%s%s", owners->size ? ", " : "", owner.data);
        else if (!owner.size || find_word(statement, owner.data))
            nearest_offer(nearest, name);
    }
    sqlite3_finalize(row);
}

/* The names that the statement gives: those after AS, WITH and RECURSIVE, and those before "AS (". */
static void offer_own(const char *statement, struct nearest *nearest)
{
    struct span before = {0}, last = {0};
    for (struct span token; next_token(&statement, &token); before = last, last = token) {
        bool follows_as = span_is_caseless(last, "as");
        struct span name = follows_as && span_is(token, "(") ? before : token;
        if ((follows_as || span_is_caseless(last, "with") || span_is_caseless(last, "recursive")) &&
            name.size && is_in_word(name.data[0]) && !sqlite3_keyword_check(name.data, (int)name.size) &&
            !span_is_caseless(name, nearest->typed))
            nearest_offer(nearest, name);
    }
}

/* Gives where the name stands, if SQLite has not. */
static const char *explain_name(sqlite3 *db, const char *statement, const char *kind, struct span name,
                                const char *at, struct error *err)
{
    char typed[128];
    struct span qualifier;
    struct buffer owners = {0};
    span_split_last(name, ".", &qualifier, &name);
    snprintf(typed, sizeof typed, "%.*s", SPAN_SHOWN(name));
    struct nearest nearest = {.typed = typed};
    at = at ? at : find_word(statement, typed);
    offer_known(db, statement, kind, &nearest, &owners);
    if (strcmp(kind, "function") == 0)
        error_hint(err, "'profdb sql --help' lists the functions that profdb adds to SQLite's");
    else
        offer_own(statement, &nearest);
    if (owners.size)
        error_hint(err, "%s is a column of %s", typed, buffer_text(&owners));
    else if (at && *at == '"' && strcmp(kind, "column") == 0)
        error_hint(err, "double quotes make a name; a text goes in single quotes");
    nearest_hint(&nearest, err);
    buffer_free(&owners);
    return at;
}

static bool suggest_keyword(struct span word, struct error *err)
{
    char typed[32] = {0};
    if (word.size < 3 || word.size >= sizeof typed || sqlite3_keyword_check(word.data, (int)word.size))
        return false;
    for (size_t i = 0; i < word.size; i++)
        typed[i] = (char)toupper((unsigned char)word.data[i]);
    struct nearest nearest = {.typed = typed};
    for (struct span
             rest = span_of(
                 "SELECT FROM WHERE GROUP ORDER HAVING LIMIT JOIN USING UNION DISTINCT WITH RECURSIVE "
                 "BETWEEN LIKE DESC CREATE TABLE INSERT UPDATE DELETE VALUES PARTITION"),
             keyword;
         span_next_word(&rest, &keyword);)
        nearest_offer(&nearest, keyword);
    if (nearest.best[0])
        error_hint(err, "did you mean %s for '%.*s'?", nearest.best, SPAN_SHOWN(word));
    return nearest.best[0];
}

/* A mistyped keyword passes for a name, so the parser often stumbles one word later. */
static void explain_syntax(const char *statement, const char *at, struct error *err)
{
    struct span last = {0}, token = {0};
    while (next_token(&statement, &token) && token.data < at)
        last = token;
    if (!suggest_keyword(token, err) && !suggest_keyword(last, err))
        error_hint(err, "look just before the mark for a missing or extra comma, quote or bracket");
}

static const char *end_of_statement(const char *statement)
{
    for (struct span token; next_token(&statement, &token);)
        continue;
    return statement;
}

void sql_explain_mistake(sqlite3 *db, struct sql_place place, struct error *err)
{
    int offset = place.end ? -1 : sqlite3_error_offset(db);
    const char *at = offset >= 0 && (size_t)offset <= strlen(place.start) ? place.start + offset : NULL;
    (void)fail(err,
               place.end ? "the statement is well formed, and failed on the values that it met" : SCHEMA_HINT,
               "%s", sqlite3_errmsg(db));
    struct span message = span_of(err->message);
    if (span_skip(&message, "no such column: ")) {
        /* Since 3.46, SQLite repeats a name's double quotes and asks whether a text was meant. */
        if (span_chop(&message, "\" - should this be a string literal in single-quotes?") &&
            span_skip(&message, "\"")) {
            (void)fail(err, err->hint, "no such column: %.*s", (int)message.size, message.data);
            message = span_tail(span_of(err->message), strlen("no such column: "));
        }
        at = explain_name(db, place.start, "column", message, at, err);
    } else if (span_skip(&message, "no such table: ")) {
        at = explain_name(db, place.start, "table", message, at, err);
    } else if (span_skip(&message, "no such function: ")) {
        at = explain_name(db, place.start, "function", message, at, err);
    } else if (span_skip(&message, "ambiguous column name: ")) {
        error_hint(err, "put its table's name before it: TABLE.%.*s", SPAN_SHOWN(message));
    } else if (span_is(message, "incomplete input") || span_starts(message, "unrecognized token")) {
        error_hint(err, "finish the statement, and close its quotes and brackets");
        at = at ? at : end_of_statement(place.start);
    } else if (at && span_ends(message, "syntax error")) {
        explain_syntax(place.start, at, err);
    } else if (span_is(message, "integer overflow")) {
        error_hint(err, "total() adds up in floating point, where sum() overflows");
    } else if (strstr(sqlite3_errmsg(db), SQL_HINT_MARK)) {
        sql_explain(db, err); /* One of profdb's functions has given a remedy of its own. */
    }
    sql_point_at(place, at ? at : place.start, err);
}

void sql_explain_parameter(const char *name, const struct param *given, struct sql_place place,
                           struct error *err)
{
    struct nearest nearest = {.typed = name ? name + 1 : ""};
    (void)fail(err, "name it, as in :run, and give --param run=VALUE", "the parameter %s has no value",
               name ? name : "?");
    if (name)
        error_hint(err, "give it one with --param %s=VALUE", name + 1);
    for (; name && given && given->name; given++)
        nearest_offer(&nearest, span_of(given->name));
    nearest_hint(&nearest, err);
    const char *at = find_word(place.start, name ? name : "?");
    sql_point_at(place, at ? at : place.start, err);
}
