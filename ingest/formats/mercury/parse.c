/* The bytes of a deep profile: a line of text, a header, and records that refer to each other by id. */
#include "ingest/formats/mercury/deep.h"

#include "schema/support/limits.h"

#include <inttypes.h>

enum tag { TAG_END, TAG_SITE, TAG_ARC, TAG_PROCEDURE, TAG_CONTEXT, TAG_LIMIT };
enum { KIND_NORMAL_CALL, KIND_LAST = 4 };
enum coverage { COVERAGE_NONE, COVERAGE_STATIC, COVERAGE_DYNAMIC };

/* After a failure nothing is left to read, and every field is 0 or empty. */
struct parser {
    struct deep_profile *deep;
    const char *file;
    struct span bytes, rest;
    struct error *err;
    bool failed;
    int64_t version;
    enum coverage coverage;
    struct {
        uint32_t count;
        bool *is_defined;
    } records[TAG_LIMIT];
    int64_t sums[DEEP_METRICS];
    struct buffer name;
};

static const char *record_name(enum tag tag)
{
    static const char *const names[] = {"", "static call site", "dynamic call site", "static procedure",
                                        "dynamic procedure"};
    return names[tag];
}

static struct where place(const struct parser *p)
{
    return where_offset(p->file, p->rest.data - p->bytes.data);
}

static void stop(struct parser *p)
{
    p->failed = true;
    p->rest.size = 0;
}

/* Only the first fault is reported. */
#define require(p, condition, ...)                                                                           \
    ((condition) || (p)->failed ? (void)0                                                                    \
                                : (error_set((p)->err, place(p), DEEP_DAMAGED, __VA_ARGS__), stop(p)))

static void require_memory(struct parser *p, bool is_there)
{
    if (!is_there && !p->failed) {
        (void)fail_memory(p->err);
        stop(p);
    }
}

static unsigned take_byte(struct parser *p)
{
    require(p, p->rest.size, "the file is cut off");
    if (!p->rest.size)
        return 0;
    unsigned byte = (unsigned char)p->rest.data[0];
    p->rest = span_tail(p->rest, 1);
    return byte;
}

static uint64_t take_fixed(struct parser *p)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 8)
        number |= (uint64_t)take_byte(p) << shift;
    return number;
}

/* Groups of 7 bits, the highest first. */
static int64_t take_number(struct parser *p)
{
    int64_t number = 0;
    for (unsigned byte = 0x80; byte & 0x80;) {
        require(p, number <= INT64_MAX >> 7, "a number does not fit in 64 bits");
        byte = take_byte(p);
        number = p->failed ? 0 : number << 7 | (byte & 0x7f);
    }
    return number;
}

/* A number of things that follow, each of which takes a byte at least. */
static size_t take_count(struct parser *p)
{
    uint64_t count = (uint64_t)take_number(p);
    require(p, count <= p->rest.size, "the file is cut off");
    return p->failed ? 0 : (size_t)count;
}

static uint32_t take_line(struct parser *p)
{
    int64_t line = take_number(p);
    return line <= INT32_MAX ? (uint32_t)line : 0;
}

static struct span take_text(struct parser *p)
{
    size_t size = take_count(p);
    struct span text = span_head(p->rest, size);
    p->rest = span_tail(p->rest, size);
    return text;
}

static uint32_t take_id(struct parser *p, enum tag tag, bool may_be_none)
{
    int64_t id = take_number(p);
    require(p, id <= p->records[tag].count && (id || may_be_none), "there is no %s %" PRId64 " among the %u",
            record_name(tag), id, p->records[tag].count);
    return p->failed ? 0 : (uint32_t)id;
}

static unsigned take_kind(struct parser *p)
{
    unsigned kind = take_byte(p);
    require(p, kind <= KIND_LAST, "%u is not a kind of call", kind);
    return kind;
}

static void read_site(struct parser *p, struct deep_site *site)
{
    if (take_kind(p) == KIND_NORMAL_CALL) {
        take_id(p, TAG_PROCEDURE, true);
        take_text(p); /* the type substitution */
    }
    if (p->version >= 9)
        site->file = take_text(p);
    site->line = take_line(p);
    take_text(p); /* the goal path */
}

