#include "ingest/input/decoder.h"

#include "ingest/input/packer.h"
#include "schema/support/limits.h"

#include <errno.h>
#include <iconv.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHUNK = INPUT_BLOCK_BYTES / 4, SMALL_FILE = 8 << 20, POLL_MS = 100 };

static const char fetch_again[] = "copy or record the file again";

struct decoder {
    XXH3_state_t hash;
    struct origin origin;
    struct source source;
    bool keeps, raw_ended, in_frame;
    enum { PLAIN, GZIP, ZSTANDARD } compression;
    struct span raw; /* read, and not yet decoded */
    int64_t decoded;
    z_stream gzip;
    ZSTD_DCtx *unpacker;
    struct packer *packer;
    atomic_bool is_abandoned;
    const char *encoding;
    iconv_t converter;
    struct span foreign, converted; /* what is left in each of their chunks */
    char raw_chunk[CHUNK], foreign_chunk[CHUNK / 8], converted_chunk[CHUNK];
};

static void write_checksum(XXH128_hash_t hash, char checksum[static CHECKSUM_SIZE])
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, hash);
    memcpy(checksum, &canonical, CHECKSUM_SIZE);
}

void source_checksum(struct span bytes, char checksum[static CHECKSUM_SIZE])
{
    write_checksum(XXH3_128bits(bytes.data ? bytes.data : "", bytes.size), checksum);
}

void source_free(struct source *source)
{
    free(source->name);
    buffer_free(&source->data);
}

static bool keep_raw(struct decoder *d, struct error *err)
{
    struct buffer *data = &d->source.data;
    d->source.size += (int64_t)d->raw.size;
    XXH3_128bits_update(&d->hash, d->raw.data, d->raw.size);
    if (d->packer)
        return packer_add(d->packer, d->raw) || fail_memory(err);
    if (d->keeps)
        buffer_add(data, d->raw);
    return !data->failed || fail_memory(err);
}

/* A pipe can stall for ever. */
static bool await_bytes(struct decoder *d)
{
    while (!atomic_load(&d->is_abandoned))
        if (poll(&(struct pollfd){d->origin.fd, POLLIN}, 1, POLL_MS) != 0)
            return true;
    return false;
}

static bool read_chunk(struct decoder *d, char *out, size_t room, struct error *err)
{
    size_t size = 0;
    if (d->origin.fd < 0) {
        size = d->origin.bytes.size < room ? d->origin.bytes.size : room;
        if (size)
            memcpy(out, d->origin.bytes.data, size);
        d->origin.bytes = span_tail(d->origin.bytes, size);
    }
    for (ssize_t got = 1; d->origin.fd >= 0 && got && size < room && await_bytes(d);) {
        got = read(d->origin.fd, out + size, room - size);
        if (got < 0 && errno != EINTR)
            return fail_at(err, where_file(d->origin.name), "check the path and the disk", "%s",
                           strerror(errno));
        size += got > 0 ? (size_t)got : 0;
    }
    d->raw = (struct span){out, size};
    d->raw_ended = size < room;
    return true;
}

static struct where raw_place(const struct decoder *d)
{
    return where_offset(d->origin.name, d->source.size - (int64_t)d->raw.size);
}

static bool inflate_some(struct decoder *d, ZSTD_outBuffer *out, struct error *err)
{
    /* Tape archivers pad a file with zeros. */
    while (!d->in_frame && d->raw.size && !d->raw.data[0])
        d->raw = span_tail(d->raw, 1);
    if (!d->in_frame && !d->raw.size)
        return true;
    d->gzip.next_in = (const Bytef *)d->raw.data;
    d->gzip.avail_in = (uInt)d->raw.size;
    d->gzip.next_out = (Bytef *)out->dst + out->pos;
    d->gzip.avail_out = (uInt)(out->size - out->pos);
    int status = inflate(&d->gzip, Z_NO_FLUSH);
    d->raw = span_tail(d->raw, d->raw.size - d->gzip.avail_in);
    out->pos = out->size - d->gzip.avail_out;
    d->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(&d->gzip);
    if (status == Z_MEM_ERROR)
        return fail_memory(err);
    return status == Z_OK || status == Z_BUF_ERROR ||
           fail_at(err, raw_place(d), fetch_again, "damaged gzip data: %s", d->gzip.msg ? d->gzip.msg : "?");
}

static bool unpack_some(struct decoder *d, ZSTD_outBuffer *out, struct error *err)
{
    ZSTD_inBuffer in = {d->raw.data, d->raw.size, 0};
    size_t status = ZSTD_decompressStream(d->unpacker, out, &in);
    d->raw = span_tail(d->raw, in.pos);
    d->in_frame = status != 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return fail_memory(err);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return fail_at(err, raw_place(d), "unpack it first, with 'zstd -d --long=31'",
                       "the zstd window is above the limit of 128 MiB");
    return !ZSTD_isError(status) ||
           fail_at(err, raw_place(d), fetch_again, "damaged zstd data: %s", ZSTD_getErrorName(status));
}

static size_t move_bytes(struct span *from, char *to, size_t room)
{
    size_t size = from->size < room ? from->size : room;
    if (size && from->data != to)
        memcpy(to, from->data, size);
    *from = span_tail(*from, size);
    return size;
}

