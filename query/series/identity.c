#include "query/series/identity.h"

#include "query/series/own_code.h"
#include "schema/names.h"

static const char names_sql[] = {
#include "query/series/load_names.sql.inc"
};
static const char onward_sql[] = {
#include "query/series/load_names_onward.sql.inc"
};

bool identity_start(struct identity *d, struct nights *nights, struct error *err)
{
    map_free(&d->by_key);
    map_free(&d->files);
    map_free(&d->modules);
    d->series++;
    if (!d->lately && !(d->lately = calloc(FUNCTIONS_AT_HAND, sizeof *d->lately)))
        return fail_memory(err);
    for (size_t i = 1; i < d->functions.count; i++)
        d->lately[(uint64_t)d->functions.items[i].id % FUNCTIONS_AT_HAND].variant = 0;
    d->variants.count = nights->items.count = nights->files = nights->modules = 0;
    d->has_namesakes = d->is_by_key = false;
    return (array_extend(&d->functions, 1) && array_extend(&d->variants, 1) &&
            array_extend(&nights->items, 1)) ||
           fail_memory(err);
}

void identity_free(struct identity *d)
{
    sqlite3_finalize(d->names);
    sqlite3_finalize(d->onward);
    interner_free(&d->texts);
    map_free(&d->by_id);
    map_free(&d->by_key);
    map_free(&d->files);
    map_free(&d->modules);
    free(d->lately);
    free(d->functions.items);
    free(d->variants.items);
}

bool identity_names(struct identity *d, int64_t id, int64_t run, struct value out[static NAMES],
                    struct error *err)
{
    bool ok = (d->names || (d->names = sql_prepare(d->db, names_sql, NULL, err))) &&
              sql_bind(d->names, PARAMS({"function", value_integer(id)}, {"run", value_integer(run)}), err);
    bool is_found = sql_next(d->names, &ok, err);
    for (int i = 0; i < NAMES; i++)
        out[i] = is_found ? sql_column(d->names, i) : value_null();
    return ok;
}

static bool intern(struct identity *d, struct span text, uint32_t *out)
{
    *out = text.size ? interner_add(&d->texts, text) : 0;
    return *out || !text.size;
}

/* A run lists its functions by rising id, and a step to the next row costs a tenth of a look-up. */
static bool read_on(struct identity *d, int64_t id, struct value out[static NAMES], struct error *err)
{
    enum { ID = NAMES, MOST_STEPS = 8 };
    if (!d->onward && !(d->onward = sql_prepare(d->db, onward_sql, NULL, err)))
        return false;
    int64_t at = sqlite3_stmt_busy(d->onward) ? sqlite3_column_int64(d->onward, ID) : INT64_MAX;
    bool ok = (at < id && (uint64_t)id - (uint64_t)at <= MOST_STEPS) ||
              sql_bind(d->onward, PARAMS({"function", value_integer(id)}), err);
    bool has_row;
    while ((has_row = sql_next(d->onward, &ok, err)) && (at = sqlite3_column_int64(d->onward, ID)) < id)
        continue;
    if (!has_row || at != id) /* It is a case, or no stored function. */
        return ok && identity_names(d, id, 0, out, err);
    for (int i = 0; i < NAMES; i++)
        out[i] = sql_column(d->onward, i);
    return true;
}

static bool add_function(struct identity *d, int64_t id, uint32_t *number, struct error *err)
{
    struct value names[NAMES];
    if (!read_on(d, id, names, err))
        return false;
    struct span key = value_as_span(names[NAME_KEY]), module = value_as_span(names[NAME_MODULE]);
    struct known_function f = {id, .owner = owner_of(key, value_as_span(names[NAME_FILE]), module)};
    struct buffer module_key = {0};
    name_module_key(&module_key, module);
    *number = (uint32_t)d->functions.count;
    bool ok = !module_key.failed && intern(d, key, &f.key) &&
              intern(d, value_as_span(names[NAME_FILE_NAME]), &f.file) &&
              intern(d, buffer_span(&module_key), &f.module) && array_add(&d->functions, f) &&
              map_put(&d->by_id, (uint64_t)id, *number);
    buffer_free(&module_key);
    return ok || fail_memory(err);
}

static bool number_group(struct map *groups, size_t *count, uint32_t text, uint32_t *out)
{
    uint32_t none = 0, *slot = text ? map_slot(groups, text) : &none;
    if (slot && text && !*slot)
        *slot = (uint32_t)++ * count;
    *out = slot ? *slot : 0;
    return slot != NULL;
}

static bool find_variant(struct identity *d, struct nights *nights, uint32_t function)
{
    struct known_function *f = &d->functions.items[function];
    uint32_t first = map_get(&d->by_key, f->key), last = 0, number = (uint32_t)d->variants.count;
    for (f->variant = first; f->variant; f->variant = d->variants.items[last = f->variant].next)
        if (d->variants.items[f->variant].file == f->file)
            return true;
    struct item item = {.owner = f->owner};
    if (!number_group(&d->files, &nights->files, f->file, &item.file) ||
        !number_group(&d->modules, &nights->modules, f->module, &item.module) ||
        !array_add(&nights->items, item) ||
        !array_add(&d->variants, (struct variant){f->key, f->file, 0, number, function}) ||
        (!first && !map_put(&d->by_key, f->key, number)))
        return false;
    d->variants.items[last].next = last ? number : 0;
    d->has_namesakes |= last != 0;
    f->variant = number;
    return true;
}

