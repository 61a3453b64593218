#include "ingest/formats/cube/archive.h"

enum { NAME_BYTES = 100, SIZE_AT = 124, SIZE_BYTES = 12, TYPE_AT = 156, MAGIC_AT = 257 };

bool cube_is_tar_header(struct span bytes)
{
    return bytes.size >= TAR_BLOCK && span_starts(span_tail(bytes, MAGIC_AT), "ustar");
}

struct span cube_member_name(struct span header)
{
    return span_base_name((struct span){header.data, strnlen(header.data, NAME_BYTES)});
}

bool cube_split_packed(struct span bytes, bool is_big_endian, struct span *table, struct span *rows)
{
    if (!span_skip(&bytes, CUBE_PACKED_MARK) || bytes.size < 8)
        return false;
    uint64_t count = cube_number(bytes.data, 8, is_big_endian), end = 0, used = 0;
    bytes = span_tail(bytes, 8);
    if (count > bytes.size / CUBE_PACKED_ENTRY)
        return false;
    *table = span_head(bytes, count * CUBE_PACKED_ENTRY);
    bytes = span_tail(bytes, table->size);
    for (size_t at = 0; at < table->size; at += CUBE_PACKED_ENTRY) {
        uint64_t start = cube_number(table->data + at + 8, 8, is_big_endian),
                 size = cube_number(table->data + at + 16, 8, is_big_endian);
        if (size && (start > bytes.size || size > bytes.size - start || (used += size) > bytes.size))
            return false;
        end = size && start + size > end ? start + size : end;
    }
    *rows = span_head(bytes, end);
    return used <= end; /* Rows that shared their bytes could make a small file unpack without bound. */
}

/* Octal, or GNU's base 256 for a large member. */
static bool parse_size(const char *header, uint64_t *size)
{
    if (header[SIZE_AT] == '\x80') {
        *size = cube_number(header + SIZE_AT + SIZE_BYTES - 8, 8, true);
        return true;
    }
    struct span digits = span_trim((struct span){header + SIZE_AT, strnlen(header + SIZE_AT, SIZE_BYTES)});
    *size = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (digits.data[i] < '0' || digits.data[i] > '7')
            return false;
        *size = *size * 8 + (uint64_t)(digits.data[i] - '0');
    }
    return true;
}

/* The size that a PAX member gives to the next one, or -1. */
static int64_t extended_size(struct span records)
{
    int64_t size;
    for (struct span record, length; span_next(&records, '\n', &record);)
        if (span_split(record, " ", &length, &record) && span_skip(&record, "size=") &&
            span_integer(record, &size))
            return size;
    return -1;
}

/* Score-P records the size of a compressed member as it was before compression. Its table knows better; the
 * byte order is the one in which that table fits. */
static bool measure_packed(struct span rest, uint64_t *size)
{
    struct span table, rows;
    if (!cube_split_packed(rest, false, &table, &rows) && !cube_split_packed(rest, true, &table, &rows))
        return false;
    *size = (uint64_t)(rows.data - rest.data) + rows.size;
    return true;
}

static bool is_empty_block(struct span rest)
{
    static const char zeros[TAR_BLOCK];
    return rest.size >= TAR_BLOCK && memcmp(rest.data, zeros, TAR_BLOCK) == 0;
}

/* A later member takes the place of an earlier one with its name, as in tar. */
static bool add_member(struct cube_archive *archive, struct span name, struct span content)
{
    uint32_t number = interner_add(&archive->names, name);
    if (!number || !array_extend(&archive->members, number))
        return false;
    archive->members.items[number - 1] = content;
    return true;
}

static bool read_member(struct cube_archive *archive, struct span *rest, int64_t *next_size,
                        struct error *err)
{
    const char *header = rest->data;
    struct where at = cube_archive_where(archive, header);
    uint64_t size;
    if (rest->size < TAR_BLOCK)
        return fail_at(err, at, CUBE_DAMAGED, "the archive is cut off");
    if (!cube_is_tar_header(*rest) || !parse_size(header, &size))
        return fail_at(err, at, CUBE_DAMAGED, "a tar header is damaged");
    struct span name = cube_member_name(*rest);
    *rest = span_tail(*rest, TAR_BLOCK);
    size = *next_size >= 0 ? (uint64_t)*next_size : size;
    if ((span_starts(*rest, CUBE_PACKED_MARK) && !measure_packed(*rest, &size)) || size > rest->size)
        return fail_at(err, at, CUBE_DAMAGED, "the member '%.*s' is cut off or damaged", SPAN_SHOWN(name));

    struct span content = span_head(*rest, size);
    size_t padded = (size + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK;
    *rest = span_tail(*rest, padded < rest->size ? padded : rest->size);
    *next_size = header[TYPE_AT] == 'x' ? extended_size(content) : -1;
    bool is_file = header[TYPE_AT] == '0' || !header[TYPE_AT];
    return !is_file || add_member(archive, name, content) || fail_memory(err);
}

bool cube_archive_read(struct cube_archive *archive, struct error *err)
{
    struct span rest = archive->bytes;
    int64_t next_size = -1;
    bool is_closed = false;
    while (rest.size) {
        is_closed = is_empty_block(rest);
        if (is_closed)
            rest = span_tail(rest, TAR_BLOCK);
        else if (!read_member(archive, &rest, &next_size, err))
            return false;
    }
    /* A missing member means zeros, so only the closing block shows that none was lost. */
    return is_closed || fail_at(err, cube_archive_where(archive, rest.data), CUBE_DAMAGED,
                                "the archive is cut off: it lacks its closing block");
}

struct span cube_archive_member(const struct cube_archive *archive, const char *name)
{
    uint32_t number = interner_find(&archive->names, span_of(name));
    return number ? archive->members.items[number - 1] : (struct span){0};
}

void cube_archive_free(struct cube_archive *archive)
{
    interner_free(&archive->names);
    free(archive->members.items);
}
