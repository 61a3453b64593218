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

enum { CHUNK = INPUT_BLOCK_BYTES / 4, SMALL_FILE = 8 << 20, POLL_MS = 100, MOST_PACKINGS = 3 };

static const char fetch_again[] = "copy or record the file again";

/* Go's profiles are gzipped already, so one that is packed for a transfer has two layers. */
struct layer {
    enum { PLAIN, GZIP, ZSTANDARD } compression;
    struct span raw; /* read, and not yet decoded */
    bool raw_ended, in_frame;
    int64_t decoded;
    z_stream gzip;
    ZSTD_DCtx *unpacker;
};

struct decoder {
    XXH3_state_t hash;
    struct origin origin;
    struct source source;
    struct layer layers[MOST_PACKINGS + 1]; /* The first reads the file, and the last is plain. */
    size_t last;
    struct packer *packer;
    atomic_bool keeps, is_abandoned;
    const char *encoding;
    iconv_t converter;
    int64_t foreign_done;
    struct span foreign, converted; /* what is left in each of their chunks */
    char raw_chunks[MOST_PACKINGS + 1][CHUNK], foreign_chunk[CHUNK / 8], converted_chunk[CHUNK];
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
    struct span raw = d->layers[0].raw;
    d->source.size += (int64_t)raw.size;
    XXH3_128bits_update(&d->hash, raw.data, raw.size);
    if (!atomic_load(&d->keeps))
        return true;
    if (d->packer)
        return packer_add(d->packer, raw) || fail_memory(err);
    buffer_add(data, raw);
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
    d->layers[0].raw = (struct span){out, size};
    d->layers[0].raw_ended = size < room;
    return true;
}

static struct where raw_place(const struct decoder *d)
{
    return where_offset(d->origin.name, d->source.size - (int64_t)d->layers[0].raw.size);
}

static bool inflate_some(const struct decoder *d, struct layer *layer, ZSTD_outBuffer *out, struct error *err)
{
    layer->gzip.next_in = (const Bytef *)layer->raw.data;
    layer->gzip.avail_in = (uInt)layer->raw.size;
    layer->gzip.next_out = (Bytef *)out->dst + out->pos;
    layer->gzip.avail_out = (uInt)(out->size - out->pos);
    int status = inflate(&layer->gzip, Z_NO_FLUSH);
    layer->raw = span_tail(layer->raw, layer->raw.size - layer->gzip.avail_in);
    out->pos = out->size - layer->gzip.avail_out;
    layer->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(&layer->gzip);
    if (status == Z_MEM_ERROR)
        return fail_memory(err);
    return status == Z_OK || status == Z_BUF_ERROR ||
           fail_at(err, raw_place(d), fetch_again, "damaged gzip data: %s",
                   layer->gzip.msg ? layer->gzip.msg : "?");
}

