#include "schema/names.h"

#include "schema/sql.h"
#include "schema/support/array.h"

#include <ctype.h>

/* ---- Keys of functions ---- */

static size_t count_leading(struct span text, bool (*fits)(char))
{
    size_t count = 0;
    while (count < text.size && fits(text.data[count]))
        count++;
    return count;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Removes ".WORD.NUMBER", which compilers add to a copy or a part of a function. */
static bool chop_numbered(struct span *name)
{
    static const char *const words[] = {".isra",     ".constprop",   ".part",      ".cold",
                                        ".lto_priv", ".clone",       ".llvm",      ".__uniq",
                                        ".__part",   ".specialized", ".localalias"};
    struct span rest = *name;
    while (rest.size && is_digit(rest.data[rest.size - 1]))
        rest.size--;
    if (rest.size == name->size || !span_chop(&rest, "."))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (span_chop(&rest, words[i])) {
            *name = rest.size ? rest : *name;
            return rest.size > 0;
        }
    }
    return false;
}

static bool chop_suffix(struct span *name)
{
    struct span rest = *name, inside;
    if (chop_numbered(name))
        return true;
    /* What the demanglers of GCC and LLVM make of any suffix. */
    if ((span_ends(rest, "]") && span_split_last(rest, " [clone .", &rest, &inside) &&
         !span_contains(inside, " ")) ||
        (span_ends(rest, ")") && span_split_last(rest, ") (.", &rest, &inside) &&
         !span_contains(inside, " ") && ++rest.size)) {
        *name = rest;
        return true;
    }
    /* With no number it could be a function called "cold" in a package, unless a plain symbol
     * comes before. */
    if (!span_chop(&rest, ".cold") && !span_chop(&rest, ".localalias"))
        return false;
    while (chop_numbered(&rest))
        continue;
    if (!rest.size || (count_leading(rest, is_in_word) < rest.size && !span_starts(rest, "_Z")))
        return false;
    *name = rest;
    return true;
}

/* The size of a separator and the digits after it, or 0. */
static size_t numbered_part(struct span text, const char *separators)
{
    size_t digits = text.size && text.data[0] && strchr(separators, text.data[0])
                        ? count_leading(span_tail(text, 1), is_digit)
                        : 0;
    return digits && (digits + 1 == text.size || !is_in_word(text.data[digits + 1])) ? digits + 1 : 0;
}

/* The size of "0x" and an address above 4 GiB, or 0. Lower ones are offsets, which are the same in
 * each run. */
static size_t address(struct span text)
{
    if (!span_skip(&text, "0x"))
        return 0;
    size_t digits = count_leading(text, is_hex_digit), zeros = 0;
    while (zeros < digits && text.data[zeros] == '0')
        zeros++;
    return digits - zeros > 8 ? 2 + digits : 0;
}

/* The size of what the JVM adds to a hidden class's name, such as "+0x00007f8ae8007a08.1763344271", or 0. */
static size_t hidden_class(struct span text)
{
    struct span rest = span_tail(text, text.size > 0);
    if (!text.size || !strchr("+/.", text.data[0]) || !span_skip(&rest, "0x") ||
        count_leading(rest, is_hex_digit) != 16)
        return 0;
    rest = span_tail(rest, 16);
    return text.size - rest.size + numbered_part(rest, "./");
}

