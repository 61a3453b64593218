/* The tar file that holds a .cubex report. Real ones have wrong checksums, wrong sizes and stray empty
 * blocks, which strict tar readers refuse. */
#ifndef INGEST_FORMATS_CUBE_ARCHIVE_H
#define INGEST_FORMATS_CUBE_ARCHIVE_H

#include "ingest/formats/cube/report.h"
#include "schema/support/interner.h"

enum { TAR_BLOCK = 512 };

/* A compressed data member: this mark, a number of rows, three numbers for each row, then the rows. */
#define CUBE_PACKED_MARK "ZCUBEX.DATA"
enum { CUBE_PACKED_ENTRY = 24 };

/* Set `file` and `bytes`, and leave the rest zero. */
struct cube_archive {
    const char *file;
    struct span bytes;
    struct interner names;
    ARRAY(struct span) members; /* by number in `names`, less 1 */
};

/* Whether the bytes start with a tar header, and the base name in one. */
bool cube_is_tar_header(struct span bytes);
struct span cube_member_name(struct span header);

bool cube_archive_read(struct cube_archive *archive, struct error *err);
void cube_archive_free(struct cube_archive *archive);

/* Its data is NULL if there is no such member. */
struct span cube_archive_member(const struct cube_archive *archive, const char *name);

static inline struct where cube_archive_where(const struct cube_archive *archive, const char *inside)
{
    return where_offset(archive->file, inside - archive->bytes.data);
}

/* An unsigned number of up to 8 bytes. */
static inline uint64_t cube_number(const char *bytes, size_t size, bool is_big_endian)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes[is_big_endian ? i : size - 1 - i];
    return number;
}

/* Splits what starts with a compressed member into its table and its rows. False if they pass the end. */
bool cube_split_packed(struct span bytes, bool is_big_endian, struct span *table, struct span *rows);

/* values.c: adds the values of every declared metric. */
bool cube_read_values(struct cube_report *r, const struct cube_archive *archive, struct error *err);

#endif
