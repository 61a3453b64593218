#include "query/suspects/clues.h"

#include "query/series/own_code.h"

#include <math.h>

/* How much of the suspicion on a function passes to its callers: if it is called more often, if the profile
 * has no counts to tell, and if it is not. What is not the project's passes all on. */
#define IF_CALLED_MORE 1.0
#define IF_UNCOUNTED 0.4
#define IF_CALLED_AS_BEFORE 0.1

/* Below this share a caller is not followed. */
#define LEAST_SUSPICION 0.02

/* A name counts this much for being anywhere in a costly definition, and this much again through each macro
 * or type. */
#define MENTION_IN_DEFINITION 0.2
#define MENTION_THROUGH 0.8

enum { MOST_CALLERS_FOLLOWED = 200, MENTION_ROUNDS = 3, LONGEST_MENTIONED = 200 };

/* Where a function, or one of its lines, is on one side. */
struct spot {
    const struct source_file *file;
    const struct source_part *part;
    struct clue *clue; /* NULL if it is not the project's; valid until the next is added */
};

/* A function of the evidence, while its callers are sought. */
struct lead {
    double suspicion;
    double growth; /* of its calls to the function that is being followed */
    size_t summed; /* 1 + the function for which that has been added up */
    bool is_followed;
};

static uint64_t text_key(uint32_t part, uint64_t text)
{
    return text + part * UINT64_C(0x9e3779b97f4a7c15);
}

const struct clue *clue_at(const struct clues *c, uint32_t path, uint32_t name)
{
    uint32_t number = map_get(&c->by_place, map_pair(path, name));
    return number ? &c->all.items[number - 1] : NULL;
}

const struct clue_line *clue_line_of(const struct clues *c, uint32_t part, uint64_t text)
{
    uint32_t number = map_get(&c->by_text, text_key(part, text));
    return number ? &c->lines.items[number - 1] : NULL;
}

static struct clue *add_clue(struct clues *c, uint32_t path, uint32_t name)
{
    uint32_t *slot = map_slot(&c->by_place, map_pair(path, name));
    if (slot && !*slot && array_add(&c->all, (struct clue){path, name}))
        *slot = (uint32_t)c->all.count;
    return slot && *slot ? &c->all.items[*slot - 1] : NULL;
}

/* A function with no file is sought by its name alone. */
static bool locate(struct clues *c, const struct witness *f, enum side side, const char *path, int64_t line,
                   struct spot *out, struct error *err)
{
    struct source_tree *tree = &c->trees[side];
    struct span key = span_of(f->key), file = span_of(path ? path : f->files[side]);
    *out = (struct spot){0};
    if (!tree_find(tree, file, key, &out->file, err))
        return false;
    uint32_t place = 0, name = 0;
    if (out->file) {
        out->part = parts_at(&out->file->parts, line);
        out->part = out->part ? out->part : source_definition(tree, out->file, key, f->lines[side]);
        name = out->part ? out->part->name : 0;
        if (!(place = range_path(c->range, interner_add(tree->names, span_of(out->file->path)))))
            return fail_memory(err);
    } else if (file.size || !source_name_of(key).size ||
               owner_of(key, file, span_of(f->module)) != OWNER_PROGRAM) {
        return true;
    } else if (!(name = interner_add(tree->names, source_name_of(key)))) {
        return fail_memory(err);
    }
    return (out->clue = add_clue(c, place, name)) || fail_memory(err);
}

/* ---- Where the cost lies ---- */

static bool add_text(struct clues *c, const struct witnessed_line *line, const struct spot *spot)
{
    struct span text = source_line(spot->file, line->line);
    uint32_t *slot = map_slot(&c->by_text, text_key(spot->clue->name, line_hash(text)));
    if (!slot ||
        (!*slot && !array_add(&c->lines, (struct clue_line){.part = spot->clue->name, .text = text})))
        return false;
    *slot = *slot ? *slot : (uint32_t)c->lines.count;
    struct clue_line *known = &c->lines.items[*slot - 1];
    if (!known->path || (line->side == NEW && known->costs[NEW] < line->cost)) {
        known->path = spot->file->path;
        known->line = line->line;
    }
    known->costs[line->side] += line->cost;
    known->change += line->cost * c->evidence->weights[line->side];
    return true;
}

/* A function that went to another file is one clue in both. */
static void join_moved(struct clues *c)
{
    for (struct clue *from = c->all.items; from < array_end(&c->all); from++)
        for (struct clue *to = c->all.items;
             from->name && from->is_seen[BASE] && !from->is_seen[NEW] && to < array_end(&c->all); to++)
            if (to->name == from->name && to->is_seen[NEW] && !to->is_seen[BASE]) {
                from->change = to->change += from->change;
                from->is_seen[NEW] = to->is_seen[BASE] = true;
            }
}

