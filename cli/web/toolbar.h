/* The parts of the toolbar, which is one form. */
#ifndef CLI_WEB_TOOLBAR_H
#define CLI_WEB_TOOLBAR_H

#include "cli/web/links.h"

/* A field for each of the page's runs, with a menu of the runs near it, and the links to earlier and later.
 */
void toolbar_add_pickers(struct buffer *out, struct visit *visit);

/* The fields that add a filter, and after the form's button the filters that are on. */
void toolbar_add_filter_fields(struct buffer *out);
void toolbar_add_filter_chips(struct buffer *out, struct visit *visit);

#endif