static void read_arc(struct parser *p, struct deep_arc *arc)
{
    static const struct {
        unsigned bit;
        enum deep_metric metric;
    } fields[] = {{0x001, DEEP_CALLS},    {0x002, DEEP_EXITS},  {0x004, DEEP_FAILS},
                  {0x040, DEEP_REDOS},    {0x080, DEEP_EXCPS},  {0x100, DEEP_TICKS},
                  {0x008, DEEP_CALLSEQS}, {0x010, DEEP_ALLOCS}, {0x020, DEEP_WORDS}};
    int64_t *own = arc->own, departures = 0;
    arc->callee = take_id(p, TAG_CONTEXT, true);
    require(p, arc->callee != p->deep->root, "a call leads to the root");
    int64_t mask = take_number(p);
    require(p, mask < 1 << COUNT_OF(fields), "a call has unknown measurements");
    bool overflows = false;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        enum deep_metric metric = fields[i].metric;
        own[metric] = mask & fields[i].bit ? take_number(p) : 0;
        overflows |= __builtin_add_overflow(p->sums[metric], own[metric], &p->sums[metric]);
    }
    overflows |= __builtin_add_overflow(own[DEEP_EXITS], own[DEEP_FAILS], &departures) ||
                 __builtin_add_overflow(departures, own[DEEP_EXCPS], &departures);
    require(p, !overflows, "a sum of measurements does not fit in 64 bits");
    if (!p->failed && !(mask & fields[0].bit))
        own[DEEP_CALLS] = departures - own[DEEP_REDOS];
}

static void read_label(struct parser *p, struct deep_procedure *procedure)
{
    unsigned kind = take_byte(p);
    require(p, kind <= DEEP_COMPILER_MADE, "%u is not a kind of procedure", kind);
    struct deep_label label = {kind};
    if (kind == DEEP_COMPILER_MADE)
        label.type = take_text(p);
    procedure->module = label.module = take_text(p);
    take_text(p); /* the defining module */
    label.name = take_text(p);
    label.arity = take_number(p);
    label.mode = take_number(p);
    p->name.size = 0;
    deep_write_name(&p->name, &label);
    procedure->name = (struct span){arena_copy(&p->deep->arena, buffer_span(&p->name)), p->name.size};
    require_memory(p, procedure->name.data && !p->name.failed);
}

static void read_procedure(struct parser *p, struct deep_procedure *procedure)
{
    read_label(p, procedure);
    procedure->file = take_text(p);
    procedure->line = take_line(p);
    take_byte(p); /* whether it is exported */
    procedure->first_site = p->deep->site_lists.count;
    procedure->site_count = take_count(p);
    for (size_t i = 0; i < procedure->site_count && !p->failed; i++) {
        uint32_t site = take_id(p, TAG_SITE, false);
        require_memory(p, array_add(&p->deep->site_lists, site));
    }
    for (size_t points = p->coverage ? take_count(p) : 0; points && !p->failed; points--) {
        take_text(p);
        take_number(p);
        if (p->coverage == COVERAGE_STATIC)
            take_number(p);
    }
}

/* A normal call has one arc or none. The other kinds have one for each callee, and then a 0. */
static void read_slot(struct parser *p, uint32_t context, uint32_t slot)
{
    bool is_list = take_kind(p) != KIND_NORMAL_CALL;
    for (uint32_t id = take_id(p, TAG_ARC, true); id; id = is_list ? take_id(p, TAG_ARC, true) : 0) {
        struct deep_arc *arc = &p->deep->arcs[id];
        require(p, !arc->caller, "%s %u is used twice", record_name(TAG_ARC), id);
        arc->caller = context;
        arc->slot = slot;
        require_memory(p, array_add(&p->deep->arc_lists, id));
    }
}

static void read_context(struct parser *p, uint32_t id)
{
    struct deep_context *context = &p->deep->contexts[id];
    context->procedure = take_id(p, TAG_PROCEDURE, false);
    context->slot_count = take_count(p);
    for (size_t points = p->coverage == COVERAGE_DYNAMIC ? take_count(p) : 0; points && !p->failed; points--)
        take_number(p);
    context->first_arc = p->deep->arc_lists.count;
    for (size_t slot = 0; slot < context->slot_count && !p->failed; slot++)
        read_slot(p, id, (uint32_t)slot);
    context->arc_count = p->deep->arc_lists.count - context->first_arc;
}

static void read_record(struct parser *p, unsigned tag)
{
    require(p, tag < TAG_LIMIT, "%u is not a kind of record", tag);
    uint32_t id = p->failed ? 0 : take_id(p, tag, false);
    if (!id)
        return;
    require(p, !p->records[tag].is_defined[id], "%s %u is defined twice", record_name(tag), id);
    p->records[tag].is_defined[id] = true;
    if (tag == TAG_SITE)
        read_site(p, &p->deep->sites[id]);
    else if (tag == TAG_ARC)
        read_arc(p, &p->deep->arcs[id]);
    else if (tag == TAG_PROCEDURE)
        read_procedure(p, &p->deep->procedures[id]);
    else
        read_context(p, id);
}

