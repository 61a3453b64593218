/* A dump's life, and the step from its symbols and events to the builder's functions and metrics. */
#include "ingest/formats/callgrind/dump.h"

struct dump *dump_new(void)
{
    struct dump *dump = calloc(1, sizeof *dump);
    if (dump && array_extend(&dump->symbols, 1) && array_extend(&dump->routines, 1))
        return dump;
    dump_free(dump);
    return NULL;
}

void dump_free(void *dump)
{
    struct dump *d = dump;
    if (!d)
        return;
    void *arrays[] = {d->symbols.items, d->routines.items, d->events.items, d->columns.items,
                      d->threads.items, d->paths.items,    d->parts.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    interner_free(&d->texts);
    interner_free(&d->event_names);
    interner_free(&d->thread_keys);
    buffer_free(&d->journal);
    free(d);
}

static bool find_routine(struct dump *d, struct builder *out, struct interner *keys, struct symbol *symbol)
{
    const uint32_t key[] = {symbol->name, symbol->place.file, symbol->place.object};
    symbol->routine = interner_add(keys, (struct span){(const char *)key, sizeof key});
    if (symbol->routine < d->routines.count)
        return symbol->routine != 0;
    struct function_spec spec = {interner_get(&d->texts, symbol->name),
                                 interner_get(&d->texts, symbol->place.file),
                                 interner_get(&d->texts, symbol->place.object), symbol->line};
    return array_add(&d->routines, (struct routine){builder_function(out, spec), symbol->name});
}

/* Go's pprof never says in which object a callee is, so there a callee goes by its name and file. */
static bool find_routines(struct dump *d, struct builder *out)
{
    struct interner keys = {0};
    struct map by_file = {0};
    bool ok = true, lacks_objects = d->parts.count && d->parts.items[0].producer == PRODUCER_GO_PPROF;
    for (size_t i = 1; ok && i < d->symbols.count; i++) {
        struct symbol *symbol = &d->symbols.items[i];
        if (symbol->has_costs)
            ok = find_routine(d, out, &keys, symbol) &&
                 (!lacks_objects ||
                  map_put(&by_file, map_pair(symbol->name, symbol->place.file), symbol->routine));
    }
    for (size_t i = 1; ok && i < d->symbols.count; i++) {
        struct symbol *symbol = &d->symbols.items[i];
        if (symbol->has_costs || !symbol->is_called)
            continue;
        symbol->routine = map_get(&by_file, map_pair(symbol->name, symbol->place.file));
        ok = symbol->routine || find_routine(d, out, &keys, symbol);
    }
    map_free(&by_file);
    interner_free(&keys);
    return ok;
}

bool dump_resolve(struct dump *d, struct builder *out)
{
    for (size_t i = 0; i < d->columns.count; i++) {
        uint32_t number = d->columns.items[i];
        struct event *event = &d->events.items[number];
        if (!event->metric)
            event->metric =
                builder_metric(out, event_metric(interner_get(&d->event_names, number),
                                                 interner_get(&d->texts, event->label), event->producer));
    }
    return array_extend(&d->paths, d->texts.strings.count + 1) && find_routines(d, out);
}

struct frame dump_frame(struct dump *d, struct builder *out, uint32_t symbol, const struct row *row)
{
    uint32_t *path = &d->paths.items[row->file];
    if (!*path)
        *path = builder_path(out, interner_get(&d->texts, row->file));
    return (struct frame){dump_function(d, symbol), row->line, *path};
}

void dump_add_costs(const struct dump *d, struct builder *out, uint32_t sample, const struct part *part,
                    const struct row *row)
{
    for (size_t i = 0; i < row->cost_count; i++)
        builder_add(out, sample, d->events.items[dump_event(d, part, i)].metric,
                    value_integer(row->costs[i]));
}
