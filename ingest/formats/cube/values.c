/* The values of a .cubex report: for each metric, the members ID.index and ID.data. They are taken a row at a
 * time, where a row is one cnode's values in all locations. */
#include "ingest/formats/cube/archive.h"

#include <inttypes.h>
#include <stdio.h>
#include <zlib.h>

enum { INDEX_SPARSE = 1, INDEX_DENSE = 3 };

struct values {
    struct cube_report *report;
    const struct cube_archive *archive;
    struct error *err;
    uint32_t *inclusive_order; /* the cnode at each position */
    struct span *rows;         /* by cnode, as stored; empty where all values are 0 */
    union amount *own, *below; /* by location */
    struct buffer unpacked;

    /* About the metric that is being read. */
    const struct cube_metric *metric;
    bool is_big_endian, is_packed, is_real;
    struct span positions; /* empty for a dense index */
    size_t row_count, row_size;
};

static bool damaged(const struct values *v, const char *at, const char *what)
{
    return fail_at(v->err, cube_archive_where(v->archive, at), CUBE_DAMAGED, "metric '%.*s': %s",
                   SPAN_SHOWN(v->metric->name), what);
}

/* Each root is followed by the children of each cnode below it, those cnodes taken depth first. */
static void order_inclusive(const struct cube_report *r, uint32_t *order)
{
    const struct cube_cnode *cnodes = r->cnodes.items;
    for (uint32_t i = 1; i < r->cnodes.count; i++) {
        if (!cnodes[i].parent)
            *order++ = i;
        for (uint32_t child = i + 1; child < cnodes[i].end; child = cnodes[child].end)
            *order++ = child;
    }
}

static uint64_t position_of(const struct values *v, size_t row)
{
    return v->positions.size ? cube_number(v->positions.data + 4 * row, 4, v->is_big_endian) : row;
}

static bool read_index(struct values *v, struct span index)
{
    enum { ORDER_BYTES = 4, FORMAT_AT = 6, HEADER_BYTES = 7 };
    size_t cnode_count = v->report->cnodes.count - 1;
    if (!span_skip(&index, "CUBEX.INDEX") || index.size < HEADER_BYTES)
        return damaged(v, index.data, "its index has no header");
    v->is_big_endian = cube_number(index.data, ORDER_BYTES, true) == 1;
    char format = index.data[FORMAT_AT];
    if (cube_number(index.data, ORDER_BYTES, v->is_big_endian) != 1 ||
        (format != INDEX_SPARSE && format != INDEX_DENSE))
        return damaged(v, index.data, "its index has an unknown format");
    index = span_tail(index, HEADER_BYTES);
    v->positions = span_head(index, 0);
    v->row_count = format == INDEX_DENSE ? cnode_count : 0;
    if (format == INDEX_DENSE || !index.size)
        return true;
    if (index.size < 4 || (v->row_count = cube_number(index.data, 4, v->is_big_endian)) > index.size / 4 - 1)
        return damaged(v, index.data, "its index is cut off");
    v->positions = span_tail(index, 4);
    for (size_t row = 0; row < v->row_count; row++)
        if (position_of(v, row) >= cnode_count)
            return damaged(v, v->positions.data + 4 * row, "its index points outside the call tree");
    return true;
}

static bool place_row(struct values *v, size_t row, struct span stored)
{
    uint64_t position = position_of(v, row);
    struct span *slot = &v->rows[v->metric->is_inclusive ? v->inclusive_order[position] : position + 1];
    if (slot->size)
        return damaged(v, stored.data, "a cnode has two rows");
    *slot = stored;
    return true;
}

static bool place_packed_rows(struct values *v, struct span data)
{
    struct span table, rows;
    if (!cube_split_packed(data, v->is_big_endian, &table, &rows))
        return damaged(v, data.data, "its table of compressed rows is damaged");
    for (const char *entry = table.data; entry < table.data + table.size; entry += CUBE_PACKED_ENTRY) {
        uint64_t offset = cube_number(entry, 8, v->is_big_endian),
                 start = cube_number(entry + 8, 8, v->is_big_endian),
                 size = cube_number(entry + 16, 8, v->is_big_endian);
        if (!size)
            continue;
        if (offset % v->row_size || offset / v->row_size >= v->row_count)
            return damaged(v, entry, "a compressed row is not in its index");
        if (!place_row(v, offset / v->row_size, (struct span){rows.data + start, size}))
            return false;
    }
    return true;
}

static bool place_rows(struct values *v, struct span data)
{
    memset(v->rows, 0, v->report->cnodes.count * sizeof *v->rows);
    v->is_packed = span_starts(data, CUBE_PACKED_MARK);
    if (v->is_packed)
        return place_packed_rows(v, data);
    if (!span_skip(&data, "CUBEX.DATA"))
        return damaged(v, data.data, "its data has no header");
    if (v->row_count > data.size / v->row_size)
        return damaged(v, data.data, "its data has fewer rows than its index");
    for (size_t row = 0; row < v->row_count; row++)
        if (!place_row(v, row, (struct span){data.data + row * v->row_size, v->row_size}))
            return false;
    return true;
}

