/* Drawing a flame graph. */
#ifndef CLI_PICTURES_FLAME_H
#define CLI_PICTURES_FLAME_H

#include "query/pictures/flame.h"

enum { FLAME_LONGEST_NAME = 400 }; /* for label_of */

/* What ties a flame graph to the page around it. Each may be NULL. */
struct flame_links {
    const char *function, *focus; /* URLs, to which a function's text in `names` is added */
    const char *const *names;     /* by the function's number */
    const char *search;           /* what is searched for at first */
};

/* The element that flame.js turns into the graph. `links` may be NULL. */
void flame_add_html(struct buffer *out, const struct flame *flame, const struct flame_links *links);

/* Whole files. The SVG is a still picture, which its script replaces where scripts run. */
void flame_write_html(struct buffer *out, const struct flame *flame);
void flame_write_svg(struct buffer *out, const struct flame *flame);

/* For those two: the JSON that flame_tree.js reads, and a function's hue in degrees, which is much the same
 * within a package. */
void flame_add_data(struct buffer *out, const struct flame *flame, const struct flame_links *links);
int flame_hue(const struct flame_function *function);

#endif
