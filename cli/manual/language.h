/* The languages that the reference is written in. Texts are plain, and each language escapes them. */
#ifndef CLI_MANUAL_LANGUAGE_H
#define CLI_MANUAL_LANGUAGE_H

#include "schema/support/span.h"

#include <stdio.h>

struct language {
    const char *opening;                          /* up to the first paragraph */
    const char *section, *subsection, *paragraph; /* what starts one; it ends with its line */
    bool has_capital_sections;
    const char *list, *term, *meaning; /* what starts a list, a term in it, and that term's meaning */
    const char *code, *code_end;       /* around whole lines */
    const char *literal, *literal_end; /* around words that are typed */
    void (*write_text)(struct span text, FILE *out);
    void (*write_literal)(struct span text, FILE *out);
};

extern const struct language man_language, markdown_language;

#endif
