#include "cli/render/document.h"

#include "cli/render/markup.h"

static const char theme_css[] = {
#include "cli/render/theme.css.inc"
};
static const char page_css[] = {
#include "cli/render/page.css.inc"
};
static const char page_js[] = {
#include "cli/render/page.js.inc"
};
static const char graph_css[] = {
#include "cli/pictures/graph.css.inc"
};
static const char flame_css[] = {
#include "cli/pictures/flame.css.inc"
};
static const char flame_tree_js[] = {
#include "cli/pictures/flame_tree.js.inc"
};
static const char flame_search_js[] = {
#include "cli/pictures/flame_search.js.inc"
};
static const char flame_address_js[] = {
#include "cli/pictures/flame_address.js.inc"
};
static const char flame_canvas_js[] = {
#include "cli/pictures/flame_canvas.js.inc"
};
static const char flame_js[] = {
#include "cli/pictures/flame.js.inc"
};

const struct asset assets[ASSETS] = {
    [ASSET_THEME] = {"theme.css", theme_css},
    [ASSET_PAGE_STYLE] = {"page.css", page_css},
    [ASSET_PAGE_SCRIPT] = {"page.js", page_js, true},
    [ASSET_GRAPH_STYLE] = {"graph.css", graph_css},
    [ASSET_FLAME_STYLE] = {"flame.css", flame_css},
    [ASSET_FLAME_TREE] = {"flame_tree.js", flame_tree_js, true},
    [ASSET_FLAME_SEARCH] = {"flame_search.js", flame_search_js, true},
    [ASSET_FLAME_ADDRESS] = {"flame_address.js", flame_address_js, true},
    [ASSET_FLAME_CANVAS] = {"flame_canvas.js", flame_canvas_js, true},
    [ASSET_FLAME_SCRIPT] = {"flame.js", flame_js, true},
};

static void add_assets(struct buffer *out, bool scripts, const char *root, unsigned flags)
{
    for (size_t i = 0; i < (flags & DOCUMENT_FLAME ? ASSETS : ASSET_FLAME_STYLE); i++) {
        const struct asset *asset = &assets[i];
        if (asset->is_script != scripts)
            continue;
        if (root)
            markup(out,
                   scripts ? "<script src=\"%sassets/%s\"></script>\n"
                           : "<link rel=\"stylesheet\" href=\"%sassets/%s\">\n",
                   root, asset->name);
        else
            buffer_format(out, scripts ? "<script>\n%s</script>\n" : "<style>\n%s</style>\n", asset->text);
    }
}

void document_start(struct buffer *out, const char *title, const char *root, unsigned flags)
{
    markup(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s</title>\n"
           "<link rel=\"icon\" href=\"data:image/svg+xml,%s\">\n",
           title,
           "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='%23e8590c'>"
           "<path d='M1 2h14v3H1zM1 6.5h10v3H1zM1 11h5v3H1z'/></svg>");
    add_assets(out, false, root, flags);
    markup(out, "</head>\n<body class=\"%s\">\n", flags & DOCUMENT_FILLED ? "filled" : "");
}

void document_end(struct buffer *out, const char *root, unsigned flags)
{
    add_assets(out, true, root, flags);
    markup(out, "</body>\n</html>\n");
}

void document_add_headers(struct buffer *out, const struct table *table)
{
    for (size_t i = 0; i < table->headers.count; i++)
        markup(out, "<p class=\"header\">%s</p>\n", table->headers.items[i]);
}