/* How much of `rest` drifts, given the text that comes `before` it. */
static size_t drifting_size(struct span before, struct span rest)
{
    struct span after = span_tail(rest, 1);
    size_t size = 0;
    switch (rest.data[0]) {
    case '$':
    case '+':
    case '/':
    case '.':
        if (span_ends(before, "$$Lambda") && (size = numbered_part(rest, "$/.")))
            return size;
        if (span_ends(before, "CGLIB$") && rest.data[0] == '$')
            return (size = count_leading(after, is_hex_digit)) ? 1 + size : 0;
        return before.size ? hidden_class(rest) : 0;
    case ':':
        return span_skip(&rest, "::h") && count_leading(rest, is_hex_digit) == 16 &&
                       count_leading(rest, is_in_word) == 16
                   ? 19
                   : 0;
    case '[': /* a Rust crate's disambiguator */
        size = count_leading(after, is_hex_digit);
        return size >= 12 && span_starts(span_tail(after, size), "]::") ? size + 2 : 0;
    default:
        return is_digit(rest.data[0]) && (span_ends(before, "$Proxy") ||
                                          (span_ends(before, "Accessor") && span_contains(before, "reflect")))
                   ? count_leading(rest, is_digit)
                   : 0;
    }
}

/* Masks the buffer's text from `start` on, where it stands: no mask is longer than what it hides. */
static void mask(struct buffer *out, size_t start)
{
    size_t kept = start;
    for (size_t at = start; at < out->size;) {
        char c = out->data[at];
        if (c > '[') {
            out->data[kept++] = out->data[at++];
            continue;
        }
        struct span before = {out->data + start, kept - start}, rest = {out->data + at, out->size - at};
        size_t size = c == '0' && !(before.size && isalnum((unsigned char)before.data[before.size - 1]))
                          ? address(rest)
                          : 0;
        if (size) {
            memcpy(out->data + kept, "0x?", 3);
            kept += 3;
        } else if (!(size = drifting_size(before, rest))) {
            out->data[kept++] = out->data[at++];
        }
        at += size;
    }
    out->size = kept;
}

void name_key(struct buffer *out, struct span name)
{
    size_t start = out->size;
    while (chop_suffix(&name))
        continue;
    name_demangle(out, name);
    mask(out, start);
}

static void key_of(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct buffer key = {0};
    struct value name = sql_argument(arguments[0]);
    name_key(&key, value_as_span(name));
    if (key.failed || (name.type == VALUE_TEXT && !name.text))
        sqlite3_result_error_nomem(context);
    else
        sql_result(context, value_span(buffer_span(&key)));
    buffer_free(&key);
}

int name_add_function(sqlite3 *db)
{
    return sqlite3_create_function(db, "key_of", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, key_of, NULL,
                                   NULL);
}

/* ---- Keys of modules ---- */

static bool is_separator(char c)
{
    return c == '-' || c == '.' || c == ' ';
}

static bool is_in_part(char c)
{
    return !is_separator(c);
}

/* A process id, a part of a version, or a hash. */
static bool drifts(struct span part)
{
    bool has_digit = false;
    for (size_t i = 0; i < part.size; i++)
        has_digit |= is_digit(part.data[i]);
    return span_is_digits(part) ||
           (has_digit && part.size >= 8 && count_leading(part, is_hex_digit) == part.size);
}

void name_module_key(struct buffer *out, struct span module)
{
    struct span rest = span_base_name(module);
    span_chop(&rest, " (deleted)");
    for (size_t separator = 0; rest.size; separator = 1) {
        struct span part = span_tail(rest, separator);
        part.size = count_leading(part, is_in_part);
        if (!separator || !drifts(part))
            buffer_add(out, span_head(rest, separator + part.size));
        rest = span_tail(rest, separator + part.size);
    }
}

static bool is_name_at(struct span typed, struct span name, struct span package)
{
    if (typed.size < name.size || !span_equal(span_head(typed, name.size), name))
        return span_chop(&typed, "*") && typed.size <= name.size &&
               span_equal(typed, span_head(name, typed.size));
    typed = span_tail(typed, name.size);
    return !typed.size || span_is(typed, "*") || (span_skip(&typed, "@") && span_equal(typed, package));
}

bool name_is_of_case(struct span typed, struct span name, struct span package)
{
    return is_name_at(typed, name, package) ||
           (span_skip(&typed, "Benchmark") && is_name_at(typed, name, package));
}
