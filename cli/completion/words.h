/* The shell's quoting, both ways. Nothing is expanded or run. */
#ifndef CLI_COMPLETION_WORDS_H
#define CLI_COMPLETION_WORDS_H

#include "schema/support/array.h"
#include "schema/support/span.h"

#include <stdio.h>

/* The last word is the one being typed, and may be empty. */
struct words {
    ARRAY(const char *) list;
    char open_quote; /* in the last word, or 0 */
    /* The line ends with one, as when bash has inserted what names have in common. */
    bool has_open_backslash;
    char *text;
};

/* False for lack of memory. */
bool words_split(const char *line, struct words *out);
void words_free(struct words *words);

/* Writes the text so that bash, after the last word, reads it as it is. */
void words_write_ending(const struct words *words, struct span text, FILE *out);

#endif