static bool unpack(struct values *v, struct span *row)
{
    uLongf size = v->row_size;
    int status = buffer_reserve(&v->unpacked, v->row_size)
                     ? uncompress((Bytef *)v->unpacked.data, &size, (const Bytef *)row->data, row->size)
                     : Z_MEM_ERROR;
    if (status == Z_MEM_ERROR)
        return fail_memory(v->err);
    if (status != Z_OK || size != v->row_size)
        return damaged(v, row->data, "a compressed row is damaged");
    *row = (struct span){v->unpacked.data, size};
    return true;
}

/* The bits of a double come through unchanged, as the other member of the union. */
static union amount decode(const struct cube_type *type, const char *bytes, bool is_big_endian)
{
    if (type->size == 8)
        return (union amount){(int64_t)cube_number(bytes + type->offset, 8, is_big_endian)};
    int64_t number = (int64_t)cube_number(bytes, type->size, is_big_endian),
            sign = type->form == CUBE_SIGNED ? INT64_C(1) << (8 * type->size - 1) : 0;
    return (union amount){(number ^ sign) - sign};
}

static bool overflow(const struct values *v)
{
    return fail_at(v->err, where_file(v->archive->file), CUBE_DAMAGED,
                   "a sum of '%.*s' does not fit in 64 bits", SPAN_SHOWN(v->metric->name));
}

static bool add_row(struct values *v, struct span row, union amount *sums)
{
    const struct cube_type *type = v->metric->type;
    if (v->is_packed && row.size && !unpack(v, &row))
        return false;
    for (size_t at = 0; at < row.size; at += type->stride)
        if (!amount_add(sums++, decode(type, row.data + at, v->is_big_endian), v->is_real) && !v->is_real)
            return overflow(v);
    return true;
}

/* Hands over `own` less `below`, and clears both. */
static bool add_self_costs(struct values *v, uint32_t cnode)
{
    struct cube_report *r = v->report;
    bool merges = builder_options(r->out)->merge_threads;
    union amount sum = {0};
    for (size_t i = 0; i < r->locations.count; i++) {
        union amount self;
        if (v->is_real)
            self.real = v->own[i].real - v->below[i].real;
        else if (__builtin_sub_overflow(v->own[i].integer, v->below[i].integer, &self.integer))
            return overflow(v);
        v->own[i] = v->below[i] = (union amount){0};
        if (merges && (!v->is_real || __builtin_isfinite(self.real))) {
            if (!amount_add(&sum, self, v->is_real))
                return overflow(v);
        } else if (!cube_add_cost(r, cnode, &r->locations.items[i], v->metric,
                                  amount_value(self, v->is_real))) {
            return fail_memory(v->err);
        }
    }
    return cube_add_cost(r, cnode, NULL, v->metric, amount_value(sum, v->is_real)) || fail_memory(v->err);
}

static bool add_cnode(struct values *v, uint32_t cnode)
{
    const struct cube_cnode *cnodes = v->report->cnodes.items;
    bool has_values = v->rows[cnode].size;
    for (uint32_t child = cnode + 1; v->metric->is_inclusive && child < cnodes[cnode].end;
         child = cnodes[child].end) {
        if (cnodes[child].is_left_out || !v->rows[child].size)
            continue;
        has_values = true;
        if (!add_row(v, v->rows[child], v->below))
            return false;
    }
    return !has_values || (add_row(v, v->rows[cnode], v->own) && add_self_costs(v, cnode));
}

static struct span member_of(const struct values *v, const char *suffix)
{
    char name[48];
    snprintf(name, sizeof name, "%" PRId64 ".%s", v->metric->id, suffix);
    return cube_archive_member(v->archive, name);
}

static bool read_metric(struct values *v, const struct cube_metric *metric)
{
    struct cube_report *r = v->report;
    v->metric = metric;
    v->is_real = metric->type->form == CUBE_DOUBLE;
    v->row_size = r->locations.count * metric->type->stride;
    struct span index = member_of(v, "index"), data = member_of(v, "data");
    if (!index.data)
        return data.size <= strlen(CUBE_PACKED_MARK) + 8 || damaged(v, data.data, "it has data but no index");
    if (!read_index(v, index))
        return false;
    if (!v->row_count)
        return true;
    if (!data.data)
        return damaged(v, index.data, "it has an index but no data");
    bool ok = place_rows(v, data);
    for (uint32_t i = 1; ok && i < r->cnodes.count && !builder_failed(r->out); i++)
        ok = r->cnodes.items[i].is_left_out || add_cnode(v, i);
    return ok;
}

bool cube_read_values(struct cube_report *r, const struct cube_archive *archive, struct error *err)
{
    struct values v = {r,
                       archive,
                       err,
                       .inclusive_order = arena_array(&r->arena, r->cnodes.count, sizeof *v.inclusive_order),
                       .rows = arena_array(&r->arena, r->cnodes.count, sizeof *v.rows),
                       .own = arena_array(&r->arena, r->locations.count, sizeof *v.own),
                       .below = arena_array(&r->arena, r->locations.count, sizeof *v.below)};
    if (!v.inclusive_order || !v.rows || !v.own || !v.below)
        return fail_memory(err);
    order_inclusive(r, v.inclusive_order);
    bool ok = true;
    for (size_t i = 1; ok && i < r->metrics.count; i++)
        ok = !r->metrics.items[i].handle || read_metric(&v, &r->metrics.items[i]);
    buffer_free(&v.unpacked);
    return ok;
}
