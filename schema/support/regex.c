#include "schema/support/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
};

static PCRE2_SPTR bytes_of(struct span text)
{
    return (PCRE2_SPTR)(text.data ? text.data : "");
}

static const char *explain(int status, char text[static 200])
{
    pcre2_get_error_message(status, (PCRE2_UCHAR *)text, 200);
    return text;
}

/* PCRE2 counts in bytes. */
static size_t characters_in(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += (text.data[i] & 0xc0) != 0x80;
    return count;
}

/* No JIT: in PCRE2 10.42 its \S, \D and \W miss characters beyond ASCII here, and long names overflow its
 * stack. */
struct regex *regex_compile(struct span pattern, struct error *err)
{
    struct regex *regex = calloc(1, sizeof *regex);
    int status = PCRE2_ERROR_HEAP_FAILED;
    size_t offset = 0;
    if (regex)
        regex->code = pcre2_compile(bytes_of(pattern), pattern.size, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                                    &status, &offset, NULL);
    if (regex && regex->code && (regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL)))
        return regex;
    char reason[200];
    if (status == PCRE2_ERROR_HEAP_FAILED || (regex && regex->code))
        (void)fail_memory(err);
    else
        (void)fail(err, "put a backslash before ( ) [ ] { } * + ? . to match the character itself",
                   "bad regular expression '%.*s': %s at character %zu", SPAN_SHOWN(pattern),
                   explain(status, reason), characters_in(span_head(pattern, offset)));
    regex_free(regex);
    return NULL;
}

/* Leaves the match, if there is one, in `regex->match`. */
static bool find(struct regex *regex, struct span text, size_t from, uint32_t options, bool *matches,
                 struct error *err)
{
    int status = pcre2_match(regex->code, bytes_of(text), text.size, from, options, regex->match, NULL);
    *matches = status >= 0;
    char reason[200];
    return status >= PCRE2_ERROR_NOMATCH ||
           fail(err, "simplify the expression: nested repeats such as (a+)+ are the usual cause",
                "the regular expression was given up on '%.*s': %s", SPAN_SHOWN(text),
                explain(status, reason));
}

bool regex_match(struct regex *regex, struct span text, bool *matches, struct error *err)
{
    return find(regex, text, 0, 0, matches, err);
}

/* For the match that `find` has left, with the same arguments. */
static bool add_replacement(struct regex *regex, struct span text, size_t from, uint32_t options,
                            struct span replacement, struct buffer *out, struct error *err)
{
    options |= PCRE2_SUBSTITUTE_MATCHED | PCRE2_SUBSTITUTE_REPLACEMENT_ONLY |
               PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    int status = PCRE2_ERROR_NOMEMORY;
    size_t size = replacement.size + 1;
    for (int attempt = 0; attempt < 2 && status == PCRE2_ERROR_NOMEMORY; attempt++) {
        if (!buffer_reserve(out, size))
            return fail_memory(err);
        status = pcre2_substitute(regex->code, bytes_of(text), text.size, from, options, regex->match, NULL,
                                  bytes_of(replacement), replacement.size,
                                  (PCRE2_UCHAR *)out->data + out->size, &size);
    }
    char reason[200];
    if (status == PCRE2_ERROR_NOMEMORY)
        return fail_memory(err);
    if (status < 0)
        return fail(err, "in the replacement, $1 is the first group and $$ is a dollar sign",
                    "cannot put '%.*s' into '%.*s': %s", SPAN_SHOWN(replacement), SPAN_SHOWN(text),
                    explain(status, reason));
    out->size += size;
    return true;
}

/* PCRE2's own global replacement would find (.*) a second time, in the nothing at the end of the text. */
bool regex_replace(struct regex *regex, struct span text, struct span replacement, struct buffer *out,
                   struct error *err)
{
    size_t done = 0;
    text = text.data ? text : span_of("");
    for (uint32_t options = 0;; options = PCRE2_NOTEMPTY_ATSTART) {
        bool matches;
        if (!find(regex, text, done, options, &matches, err))
            return false;
        const size_t *ends = pcre2_get_ovector_pointer(regex->match);
        buffer_add(out, span_tail(span_head(text, matches && ends[0] >= done ? ends[0] : text.size), done));
        if (!matches)
            return !out->failed || fail_memory(err);
        if (!add_replacement(regex, text, done, options, replacement, out, err))
            return false;
        done = ends[1];
    }
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex);
}
