#include "query/source/parts.h"

enum { MOST_LEVELS = 32, TAB_WIDTH = 8, LONGEST_HEAD = 400 };

#define FUNCTION_WORDS "def defp func fn fun function sub subroutine SUBROUTINE FUNCTION proc"
#define TYPE_WORDS "class interface namespace impl trait module defmodule object mod type record"
#define C_TYPE_WORDS "struct union enum"

struct open_part {
    size_t index, indent;
    bool lacks_head; /* So far it is only a decorator, an attribute or a return type. */
};

struct scan {
    const struct language *language;
    struct interner *names;
    struct source_parts *parts;
    struct open_part open[MOST_LEVELS];
    size_t depth;
    uint32_t line, last_code;
    const char *closer; /* what ends the comment or the string that the line is in */
    bool is_in_macro;
};

struct head {
    struct span name;
    enum part_kind kind;
    bool has_keyword, is_definition;
};

static size_t find_any(struct span text, const char *signs)
{
    size_t at = 0;
    while (at < text.size && !strchr(signs, text.data[at]))
        at++;
    return at;
}

/* What follows a keyword: Go's receiver and Rust's parameters are passed over, and so is `self.` or
 * `Table:`. */
static struct span name_after(struct span rest)
{
    struct span name = {0}, skipped;
    rest = span_trim_left(rest);
    if (span_starts(rest, "(") || span_starts(rest, "<"))
        span_split(rest, rest.data[0] == '(' ? ")" : ">", &skipped, &rest);
    while (next_identifier(&rest, &name) && rest.size > 1 && strchr(".:", rest.data[0]) &&
           is_name_char(rest.data[1]))
        continue;
    return name;
}

static struct head read_head(struct span code)
{
    if (span_is(code, "var (") || span_is(code, "const (") || span_is(code, "type (") ||
        span_starts(code, "enum {"))
        return (struct head){.kind = PART_TYPE, true, true};
    code = span_head(code, code.size < LONGEST_HEAD ? code.size : LONGEST_HEAD);
    size_t stop = find_any(code, "(={;\"/#");
    struct span start = span_head(code, stop), rest = start, word, tail = span_tail(code, stop);
    bool is_call = span_starts(tail, "("), is_arrow = span_split(start, "<-", &start, &word);
    while (!is_arrow && next_identifier(&rest, &word)) {
        bool is_function = span_is_among(word, FUNCTION_WORDS) && (rest.size || span_starts(code, "func ")) &&
                           !span_starts(rest, ".");
        bool is_c_type =
            span_is_among(word, C_TYPE_WORDS) && (tail.size ? tail.data[0] == '{' : !span_ends(code, "*"));
        bool is_type = is_c_type || (rest.size > 1 && span_is_among(word, TYPE_WORDS));
        if (!is_function && !is_type)
            continue;
        size_t at = (size_t)(word.data - code.data);
        struct span name = name_after(span_tail(code, at + word.size));
        return (struct head){name.size ? name : source_name_of(span_head(code, at)),
                             is_function ? PART_FUNCTION : PART_TYPE, !is_c_type || tail.size, true};
    }
    if (!is_call) /* const LIMIT: usize = 9 */
        span_split(start, ": ", &start, &word);
    bool is_assigned = is_arrow || span_starts(tail, "=");
    bool has_body = is_assigned && (span_contains(code, "function") || span_contains(tail, "=>"));
    return (struct head){span_skip(&start, "var ") ? name_after(start) : source_name_of(start),
                         has_body || (is_call && !is_arrow) ? PART_FUNCTION : PART_DATA, has_body,
                         is_assigned || (is_call && !span_ends(code, ";"))};
}

static struct source_part *top_part(const struct scan *s)
{
    return s->depth ? &s->parts->items[s->open[s->depth - 1].index] : NULL;
}

static bool name_part(struct scan *s, struct head head)
{
    struct source_part *part = top_part(s);
    part->kind = head.kind;
    part->name = head.name.size ? interner_add(s->names, head.name) : 0;
    return part->name || !head.name.size;
}

static bool open_part(struct scan *s, size_t indent, struct head head, bool lacks_head)
{
    struct source_part part = {0, s->line, s->line, s->depth ? (uint32_t)s->open[s->depth - 1].index + 1 : 0};
    s->open[s->depth++] = (struct open_part){s->parts->count, indent, lacks_head};
    return array_add(s->parts, part) ? name_part(s, head) : (s->depth--, false);
}

static void close_part(struct scan *s, uint32_t last)
{
    struct source_part *part = top_part(s);
    part->last = last;
    /* Macros that came after its last line of code, while it was still open, are not within it. */
    for (struct source_part *later = s->parts->items + s->parts->count - 1;
         later > part && later->first > last; later--)
        later->parent = part->parent;
    s->depth--;
}

/* Whether a line belongs to the part above it, although it is not indented any further. */
static bool goes_on(const struct scan *s, struct span code)
{
    struct span rest = code, word;
    if (strchr("{})]:", code.data[0]) && !span_starts(code, ":-"))
        return true;
    return next_identifier(&rest, &word) && word.data == code.data &&
           (span_is_among(word, "end END where rescue ensure else contains") ||
            (s->language->has_braces && span_is(span_trim(rest), ":")));
}

static bool is_preamble(const struct scan *s, struct span code, size_t depth)
{
    return span_starts(code, "@") || span_starts(code, "#[") || span_starts(code, "template") ||
           (s->language->has_braces && !depth && find_any(code, "(={};\"") == code.size &&
            !read_head(code).has_keyword);
}

