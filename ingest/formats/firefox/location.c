/* The Gecko format has no table of functions: a frame's location text holds the name, the file or library,
 * and the line. */
#include "ingest/formats/firefox/document.h"

/* Takes `opening`, digits and `closing` from the end of the text, if all are there. */
static bool chop_number(struct span *text, const char *opening, const char *closing, int64_t *number)
{
    struct span rest = *text;
    if (!span_chop(&rest, closing))
        return false;
    size_t start = rest.size;
    while (start && is_digit(rest.data[start - 1]))
        start--;
    struct span digits = span_tail(rest, start);
    rest.size = start;
    if (!span_chop(&rest, opening) || !span_integer(digits, number))
        return false;
    *text = rest;
    return true;
}

/* "NAME (in LIBRARY)", which " + 123" or " (FILE:LINE)" may follow. */
static bool parse_native(struct span location, struct function_spec *spec)
{
    struct span name, rest, library;
    if (!span_split_last(location, " (in ", &name, &rest) || !span_split(rest, ")", &library, &rest))
        return false;
    struct span offset = rest;
    if (rest.size && !(span_skip(&offset, " + ") && span_is_digits(offset)) &&
        !(span_starts(rest, " (") && span_ends(rest, ")") && span_contains(rest, ":")))
        return false;
    span_skip(&name, "non-virtual thunk to ");
    *spec = (struct function_spec){name, .module = library};
    return true;
}

/* "URL:LINE" or "URL:LINE:COLUMN". */
static bool parse_position(struct span text, struct function_spec *spec)
{
    struct span redirected;
    int64_t line;
    if (!chop_number(&text, ":", "", &line) || !text.size)
        return false;
    struct span shorter = text;
    if (chop_number(&shorter, ":", "", &spec->line) && shorter.size)
        text = shorter;
    else
        spec->line = line;
    span_split_last(text, " -> ", &redirected, &text);
    spec->file = text;
    return true;
}

/* "NAME (POSITION)" or "POSITION", which "[SOURCE]" may follow. */
static bool parse_script(struct span location, struct function_spec *spec)
{
    struct span position;
    int64_t source;
    chop_number(&location, "[", "]", &source);
    if (!span_chop(&location, ")"))
        return parse_position(location, spec);
    return span_split_last(location, " (", &spec->name, &position) && parse_position(position, spec);
}

struct function_spec firefox_location(struct span location, struct buffer *scratch)
{
    struct function_spec spec = {0};
    if (parse_native(location, &spec))
        return spec;
    if (!parse_script(location, &spec))
        return (struct function_spec){location};
    if (!spec.name.size) {
        scratch->size = 0;
        buffer_add_text(scratch, "(root scope) ");
        buffer_add(scratch, spec.file);
        spec.name = buffer_span(scratch);
    }
    return spec;
}