/* No lock file has a say in what the interpreter itself does. */
static bool is_built_in(const struct witness *f)
{
    return f->key && f->key[0] == '<';
}

static bool add_costs(struct clues *c, struct lead *leads, struct error *err)
{
    const struct evidence *e = c->evidence;
    double sum = 0;
    for (size_t i = 0; i < e->lines.count; i++)
        sum += fabs(e->lines.items[i].cost);
    for (const struct witnessed_line *line = e->lines.items; line < array_end(&e->lines); line++) {
        double change = line->cost * e->weights[line->side];
        struct spot spot;
        if (fabs(line->cost) <= 1e-9 * sum)
            continue;
        if (!locate(c, &e->functions.items[line->function], line->side, line->file, line->line, &spot, err))
            return false;
        leads[line->function].suspicion += change;
        c->in_libraries += spot.clue || is_built_in(&e->functions.items[line->function]) ? 0 : change;
        if (!spot.clue)
            continue;
        spot.clue->change += change;
        spot.clue->heat += fabs(line->cost) / sum;
        spot.clue->is_seen[line->side] = true;
        if (source_line(spot.file, line->line).size && !add_text(c, line, &spot))
            return fail_memory(err);
    }
    join_moved(c);
    return true;
}

/* ---- Callers ---- */

#define EACH_CALL(call, evidence, function, end)                                                             \
    const struct witnessed_call *(call) = call_numbered(evidence, (function)->first[end]);                   \
    (call);                                                                                                  \
    (call) = call_numbered(evidence, (call)->next[end])

static const struct witnessed_call *call_numbered(const struct evidence *e, size_t number)
{
    return number ? &e->calls.items[number - 1] : NULL;
}

static double direction(const struct evidence *e)
{
    return e->weights[NEW] > 0 || e->weights[BASE] < 0 ? 1 : -1;
}

/* How much of its change the number of its calls accounts for; NAN if they are not counted. */
static double share_of_calls(const struct evidence *e, const struct witness *f)
{
    double growth = f->self[NEW] / e->scale - f->self[BASE],
           per_call = f->calls[BASE] > 0 ? f->self[BASE] / f->calls[BASE] : 0;
    if (f->calls[BASE] <= 0 && f->calls[NEW] <= 0)
        return NAN;
    if (f->calls[BASE] <= 0 || f->calls[NEW] <= 0)
        return 0.5; /* It is new or gone, so both it and a caller were written. */
    double expected = (f->calls[NEW] - f->calls[BASE]) * per_call;
    return expected * direction(e) <= 0 ? 0 : fmin(1, fabs(expected) / (fabs(growth) + 1e-300));
}

/* What a call adds to the change: in calls if those are what changed, else in cost. */
static double growth_of(const struct evidence *e, const struct witnessed_call *call, bool in_calls)
{
    double amount = in_calls ? call->calls : call->cost / (call->side == NEW ? e->scale : 1);
    return direction(e) * (call->side == NEW ? amount : -amount);
}

static bool follow_callers(struct clues *c, struct lead *leads, size_t index, struct error *err)
{
    const struct evidence *e = c->evidence;
    const struct witness *f = &e->functions.items[index];
    struct spot spot;
    if (!locate(c, f, f->files[NEW] ? NEW : BASE, NULL, 0, &spot, err))
        return false;
    double of_calls = share_of_calls(e, f), sum = 0;
    double passed =
        leads[index].suspicion * (!spot.clue        ? 1
                                  : isnan(of_calls) ? IF_UNCOUNTED
                                                    : fmax(IF_CALLED_AS_BEFORE, IF_CALLED_MORE * of_calls));
    bool in_calls = of_calls > 0.5;
    c->have_calls_changed |= f->is_seed && in_calls;
    for (EACH_CALL(call, e, f, 1))
        leads[call->ends[0]].growth = 0;
    for (EACH_CALL(call, e, f, 1))
        leads[call->ends[0]].growth += growth_of(e, call, in_calls);
    for (EACH_CALL(call, e, f, 1)) {
        struct lead *caller = &leads[call->ends[0]];
        sum += caller->summed == index + 1 ? 0 : fmax(0, caller->growth);
        caller->summed = index + 1;
    }
    for (EACH_CALL(call, e, f, 1)) {
        struct lead *caller = &leads[call->ends[0]];
        if (sum <= 0 || passed * caller->growth / sum < LEAST_SUSPICION)
            continue;
        double share = passed * growth_of(e, call, in_calls) / sum;
        caller->suspicion += share;
        if (!locate(c, &e->functions.items[call->ends[0]], call->side, call->file, call->line, &spot, err))
            return false;
        if (spot.clue) {
            spot.clue->as_caller += share;
            spot.clue->calls_more |= in_calls;
            spot.clue->is_seen[call->side] = true;
        }
    }
    return true;
}

