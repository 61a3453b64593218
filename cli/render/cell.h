/* A section of a report as people see it, whatever it is drawn in: which columns, and the text of each cell.
 * The texts are whole and not escaped. */
#ifndef CLI_RENDER_CELL_H
#define CLI_RENDER_CELL_H

#include "query/table/table.h"

/* A column that people see. A cost WITH_SHARE gives two. */
struct shown_column {
    const struct column *column;
    const char *title; /* may be empty */
    bool is_share;     /* the second of the two */
    bool is_number;    /* It is aligned to the right. */
    bool is_tree;
    /* Where its cell stands in a row, and the cells X_kind, X_min and `unit`; -1 for those that
     * are absent. */
    ptrdiff_t cell, kind, least, unit;
};

struct view {
    const struct table *table;
    ARRAY(struct shown_column) columns; /* none if there are no rows */
    bool has_titles, has_range, has_estimate, has_lines_below;
    struct branch *branches; /* by row; NULL unless a column is a tree */
};

/* Fetches any pending rows. view_free may follow a failure. */
bool view_open(struct view *view, struct table *section, bool is_text, struct error *err);
void view_free(struct view *view);

/* The line that explains the marks in the cells, or NULL if there are none. */
const char *view_legend(const struct view *view);

/* Adds the lines that stand below a row, each with its ending. One that starts with a blank is to be
 * copied. */
void view_add_below(struct buffer *out, const struct view *view, size_t row);
void cell_add_below(struct buffer *out, const struct column *column, struct span text);

/* How far below the tree's top a row is; 0 if there is no tree. */
size_t view_depth(const struct view *view, size_t row);

/* Adds the guide lines that stand before a row's name, two characters to a level. Every `most_levels` levels
 * they start again from the left, after the number of the level. `blank` fills the gaps. */
void view_add_guides(struct buffer *out, const struct view *view, size_t row, size_t most_levels,
                     const char *blank);
enum { MOST_GUIDE_LEVELS = 40 };

/* Adds a cell's text. A bar is BAR_WIDTH block characters at most. */
void cell_add_text(struct buffer *out, const struct view *view, const struct shown_column *shown, size_t row);
enum { BAR_WIDTH = 12 };

/* Adds a path, or a part of one, with its names demangled. */
void cell_add_path(struct buffer *out, struct span path);

/* From 0 to 1: the length of a bar, or the size of a share. */
double cell_fraction(const struct view *view, const struct shown_column *shown, size_t row);

/* What a cell's colour should say. */
enum tone { TONE_PLAIN, TONE_QUIET, TONE_BAD, TONE_GOOD, TONE_NOTICE, TONE_BAR };
enum tone cell_tone(const struct view *view, const struct shown_column *shown, size_t row);

#endif
