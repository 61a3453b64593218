/* Names in a callgrind file: their ids, their suffixes, and which function each stands for. */
#include "ingest/formats/callgrind/parser.h"

/* Takes "(12)" from the front. Other text in parentheses is part of a name. */
static bool take_id(struct span *text, uint64_t *id)
{
    enum { MOST_DIGITS = 19 };
    size_t end = 1;
    if (!text->size || text->data[0] != '(')
        return false;
    for (*id = 0; end < text->size && end <= MOST_DIGITS && is_digit(text->data[end]); end++)
        *id = *id * 10 + (uint64_t)(text->data[end] - '0');
    if (end == 1 || end == text->size || text->data[end] != ')')
        return false;
    *text = span_trim_left(span_tail(*text, end + 1));
    return true;
}

static void warn_undefined(struct parser *p)
{
    builder_warn(p->out, "name ids that are never defined");
}

bool parser_path(struct parser *p, struct map *ids, struct span text, uint32_t *path)
{
    uint64_t id = 0;
    bool has_id = take_id(&text, &id);
    if (has_id && !text.size) {
        uint32_t known = map_get(ids, id);
        if (known) {
            *path = known - 1;
            return true;
        }
        warn_undefined(p);
    }
    bool is_unknown = !text.size || span_is(text, UNKNOWN_NAME) || span_is(text, "??");
    *path = is_unknown ? 0 : interner_add(&p->dump->texts, text);
    return (is_unknown || *path) && (!has_id || map_put(ids, id, *path + 1));
}

/* Valgrind writes name'LEVEL'caller'caller..., where the level and the callers may each be absent. */
static struct span without_context(struct span text, bool *is_inner)
{
    struct span name = text, level = {0};
    span_next(&text, '\'', &name);
    span_next(&text, '\'', &level);
    *is_inner = span_is_digits(level) && !span_is(level, "1");
    return name;
}

/* Go's pprof numbers the callees that share a name: "name [1/2]". */
static struct span without_ordinal(struct span text)
{
    struct span name, ordinal, first, second;
    if (!span_split_last(text, "[", &name, &ordinal) || (name.size && !span_ends(name, " ")) ||
        !span_chop(&ordinal, "]") || !span_split(ordinal, "/", &first, &second))
        return text;
    return span_is_digits(first) && span_is_digits(second) ? span_trim_right(name) : text;
}

static uint32_t add_symbol(struct dump *d, struct mention mention, struct place place)
{
    struct symbol made = {mention.name, place, .part = (uint32_t)d->parts.count,
                          .is_inner = mention.is_inner};
    return d->symbols.count < UINT32_MAX && array_add(&d->symbols, made) ? (uint32_t)d->symbols.count - 1 : 0;
}

/* Where an id's symbol is kept, or 0 if it has none. NULL when memory runs out. Writers count their ids up,
 * so an array keeps those that are used together close in memory. */
static uint32_t *id_slot(struct parser *p, uint64_t id)
{
    enum { SMALL_IDS = 1 << 21 };
    if (id >= SMALL_IDS)
        return map_slot(&p->large_function_ids, id);
    return array_extend(&p->function_ids, id + 1) ? &p->function_ids.items[id] : NULL;
}

/* A definition that is only repeated keeps its symbol. Another part may mean a namesake by the same id. */
static bool define(struct parser *p, uint32_t *slot, struct mention *mention)
{
    const struct symbol *known = &p->dump->symbols.items[*slot];
    if (known->name != mention->name || known->is_inner != mention->is_inner ||
        known->part != p->dump->parts.count)
        *slot = add_symbol(p->dump, *mention, (struct place){0});
    mention->symbol = *slot;
    return *slot != 0;
}

bool parser_mention(struct parser *p, struct span text, struct mention *mention)
{
    uint64_t id = 0;
    bool has_id = take_id(&text, &id);
    uint32_t *slot = has_id ? id_slot(p, id) : NULL;
    *mention = (struct mention){0};
    if (has_id && !slot)
        return false;
    if (has_id && !text.size) {
        if ((mention->symbol = *slot))
            return true;
        warn_undefined(p);
    }
    if (p->part.producer == PRODUCER_CALLGRIND)
        text = without_context(text, &mention->is_inner);
    else if (p->part.producer == PRODUCER_GO_PPROF)
        text = without_ordinal(text);
    p->dump->has_levels |= mention->is_inner;
    mention->name = interner_add(&p->dump->texts, text.size ? text : span_of(UNKNOWN_NAME));
    return mention->name && (!has_id || define(p, slot, mention));
}

static uint32_t symbol_at(struct parser *p, struct mention mention, struct place place)
{
    if (mention.symbol)
        return mention.symbol;
    /* Cachegrind lists a function again under each file whose code was inlined into it. */
    bool by_name = p->part.producer == PRODUCER_CACHEGRIND && !place.object;
    const uint32_t key[] = {mention.name, mention.is_inner, by_name ? 0 : place.file, place.object};
    uint32_t number = interner_add(&p->plain_keys, (struct span){(const char *)key, sizeof key});
    if (!number || !array_extend(&p->plain_symbols, (size_t)number + 1))
        return 0;
    uint32_t *symbol = &p->plain_symbols.items[number];
    return *symbol ? *symbol : (*symbol = add_symbol(p->dump, mention, place));
}

/* Whether a file is of the kind that inlined code comes from: a header, or none. */
static bool is_header(const struct dump *d, uint32_t file)
{
    struct span stem, suffix;
    return !span_split_last(span_base_name(interner_get(&d->texts, file)), ".", &stem, &suffix) ||
           span_starts(suffix, "h") || span_is(suffix, "tcc");
}

static bool starts_at_definition(enum producer producer)
{
    return producer == PRODUCER_CALLGRIND || producer == PRODUCER_XDEBUG ||
           producer == PRODUCER_PYPROF2CALLTREE || producer == PRODUCER_RUBY_PROF;
}

uint32_t parser_caller(struct parser *p, uint32_t line)
{
    if (!p->function.symbol && !p->function.name) {
        builder_warn(p->out, "costs that come before any function");
        p->function_place = p->place;
        if (!parser_mention(p, span_of(""), &p->function))
            return 0;
    }
    uint32_t number = symbol_at(p, p->function, p->function_place);
    if (!number)
        return 0;
    struct symbol *symbol = &p->dump->symbols.items[number];
    if (!symbol->has_costs) {
        symbol->has_costs = true;
        symbol->place = p->function_place;
        symbol->line = starts_at_definition(p->part.producer) && p->source == symbol->place.file ? line : 0;
    } else if (p->part.producer == PRODUCER_CACHEGRIND && is_header(p->dump, symbol->place.file) &&
               !is_header(p->dump, p->function_place.file)) {
        symbol->place = p->function_place;
    }
    return number;
}

uint32_t parser_callee(struct parser *p)
{
    struct place place = {p->has_target_file ? p->target_place.file : p->source,
                          p->has_target_object ? p->target_place.object : p->place.object};
    p->has_target_file = p->has_target_object = false;
    uint32_t number = symbol_at(p, p->target, place);
    if (!number)
        return 0;
    struct symbol *symbol = &p->dump->symbols.items[number];
    if (!symbol->has_costs && !symbol->is_called)
        symbol->place = place;
    symbol->is_called = true;
    return number;
}