static bool add_callers(struct clues *c, struct lead *leads, struct error *err)
{
    for (size_t round = 0; round < MOST_CALLERS_FOLLOWED; round++) {
        struct lead *best = NULL;
        for (struct lead *lead = leads; lead < leads + c->evidence->functions.count; lead++)
            best = !lead->is_followed && lead->suspicion >= (best ? best->suspicion : LEAST_SUSPICION) ? lead
                                                                                                       : best;
        if (!best)
            break;
        best->is_followed = true;
        if (!follow_callers(c, leads, (size_t)(best - leads), err))
            return false;
    }
    return true;
}

/* ---- The names that the costly code uses ---- */

static bool mention(struct clues *c, struct span text, double weight, bool adds_up)
{
    for (struct span word; weight > 0 && next_identifier(&text, &word);) {
        uint32_t name = interner_add(c->range->names, word);
        if (!name || !array_extend(&c->mentions, (size_t)name + 1))
            return false;
        double *known = &c->mentions.items[name];
        *known = fmin(1, adds_up ? *known + weight : fmax(*known, weight));
    }
    return true;
}

static bool mention_part(struct clues *c, const struct source_file *file, const struct source_part *part,
                         double weight)
{
    bool ok = true;
    for (int64_t line = part->first; ok && weight > 0 && line <= part->last; line++)
        ok = language_is_remark(file->language, source_line(file, line)) ||
             mention(c, source_line(file, line), weight, false);
    return ok;
}

static bool mention_in_file(struct clues *c, const struct source_file *file, bool is_first_round)
{
    uint32_t path = range_path(c->range, interner_find(c->range->names, span_of(file->path)));
    bool ok = true;
    for (const struct source_part *part = file->parts.items; ok && part < array_end(&file->parts); part++) {
        const struct clue *clue = is_first_round && part->name ? clue_at(c, path, part->name) : NULL;
        if (clue)
            ok = mention_part(c, file, part,
                              MENTION_IN_DEFINITION *
                                  fmin(1, fmax(clue->heat, clue->change) + clue->as_caller));
        else if (!is_first_round && part->kind != PART_FUNCTION &&
                 part->last - part->first < LONGEST_MENTIONED)
            ok = mention_part(c, file, part, MENTION_THROUGH * clue_mention(c, part->name));
    }
    return ok;
}

static bool add_mentions(struct clues *c, const struct lead *leads)
{
    const struct evidence *e = c->evidence;
    const struct source_tree *tree = &c->trees[NEW];
    bool ok = true;
    for (const struct clue_line *line = c->lines.items; ok && line < array_end(&c->lines); line++)
        ok = mention(c, line->text, line->change, true);
    for (const struct witnessed_call *call = e->calls.items; ok && call < array_end(&e->calls); call++)
        ok = !e->functions.items[call->ends[0]].is_seed ||
             mention(c, source_name_of(span_of(e->functions.items[call->ends[1]].key)),
                     MENTION_IN_DEFINITION * leads[call->ends[0]].suspicion, false);
    for (size_t round = 0; round <= MENTION_ROUNDS; round++)
        for (size_t i = 0; ok && i < tree->entries.count; i++)
            ok = !tree->entries.items[i].file || mention_in_file(c, tree->entries.items[i].file, round == 0);
    /* A definition has its own name in it, which says nothing of its namesakes. */
    for (const struct clue *clue = c->all.items; clue < array_end(&c->all); clue++)
        if (clue->name < c->mentions.count)
            c->mentions.items[clue->name] = 0;
    return ok;
}

bool clues_find(struct clues *c, struct error *err)
{
    struct lead *leads = calloc(c->evidence->functions.count + 1, sizeof *leads);
    bool ok = (leads || fail_memory(err)) && add_costs(c, leads, err) && add_callers(c, leads, err) &&
              (add_mentions(c, leads) || fail_memory(err));
    free(leads);
    return ok;
}

void clues_free(struct clues *c)
{
    free(c->all.items);
    free(c->lines.items);
    free(c->mentions.items);
    map_free(&c->by_place);
    map_free(&c->by_text);
}
