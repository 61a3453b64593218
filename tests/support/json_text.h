/* JSON for tests, written with ' in the place of ". */
#ifndef TESTS_SUPPORT_JSON_TEXT_H
#define TESTS_SUPPORT_JSON_TEXT_H

#include "tests/support/harness.h"

static inline char *with_double_quotes(char *text)
{
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

/* These take a format and its arguments. */
#define json_text(w, ...) with_double_quotes(text_of(w, __VA_ARGS__))
#define import_json(w, ...) import_text(w, json_text(w, __VA_ARGS__))
#define assert_json_refused(w, part, ...) assert_refused(w, span_of(json_text(w, __VA_ARGS__)), part)

#endif
