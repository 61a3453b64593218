/* For tests of pictures and pages. */
#ifndef TESTS_SUPPORT_MARKUP_H
#define TESTS_SUPPORT_MARKUP_H

#include "tests/support/cli.h"

#define SCRIPT_NAME "</script><img src=x onerror=alert(1)>"
#define QUOTED_NAME "say \"hi\" 'there' \\N\\"
#define ENTITY_NAME "a&lt&b]]>&#1"

/* Folded stacks with those names, and one with a control character, a byte that is not UTF-8 and U+FFFF. */
#define HOSTILE_STACKS                                                                                       \
    "main;" SCRIPT_NAME " 401\nmain;" QUOTED_NAME " 302\nmain;" ENTITY_NAME                                  \
    " 203\nmain;odd\x01\xff\xef\xbf\xbf 94\n"

/* The text of an XML document, without that of its scripts, styles and metadata. It must be well formed. */
const char *xml_text(struct world *w, const char *xml);

size_t count_in(const char *text, const char *part);

#endif
