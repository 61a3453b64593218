#include "schema/support/text.h"

#include <ctype.h>
#include <stdio.h>

size_t text_decode(struct span text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (!text.size || (bytes[0] >= 0x80 && bytes[0] < 0xc0) || bytes[0] >= 0xf8)
        return 0;
    size_t size = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (size > text.size)
        return 0;
    uint32_t code = size == 1 ? bytes[0] : bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < smallest[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return 0;
    if (code_point)
        *code_point = code;
    return size;
}

static size_t clean_prefix(struct span text)
{
    size_t done = 0;
    while (done < text.size && text.data[done]) {
        size_t size = (unsigned char)text.data[done] < 0x80 ? 1 : text_decode(span_tail(text, done), NULL);
        if (!size)
            break;
        done += size;
    }
    return done;
}

bool text_is_clean(struct span text)
{
    return clean_prefix(text) == text.size;
}

void text_add_clean(struct buffer *out, struct span text)
{
    while (text.size) {
        size_t size = clean_prefix(text);
        buffer_add(out, span_head(text, size));
        if (size < text.size)
            buffer_format(out, "\\x%02x", (unsigned char)text.data[size++]);
        text = span_tail(text, size);
    }
}

void text_add_json(struct buffer *out, struct span text)
{
    buffer_add_char(out, '"');
    while (text.size) {
        size_t plain = 0;
        while (plain < text.size && text.data[plain] >= ' ' && text.data[plain] < 0x7f &&
               text.data[plain] != '"' && text.data[plain] != '\\')
            plain++;
        buffer_add(out, span_head(text, plain));
        text = span_tail(text, plain);
        if (!text.size)
            break;
        uint32_t code = 0;
        size_t size = text_decode(text, &code);
        if (!code)
            buffer_format(out, "\\\\x%02x", (unsigned char)text.data[0]);
        else if (code == '"' || code == '\\')
            buffer_format(out, "\\%c", (char)code);
        else if (code < 0xa0) /* Control characters, which a terminal would obey. */
            buffer_format(out, "\\u%04x", code);
        else
            buffer_add(out, span_head(text, size));
        text = span_tail(text, size ? size : 1);
    }
    buffer_add_char(out, '"');
}

enum { LONGEST_NAME = sizeof((struct nearest *)0)->best - 1 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

static bool holds_caseless(struct span text, const char *part)
{
    for (size_t size = strlen(part); text.size >= size; text = span_tail(text, 1))
        if (span_is_caseless(span_head(text, size), part))
            return true;
    return false;
}

void nearest_offer(struct nearest *nearest, struct span candidate)
{
    struct span typed = span_of(nearest->typed);
    if (!typed.size || !candidate.size || typed.size > LONGEST_NAME || candidate.size > LONGEST_NAME)
        return;

    /* A slip of one or two keys comes first, then a name that holds what was typed, then larger slips. */
    size_t edits = edit_distance(typed, candidate), distance = edits * 1000;
    if (edits > 2 && typed.size >= 3 && holds_caseless(candidate, nearest->typed))
        distance = 2000 + candidate.size;
    else if (edits > (typed.size + 2) / 3)
        return;
    if (!nearest->best[0] || distance < nearest->distance) {
        snprintf(nearest->best, sizeof nearest->best, "%.*s", (int)candidate.size, candidate.data);
        nearest->distance = distance;
    }
}

void nearest_hint(const struct nearest *nearest, struct error *err)
{
    if (nearest->best[0])
        error_hint(err, "did you mean '%s'?%s%s", nearest->best, err->hint[0] ? " Otherwise, " : "",
                   err->hint);
}
