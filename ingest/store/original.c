#include "ingest/store/original.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { SIZE, CHECKSUM, IS_PACKED, DATA };

struct unpacking {
    XXH3_state_t hash;
    FILE *stream; /* Either of these may be NULL. */
    struct buffer *buffer;
    ZSTD_DCtx *unpacker;
    int64_t left; /* of the size that was stored */
    bool is_damaged;
};

static void deliver(struct unpacking *u, struct span bytes)
{
    if (u->left < (int64_t)bytes.size)
        u->is_damaged = true;
    if (u->is_damaged || !bytes.size)
        return;
    u->left -= (int64_t)bytes.size;
    XXH3_128bits_update(&u->hash, bytes.data, bytes.size);
    if (u->stream)
        fwrite(bytes.data, 1, bytes.size, u->stream);
    if (u->buffer)
        buffer_add(u->buffer, bytes);
}

/* False only if memory ran out. */
static bool unpack(struct unpacking *u, struct span piece)
{
    char block[1 << 16];
    ZSTD_inBuffer in = {piece.data, piece.size, 0};
    ZSTD_outBuffer out = {block, sizeof block, sizeof block};
    if (!u->unpacker && !(u->unpacker = ZSTD_createDCtx()))
        return false;
    while (!u->is_damaged && (in.pos < in.size || out.pos == out.size)) {
        out.pos = 0;
        size_t status = ZSTD_decompressStream(u->unpacker, &out, &in);
        if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
            return false;
        u->is_damaged = ZSTD_isError(status);
        deliver(u, (struct span){block, out.pos});
    }
    return true;
}

static bool restore(sqlite3 *db, int64_t run, int64_t part, FILE *stream, struct buffer *buffer, bool *is_bad,
                    struct error *err)
{
    struct unpacking u = {.stream = stream, .buffer = buffer};
    XXH128_canonical_t stored = {0};
    sqlite3_stmt *row = sql_prepare(db,
                                    "SELECT size, checksum, is_packed, data FROM sources WHERE (run_id, "
                                    "part) = (:run, :part) ORDER BY piece",
                                    PARAMS({"run", value_integer(run)}, {"part", value_integer(part)}), err);
    bool ok = true, is_found = false;
    XXH3_128bits_reset(&u.hash);
    for (; !u.is_damaged && sql_next(row, &ok, err); is_found = true) {
        struct span checksum = value_as_span(sql_column(row, CHECKSUM)),
                    data = value_as_span(sql_column(row, DATA));
        if (!is_found && checksum.size == sizeof stored) {
            u.left = sqlite3_column_int64(row, SIZE);
            memcpy(&stored, checksum.data, sizeof stored);
        }
        if (sqlite3_column_int(row, IS_PACKED))
            ok = unpack(&u, data) || fail_memory(err);
        else
            deliver(&u, data);
    }
    sqlite3_finalize(row);
    ZSTD_freeDCtx(u.unpacker);
    if (!ok || (buffer && buffer->failed && !fail_memory(err)))
        return false;
    *is_bad = !is_found || u.is_damaged || u.left ||
              !XXH128_isEqual(XXH3_128bits_digest(&u.hash), XXH128_hashFromCanonical(&stored));
    if (!is_found)
        return fail(err, "import the file again, without --no-source",
                    "run %lld did not keep its original file", (long long)run);
    if (*is_bad)
        return fail(err, "restore the warehouse from a backup, or remove the run and import its file again",
                    "the original file of run %lld is damaged", (long long)run);
    return true;
}

bool original_count(sqlite3 *db, int64_t run, int64_t *count, struct error *err)
{
    return sql_integer(db, "SELECT max(part) FROM sources WHERE run_id = :run",
                       PARAMS({"run", value_integer(run)}), count, err);
}

bool original_name(sqlite3 *db, int64_t run, int64_t part, struct arena *arena, const char **name,
                   struct error *err)
{
    struct value found;
    bool ok =
        sql_row(db, "SELECT name FROM sources WHERE (run_id, part) = (:run, :part)",
                PARAMS({"run", value_integer(run)}, {"part", value_integer(part)}), arena, &found, 1, err);
    *name = ok ? value_as_span(found).data : "";
    return ok;
}

bool original_write(sqlite3 *db, int64_t run, int64_t part, FILE *out, struct error *err)
{
    return restore(db, run, part, out, NULL, &(bool){0}, err);
}

bool original_load(sqlite3 *db, int64_t run, int64_t part, struct buffer *out, struct error *err)
{
    return restore(db, run, part, NULL, out, &(bool){0}, err);
}

bool original_check(sqlite3 *db, int64_t run, int64_t part, bool *is_bad, struct error *err)
{
    *is_bad = false;
    return restore(db, run, part, NULL, NULL, is_bad, err) || *is_bad;
}

bool original_unpack(struct span packed, int64_t size, struct buffer *out, bool *is_bad, struct error *err)
{
    struct unpacking u = {.buffer = out, .left = size};
    XXH3_128bits_reset(&u.hash);
    bool ok = (unpack(&u, packed) && !out->failed) || fail_memory(err);
    ZSTD_freeDCtx(u.unpacker);
    *is_bad = u.is_damaged || u.left;
    return ok;
}
