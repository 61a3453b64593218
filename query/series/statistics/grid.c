#include "query/series/statistics/grid.h"

#include "schema/support/map.h"

#include <math.h>
#include <string.h>

static size_t count_of(const struct nights *nights, enum extent extent)
{
    return extent == EXTENT_FILE     ? nights->files + 1
           : extent == EXTENT_MODULE ? nights->modules + 1
           : extent == EXTENT_RUN    ? 1
                                     : nights->items.count + 1;
}

/* The runs of a night each have a part of its costs, so this may mark more than it must. `prints` gets a hash
 * of each item's totals. */
static void mark_large(struct grid *g, bool with_groups, uint64_t *prints)
{
    const struct nights *n = g->nights;
    uint32_t *items = g->places[EXTENT_ITEM], *subtrees = g->places[EXTENT_SUBTREE];
    for (const struct night *night = n->all.items; night < array_end(&n->all); night++) {
        double least = night_least(&n->rules, night) / 2 / (double)night->runs;
        double of_item =
            n->rules.of_cases
                ? -1
                : smaller(least, GRID_SHARE * fabs(night->whole) / (double)night->runs) * (1 - 1e-9);
        double of_subtree = with_groups ? 2 * least * least_of_groups(&n->rules, EXTENT_SUBTREE) : INFINITY;
        uint64_t salt = (uint64_t)(night - n->all.items) * 2 + 1;
        for (const struct cost *c = n->costs.items + night->first, *end = n->costs.items + night->end;
             c < end; c++) {
            items[c->item] |= fabs(c->self) > of_item;
            uint64_t bits;
            memcpy(&bits, &c->total, sizeof bits);
            subtrees[c->item] |= (fabs(c->total) >= of_subtree) & (fabs(c->total - c->self) > least);
            prints[c->item] +=
                (c->total != c->self) * (bits ^ bits >> 31) * salt * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
}

/* A file or a module with a single item says no more than that item does. */
static void mark_groups(struct grid *g)
{
    const struct nights *n = g->nights;
    for (size_t i = 1; i < n->items.count; i++) {
        g->places[EXTENT_FILE][n->items.items[i].file]++;
        g->places[EXTENT_MODULE][n->items.items[i].module]++;
    }
    for (enum extent extent = EXTENT_FILE; extent <= EXTENT_MODULE; extent++)
        for (size_t i = 0; i < count_of(n, extent); i++)
            g->places[extent][i] = i && g->places[extent][i] > 1;
}

static bool number_columns(struct grid *g, const uint64_t *prints)
{
    struct map twins = {0};
    bool ok = true;
    for (enum extent extent = 0; extent < EXTENTS; extent++) {
        for (uint32_t i = 0; ok && i < count_of(g->nights, extent); i++) {
            uint32_t none = 0, *place = &none;
            if (!g->places[extent][i] ||
                !(ok = extent != EXTENT_SUBTREE || (place = map_slot(&twins, prints[i]))))
                continue;
            if (!*place && (ok = array_add(&g->columns, (struct grid_column){{extent, i}})))
                *place = (uint32_t)g->columns.count;
            if ((g->places[extent][i] = *place))
                g->columns.items[*place - 1].twins++;
        }
        g->items = extent == EXTENT_ITEM ? g->columns.count : g->items;
    }
    map_free(&twins);
    return ok;
}

/* Where an item's costs go in a row that has a spare place 0. */
struct targets {
    uint32_t self, total, file, module;
};

static void find_targets(const struct grid *g, struct targets *targets)
{
    for (uint32_t i = 1; i < g->nights->items.count; i++) {
        const struct item *item = &g->nights->items.items[i];
        uint32_t subtree = g->places[EXTENT_SUBTREE][i];
        targets[i] =
            (struct targets){g->places[EXTENT_ITEM][i],
                             subtree && g->columns.items[subtree - 1].subject.number == i ? subtree : 0,
                             g->places[EXTENT_FILE][item->file], g->places[EXTENT_MODULE][item->module]};
    }
}

static void fill_row(struct grid *g, size_t index, const struct targets *targets, double *row)
{
    const struct nights *n = g->nights;
    const struct night *night = &n->all.items[index];
    const struct cost *first = n->costs.items + night->first, *end = n->costs.items + night->end;
    for (size_t i = 0; i <= g->columns.count; i++)
        row[i] = n->rules.of_cases ? NAN : 0;
    for (const struct cost *c = first; n->rules.of_cases && c < end; c++)
        row[targets[c->item].self] = 0;
    for (const struct cost *c = first; c < end; c++) {
        struct targets to = targets[c->item];
        if (to.self)
            row[to.self] += c->self;
        if (to.total)
            row[to.total] += c->total;
        if (to.file | to.module) {
            row[to.file] += c->self;
            row[to.module] += c->self;
        }
    }
    for (const struct cost *c = first; g->calls && c < end; c++)
        if (targets[c->item].self)
            g->calls[index * g->items + targets[c->item].self - 1] += c->calls;
    row[g->columns.count] = n->rules.is_scaled ? night->whole : night->kept;
    memcpy(grid_row(g, index), row + 1, g->columns.count * sizeof *row);
}

bool grid_make(const struct nights *nights, bool with_groups, struct grid *out)
{
    *out = (struct grid){nights, .known_items = nights->items.count};
    for (enum extent extent = 0; extent < EXTENTS; extent++)
        if (!(out->places[extent] = calloc(count_of(nights, extent), sizeof **out->places)))
            return false;
    uint64_t *prints = calloc(nights->items.count, sizeof *prints);
    with_groups &= !nights->rules.of_cases;
    if (prints)
        mark_large(out, with_groups, prints);
    if (with_groups)
        mark_groups(out);
    out->places[EXTENT_RUN][0] = 1;
    bool is_numbered = prints && number_columns(out, prints);
    free(prints);
    if (!is_numbered)
        return false;
    struct targets *targets = calloc(nights->items.count, sizeof *targets);
    double *row = calloc(out->columns.count + 1, sizeof *row);
    out->costs = malloc(nights->all.count * out->columns.count * sizeof *out->costs);
    out->calls = nights->has_calls ? calloc(nights->all.count * out->items + 1, sizeof *out->calls) : NULL;
    bool ok = targets && row && out->costs && (out->calls || !nights->has_calls);
    if (ok)
        find_targets(out, targets);
    for (size_t night = 0; ok && night < nights->all.count; night++)
        fill_row(out, night, targets, row);
    free(targets);
    free(row);
    return ok;
}

void grid_free(struct grid *grid)
{
    free(grid->columns.items);
    free(grid->costs);
    free(grid->calls);
    for (enum extent extent = 0; extent < EXTENTS; extent++)
        free(grid->places[extent]);
}