/* A definition of the preprocessor is a part wherever it stands, and its other lines are nobody's. */
static bool scan_directive(struct scan *s, struct span code)
{
    struct span rest = span_tail(code, 1), word;
    if (!next_identifier(&rest, &word) || !span_is(word, "define") || !next_identifier(&rest, &word) ||
        s->depth == MOST_LEVELS)
        return true;
    s->is_in_macro = true;
    return open_part(s, 0, (struct head){word, PART_MACRO}, false);
}

/* What is defined within a function counts as that function, unless a keyword announces it. This is asked of
 * most lines, so it is quick. */
static bool may_define_function(const struct scan *s, struct span code)
{
    return (span_skip(&code, s->language->has_braces ? "function " : "def ") || span_skip(&code, "async ") ||
            span_skip(&code, "fn ")) &&
           is_name_char(code.data[0]);
}

/* In `typedef struct { ... } name;` the name comes last. */
static bool scan_closer(struct scan *s, struct span code)
{
    struct span alias = top_part(s)->kind == PART_TYPE && span_ends(code, ";")
                            ? source_name_of(span_tail(code, 1))
                            : span_of("");
    bool ok = !alias.size || name_part(s, (struct head){alias, PART_TYPE});
    if (!span_ends(code, "{"))
        close_part(s, s->line);
    return ok;
}

static bool scan_code(struct scan *s, size_t indent, struct span code)
{
    struct open_part *top = s->depth ? &s->open[s->depth - 1] : NULL;
    if (top && top->lacks_head && top->indent == indent && !goes_on(s, code)) {
        top->lacks_head = is_preamble(s, code, s->depth - 1);
        return name_part(s, read_head(code));
    }
    bool is_continued = top && indent <= top->indent && goes_on(s, code);
    while (s->depth && indent < s->open[s->depth - 1].indent + !is_continued)
        close_part(s, s->last_code);
    const struct source_part *part = top_part(s);
    if (is_continued)
        return !part || code.data[0] != '}' || s->open[s->depth - 1].indent != indent || scan_closer(s, code);
    bool is_in_body = part && part->kind == PART_FUNCTION;
    if (is_in_body && !may_define_function(s, code))
        return true;
    struct head head = read_head(code);
    bool lacks_head = !is_in_body && is_preamble(s, code, s->depth);
    if ((part && !lacks_head && !(is_in_body ? head.has_keyword : head.is_definition)) ||
        s->depth == MOST_LEVELS)
        return true;
    if (!open_part(s, indent, head, lacks_head))
        return false;
    if (s->language->has_braces && span_ends(code, ";"))
        close_part(s, s->line);
    return true;
}

/* Notes where a comment or a string of several lines begins. */
static void look_for_opener(struct scan *s, struct span code)
{
    static const char *const quotes[] = {"\"\"\"", "'''", "`"};
    struct span before, after;
    if (s->language->comment[0] == '/' && span_starts(code, "/*") && !span_contains(code, "*/"))
        s->closer = "*/";
    for (size_t i = 0; !s->closer && i < COUNT_OF(quotes); i++)
        if ((i == 2) == s->language->has_braces && memchr(code.data, quotes[i][0], code.size) &&
            span_split(code, quotes[i], &before, &after) && !span_contains(after, quotes[i]) &&
            find_any(before, "\"'#/") == before.size)
            s->closer = quotes[i];
}

static bool scan_line(struct scan *s, struct span line)
{
    size_t indent = 0, blanks = 0;
    for (; blanks < line.size && is_blank(line.data[blanks]); blanks++)
        indent = line.data[blanks] == '\t' ? (indent / TAB_WIDTH + 1) * TAB_WIDTH : indent + 1;
    struct span code = span_trim_right(span_tail(line, blanks));
    bool ok = true;
    if (s->closer) {
        s->last_code = s->closer[0] == '*' ? s->last_code : s->line;
        s->closer = span_contains(code, s->closer) ? NULL : s->closer;
        return true;
    }
    if (!s->is_in_macro && s->language->comment[0] == '/' && span_starts(code, "#") &&
        !span_starts(code, "#[")) {
        ok = scan_directive(s, code);
    } else if (!s->is_in_macro) {
        bool is_code = !language_is_remark(s->language, code);
        ok = !is_code || scan_code(s, indent, code);
        s->last_code = is_code ? s->line : s->last_code;
        if (is_code || span_starts(code, "/*"))
            look_for_opener(s, code);
    }
    if (ok && s->is_in_macro && !span_ends(code, "\\")) {
        close_part(s, s->line);
        s->is_in_macro = false;
    }
    return ok;
}

bool parts_find(const struct language *language, struct span text, struct interner *names,
                struct source_parts *out)
{
    struct scan s = {language, names, out};
    bool ok = true;
    span_skip(&text, "\xef\xbb\xbf");
    for (struct span line; ok && language && span_next(&text, '\n', &line);) {
        s.line++;
        ok = scan_line(&s, line);
    }
    if (ok && s.is_in_macro)
        close_part(&s, s.line);
    while (ok && s.depth)
        close_part(&s, s.last_code);
    return ok;
}

const struct source_part *parts_at(const struct source_parts *parts, int64_t line)
{
    size_t low = 0, high = parts->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (parts->items[middle].first <= line)
            low = middle + 1;
        else
            high = middle;
    }
    while (low && (parts->items[low - 1].last < line || !parts->items[low - 1].name))
        low = parts->items[low - 1].parent;
    return low ? &parts->items[low - 1] : NULL;
}
