/* Regular expressions, in PCRE2's syntax. One expression serves one thread at a time. */
#ifndef SCHEMA_SUPPORT_REGEX_H
#define SCHEMA_SUPPORT_REGEX_H

#include "schema/support/buffer.h"

struct regex;

/* NULL with an error that quotes the pattern and gives the place. */
struct regex *regex_compile(struct span pattern, struct error *err);

/* Whether the expression matches anywhere in the text. False only if matching was given up. */
bool regex_match(struct regex *regex, struct span text, bool *matches, struct error *err);

/* Adds the text to `out` with every match replaced. $1 in the replacement stands for a group. As in sed, an
 * empty match that touches the match before it does not count. */
bool regex_replace(struct regex *regex, struct span text, struct span replacement, struct buffer *out,
                   struct error *err);

void regex_free(struct regex *regex);

#endif
