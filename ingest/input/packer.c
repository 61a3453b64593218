#include "ingest/input/packer.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    MOST_WAITING = 64,
    USUAL_WAITING = 16,
    OUTPUT_BYTES = 256 << 10,
    SMALL_FILE_LEVEL = 6,
    LARGE_FILE_LEVEL = 1
};

struct packer {
    ZSTD_CCtx *context;
    struct buffer *out;
    struct buffer backlog[MOST_WAITING]; /* a ring, from `first` on */
    size_t first, waiting;
    bool failed;
};

struct packer *packer_new(struct buffer *out, bool is_small)
{
    struct packer *p = calloc(1, sizeof *p);
    if (!p || !(p->context = ZSTD_createCCtx())) {
        free(p);
        return NULL;
    }
    p->out = out;
    ZSTD_CCtx_setParameter(p->context, ZSTD_c_compressionLevel,
                           is_small ? SMALL_FILE_LEVEL : LARGE_FILE_LEVEL);
    return p;
}

/* Packs the oldest bytes that wait, if any do. */
static void pack(struct packer *p, ZSTD_EndDirective step)
{
    ZSTD_inBuffer in = {p->backlog[p->first].data, p->waiting ? p->backlog[p->first].size : 0, 0};
    for (size_t left = 1; !p->failed && (step == ZSTD_e_end ? left : in.pos < in.size);) {
        if ((p->failed = !buffer_reserve(p->out, OUTPUT_BYTES)))
            break;
        ZSTD_outBuffer out = {p->out->data + p->out->size, OUTPUT_BYTES, 0};
        left = ZSTD_compressStream2(p->context, &out, &in, step);
        p->failed = ZSTD_isError(left);
        p->out->size += out.pos;
    }
    p->waiting -= p->waiting > 0;
    /* While packing keeps up, the same few buffers serve. */
    p->first = p->waiting ? (p->first + 1) % MOST_WAITING : 0;
}

bool packer_add(struct packer *p, struct span bytes)
{
    if (p->waiting == MOST_WAITING)
        pack(p, ZSTD_e_continue);
    struct buffer *copy = &p->backlog[(p->first + p->waiting++) % MOST_WAITING];
    copy->size = 0;
    buffer_add(copy, bytes);
    p->failed |= copy->failed;
    return !p->failed;
}

bool packer_catch_up(struct packer *p)
{
    if (p->waiting) {
        pack(p, ZSTD_e_continue);
        return true;
    }
    /* A reader that takes much at once has a use for the memory while it works on that. */
    for (size_t i = USUAL_WAITING; i < MOST_WAITING; i++)
        buffer_free(&p->backlog[i]);
    return false;
}

/* A small file reaches zstd in one call, which then knows its size and needs less memory. */
bool packer_finish(struct packer *p)
{
    while (p->waiting > 1)
        pack(p, ZSTD_e_continue);
    pack(p, ZSTD_e_end);
    return !p->failed;
}

void packer_free(struct packer *p)
{
    if (!p)
        return;
    for (size_t i = 0; i < MOST_WAITING; i++)
        buffer_free(&p->backlog[i]);
    ZSTD_freeCCtx(p->context);
    free(p);
}
