/* The shell of an HTML page, and the styles and scripts that pages share. */
#ifndef CLI_RENDER_DOCUMENT_H
#define CLI_RENDER_DOCUMENT_H

#include "query/table/table.h"

/* In the order in which they load. Those of flame graphs come last. */
enum asset_id {
    ASSET_THEME,
    ASSET_PAGE_STYLE,
    ASSET_PAGE_SCRIPT,
    ASSET_GRAPH_STYLE,
    ASSET_FLAME_STYLE,
    ASSET_FLAME_TREE,
    ASSET_FLAME_SEARCH,
    ASSET_FLAME_ADDRESS,
    ASSET_FLAME_CANVAS,
    ASSET_FLAME_SCRIPT,
    ASSETS
};

struct asset {
    const char *name, *text;
    bool is_script;
};

extern const struct asset assets[ASSETS];

enum document_flag {
    DOCUMENT_FLAME = 1,  /* It has a flame graph. */
    DOCUMENT_FILLED = 2, /* Its last part takes what is left of the window. */
};

/* These go around what is in the body. A served page links to `root`assets/; with NULL, the file holds its
 * assets. */
void document_start(struct buffer *out, const char *title, const char *root, unsigned flags);
void document_end(struct buffer *out, const char *root, unsigned flags);

/* A report's headers, as paragraphs. */
void document_add_headers(struct buffer *out, const struct table *table);

#endif