static bool read_version(struct parser *p)
{
    struct span line = span_of("");
    span_next(&p->rest, '\n', &line);
    if (!span_skip(&line, DEEP_FIRST_LINE))
        return fail_at(p->err, where_file(p->file), "import the .data file that the program wrote",
                       "the first line is not '" DEEP_FIRST_LINE " version N'");
    if (span_ends(line, "\r"))
        return fail_at(p->err, where_file(p->file), "copy it again, as a binary file",
                       "the file's line endings were converted, which damages it");
    if (span_skip(&line, " version ") && span_integer(line, &p->version) &&
        (p->version == 8 || p->version == 9))
        return true;
    return fail_at(p->err, where_file(p->file),
                   "versions 8 and 9 are read; Mercury has written version 8 since release 11.01",
                   "this deep profile has %s%.*s", line.size ? "version " : "no version", SPAN_SHOWN(line));
}

static void read_flags(struct parser *p)
{
    enum { WORD_BITS = 0xff, CANONICAL_BITS = 0x300, COVERAGE_BITS = 0x3000, COVERAGE_SHIFT = 12 };
    uint64_t flags = take_fixed(p);
    p->deep->word_bytes = (int64_t)(flags & WORD_BITS);
    p->coverage = (enum coverage)((flags & COVERAGE_BITS) >> COVERAGE_SHIFT);
    require(p,
            !(flags & ~(uint64_t)(WORD_BITS | CANONICAL_BITS | COVERAGE_BITS)) && p->deep->word_bytes &&
                p->coverage <= COVERAGE_DYNAMIC,
            "the header has unknown flags (%#" PRIx64 ")", flags);
}

/* Room for the records of one kind, by id. */
static void *read_count(struct parser *p, enum tag tag, size_t item_size, uint32_t *out)
{
    enum { LEAST_RECORD_BYTES = 4 };
    uint64_t count = take_fixed(p);
    require(p, count <= p->rest.size / LEAST_RECORD_BYTES,
            "the file is cut off: it is too short for %" PRIu64 " %ss", count, record_name(tag));
    require(p, count <= LIMIT_ROWS, "the number of %ss is above the limit of %d", record_name(tag),
            LIMIT_ROWS);
    *out = p->records[tag].count = p->failed ? 0 : (uint32_t)count;
    p->records[tag].is_defined = arena_array(&p->deep->arena, (size_t)*out + 1, sizeof(bool));
    void *items = arena_array(&p->deep->arena, (size_t)*out + 1, item_size);
    require_memory(p, items && p->records[tag].is_defined);
    return items;
}

static void read_header(struct parser *p)
{
    struct deep_profile *deep = p->deep;
    deep->program = take_text(p);
    read_flags(p);
    deep->arcs = read_count(p, TAG_ARC, sizeof *deep->arcs, &deep->arc_count);
    deep->sites = read_count(p, TAG_SITE, sizeof *deep->sites, &deep->site_count);
    deep->contexts = read_count(p, TAG_CONTEXT, sizeof *deep->contexts, &deep->context_count);
    deep->procedures = read_count(p, TAG_PROCEDURE, sizeof *deep->procedures, &deep->procedure_count);
    require(p, deep->context_count, "the header counts no records: the program died while it wrote the file");
    deep->ticks_per_second = take_number(p);
    deep->instrumentation_quanta = take_number(p);
    deep->user_quanta = take_number(p);
    deep->callseqs = take_number(p);
    deep->root = take_id(p, TAG_CONTEXT, false);
}

static void check_references(struct parser *p)
{
    const struct deep_profile *deep = p->deep;
    for (enum tag tag = TAG_SITE; tag < TAG_LIMIT; tag++)
        for (uint32_t id = 1; !p->failed && id <= p->records[tag].count; id++)
            require(p, p->records[tag].is_defined[id], "the file is cut off: it lacks %s %u",
                    record_name(tag), id);
    for (uint32_t id = 1; !p->failed && id <= deep->arc_count; id++)
        require(p, deep->arcs[id].caller, "%s %u has no caller", record_name(TAG_ARC), id);
    for (uint32_t id = 1; !p->failed && id <= deep->context_count; id++)
        require(p, deep->contexts[id].slot_count == deep->procedures[deep->contexts[id].procedure].site_count,
                "%s %u does not have the call sites of its procedure", record_name(TAG_CONTEXT), id);
}

bool deep_parse(struct deep_profile *deep, struct span bytes, const char *file, struct error *err)
{
    struct parser p = {deep, file, bytes, bytes, err};
    if (!read_version(&p))
        return false;
    read_header(&p);
    for (unsigned tag; p.rest.size && (tag = take_byte(&p)) != TAG_END;)
        read_record(&p, tag);
    check_references(&p);
    buffer_free(&p.name);
    return !p.failed;
}

void deep_free(struct deep_profile *deep)
{
    free(deep->site_lists.items);
    free(deep->arc_lists.items);
    arena_free(&deep->arena);
}
