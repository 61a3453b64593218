/* Reports as parts of a larger page. `linker` may be NULL. */
#ifndef CLI_RENDER_HTML_H
#define CLI_RENDER_HTML_H

#include "cli/render/render.h"

/* A section's title and headers. `level` is 1 for <h1>. */
void html_add_heading(struct buffer *out, const struct table *section, int level);

/* A section's rows and notes. */
bool html_add_rows(struct buffer *out, struct table *section, const struct linker *linker, struct error *err);

/* Those of the first section, then the further sections whole. */
bool html_add_sections(struct buffer *out, struct table *table, const struct linker *linker,
                       struct error *err);

/* The text, as a link to where the row's cell in that column leads. */
void html_add_cell_link(struct buffer *out, const struct linker *linker, const struct table *section,
                        const struct value *row, const char *column, const char *text);

/* A verdict or a status, as a coloured label. */
void html_add_badge(struct buffer *out, struct span word);

/* An error, as part of a page. Its further lines keep their columns, since one may point into another. */
void html_add_failure(struct buffer *out, const struct error *err);

#endif
