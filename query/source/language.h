/* What little must be known of a source file's language, and of the names in it. */
#ifndef QUERY_SOURCE_LANGUAGE_H
#define QUERY_SOURCE_LANGUAGE_H

#include "schema/support/span.h"

struct language {
    const char *suffixes; /* with blanks between them */
    const char *comment;  /* what starts one that ends with its line */
    bool has_braces;
};

/* NULL if the file is no source. Files that can use each other's definitions have the same one. */
const struct language *language_of(struct span path);

/* What else decides how a program performs. */
enum build_role { BUILD_NONE, BUILD_SETTINGS, BUILD_DEPENDENCIES };
enum build_role build_role_of(struct span path);

/* Whether a line, trimmed, is empty or looks like part of a comment. */
bool language_is_remark(const struct language *language, struct span line);

static inline bool is_name_char(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_' || c == '$' ||
           (unsigned char)c > 127;
}

/* Moves the next identifier of `rest` into `name`. False if there is none. */
bool next_identifier(struct span *rest, struct span *name);

/* What a profile's function is called where it is defined: `run` for "app::Job<T>::run(int) const". A closure
 * gives the function that holds it. */
struct span source_name_of(struct span key);

#endif