static bool decompress(struct decoder *d, char *bytes, size_t room, size_t *size, struct error *err)
{
    ZSTD_outBuffer out = {bytes, room, 0};
    while (out.pos < room) {
        if (!d->raw.size && !d->raw_ended) {
            bool in_place = d->compression == PLAIN && room - out.pos >= CHUNK;
            if (!read_chunk(d, in_place ? bytes + out.pos : d->raw_chunk, CHUNK, err) || !keep_raw(d, err))
                return false;
        }
        bool is_drained = !d->raw.size && d->raw_ended;
        size_t before = out.pos;
        if (is_drained && !d->in_frame)
            break;
        if (d->compression == PLAIN)
            out.pos += move_bytes(&d->raw, bytes + out.pos, room - out.pos);
        else if (!(d->compression == GZIP ? inflate_some : unpack_some)(d, &out, err))
            return false;
        if (is_drained && d->in_frame && out.pos == before)
            return fail_at(err, raw_place(d), fetch_again, "the compressed data is cut off");
    }
    *size = out.pos;
    d->decoded += (int64_t)out.pos;
    return d->decoded <= LIMIT_STREAM_BYTES ||
           fail_at(err, where_file(d->origin.name), "record a shorter profile, or split it",
                   "its size is above the limit of %d GiB", (int)(LIMIT_STREAM_BYTES >> 30));
}

/* Leaves `converted` empty only at the end. */
static bool convert_chunk(struct decoder *d, struct error *err)
{
    size_t kept = d->foreign.size, more;
    if (kept)
        memmove(d->foreign_chunk, d->foreign.data, kept);
    if (!decompress(d, d->foreign_chunk + kept, sizeof d->foreign_chunk - kept, &more, err))
        return false;
    char *in = d->foreign_chunk, *out = d->converted_chunk;
    size_t in_left = kept + more, out_left = sizeof d->converted_chunk;
    bool stopped = iconv(d->converter, &in, &in_left, &out, &out_left) == (size_t)-1;
    d->foreign = (struct span){in, in_left};
    d->converted = (struct span){d->converted_chunk, sizeof d->converted_chunk - out_left};
    if (stopped && (errno == EILSEQ || !d->converted.size))
        return fail_at(err, where_offset(d->origin.name, d->decoded - (int64_t)in_left),
                       "give the encoding that the file was saved in; 'iconv -l' lists them",
                       "this is not %s text", d->encoding);
    return true;
}

bool decoder_read(struct decoder *d, char *out, size_t room, size_t *size, struct error *err)
{
    if (!d->encoding)
        return decompress(d, out, room, size, err);
    for (*size = 0; *size < room; *size += move_bytes(&d->converted, out + *size, room - *size)) {
        if (!d->converted.size && !convert_chunk(d, err))
            return false;
        if (!d->converted.size)
            break;
    }
    return true;
}

static bool start_codecs(struct decoder *d, struct error *err)
{
    const unsigned char *magic = (const unsigned char *)d->raw.data;
    bool is_skippable = d->raw.size >= 4 && magic[0] >> 4 == 5 && memcmp(magic + 1, "\x2a\x4d\x18", 3) == 0;
    if (span_starts(d->raw, "\x1f\x8b")) {
        d->compression = GZIP;
        return inflateInit2(&d->gzip, 16 + MAX_WBITS) == Z_OK || fail_memory(err);
    }
    if (span_starts(d->raw, "\x28\xb5\x2f\xfd") || is_skippable) {
        d->compression = ZSTANDARD;
        return (d->unpacker = ZSTD_createDCtx()) || fail_memory(err);
    }
    if (!d->keeps)
        return true;
    struct stat status;
    bool is_small = d->raw_ended || (d->origin.fd >= 0 && fstat(d->origin.fd, &status) == 0 &&
                                     S_ISREG(status.st_mode) && status.st_size <= SMALL_FILE);
    d->source.is_packed = true;
    return (d->packer = packer_new(&d->source.data, is_small)) || fail_memory(err);
}

static bool start_converter(struct decoder *d, const char *encoding, struct error *err)
{
    d->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)d->converter == -1)
        return fail(err, "'iconv -l' lists the encodings", "--encoding: '%s' is not known", encoding);
    d->encoding = encoding;
    return true;
}

struct decoder *decoder_open(struct origin origin, const char *encoding, bool keep, struct error *err)
{
    struct decoder *d = aligned_alloc(_Alignof(struct decoder), sizeof *d);
    if (!d) {
        (void)fail_memory(err);
        return NULL;
    }
    memset(d, 0, offsetof(struct decoder, raw_chunk));
    d->origin = origin;
    d->keeps = keep;
    XXH3_128bits_reset(&d->hash);
    d->source.name = strdup(span_base_name(span_of(origin.name)).data);
    if ((d->source.name || fail_memory(err)) && (!encoding || start_converter(d, encoding, err)) &&
        read_chunk(d, d->raw_chunk, CHUNK, err) && start_codecs(d, err) && keep_raw(d, err))
        return d;
    decoder_close(d);
    return NULL;
}

int64_t decoder_done(const struct decoder *d)
{
    return d->source.size;
}

bool decoder_catch_up(struct decoder *d)
{
    return d->packer && packer_catch_up(d->packer);
}

void decoder_abandon(struct decoder *d)
{
    atomic_store(&d->is_abandoned, true);
}

bool decoder_take_source(struct decoder *d, struct source *out, struct error *err)
{
    if (d->packer && !packer_finish(d->packer))
        return fail_memory(err);
    write_checksum(XXH3_128bits_digest(&d->hash), d->source.checksum);
    *out = d->source;
    d->source = (struct source){0};
    return true;
}

void decoder_close(struct decoder *d)
{
    if (!d)
        return;
    if (d->compression == GZIP)
        inflateEnd(&d->gzip);
    if (d->encoding)
        iconv_close(d->converter);
    ZSTD_freeDCtx(d->unpacker);
    packer_free(d->packer);
    source_free(&d->source);
    free(d);
}