const struct sighted_function *identity_learn(struct identity *d, int64_t id, struct nights *nights,
                                              struct error *err)
{
    uint32_t number = map_get(&d->by_id, (uint64_t)id);
    if (!number && !add_function(d, id, &number, err))
        return NULL;
    struct known_function *f = &d->functions.items[number];
    if (f->series != d->series && !(find_variant(d, nights, number) || fail_memory(err)))
        return NULL;
    f->series = d->series;
    struct sighted_function *seen = &d->lately[(uint64_t)id % FUNCTIONS_AT_HAND];
    *seen = (struct sighted_function){id, number, f->variant};
    return seen;
}

/* ---- Joining ---- */

/* For each variant that shares its key, a bit for each run that has it. */
struct presence {
    uint32_t *rows; /* by variant: its row plus 1, or 0 */
    uint64_t *bits;
    size_t words; /* in a row */
};

static uint64_t *row_of(const struct presence *p, uint32_t variant)
{
    return p->bits + (p->rows[variant] - 1) * p->words;
}

static bool find_presence(struct identity *d, const struct nights *nights, const size_t *ends, size_t runs,
                          struct presence *p)
{
    uint32_t count = 0;
    *p = (struct presence){calloc(d->variants.count, sizeof *p->rows), .words = runs / 64 + 1};
    for (uint32_t i = 1; p->rows && i < d->variants.count; i++) {
        uint32_t next = d->variants.items[i].next;
        p->rows[i] = next && !p->rows[i] ? ++count : p->rows[i];
        p->rows[next] = next ? ++count : 0;
    }
    if (!p->rows || !(p->bits = calloc(count * p->words + 1, sizeof *p->bits)))
        return false;
    for (size_t run = 0, at = 0; run < runs; run++) {
        bool has_files = at == ends[run];
        for (; at < ends[run]; at++) {
            uint32_t variant = nights->costs.items[at].item;
            has_files |= d->variants.items[variant].file != 0;
            if (p->rows[variant])
                row_of(p, variant)[run / 64] |= UINT64_C(1) << run % 64;
        }
        d->is_by_key |= !has_files;
    }
    return true;
}

static bool meet(const struct presence *p, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < p->words; i++)
        if (row_of(p, a)[i] & row_of(p, b)[i])
            return true;
    return false;
}

/* Whether the earlier is in the run just before the first that has the later. */
static bool hands_over(const struct presence *p, uint32_t earlier, uint32_t later)
{
    size_t word = 0;
    while (word + 1 < p->words && !row_of(p, later)[word])
        word++;
    size_t run = word * 64 + (size_t)__builtin_ctzll(row_of(p, later)[word] | UINT64_C(1) << 63);
    return run-- > 0 && row_of(p, earlier)[run / 64] >> run % 64 & 1;
}

/* The variants of a key come in the order in which the runs first have them. */
static void join(struct identity *d, const struct presence *p, uint32_t first)
{
    struct variant *variants = d->variants.items;
    size_t items = 1;
    for (uint32_t later = variants[first].next; later; later = variants[later].next) {
        uint32_t earlier = first;
        while (earlier != later && !d->is_by_key &&
               (variants[earlier].item != earlier || meet(p, earlier, later) ||
                (items > 1 && !hands_over(p, earlier, later))))
            earlier = variants[earlier].next;
        variants[later].item = earlier;
        items += earlier == later;
        for (size_t i = 0; i < p->words; i++)
            row_of(p, earlier)[i] |= row_of(p, later)[i];
    }
}

bool identity_settle(struct identity *d, struct nights *nights, const size_t *ends, size_t runs)
{
    struct presence p = {0};
    if (!d->has_namesakes)
        return true;
    bool ok = find_presence(d, nights, ends, runs, &p);
    for (uint32_t i = 1; ok && i < d->variants.count; i++)
        if (d->variants.items[i].next && map_get(&d->by_key, d->variants.items[i].key) == i)
            join(d, &p, i);
    for (size_t i = 0; ok && i < nights->costs.count; i++)
        nights->costs.items[i].item = d->variants.items[nights->costs.items[i].item].item;
    free(p.rows);
    free(p.bits);
    return ok;
}

/* The item of all the key's variants before `end`, or 0 if they are several. */
static uint32_t only_item(const struct identity *d, uint32_t key, uint32_t end)
{
    uint32_t first = map_get(&d->by_key, key);
    for (uint32_t at = first; at && at != end; at = d->variants.items[at].next)
        if (d->variants.items[at].item != first)
            return 0;
    return first;
}

bool identity_item(struct identity *d, int64_t id, struct nights *nights, uint32_t *item, struct error *err)
{
    size_t known = d->variants.count;
    const struct sighted_function *seen = identity_find(d, id, nights, err);
    if (!seen)
        return false;
    uint32_t number = seen->variant;
    struct variant *variant = &d->variants.items[number];
    if (number >= known && only_item(d, variant->key, number))
        variant->item = only_item(d, variant->key, number);
    *item = variant->item;
    return true;
}

uint32_t identity_named(const struct identity *d, enum extent extent, struct span name, struct span file)
{
    uint32_t text = interner_find(&d->texts, name), file_text = interner_find(&d->texts, file);
    if (!text || extent > EXTENT_SUBTREE)
        return text ? map_get(extent == EXTENT_FILE ? &d->files : &d->modules, text) : 0;
    for (uint32_t at = map_get(&d->by_key, text); at; at = d->variants.items[at].next)
        if (d->variants.items[at].file == file_text)
            return d->variants.items[at].item;
    return only_item(d, text, 0);
}