static bool unpack_some(const struct decoder *d, struct layer *layer, ZSTD_outBuffer *out, struct error *err)
{
    ZSTD_inBuffer in = {layer->raw.data, layer->raw.size, 0};
    size_t status = ZSTD_decompressStream(layer->unpacker, out, &in);
    layer->raw = span_tail(layer->raw, in.pos);
    layer->in_frame = status != 0;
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

static bool is_hungry(const struct layer *layer)
{
    return !layer->raw.size && !layer->raw_ended;
}

static bool has_ended(const struct layer *layer)
{
    return !layer->raw.size && layer->raw_ended && !layer->in_frame;
}

static bool decode_some(const struct decoder *d, struct layer *layer, ZSTD_outBuffer *out, struct error *err)
{
    size_t before = out->pos;
    /* Tape archivers pad a file with zeros, and shells and editors add a line break. */
    while (layer->compression != PLAIN && !layer->in_frame && layer->raw.size &&
           (!layer->raw.data[0] || is_blank(layer->raw.data[0])))
        layer->raw = span_tail(layer->raw, 1);
    bool is_drained = !layer->raw.size && layer->raw_ended;
    if (layer->compression == PLAIN)
        out->pos += move_bytes(&layer->raw, (char *)out->dst + out->pos, out->size - out->pos);
    else if ((layer->in_frame || layer->raw.size) &&
             !(layer->compression == GZIP ? inflate_some : unpack_some)(d, layer, out, err))
        return false;
    if (is_drained && layer->in_frame && out->pos == before)
        return fail_at(err, raw_place(d), fetch_again, "the compressed data is cut off");
    layer->decoded += (int64_t)(out->pos - before);
    return layer->decoded <= LIMIT_STREAM_BYTES ||
           fail_at(err, where_file(d->origin.name), "record a shorter profile, or split it",
                   "its size is above the limit of %d GiB", (int)(LIMIT_STREAM_BYTES >> 30));
}

/* Moves the bytes on by one layer, the last that has any. A plain layer is passed by once it is empty. */
static bool advance(struct decoder *d, ZSTD_outBuffer *out, struct error *err)
{
    size_t level = d->last;
    while (level && is_hungry(&d->layers[level]))
        level--;
    struct layer *layer = &d->layers[level], *next = level < d->last ? layer + 1 : NULL;
    if (is_hungry(layer)) {
        bool in_place = layer->compression == PLAIN && out->size - out->pos >= CHUNK;
        if (!read_chunk(d, in_place ? (char *)out->dst + out->pos : d->raw_chunks[0], CHUNK, err) ||
            !keep_raw(d, err))
            return false;
    }
    if (!next)
        return decode_some(d, layer, out, err);
    ZSTD_outBuffer chunk = {d->raw_chunks[level + 1], CHUNK, 0};
    bool ok = decode_some(d, layer, next->compression == PLAIN ? out : &chunk, err);
    next->raw = (struct span){chunk.dst, chunk.pos};
    next->raw_ended = has_ended(layer);
    return ok;
}

static bool decompress(struct decoder *d, char *bytes, size_t room, size_t *size, struct error *err)
{
    ZSTD_outBuffer out = {bytes, room, 0};
    while (out.pos < room && !has_ended(&d->layers[d->last]))
        if (!advance(d, &out, err))
            return false;
    *size = out.pos;
    return true;
}

/* Leaves `converted` empty only at the end. */
static bool convert_chunk(struct decoder *d, struct error *err)
{
    size_t kept = d->foreign.size, more;
    if (kept)
        memmove(d->foreign_chunk, d->foreign.data, kept);
    if (!decompress(d, d->foreign_chunk + kept, sizeof d->foreign_chunk - kept, &more, err))
        return false;
    d->foreign_done += (int64_t)more;
    char *in = d->foreign_chunk, *out = d->converted_chunk;
    size_t in_left = kept + more, out_left = sizeof d->converted_chunk;
    bool stopped = iconv(d->converter, &in, &in_left, &out, &out_left) == (size_t)-1;
    d->foreign = (struct span){in, in_left};
    d->converted = (struct span){d->converted_chunk, sizeof d->converted_chunk - out_left};
    if (stopped && (errno == EILSEQ || !d->converted.size))
        return fail_at(err, where_offset(d->origin.name, d->foreign_done - (int64_t)in_left),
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

static bool start_codec(struct layer *layer, struct error *err)
{
    const unsigned char *magic = (const unsigned char *)layer->raw.data;
    bool is_skippable =
        layer->raw.size >= 4 && magic[0] >> 4 == 5 && memcmp(magic + 1, "\x2a\x4d\x18", 3) == 0;
    if (span_starts(layer->raw, "\x1f\x8b")) {
        layer->compression = GZIP;
        return inflateInit2(&layer->gzip, 16 + MAX_WBITS) == Z_OK || fail_memory(err);
    }
    if (span_starts(layer->raw, "\x28\xb5\x2f\xfd") || is_skippable) {
        layer->compression = ZSTANDARD;
        return (layer->unpacker = ZSTD_createDCtx()) || fail_memory(err);
    }
    return true;
}

/* A file that is compressed already is kept as it is. */
static bool start_packer(struct decoder *d, struct error *err)
{
    if (!d->keeps || d->layers[0].compression != PLAIN)
        return true;
    struct stat status;
    bool is_small = d->layers[0].raw_ended || (d->origin.fd >= 0 && fstat(d->origin.fd, &status) == 0 &&
                                               S_ISREG(status.st_mode) && status.st_size <= SMALL_FILE);
    d->source.is_packed = true;
    return (d->packer = packer_new(&d->source.data, is_small)) || fail_memory(err);
}

/* Looks at the first chunk that each layer gives, to see what the next one is. */
static bool start_inner_layers(struct decoder *d, struct error *err)
{
    while (d->layers[d->last].compression != PLAIN) {
        size_t size;
        if (d->last == MOST_PACKINGS)
            return fail_at(err, where_file(d->origin.name), "unpack it first",
                           "it is compressed more often than the limit of %d times", MOST_PACKINGS);
        if (!decompress(d, d->raw_chunks[d->last + 1], CHUNK, &size, err))
            return false;
        d->last++;
        d->layers[d->last] =
            (struct layer){PLAIN, {d->raw_chunks[d->last], size}, has_ended(&d->layers[d->last - 1])};
        if (!start_codec(&d->layers[d->last], err))
            return false;
    }
    return true;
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
    memset(d, 0, offsetof(struct decoder, raw_chunks));
    d->origin = origin;
    d->keeps = keep;
    XXH3_128bits_reset(&d->hash);
    d->source.name =
        strdup(span_base_name(span_of(origin.source_name ? origin.source_name : origin.name)).data);
    if ((d->source.name || fail_memory(err)) && (!encoding || start_converter(d, encoding, err)) &&
        read_chunk(d, d->raw_chunks[0], CHUNK, err) && start_codec(&d->layers[0], err) &&
        start_packer(d, err) && keep_raw(d, err) && start_inner_layers(d, err))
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

void decoder_keep_no_more(struct decoder *d)
{
    atomic_store(&d->keeps, false);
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
    for (size_t i = 0; i <= d->last; i++) {
        if (d->layers[i].compression == GZIP)
            inflateEnd(&d->layers[i].gzip);
        ZSTD_freeDCtx(d->layers[i].unpacker);
    }
    if (d->encoding)
        iconv_close(d->converter);
    packer_free(d->packer);
    source_free(&d->source);
    free(d);
}
